"""A listed flight as a calendar file."""

from collections.abc import Iterator, Sequence

from agent.replies.buttons import Button
from agent.replies.ics import Event, calendar_file
from agent.shopping.demands import judge
from agent.tools.picking import number_meant
from agent.tools.turn import Turn
from agent.travel.offers import Offer
from agent.understanding.calls import Call
from agent.wishes.carriers import airline_name
from agent.world.airports import airports


def _events(offer: Offer, description: str) -> Iterator[Event]:
    for journey in offer.journeys:
        for flight in journey.segments:
            title = f"{airline_name(flight.airline)} {flight.number}, {flight.origin} to {flight.destination}"
            airport = airports().get(flight.origin)
            yield Event(title, flight.departs, flight.arrives, airport.name if airport else flight.origin, description)


def take_calendar(turn: Turn) -> list[Call]:
    """The calls that ask for a calendar file, and those that say of which flight."""
    answers = turn.before.awaiting == "calendar" and len(turn.calls) == 1 and turn.calls[0].word.isdigit()
    return turn.take("Calendar", "Pick", "Show") if turn.has("Calendar") or answers else []


def _number(turn: Turn, shown: Sequence[Offer], calls: Sequence[Call]) -> int | None:
    if call := next((call for call in calls if call.typed), None):
        return number_meant(turn, call, [judge(offer, ()) for offer in shown])
    return 1 if len(shown) == 1 else turn.before.described


def add_to_calendar(turn: Turn, shown: Sequence[Offer], calls: Sequence[Call]) -> None:
    turn.ran("show_flight")
    if not shown:
        turn.say("There is no flight to put in a calendar yet. Where would you like to fly?")
    elif not (number := _number(turn, shown, calls)):
        turn.awaiting = "calendar"
        turn.say(f"Which flight, from 1 to {len(shown)}?")
        turn.reply.buttons.append([Button(str(n), f"Calendar Pick {n}") for n in range(1, len(shown) + 1)][-5:])
    else:
        offer = shown[number - 1]
        first = offer.journeys[0]
        events = _events(offer, f"Found by Farebird at {offer.price}. This is not a booking.")
        name = f"{first.origin}-{first.destination}-{first.departs:%Y-%m-%d}"
        turn.reply.files.append(calendar_file(name, events, turn.now))
        turn.say(f"Here is flight {number} for your calendar. It isn't booked yet.")
