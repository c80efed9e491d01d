"""A reply as the JSON protocol has it (docs/json-protocol.md)."""

from calendar import day_abbr
from datetime import time
from decimal import Decimal
from typing import Any

from adapters.chat.plan_json import plan_json
from agent.exchange import Answer
from agent.replies.cards import Card
from agent.travel.offers import Segment
from agent.travel.profile import Profile
from agent.travel.search import Filters, Leg, Search
from agent.travel.watch import Watch
from agent.watching.alerts import Alert

Json = dict[str, Any]


def _plain(value: object) -> object:
    if isinstance(value, Decimal):
        return int(value) if value == int(value) else float(value)
    if isinstance(value, time):
        return f"{value:%H:%M}"
    return list(value) if isinstance(value, tuple) else value


def _present(**keys: object) -> Json:
    return {key: _plain(value) for key, value in keys.items() if value not in (None, (), [], {})}


def _filters(filters: Filters) -> Json:
    return _present(**filters.given())


def _leg(leg: Leg) -> Json:
    return {
        "from": list(leg.origins),
        "to": list(leg.destinations),
        "date": leg.date and leg.date.isoformat(),
        **_present(
            until=leg.until and leg.until.isoformat(),
            weekdays=[day_abbr[weekday].lower() for weekday in leg.weekdays],
            filters=_filters(leg.filters),
        ),
    }


def _search(search: Search, profile: Profile) -> Json:
    least, most = search.open_stay or (None, None)
    own_currency = search.filters.currency == profile.currency
    return {
        "legs": [_leg(leg) for leg in search.legs],
        **search.party.model_dump(),
        "cabin": profile.cabin_for(search),
        "filters": _filters(search.filters.without("currency") if own_currency else search.filters),
        **_present(
            nights=least,
            max_nights=most if most != least else None,
            anywhere=search.anywhere or None,
            waived=profile.set_aside(search),
        ),
    }


def _watch(watch: Watch, profile: Profile) -> Json:
    below = watch.threshold.below
    return {
        "id": watch.id,
        "search": _search(watch.search, profile),
        "below": below and _plain(below.amount),
        "currency": below and below.currency,
        "percent": watch.threshold.percent,
        "paused": watch.paused,
    }


def _segment(segment: Segment) -> Json:
    return {
        "from": segment.origin,
        "to": segment.destination,
        "departs": segment.departs.isoformat(),
        "arrives": segment.arrives.isoformat(),
        "airline": segment.airline,
        "number": segment.number,
        "aircraft": segment.aircraft,
    }


def _offer(card: Card) -> Json:
    return {
        "price": float(card.offer.price.amount),
        "currency": card.offer.price.currency,
        "source": card.offer.source,
        "legs": [{"segments": [_segment(s) for s in journey.segments]} for journey in card.offer.journeys],
        "number": card.number,
        "links": list(card.links),
        **_present(
            unconfirmed=card.unconfirmed,
            seen=card.offer.seen and card.offer.seen.isoformat(),
            invented=card.offer.invented or None,
        ),
    }


def as_json(answer: Answer) -> Json:
    reply, profile, search = answer.reply, answer.account.profile, answer.account.conversation.search
    if search and search.anywhere and search.is_round_trip:
        # The way back starts wherever the offers go.
        homeward = dict.fromkeys(card.offer.journeys[-1].origin for card in reply.cards)
        search = search.with_leg(-1, origins=tuple(homeward))
    planning = answer.account.conversation.planning
    return {
        "text": reply.text,
        "calls": answer.calls,
        "asking": answer.asking,
        "search": search and _search(search, profile),
        "profile": _filters(profile.filters) | _present(home=profile.home, cabin=profile.cabin, zone=profile.zone),
        "watches": [_watch(watch, profile) for watch in answer.account.watches],
        "offers": [_offer(card) for card in reply.cards],
        "repairs": [{"text": repair.text, "changes": list(repair.changes)} for repair in answer.repairs],
        "plan": plan_json(planning.plan if planning else None),
        **_present(files=[{"name": file.name, "text": file.text} for file in reply.files]),
    }


def alert_json(alert: Alert) -> Json:
    return {
        "user": alert.user,
        "kind": alert.kind,
        "text": alert.reply.text,
        "watch": alert.watch.id,
        "price": alert.price and float(alert.price.amount),
        "currency": alert.price and alert.price.currency,
        "offers": [_offer(card) for card in alert.reply.cards],
    }
