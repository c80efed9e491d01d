"""`list_watches`, `stop_watch` and `change_watch`."""

import re
from dataclasses import replace

from agent.tools.dates import calendar_for
from agent.tools.new_watch import THRESHOLDS, threshold_in, watched
from agent.tools.trip import VERBS as TRIP_VERBS
from agent.tools.trip import edit_trip
from agent.tools.turn import Turn
from agent.travel.watch import Watch
from agent.understanding.calendar import Days, NoSuchDateError
from agent.understanding.calls import Call
from agent.watching.timing import end_of
from agent.watching.words import HOW_TO_WATCH, buttons, sections, threshold_buttons, watch_words

DONE = {"Stop": "Stopped", "Pause": "Paused", "Resume": "Resumed", "Change": "Changed"}
GONE = "That watch has ended or been stopped."


def _is_on(turn: Turn, watch: Watch, call: Call) -> bool:
    leg = watch.search.legs[0]
    try:
        days = call.value(calendar_for(turn, replaces=Days(leg.date) if leg.date else None))
    except NoSuchDateError:
        return False
    return bool(leg.date and days.first <= leg.date <= days.last)


def _meant(turn: Turn, call: Call) -> list[Watch]:
    found = _matching(turn, call)
    return found if len(found) == 1 or call.word == "all" else []


def _matching(turn: Turn, call: Call) -> list[Watch]:
    watches = list(turn.watches)
    if call.word == "all":
        return watches
    if call.word == "last":
        return watches[-1:]
    if call.word.startswith("#"):
        return [watch for watch in watches if call.word == f"#{watch.id}"]
    if call.word:
        return watches[int(call.word) - 1 : int(call.word)] if int(call.word) else []
    if call.kind == "date":
        found = [watch for watch in watches if _is_on(turn, watch, call)]
    elif call.kind == "place":
        codes = {code for place in call.value for code in place.airports()}
        found = [watch for watch in watches if codes & set(watch.search.legs[0].destinations)]
        found = found or [w for w in watches if any(codes & {*leg.origins, *leg.destinations} for leg in w.search.legs)]
    else:
        # After a list of watches, the search in hand says nothing about which is meant.
        legs = turn.search.legs if turn.search and turn.before.focus != "watch" else None
        found = [watch for watch in watches if watch.id == turn.before.watch_id]
        if found or (turn.before.watch_id and call.verb == "Change"):
            return found  # Where that one has been stopped, no other takes its place.
        found = [watch for watch in watches if watch.search.legs == legs] or watches
    return found


def _list(turn: Turn, heading: str) -> None:
    turn.say(heading)
    turn.reply.sections, turn.reply.private = sections(turn.watches, turn.profile, turn.today, turn.prices), True


def _is_private(turn: Turn, watch: Watch) -> bool:
    """A group only hears of the watches that were made in it."""
    here, there = (address and (address.platform, address.id) for address in (turn.address, watch.address))
    return turn.in_group and here != there


def _name(turn: Turn, watch: Watch) -> str:
    turn.reply.private |= _is_private(turn, watch)
    return watch_words(watch.but(paused=False), turn.profile, turn.today)


def _changed(turn: Turn, watch: Watch, calls: list[Call]) -> Watch:
    """With a new threshold, other dates or other wishes. The search in hand is left as it is."""
    search, threshold = watch.search, watch.threshold
    amounts = [call for call in calls if call.verb in THRESHOLDS]
    drops_price = [call for call in calls if (call.verb, call.word) == ("Drop", "price")]
    rest = [call for call in calls if call not in amounts + drops_price * bool(threshold.below or threshold.percent)]
    edit = replace(turn, calls=rest, search=search, tools=[], choices=[])
    edit_trip(edit)
    if edit.search and not edit.search.missing and edit.search != search:
        search, threshold = edit.search, threshold.but(flights=())
    if amounts or drops_price:
        currency = threshold.below.currency if threshold.below else turn.profile.currency_for(search)
        new = threshold_in(turn, amounts, search, currency)
        paid = new.paid or (threshold.paid if amounts else None)
        threshold = threshold.but(below=new.below or paid, percent=new.percent, paid=paid)
    if turn.refused or (search, threshold) == (watch.search, watch.threshold):
        return watch
    return watch.but(search=watched(search, threshold), threshold=threshold, start=None)


