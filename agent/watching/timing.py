"""When a watch is checked, when its user may be disturbed, and when it ends."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo
from zlib import crc32
from zoneinfo import ZoneInfo

from agent.travel.profile import Profile
from agent.travel.search import Search
from agent.travel.watch import Watch
from agent.world.airports import airports

QUIET_FROM, QUIET_UNTIL = time(22), time(8)
HOURS_APART = ((30, 12), (7, 6), (2, 3))
"""With more than so many days to go, so many hours lie between checks. After that it is one."""


def route_of(search: Search) -> str:
    """The same for watches that are likely to share a query."""
    leg = search.legs[0]
    return "-".join([*leg.origins[:1], *leg.destinations[:1], str(leg.date)])


def origin_zone(search: Search) -> tzinfo:
    origin = next((airports()[code] for code in search.legs[0].origins if code in airports()), None)
    return origin.zone if origin else UTC


def zone_name(now: datetime) -> str:
    return now.tzinfo.key if isinstance(now.tzinfo, ZoneInfo) else f"{now:%z}"


def user_zone(watch: Watch, profile: Profile) -> tzinfo:
    if not (name := profile.zone or watch.zone):
        return origin_zone(watch.search)
    return (datetime.strptime(name, "%z").tzinfo or UTC) if name[0] in "+-" else ZoneInfo(name)


def end_of(search: Search) -> datetime:
    """The midnight after the last day on which the trip could start, at the airport that it starts from."""
    leg = search.legs[0]
    last = leg.until or leg.date or date(2000, 1, 1)
    if leg.until and leg.weekdays:
        last -= timedelta(min((last.weekday() - weekday) % 7 for weekday in leg.weekdays))
    return datetime.combine(max(last, leg.date or last) + timedelta(1), time(), origin_zone(search))


def next_check(search: Search, now: datetime, *, soon: bool = False) -> datetime:
    """Each route and day has its own fixed times, so that checks are spread out and yet equal ones fall together."""
    first = search.legs[0].date
    days = (first - now.astimezone(UTC).date()).days if first and not soon else 0
    period = 3600 * next((hours for least, hours in HOURS_APART if days > least), 1)
    wait = period - (int(now.timestamp()) - crc32(route_of(search).encode())) % period
    return min(datetime.fromtimestamp(int(now.timestamp()) + wait, UTC), end_of(search))


def next_in_line(now: datetime) -> datetime:
    """For a watch that the budget has had no room for. All such are due together, so that they can take turns."""
    return now.astimezone(UTC).replace(minute=0, second=0, microsecond=0) + timedelta(hours=1)


def quiet_until(now: datetime, zone: tzinfo) -> datetime | None:
    """The end of the quiet hours, during them."""
    local = now.astimezone(zone)
    if QUIET_UNTIL <= local.time() < QUIET_FROM:
        return None
    return datetime.combine(local.date() + timedelta(local.time() >= QUIET_FROM), QUIET_UNTIL, zone)
