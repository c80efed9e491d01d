"""Runs one message's calls through the tools, in the one order that lets each see the effect of those before."""

from agent.account import UNDO_DEPTH, Account, Snapshot
from agent.replies.reply import Reply
from agent.replies.summary import question, search_words, threshold_words
from agent.shopping.ranking import cheapest
from agent.tools import steering, watches
from agent.tools.dates import in_order
from agent.tools.profile import edit_profile
from agent.tools.results import Listing
from agent.tools.trip import edit_trip, from_home
from agent.tools.turn import Turn
from agent.travel.fares import FareSource
from agent.travel.search import Search
from agent.travel.watch import Threshold
from agent.understanding.prompt import Focus

SEARCHING = {"find_flights", "filter_flights"}
FOCUS: dict[str, Focus] = {
    **dict.fromkeys(("remember", "forget", "show_profile"), "profile"),
    **dict.fromkeys(("watch_fare", "list_watches", "stop_watch", "change_watch"), "watch"),
}


def _change(turn: Turn) -> tuple[bool, Threshold | None]:
    """Applies the calls that change something. Returns whether one undid, and the watch that is still to be made."""
    steering.refuse_unknown(turn)
    steering.set_plans_aside(turn)
    undid = steering.go_back(turn)
    edit_profile(turn)
    watches.edit_watches(turn)
    watch_calls = watches.take_request(turn)
    steering.answer(turn)
    edit_trip(turn)
    wanted = turn.before.wanted_watch if turn.search and not undid else None
    if watch_calls is not None:
        turn.search = turn.search or from_home(turn, Search())
        wanted = watches.wanted_threshold(turn, watch_calls)
        turn.ran("watch_fare")
    steering.write(turn)
    if turn.search and not turn.choices and (SEARCHING & set(turn.tools) or turn.calls or wanted or undid):
        turn.search = in_order(turn, turn.search)
    return undid, wanted


def _list_flights(turn: Turn, listing: Listing, is_new: bool) -> None:
    shows, more, judging = turn.take("Show"), turn.take("More"), turn.take("Judge")
    asked_again = SEARCHING & set(turn.tools) and not turn.refused
    if is_new or asked_again or (shows and not listing.shown):
        listing.shown = ()
        listing.next_page()
    elif more:
        listing.next_page()
    if shows and listing.shown and not (is_new and not any(call.word or call.mention for call in shows)):
        listing.describe(shows)
    if judging:
        listing.judge_price()
    for tool, calls in (("show_flight", shows + judging), ("filter_flights", more)):
        if calls:
            turn.ran(tool)


def _watch(turn: Turn, listing: Listing, wanted: Threshold) -> None:
    turn.ran("watch_fare")
    watches.start_watch(turn, listing.search, wanted)
    results = listing.results or (None if listing.remarks else listing.look_up())
    fitting = (
        [each for each in results.matches if not wanted.flights or each.offer.flights == wanted.flights]
        if results
        else []
    )
    if fitting:
        price = cheapest(fitting).offer.price
        limit = wanted.below.to(price.currency) if wanted.below else None
        met = limit and price.amount < limit.amount
        turn.say(
            f"It is already {price}, which is {threshold_words(wanted.but(percent=None))}."
            if met
            else f"The lowest fare now is {price}."
        )


def _numbered(turn: Turn) -> list[str]:
    if len(turn.choices) == 1:
        return [f'{turn.choices[0].text}. Say "yes" to do that.']
    lines = [f"{number}. {choice.text}" for number, choice in enumerate(turn.choices, 1)]
    return [*lines, 'Say "yes" for the first, or "option 2".'] if lines else []


def act(turn: Turn, account: Account, source: FareSource) -> Reply:
    before = account.conversation
    undid, wanted = _change(turn)
    search, listing, closing, asking = turn.search, None, [], []
    is_new = search != before.search or turn.profile != account.profile
    about_search = is_new or turn.refused or turn.calls or {*SEARCHING, "watch_fare"} & set(turn.tools)
    if search and search.missing and about_search:
        asking = list(search.missing)
        anywhere = "I can't search everywhere at once yet, but a country or region works. " * search.anywhere
        closing = _numbered(turn) or [anywhere + question(asking)]
    elif search and about_search:
        listing = Listing(turn, search, source, () if is_new else before.shown)
        _list_flights(turn, listing, is_new)
        if wanted and not turn.refused:
            _watch(turn, listing, wanted)
        wanted = None
        closing = listing.remarks + ([] if listing.cards else _numbered(turn))
    elif turn.take("Show", "More", "Judge"):
        turn.ran("show_flight", "There are no flights to show yet. Where would you like to fly?")

    state, old = (
        Snapshot(search=s, profile=p, watches=w)
        for s, p, w in ((search, turn.profile, turn.watches), (before.search, account.profile, account.watches))
    )
    history = before.history[:-1] if undid else before.history
    start = before.history[-1] if undid else old
    idle = not about_search and set(turn.tools) <= {"write"}
    choices = before.choices if idle else tuple(turn.choices)
    focuses = [
        FOCUS[tool]
        for tool in turn.tools
        if tool in FOCUS and not asking and (FOCUS[tool] == "watch" or not SEARCHING & set(turn.tools))
    ]
    conversation = before.but(
        search=search,
        focus="offer"
        if choices and "watch" not in focuses
        else before.focus
        if idle
        else focuses[-1]
        if focuses
        else None,
        choices=choices,
        shown=listing.shown if listing else () if is_new else before.shown,
        wanted_watch=wanted,
        history=(*history, start)[-UNDO_DEPTH:] if state != start else history,
        last_watch_id=max([before.last_watch_id, *(watch.id for watch in turn.watches)]),
        turns=before.turns + 1,
    )
    return Reply(
        Account(profile=turn.profile, watches=turn.watches, conversation=conversation),
        turn.notes,
        search_words(search, turn.profile, turn.today) if search and about_search else None,
        listing.cards if listing else [],
        closing,
        turn.tools or ["write"],
        asking,
        listing.results.repairs if listing and listing.results and turn.choices else [],
    )
