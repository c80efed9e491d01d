"""`watch_fare`, `list_watches`, `stop_watch` and `change_watch`."""

from collections.abc import Sequence

from agent.replies.summary import threshold_words, watch_words
from agent.tools.dates import calendar_for
from agent.tools.filters import currency_of
from agent.tools.turn import Turn
from agent.travel.money import Money
from agent.travel.search import Search
from agent.travel.watch import MAX_WATCHES, Threshold, Watch
from agent.understanding.calendar import Days, NoSuchDateError
from agent.understanding.calls import Call

THRESHOLDS = ("Under", "Each", "Paid", "Percent")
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


def take_request(turn: Turn) -> list[Call] | None:
    """The threshold of a watch that the message asks for, taken before it can become the search's price limit."""
    if turn.take("Watch") or (turn.has("Paid", "Percent") and not turn.has("Change")):
        return turn.take(*THRESHOLDS, "Pick")
    return None


def wanted_threshold(turn: Turn, calls: Sequence[Call]) -> Threshold:
    search, shown = turn.search or Search(), turn.before.shown
    amounts = [call for call in calls if call.verb != "Pick"]
    threshold = _threshold(turn, amounts, search, turn.profile.currency_for(search))
    picked = [shown[int(call.word) - 1] for call in calls if call.verb == "Pick" and 0 < int(call.word) <= len(shown)]
    return threshold.but(flights=picked[0].flights) if picked and search == turn.before.search else threshold


def start_watch(turn: Turn, search: Search, threshold: Threshold) -> None:
    # The watch outlives any change to the profile's currency.
    if search.filters.max_price is not None:
        search = search.but(filters=search.filters.but(currency=turn.profile.currency_for(search)))
    if any((watch.search, watch.threshold) == (search, threshold) for watch in turn.watches):
        turn.say("You already have that watch.")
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


def edit_watches(turn: Turn) -> None:
    amounts = turn.take(*THRESHOLDS) if turn.has("Change") else []
    # All are looked up first, because stopping one renumbers the rest.
    for call, meant in [(call, _meant(turn, call)) for call in turn.take("Stop", "Pause", "Resume", "Change")]:
        turn.ran("stop_watch" if call.verb == "Stop" else "change_watch")
        if not meant:
            turn.say(
                f'Which watch? Say "{call.verb.lower()} watch 1".\n{_listing(turn)}'
                if turn.watches
                else "You have no watches."
            )
        for watch in meant:
            changed = watch
            if call.verb == "Change":
                below = watch.threshold.below
                threshold = _threshold(turn, amounts, watch.search, below.currency if below else turn.profile.currency)
                changed = watch.but(threshold=threshold.but(flights=watch.threshold.flights))
            elif call.verb != "Stop":
                changed = watch.but(paused=call.verb == "Pause")
            turn.watches = tuple(
                changed if w.id == watch.id else w for w in turn.watches if w.id != watch.id or call.verb != "Stop"
            )
            done = {"Stop": "Stopped", "Pause": "Paused", "Resume": "Resumed", "Change": "Changed"}[call.verb]
            turn.say(f"{done}: {watch_words(changed.but(paused=False), turn.profile, turn.today)}.")
    if turn.take("Watches"):
        empty = 'You have no watches. After a search, say "tell me if it drops".'
        turn.ran("list_watches", f"Your watches:\n{_listing(turn)}" if turn.watches else empty)
