"""The part of a turn that is about the search in hand: a question, the flights, or repairs."""

from agent.account import Conversation
from agent.replies.buttons import Button
from agent.replies.summary import question, search_words
from agent.tools.good_price import judge_price
from agent.tools.new_watch import start_watch
from agent.tools.results import Listing
from agent.tools.turn import SEARCHING, Findings, Turn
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


def look_up(
    turn: Turn, search: Search, source: FareSource, conversation: Conversation, is_new: bool
) -> tuple[Findings, Conversation]:
    """What to say, and the conversation with what was shown."""
    summary = search_words(search, turn.profile, turn.today, discreet=turn.in_group)
    if search.missing:
        return Findings(summary, _offer_choices(turn) or [question(search)], list(search.missing)), conversation
    listing = Listing(turn, search, source, conversation.shown)
    _list_flights(turn, listing, is_new)
    if turn.wanted_watch and not turn.refused:
        start_watch(turn, listing, turn.wanted_watch)
    turn.wanted_watch = None
    findings = Findings(
        summary,
        listing.remarks + _offer_choices(turn, listed_already=bool(listing.cards)),
        repairs=listing.results.repairs if listing.results and turn.choices else [],
        cards=listing.cards,
    )
    return findings, conversation.but(
        shown=listing.shown,
        survey=listing.survey if listing.results else conversation.survey,
        described=listing.cards[0].number if len(listing.cards) == 1 else None,
    )
