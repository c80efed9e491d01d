"""Runs one message's calls through the tools, in the one order that lets each see the effect of those before."""

from agent.account import UNDO_DEPTH, Account, Snapshot
from agent.exchange import Answer
from agent.replies.buttons import Button
from agent.replies.home import with_home_page
from agent.replies.reply import Reply
from agent.replies.summary import question, search_words
from agent.tools import steering, watches
from agent.tools.dates import in_order
from agent.tools.flight_calendar import add_to_calendar, take_calendar
from agent.tools.good_price import judge_price
from agent.tools.greeting import greet, read_home_answer
from agent.tools.new_watch import edit_watched_trip, price_changed_watch, start_watch
from agent.tools.own_data import handle_own_data
from agent.tools.profile import edit_profile
from agent.tools.results import Listing
from agent.tools.turn import Turn
from agent.travel.fares import FareSource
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
    read_home_answer(turn)
    edit_profile(turn)
    watches.edit_watches(turn)
    if not turn.has("Watch"):
        steering.answer(turn)
    edit_watched_trip(turn)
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
        judge_price(turn, listing)
    for tool, calls in (("show_flight", shows + judging), ("filter_flights", more)):
        if calls:
            turn.ran(tool)


def _offer_choices(turn: Turn, *, listed_already: bool = False) -> list[str]:
    """The lines that number the turn's choices. Each also becomes a button."""
    turn.buttons += [[Button(choice.text, f"Choose {number}")] for number, choice in enumerate(turn.choices, 1)]
    if listed_already or not turn.choices:
        return []
    if len(turn.choices) == 1:
        turn.hints.append('Say "yes" to do that.')
        return [f"{turn.choices[0].text}."]
    turn.hints.append('Say "yes" for the first, or "option 2".')
    return [f"{number}. {choice.text}" for number, choice in enumerate(turn.choices, 1)]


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
    started, calendar = bool(turn.take("Start")), take_calendar(turn)
    handle_own_data(turn, source.is_demo)
    undid = _change(turn)
    price_changed_watch(turn, account.watches, source)
    search, listing, closing, asking = turn.search, None, [], []
    is_new = search != before.search or turn.profile != account.profile
    about_search = is_new or turn.refused or turn.calls or {*SEARCHING, "watch_fare"} & set(turn.tools)
    if search and search.missing and about_search:
        asking = list(search.missing)
        closing = _offer_choices(turn) or [question(search)]
    elif search and about_search:
        listing = Listing(turn, search, source, () if is_new else before.shown)
        _list_flights(turn, listing, is_new)
        if turn.wanted_watch and not turn.refused:
            start_watch(turn, listing, turn.wanted_watch)
        turn.wanted_watch = None
        closing = listing.remarks + _offer_choices(turn, listed_already=bool(listing.cards))
    elif turn.take("Show", "More", "Judge"):
        turn.ran("show_flight", "There are no flights to show yet. Where would you like to fly?")
    shown = listing.shown if listing else () if is_new else before.shown
    if calendar:
        add_to_calendar(turn, shown, calendar)
    closing += greet(turn, started)

    conversation = before.but(turns=before.turns + (not turn.on_home_page), awaiting=turn.awaiting)
    # Small talk leaves an open question open.
    if about_search or set(turn.tools) - {"write"}:
        conversation = conversation.but(
            search=search,
            focus=_focus(turn, bool(asking)),
            choices=tuple(turn.choices) or (() if is_new else before.choices),
            shown=shown,
            survey=listing.survey if listing and listing.results else before.survey,
            described=listing.cards[0].number if listing and len(listing.cards) == 1 else None,
            wanted_watch=turn.wanted_watch,
            watch_verb=turn.watch_verb,
            history=_history(turn, account, undid),
            last_watch_id=max([before.last_watch_id, *(watch.id for watch in turn.watches)]),
        )
    reply = Reply(
        opening=turn.notes,
        summary=search_words(search, turn.profile, turn.today, discreet=turn.in_group)
        if search and about_search
        else None,
        cards=listing.cards if listing else [],
        sections=turn.sections,
        closing=closing,
        hints=turn.hints,
        buttons=turn.buttons,
        pictures=turn.pictures,
        files=turn.files,
        private=turn.private or turn.profile != account.profile or bool(PROFILE & set(turn.tools)),
    )
    after = (
        Account()
        if turn.errand == "erase"
        else Account(profile=turn.profile, watches=turn.watches, conversation=conversation)
    )
    return Answer(
        with_home_page(reply, after, turn.today) if turn.on_home_page else reply,
        after,
        calls=turn.tools or ["write"],
        asking=asking,
        repairs=listing.results.repairs if listing and listing.results and turn.choices else [],
        errand=turn.errand,
    )
