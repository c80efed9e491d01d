"""`remember`, `forget` and `show_profile`."""

import re
from dataclasses import replace

from agent.replies.profile import profile_buttons, profile_words, tip
from agent.tools import filters, party
from agent.tools.route import airports_of
from agent.tools.tapped import with_value
from agent.tools.trip import from_home
from agent.tools.turn import Turn
from agent.travel.profile import DEFAULT_CURRENCY, Profile
from agent.travel.search import Codes
from agent.understanding.calls import Call
from agent.understanding.recognise.times import Clock

HABITS = (*filters.TIMES, "Stops", "Only", "Not", "Cabin")
_LASTING = re.compile(r"\b(?:we(?:.re| are) always|remember (?:that )?we|from now on)\b", re.IGNORECASE)
_CONNECTING = re.compile(r"connect|via|thr(?:ough|u)|lay ?over|stop|trans(?:it|fer)|chang", re.IGNORECASE)


def _in_currency(turn: Turn, profile: Profile, currency: str | None) -> Profile:
    converted = filters.in_currency(turn, profile.filters, profile.currency, currency or DEFAULT_CURRENCY)
    return profile.but(filters=converted.but(currency=currency))


def _forgotten(turn: Turn, profile: Profile, call: Call) -> Profile:
    if call.word in ("all", "profile"):
        return Profile()
    if call.word in ("home", "zone", "cabin"):
        return profile.but(**{call.word: () if call.word == "home" else None})
    if call.word == "currency":
        return _in_currency(turn, profile, None)
    if call.word and not (call.word == "budget" and len(profile.filters.not_airlines or ()) > 9):
        return profile.but(filters=profile.filters.without(*filters.TOPICS.get(call.word, ())))
    change = filters.allowing if call.verb == "Allow" else filters.without_name
    return profile.but(filters=change(profile.filters, filters.name_in(turn, call)))


def _forget(turn: Turn) -> None:
    for call in (*turn.take("Forget"), *turn.take("Drop", "Allow", prefix="Always")):
        profile = _forgotten(turn, turn.profile, call)
        if profile != turn.profile:
            turn.profile = profile
            turn.ran("forget")
        elif turn.search and call.word not in ("home", "zone", "profile", "all"):
            turn.calls.append(replace(call, verb="Drop", prefixes=()))
        else:
            turn.ran("forget", "That wasn't in your profile.")


def _home(turn: Turn, call: Call) -> Codes:
    """A button names no place, and means where the search starts."""
    return airports_of(turn, call) if call.mention else turn.search.legs[0].origins if turn.search else ()


def _in_the_morning(turn: Turn, call: Call) -> Call:
    """As a habit, "never before 7" is about getting up."""
    clock = call.value
    is_early = call.verb == "After" and isinstance(clock, Clock) and not clock.half_known and clock.minute >= 5 * 60
    if is_early and re.search(rf"(?:before|earlier than) {re.escape(call.typed)}", turn.text, re.IGNORECASE):
        return with_value(call, "time", Clock(clock.minute))
    return call


def _less_of_home(turn: Turn, home: Codes, call: Call) -> Codes:
    """ "Never Midway", from someone in Chicago, is about where trips start."""
    is_about_an_end = (call.verb, call.kind) == ("Not", "place") and not _CONNECTING.search(turn.text)
    return tuple(code for code in home if not is_about_an_end or code not in airports_of(turn, call)) or home


def _remember(turn: Turn) -> None:
    standing, places = turn.take(*filters.VERBS, "Cabin", prefix="Always"), turn.take("Home", "Zone")
    if (standing or places) and not (turn.search or turn.planning) and all(call.verb in HABITS for call in turn.calls):
        # "Never put me on United, and I like mornings": there is no trip for the second wish to belong to.
        standing += turn.take(*HABITS)
    calls = [*standing, *places]
    if turn.has(*party.VERBS) and _LASTING.search(turn.text) and not calls:
        turn.say("I don't keep who travels from one trip to the next, so tell me with each.")
    if not calls:
        return
    profile = turn.profile
    currency = filters.named_currency(turn, calls, profile.currency)
    if currency != profile.currency or any(call.verb == "Currency" for call in calls):
        profile = _in_currency(turn, profile, currency)
    # "I only fly out of Gatwick" is where home is, not a connection.
    homes = [call for call in calls if call.verb == "Home" or (call.verb, call.kind) == ("Only", "place")]
    if home := tuple(dict.fromkeys(code for call in homes for code in _home(turn, call))):
        profile = profile.but(home=home)
    for call in calls:
        if call.verb == "Cabin":
            profile = profile.but(cabin=call.word)
        elif call.verb == "Zone":
            profile = profile.but(zone=call.value[0].site.zone_name if call.kind == "place" else call.value)
        elif call.verb == "Not":
            profile = profile.but(home=_less_of_home(turn, profile.home, call))
    wishes = [_in_the_morning(turn, call) for call in calls if call not in homes]
    turn.profile = profile.but(filters=filters.edit_filters(turn, profile.filters, wishes))
    turn.ran("remember")


def edit_profile(turn: Turn) -> None:
    before = turn.profile
    _forget(turn)
    _remember(turn)
    if turn.search and turn.profile != before:
        search, currency = turn.search, before.currency_for(turn.search)
        if any(getattr(search.said(leg), key) for leg in range(len(search.legs)) for key in filters.AMOUNTS):
            # The trip's limits stay in the currency that they were given in.
            own = None if currency == turn.profile.currency else currency
            search = search.but(filters=search.filters.but(currency=own))
        standing = turn.profile.filters
        waived = tuple(key for key in search.waived if getattr(standing, key) == getattr(before.filters, key))
        refused = {item for key, items in standing.given().items() if key.startswith("not_") for item in items}
        allowed = tuple(item for item in search.allowed if item in refused)
        turn.search = from_home(turn, search.but(waived=waived, allowed=allowed))

    if turn.take("Profile"):
        turn.ran("show_profile", profile_words(turn.profile), tip(turn.profile))
        turn.reply.buttons += [] if turn.on_home_page else profile_buttons(turn.profile)
    elif turn.profile != before or "remember" in turn.tools:
        turn.say(f"{'Noted' if 'remember' in turn.tools else 'Forgotten'}. {profile_words(turn.profile)}")
        if not (turn.search or turn.planning or turn.calls or turn.on_home_page or turn.is_first):
            turn.say("Where would you like to fly?")
