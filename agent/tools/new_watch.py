"""`watch_fare`: reads a threshold, saves the watch, and says where the fare stands."""

from collections.abc import Sequence

from agent.replies.buttons import Button
from agent.shopping.recheck import pinned
from agent.tools.filters import currency_of
from agent.tools.results import Listing
from agent.tools.trip import edit_trip, from_home
from agent.tools.turn import Turn
from agent.travel.fares import FareSource
from agent.travel.money import Money
from agent.travel.search import Search
from agent.travel.watch import MAX_WATCHES, Start, Threshold, Watch
from agent.understanding.calls import Call
from agent.watching.check import check
from agent.watching.outcome import fare_in
from agent.watching.rules import CLEAR_DROP_PERCENT, is_met, limit_of
from agent.watching.timing import zone_name
from agent.watching.words import threshold_words

THRESHOLDS = ("Under", "Each", "Paid", "Percent")
HOW_TO_CHECK = 'Run "farebird watches run", by hand or from cron, to check your watches and see their alerts.'


def threshold_in(turn: Turn, calls: Sequence[Call], search: Search, currency: str) -> Threshold:
    percent, amounts = None, {}
    for call in calls:
        if call.verb == "Percent":
            percent = min(int(call.word), 99) or None
        elif amount := call.value.figure * (search.party.size if call.verb == "Each" else 1):
            amounts[call.verb == "Paid"] = Money(amount, currency_of(turn, call.value.currency, currency))
        else:
            turn.refuse("No fare is below nothing. Name a higher price.")
    return Threshold(below=amounts.get(False) or amounts.get(True), percent=percent, paid=amounts.get(True))


def watched(search: Search, threshold: Threshold) -> Search:
    """A price to wait for replaces the search's own limit, which would hide the fares between the two."""
    return search.but(filters=search.filters.without("max_price"), price_each=None) if threshold.below else search


def _picked(turn: Turn, calls: Sequence[Call]) -> tuple[str, ...]:
    shown = turn.before.shown if turn.search == turn.before.search else ()
    for number in (int(call.word) for call in calls if call.verb == "Pick"):
        if 0 < number <= len(shown):
            return shown[number - 1].flights
        turn.refuse(f"There is no flight {number} in the list to watch.")
    return ()


def edit_watched_trip(turn: Turn) -> None:
    """Edits the trip. Where a watch is asked for, or still waits for its details, a price is its threshold."""
    is_new = bool(turn.take("Watch")) or turn.has("Paid", "Percent")
    amounts = turn.take(*THRESHOLDS) if is_new or turn.wanted_watch else []
    picks = turn.take("Pick") if is_new else []
    earlier = turn.search
    edit_trip(turn)
    if is_new:
        turn.search = turn.search or from_home(turn, Search())
        turn.ran("watch_fare")
    search = turn.search
    if not search or (not is_new and earlier and earlier.legs[0].destinations not in ((), search.legs[0].destinations)):
        turn.wanted_watch = None
    elif is_new or amounts:
        threshold = threshold_in(turn, amounts, search, turn.profile.currency_for(search))
        turn.wanted_watch = threshold.but(flights=_picked(turn, picks))
        turn.ran("watch_fare")


def _priced(turn: Turn, watch: Watch, source: FareSource) -> Watch:
    """With the fare that it starts from, which the reply then gives."""
    threshold = watch.threshold
    finding = check(watch.search, threshold.flights, turn.profile, source, turn.now)
    fare = fare_in(finding, threshold.below.currency if threshold.below else None)
    if finding.best and not fare:
        turn.say(f"Its fares come in {finding.best.offer.price.currency}, which I have no rate to compare by.")
        return watch
    if fare and is_met(threshold, fare, fare):
        turn.say(f"It is already below that, at {fare}. I'll tell you if it falls another {CLEAR_DROP_PERCENT}%.")
    elif finding.outage or (fare and finding.failure):
        turn.say(f"I couldn't get today's fare ({finding.failure}), and will try again shortly.")
        return watch
    elif fare:
        limit = limit_of(threshold, fare)
        goal = f", so I'll tell you at {limit}" if threshold.percent and limit != threshold.below else ""
        listed_at = f" ({finding.best.offer.price})" if finding.best and finding.best.offer.price != fare else ""
        turn.say(f"{'That flight is' if threshold.flights else 'The lowest fare now is'} {fare}{listed_at}{goal}.")
    else:
        turn.say(f"For now {finding.failure or 'no flight fits your wishes'}. I'll keep looking.")
    return watch.but(start=Start(trip=finding.trip, seen=turn.now, fare=fare, wishes=finding.wishes))


def start_watch(turn: Turn, listing: Listing, threshold: Threshold) -> None:
    turn.ran("watch_fare")
    search, address = watched(listing.search, threshold), turn.address
    if picked := next((offer for offer in listing.shown if offer.flights == threshold.flights), None):
        search = pinned(search, picked, listing.source)
    # The watch outlives any change to the profile's currency.
    if search.filters.max_price is not None:
        search = search.but(filters=search.filters.but(currency=turn.profile.currency_for(search)))
    if address and address.surface == "home":
        address = address.but(surface="direct")

    if twin := next((watch for watch in turn.watches if (watch.search, watch.threshold) == (search, threshold)), None):
        watch = twin.but(paused=False, address=address or twin.address)
        turn.say("You had paused that watch, and it is on again." if twin.paused else "You already have that watch.")
        turn.say("Its alerts will come here from now on." if watch.address != twin.address else None)
    elif len(turn.watches) >= MAX_WATCHES:
        turn.refuse(f"You have {MAX_WATCHES} watches, which is the most I keep. Stop one first.")
        return
    else:
        number = turn.before.last_watch_id + 1
        watch = Watch(id=number, search=search, threshold=threshold, address=address, zone=zone_name(turn.now))
        turn.say(f"I'm watching this for {threshold_words(threshold)}.")
        # A source that has just failed is not asked twice.
        if listing.results or not listing.looked:
            watch = _priced(turn, watch, listing.source)
        turn.reply.hints += [] if address or turn.watches else [HOW_TO_CHECK]
    turn.watch_id = watch.id
    turn.watches = tuple(watch if each is twin else each for each in turn.watches) if twin else (*turn.watches, watch)
    turn.reply.buttons.append([Button(f"{verb} watch", f"{verb} #{watch.id}") for verb in ("Change", "Stop")])


def price_changed_watch(turn: Turn, before: Sequence[Watch], source: FareSource) -> None:
    """Of several that were changed at once, none is looked up: the next tick does that."""
    earlier = {watch.id: (watch.search, watch.threshold) for watch in before}
    changed = [w for w in turn.watches if not w.start and earlier.get(w.id) != (w.search, w.threshold)]
    if len(changed) == 1:
        turn.watches = tuple(_priced(turn, w, source) if w is changed[0] else w for w in turn.watches)
