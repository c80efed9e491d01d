"""`watch_fare`, `list_watches`, `stop_watch` and `change_watch`."""

from collections.abc import Sequence
from dataclasses import replace

from agent.replies.summary import threshold_words, watch_words
from agent.tools.dates import calendar_for
from agent.tools.filters import currency_of
from agent.tools.trip import VERBS as TRIP_VERBS
from agent.tools.trip import edit_trip, from_home
from agent.tools.turn import Turn
from agent.travel.money import Money
from agent.travel.search import Search
from agent.travel.watch import MAX_WATCHES, Threshold, Watch
from agent.understanding.calendar import Days, NoSuchDateError
from agent.understanding.calls import Call

THRESHOLDS = ("Under", "Each", "Paid", "Percent")
DONE = {"Stop": "Stopped", "Pause": "Paused", "Resume": "Resumed", "Change": "Changed"}
NOT_RUNNING = "This version keeps watches but does not check them yet."


def _threshold(turn: Turn, calls: Sequence[Call], search: Search, currency: str) -> Threshold:
    threshold = Threshold()
    for call in calls:
        if call.verb == "Percent":
            threshold = threshold.but(percent=min(int(call.word), 99) or None)
        else:
            amount = call.value.figure * (search.party.size if call.verb == "Each" else 1)
            threshold = threshold.but(below=Money(amount, currency_of(turn, call.value.currency, currency)))
    return threshold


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
        threshold = _threshold(turn, amounts, search, turn.profile.currency_for(search))
        turn.wanted_watch = threshold.but(flights=_picked(turn, picks))
        turn.ran("watch_fare")


def start_watch(turn: Turn, search: Search, threshold: Threshold) -> None:
    # The watch outlives any change to the profile's currency.
    if search.filters.max_price is not None:
        search = search.but(filters=search.filters.but(currency=turn.profile.currency_for(search)))
    if twin := next((watch for watch in turn.watches if (watch.search, watch.threshold) == (search, threshold)), None):
        turn.watches = tuple(watch.but(paused=False) if watch is twin else watch for watch in turn.watches)
        turn.say("You had paused that watch, and it is on again." if twin.paused else "You already have that watch.")
    elif len(turn.watches) >= MAX_WATCHES:
        turn.refuse(f"You have {MAX_WATCHES} watches, which is the most I keep. Stop one first.")
    else:
        turn.watches += (Watch(id=turn.before.last_watch_id + 1, search=search, threshold=threshold),)
        turn.say(f"Saved a watch for {threshold_words(threshold)}. {NOT_RUNNING}")


def _is_on(turn: Turn, watch: Watch, call: Call) -> bool:
    leg = watch.search.legs[0]
    try:
        days = call.value(calendar_for(turn, replaces=Days(leg.date) if leg.date else None))
    except NoSuchDateError:
        return False
    return bool(leg.date and days.first <= leg.date <= days.last)


def _meant(turn: Turn, call: Call) -> list[Watch]:
    watches = list(turn.watches)
    if call.word == "all":
        return watches
    if call.word == "last":
        return watches[-1:]
    if call.word:
        return watches[int(call.word) - 1 : int(call.word)] if int(call.word) else []
    if call.kind == "date":
        found = [watch for watch in watches if _is_on(turn, watch, call)]
    elif call.kind == "place":
        codes = {code for place in call.value for code in place.airports()}
        found = [watch for watch in watches if codes & set(watch.search.legs[0].destinations)]
        found = found or [w for w in watches if any(codes & {*leg.origins, *leg.destinations} for leg in w.search.legs)]
    else:
        found = [watch for watch in watches if turn.search and watch.search.legs == turn.search.legs] or watches
    return found if len(found) == 1 else []


def _listing(turn: Turn) -> str:
    return "\n".join(
        f"{number}. {watch_words(watch, turn.profile, turn.today)}" for number, watch in enumerate(turn.watches, 1)
    )


def _changed(turn: Turn, watch: Watch, calls: list[Call]) -> Watch:
    """With a new threshold, other dates or other wishes. The search in hand is left as it is."""
    amounts = [call for call in calls if call.verb in THRESHOLDS]
    edit = replace(
        turn, calls=[call for call in calls if call not in amounts], search=watch.search, tools=[], choices=[]
    )
    edit_trip(edit)
    if edit.search and not edit.search.missing and edit.search != watch.search:
        watch = watch.but(search=edit.search, threshold=watch.threshold.but(flights=()))
    if amounts or any((call.verb, call.word) == ("Drop", "price") for call in calls):
        below = watch.threshold.below
        threshold = _threshold(turn, amounts, watch.search, below.currency if below else turn.profile.currency)
        watch = watch.but(threshold=threshold.but(flights=watch.threshold.flights))
    return watch


def edit_watches(turn: Turn) -> None:
    if (verb := turn.before.watch_verb) and len(turn.calls) == 1:
        turn.calls += [replace(call, verb=verb) for call in turn.take("Pick", "Show", "Place")]
    changes = turn.take(*THRESHOLDS, *TRIP_VERBS) if turn.has("Change") else []
    # All are looked up first, because stopping one renumbers the rest.
    for call, meant in [(call, _meant(turn, call)) for call in turn.take(*DONE)]:
        turn.ran("stop_watch" if call.verb == "Stop" else "change_watch")
        if call.verb == "Stop" and turn.wanted_watch and not (meant and (call.word or call.mention)):
            turn.wanted_watch, meant = None, []
            turn.say("All right, I won't set up that watch.")
        elif not turn.watches:
            turn.say("You have no watches.")
        elif not meant:
            turn.watch_verb = None if call.verb == "Change" else call.verb
            example = 'Say, for one, "change watch 1 to $300".' if call.verb == "Change" else "Give me its number."
            turn.say(f"Which watch? {example}\n{_listing(turn)}")
        for watch in meant:
            changed = (
                _changed(turn, watch, changes) if call.verb == "Change" else watch.but(paused=call.verb == "Pause")
            )
            turn.watches = tuple(
                changed if w.id == watch.id else w for w in turn.watches if w.id != watch.id or call.verb != "Stop"
            )
            turn.say(f"{DONE[call.verb]}: {watch_words(changed.but(paused=False), turn.profile, turn.today)}.")
    if turn.take("Watches"):
        empty = 'You have no watches. After a search, say "tell me if it drops".'
        turn.ran("list_watches", f"Your watches:\n{_listing(turn)}" if turn.watches else empty)
