"""Runs one message's calls through the tools, in the one order that lets each see the effect of those before."""

from dataclasses import replace

from agent.account import UNDO_DEPTH, Account, Conversation, Snapshot
from agent.exchange import Answer
from agent.replies.profile import home_page
from agent.replies.reply import Reply
from agent.tools import flights, plans, steering, watches
from agent.tools.dates import in_order
from agent.tools.flight_calendar import add_to_calendar, take_calendar
from agent.tools.greeting import greet, read_home_answer
from agent.tools.new_watch import edit_watched_trip, price_changed_watch
from agent.tools.own_data import handle_own_data
from agent.tools.plan_search import worded
from agent.tools.profile import edit_profile
from agent.tools.turn import SEARCHING, Turn
from agent.travel.fares import FareSource
from agent.travel.guide import Guide
from agent.understanding.prompt import Focus

PROFILE = {"remember", "forget", "show_profile"}
WATCHING = {"watch_fare", "list_watches", "stop_watch", "change_watch"}


def _edit_search(turn: Turn, account: Account) -> None:
    if not turn.has("Watch"):
        steering.answer(turn)
    edit_watched_trip(turn)
    steering.write(turn)
    looks_up = {*SEARCHING, "watch_fare", "undo"} & set(turn.tools) or turn.calls or turn.profile != account.profile
    if turn.search and looks_up and not turn.choices:
        turn.search = in_order(turn, turn.search)


def _about_flights(turn: Turn, account: Account, source: FareSource) -> Conversation:
    conversation, calendar = turn.before, take_calendar(turn)
    _edit_search(turn, account)
    was, goes = (search.legs[0].destinations if search else () for search in (conversation.search, turn.search))
    if "find_flights" in turn.tools and was and not set(was) & set(goes):
        turn.planning = None  # Or it would claim the next wish.
    is_new = turn.search != conversation.search or turn.profile != account.profile
    if is_new:
        conversation = conversation.but(choices=(), shown=(), described=None)
    is_asked = turn.refused or turn.calls or {*SEARCHING, "watch_fare"} & set(turn.tools)
    if turn.search and (is_asked or (is_new and not turn.on_home_page and not turn.planning)):
        conversation = flights.look_up(turn, turn.search, source, conversation, is_new)
    elif turn.take("Show", "More", "Judge"):
        turn.ran("show_flight", "There are no flights to show yet. Where would you like to fly?")
    if calendar:
        add_to_calendar(turn, conversation.shown, calendar)
    return conversation.but(choices=tuple(turn.choices) or conversation.choices)


def _focus(turn: Turn) -> Focus | None:
    """What the next message is likeliest to refer to."""
    ran = set(turn.tools)
    if ran & WATCHING and not turn.asking:
        return "watch"
    if turn.choices:
        return "offer"
    if turn.planning and not ran & SEARCHING:
        return "plan"
    return "profile" if ran & PROFILE and not (ran & SEARCHING or turn.asking) else None


def _history(before: Account, after: Account, undid: bool) -> tuple[Snapshot, ...]:
    history, start = before.conversation.history, before.snapshot
    if undid:
        history, start = history[:-1], history[-1]
    return (*history, start)[-UNDO_DEPTH:] if start != after.snapshot else history


def _account(turn: Turn, before: Account, conversation: Conversation, undid: bool) -> Account:
    if turn.errand == "erase":
        return Account()
    conversation = conversation.but(
        search=turn.search,
        planning=turn.planning,
        awaiting=turn.awaiting,
        diverted=turn.in_group and turn.reply.private,
        turns=conversation.turns + (not turn.on_home_page),
        last_watch_id=max([conversation.last_watch_id, *(watch.id for watch in turn.watches)]),
    )
    # Small talk leaves an open question open.
    if turn.reply.summary or set(turn.tools) - {"write"}:
        conversation = conversation.but(
            focus=_focus(turn), wanted_watch=turn.wanted_watch, watch_verb=turn.watch_verb, watch_id=turn.watch_id
        )
    after = Account(profile=turn.profile, watches=turn.watches, conversation=conversation)
    return after.but(conversation=conversation.but(history=_history(before, after, undid)))


def _on_home_page(answer: Answer, turn: Turn) -> Answer:
    """What fits in a line goes on top of the page, and the rest to the direct chat."""
    reply = answer.reply
    if reply.summary or reply.files or turn.awaiting or turn.errand:
        return replace(answer, page=home_page(answer.account, ["I've answered in Messages."], turn.today))
    page = home_page(answer.account, reply.opening, turn.today)
    return replace(answer, reply=Reply(), page=replace(page, buttons=reply.buttons))


def act(turn: Turn, account: Account, source: FareSource, guide: Guide) -> Answer:
    started = bool(turn.take("Start"))
    handle_own_data(turn, source.is_demo)
    read_home_answer(turn)
    steering.read_fresh_start(turn)
    said = list(turn.calls)
    # Before any name is refused, as a catalog may know towns that the gazetteer does not.
    about_plan = plans.claim(turn)
    steering.refuse_unknown(turn)
    undid = steering.go_back(turn, goes_on=bool(about_plan))
    turn.wanted_watch = None if turn.tools else turn.before.wanted_watch
    edit_profile(turn)
    watches.edit_watches(turn)
    price_changed_watch(turn, account.watches, source)
    if plans.act(turn, about_plan, source, guide):
        steering.write(turn)
        conversation = turn.before.but(choices=(), shown=(), described=None)
    else:
        conversation = _about_flights(turn, account, source)
        conversation = conversation.but(wording=worded(turn, said))
    reply = turn.reply
    if reply.summary and not (reply.cards or reply.sections):
        # With nothing to list under it, the summary heads the whole reply.
        reply.opening, reply.closing = [], reply.opening + reply.closing
    greet(turn, started)
    reply.private |= bool(PROFILE & set(turn.tools))
    after = _account(turn, account, conversation, undid)
    answer = Answer(reply, after, turn.tools or ["write"], turn.asking, turn.repairs, turn.errand)
    return _on_home_page(answer, turn) if turn.on_home_page else answer
