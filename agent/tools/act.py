"""Runs one message's calls through the tools, in the one order that lets each see the effect of those before."""

from agent.account import UNDO_DEPTH, Account, Snapshot
from agent.exchange import Answer
from agent.replies.reply import Reply
from agent.replies.summary import question, search_words
from agent.shopping.ranking import cheapest
from agent.tools import steering, watches
from agent.tools.dates import in_order
from agent.tools.profile import edit_profile
from agent.tools.results import Listing
from agent.tools.turn import Turn
from agent.travel.fares import FareSource
from agent.travel.watch import Threshold
from agent.understanding.prompt import Focus

SEARCHING = {"find_flights", "filter_flights"}
PROFILE = {"remember", "forget", "show_profile"}
WATCHING = {"watch_fare", "list_watches", "stop_watch", "change_watch"}


def _change(turn: Turn) -> bool:
    """Applies the calls that change something, and returns whether one of them was an undo."""
    profile = turn.profile
    steering.refuse_unknown(turn)
    steering.set_plans_aside(turn)
    undid = steering.go_back(turn)
    turn.wanted_watch = None if turn.tools else turn.before.wanted_watch
    edit_profile(turn)
    watches.edit_watches(turn)
    if not turn.has("Watch"):
        steering.answer(turn)
    watches.edit_watched_trip(turn)
    steering.write(turn)
    looks_up = {*SEARCHING, "watch_fare", "undo"} & set(turn.tools) or turn.calls or turn.profile != profile
    if turn.search and looks_up and not turn.choices:
        turn.search = in_order(turn, turn.search)
    return undid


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
    results = listing.look_up()
    matches = results.matches if results else []
    if fitting := [each for each in matches if not wanted.flights or each.offer.flights == wanted.flights]:
        price = cheapest(fitting).offer.price
        limit = wanted.below and wanted.below.to(price.currency)
        met = limit and price.amount < limit.amount
        turn.say(f"It is already below that, at {price}." if met else f"The lowest fare now is {price}.")


def _numbered(turn: Turn) -> list[str]:
    if len(turn.choices) == 1:
        return [f'{turn.choices[0].text}. Say "yes" to do that.']
    lines = [f"{number}. {choice.text}" for number, choice in enumerate(turn.choices, 1)]
    return [*lines, 'Say "yes" for the first, or "option 2".'] if lines else []


def _focus(turn: Turn, is_asking: bool) -> Focus | None:
    """What the next message is likeliest to refer to."""
    ran = set(turn.tools)
    if ran & WATCHING and not is_asking:
        return "watch"
    if turn.choices:
        return "offer"
    return "profile" if ran & PROFILE and not (ran & SEARCHING or is_asking) else None


def _history(turn: Turn, account: Account, undid: bool) -> tuple[Snapshot, ...]:
    history = turn.before.history
    start = account.snapshot
    if undid:
        history, start = history[:-1], history[-1]
    changed = start != Snapshot(search=turn.search, profile=turn.profile, watches=turn.watches)
    return (*history, start)[-UNDO_DEPTH:] if changed else history


def act(turn: Turn, account: Account, source: FareSource) -> Answer:
    before = account.conversation
    undid = _change(turn)
    search, listing, closing, asking = turn.search, None, [], []
    is_new = search != before.search or turn.profile != account.profile
    about_search = is_new or turn.refused or turn.calls or {*SEARCHING, "watch_fare"} & set(turn.tools)
    if search and search.missing and about_search:
        asking = list(search.missing)
        anywhere = "I can't search everywhere at once yet, but a country or region works. " * search.anywhere
        closing = _numbered(turn) or [anywhere + question(search)]
    elif search and about_search:
        listing = Listing(turn, search, source, () if is_new else before.shown)
        _list_flights(turn, listing, is_new)
        if turn.wanted_watch and not turn.refused:
            _watch(turn, listing, turn.wanted_watch)
        turn.wanted_watch = None
        closing = listing.remarks + ([] if listing.cards else _numbered(turn))
    elif turn.take("Show", "More", "Judge"):
        turn.ran("show_flight", "There are no flights to show yet. Where would you like to fly?")

    conversation = before.but(turns=before.turns + 1)
    # Small talk leaves an open question open.
    if about_search or set(turn.tools) - {"write"}:
        conversation = conversation.but(
            search=search,
            focus=_focus(turn, bool(asking)),
            choices=tuple(turn.choices) or (() if is_new else before.choices),
            shown=listing.shown if listing else () if is_new else before.shown,
            wanted_watch=turn.wanted_watch,
            watch_verb=turn.watch_verb,
            history=_history(turn, account, undid),
            last_watch_id=max([before.last_watch_id, *(watch.id for watch in turn.watches)]),
        )
    reply = Reply(
        opening=turn.notes,
        summary=search_words(search, turn.profile, turn.today) if search and about_search else None,
        cards=listing.cards if listing else [],
        sections=turn.sections,
        closing=closing,
        hints=turn.hints,
        buttons=turn.buttons,
        pictures=turn.pictures,
        files=turn.files,
        private=turn.private,
    )
    return Answer(
        reply,
        Account(profile=turn.profile, watches=turn.watches, conversation=conversation),
        calls=turn.tools or ["write"],
        asking=asking,
        repairs=listing.results.repairs if listing and listing.results and turn.choices else [],
        errand=turn.errand,
    )