def _apply(turn: Turn, verb: str, watch: Watch, changes: list[Call], alone: bool) -> None:
    turn.watch_id = watch.id if alone else None
    if verb == "Change" and not changes:
        turn.say(f"You are watching {_name(turn, watch)}.")
        turn.say("What should change? Name a price, a percentage, other dates or travellers." if alone else None)
        turn.watch_verb = verb if alone else None
        turn.reply.buttons += [threshold_buttons(watch)] * alone
        return
    changed = _changed(turn, watch, changes) if verb == "Change" else watch.but(paused=verb == "Pause")
    others = (each for each in turn.watches if each.id != watch.id)
    if verb == "Change" and any((w.search, w.threshold) == (changed.search, changed.threshold) for w in others):
        turn.refuse("You already have a watch for just that. Stop this one if you don't need it.")
        return
    turn.watches = tuple(changed if w.id == watch.id else w for w in turn.watches if w.id != watch.id or verb != "Stop")
    turn.say(f"{'Unchanged' if verb == 'Change' and changed == watch else DONE[verb]}: {_name(turn, changed)}.")
    turn.reply.buttons += [list(buttons(changed))] * (alone and verb != "Stop" and not turn.on_home_page)


def _show_flights(turn: Turn) -> None:
    for call in [call for call in turn.calls if call.verb == "Find" and call.word.startswith("#")]:
        if (meant := _meant(turn, call)) and not _is_private(turn, meant[0]):
            turn.search = meant[0].search
        else:
            turn.calls.remove(call)
            turn.ran("list_watches", "That watch has moved to another chat." if meant else GONE)


def _read_which(turn: Turn) -> None:
    """The answer to "Which watch?" or "What should change?", which the model takes to be about the search."""
    verb, others = turn.before.watch_verb, [call for call in turn.calls if call.verb != "Watch"]
    verbs = {call.verb for call in others}
    if verb == "Change" and turn.before.watch_id:
        if verbs and verbs <= {*THRESHOLDS, *TRIP_VERBS} - {"From", "To", "Place", "Find"}:
            turn.calls = [Call(verb, f"#{turn.before.watch_id}"), *others]
    elif verb and len(others) == 1 and verbs <= {"Pick", "Show", "Place"}:
        turn.calls = [replace(others[0], verb=verb)]


def _read_until(turn: Turn) -> None:
    """In "pause it until March" the date names no watch."""
    if turn.has("Pause") and re.search(r"\b(?:until|till?)\b", turn.text, re.IGNORECASE):
        turn.take("Until")
        turn.calls = [Call(c.verb) if (c.verb, c.kind) == ("Pause", "date") else c for c in turn.calls]
        turn.reply.closing += ['A pause has no end date. Say "resume" when you want alerts again.'] * bool(turn.watches)


def edit_watches(turn: Turn) -> None:
    if "undo" in turn.tools:
        # One that has ended is still in the state that was gone back to, and would end a second time.
        turn.watches = tuple(watch for watch in turn.watches if turn.now < end_of(watch.search))
    _read_which(turn)
    _read_until(turn)
    _show_flights(turn)
    changes = turn.take(*THRESHOLDS, *TRIP_VERBS) if turn.has("Change") else []
    # All are looked up first, because stopping one renumbers the rest.
    for call, meant in [(call, _meant(turn, call)) for call in turn.take(*DONE)]:
        turn.ran("stop_watch" if call.verb == "Stop" else "change_watch")
        if call.verb == "Stop" and turn.wanted_watch and not (meant and (call.word or call.mention)):
            turn.wanted_watch, meant = None, []
            turn.say("All right, I won't set up that watch.")
        elif call.word.startswith("#") and not meant:
            turn.say(GONE)
        elif not turn.watches:
            turn.say("You have no watches.")
        elif not meant:
            turn.watch_verb = call.verb
            unmatched = call.mention and not _matching(turn, call)
            _list(turn, f'No watch is for "{call.typed}". ' * bool(unmatched) + "Which watch? Give me its number.")
        for watch in (watch for watch in turn.watches if any(watch.id == each.id for each in meant)):
            _apply(turn, call.verb, watch, changes, alone=len(meant) == 1)
    if turn.take("Watches"):
        turn.ran("list_watches")
        _list(turn, "Your watches:" if turn.watches else f"You have no watches. {HOW_TO_WATCH}")
