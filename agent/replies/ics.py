"""Calendar files."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime
from uuid import NAMESPACE_URL, uuid5

from agent.replies.attachments import File


@dataclass(frozen=True, slots=True)
class Event:
    title: str
    start: date
    """A datetime with its zone, or a day for an event that takes whole days."""
    end: date
    """For whole days, the day after the last."""
    location: str = ""
    description: str = ""


def calendar_file(name: str, events: Iterable[Event], now: datetime) -> File:
    """`name` is without its .ics. An event keeps its id from file to file, so that a second import adds no twin."""
    import icalendar  # Slow to import, and few turns need it.

    calendar = icalendar.Calendar(prodid="-//Farebird//EN", version="2.0")
    for event in events:
        entry = icalendar.Event(uid=str(uuid5(NAMESPACE_URL, f"farebird:{event.title} {event.start}")))
        for key, moment in (("dtstamp", now), ("dtstart", event.start), ("dtend", event.end)):
            entry.add(key, moment.astimezone(UTC) if isinstance(moment, datetime) else moment)
        for key, text in (("summary", event.title), ("location", event.location), ("description", event.description)):
            if text:
                entry.add(key, text)
        calendar.add_component(entry)
    return File(f"{name}.ics", calendar.to_ical().decode())
