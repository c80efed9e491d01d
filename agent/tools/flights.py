"""The part of a turn that is about the search in hand: a question, the flights, or repairs."""

from agent.account import Conversation
from agent.replies.buttons import Button
from agent.replies.summary import search_question, search_words
from agent.tools.good_price import judge_price
from agent.tools.new_watch import start_watch
from agent.tools.results import Listing
from agent.tools.turn import SEARCHING, Turn
from agent.travel.fares import FareSource
from agent.travel.search import Search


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


def _offer_choices(turn: Turn) -> None:
    lines = turn.offer([choice.text for choice in turn.choices])
    # Beside a list of flights, a remark has named the choice already.
    if lines and not turn.reply.cards:
        turn.reply.closing += lines
        turn.reply.hints.append('Say "yes" for the first, or "option 2".' if lines[1:] else 'Say "yes" to do that.')


def look_up(turn: Turn, search: Search, source: FareSource, conversation: Conversation, is_new: bool) -> Conversation:
    """Returns the conversation with what was shown."""
    reply = turn.reply
    reply.summary = search_words(search, turn.profile, turn.today, discreet=turn.in_group)
    if search.missing:
        turn.asking = list(search.missing)
        _offer_choices(turn)
        reply.closing += [] if turn.choices else [search_question(search)]
        return conversation
    listing = Listing(turn, search, source, conversation.shown)
    _list_flights(turn, listing, is_new)
    if turn.wanted_watch and not turn.refused:
        start_watch(turn, listing, turn.wanted_watch)
    elif reply.cards and not reply.sections and not turn.is_watching(search):
        reply.buttons.append([Button("Watch this search", "Watch")])
    turn.wanted_watch, turn.repairs = None, listing.results.repairs if listing.results and turn.choices else []
    _offer_choices(turn)
    return conversation.but(
        shown=listing.shown,
        survey=listing.survey if listing.results else conversation.survey,
        described=reply.cards[0].number if len(reply.cards) == 1 else None,
    )
