"""Lengths of stay, lengths of time, distances, days of the week, time zones, cuisines and sights."""

import re
from functools import cache
from zoneinfo import available_timezones

from agent.understanding.recognise.dates import WEEKDAY, weekday_number
from agent.understanding.recognise.numbers import COUNT, THROUGH, number
from agent.understanding.spans import Match, Patterns

KM_PER_MILE = 1.609
KM_PER_HOUR_OF_DRIVING = 80
NIGHTS = {"n": 1, "d": 1, "w": 7, "f": 14, "m": 30}
ZONES = {
    "America/New_York": "eastern|e[sd]?t|east coast",
    "America/Chicago": "central|c[sd]?t",
    "America/Denver": "mountain|m[sd]?t",
    "America/Los_Angeles": "pacific|p[sd]?t|west coast",
    "Europe/London": "gmt|bst|british",
    "Europe/Paris": "ces?t|central european",
    "Europe/Athens": "ees?t",
    "Asia/Kolkata": "ist|indian",
    "Asia/Dubai": "gst|gulf",
    "Asia/Singapore": "sgt",
    "Asia/Tokyo": "jst",
    "Australia/Sydney": "ae[sd]t",
    "Pacific/Auckland": "nz[sd]t",
    "UTC": "utc",
}
CUISINES = (
    "american|chinese|french|indian|italian|japanese|korean|mediterranean|mexican|thai|greek|spanish|turkish|lebanese"
    "|vietnamese|ethiopian|peruvian|moroccan|portuguese|german|cuban|brazilian|caribbean|cajun|creole|southern|tex.mex"
    "|malay(?:sian)?|indonesian|polish|persian|georgian|nepal(?:i|ese)|hawaiian|colombian|egyptian|filipino|irish|british"
    "|argentin(?:e|ian)|jamaican|pakistani|afghan|russian|cantonese|sichuan|african|european|soul food|paella|dumplings"
    "|middle eastern|asian|local|seafood|sushi|ramen|pizza|pasta|tapas|tacos?|bbq|barbecue|steak(?:house)?s?|burgers?"
    "|curry|dim sum|vegan|vegetarian|halal|kosher|street food|fast food|desserts?|bakery|bakeries|cafes?"
    "|lobster|crab|wings|pho|bagels|pierogi|poutine|diners?|fish and chips|gluten.free"
)
SIGHTS = (
    "(?:(?:modern )?art |science |history |heritage )?museums?|(?:art )?galler(?:y|ies)|(?:botanic(?:al)? )?gardens?"
    "|(?:national |state |city |theme |amusement |water |wildlife |memorial )?parks?|beach(?:es)?|castles?|palaces?"
    "|(?:catholic |anglican |orthodox )?church(?:es)?|(?:buddhist |hindu )?temples?|cathedrals?|shrines?|mosques?"
    "|synagogues?|(?:war )?memorials?|sculptures?|statues?|bridges?|towers?|observation decks?|(?:shopping )?malls?"
    "|nature (?:p?reserves?)|planetariums?|distiller(?:y|ies)|spas?|stadiums?|caves?|islands?|tourist attractions?"
    "|(?:ancient |roman )?ruins|monuments?|(?:historic(?:al)? )?landmarks?|histor(?:y|ic|ical)(?: sites?| places)?"
    "|zoos?|aquariums?|markets?"
    "|nightlife|live music|theat(?:er|re)s?|architecture|art|nature|hik(?:es?|ing)(?: trails?)?|waterfalls?|lakes?"
    "|mountains?|viewpoints?|winer(?:y|ies)|vineyards?|brewer(?:y|ies)|shopping|old towns?"
    "|forts?|souks?|bazaars?|pubs?|(?:jazz |night ?)?clubs?|hot springs|glaciers?|lighthouses?"
    "|(?:public )?librar(?:y|ies)|street art"
    "|battlefields?|archaeolog(?:y|ical sites?)|concerts?(?: halls?)?|arcades?|flamenco|safaris?|pyramids|fjords"
)

stays = Patterns("stay")
"""Values are the fewest and the most nights."""
lengths = Patterns("length")
"""Values are minutes."""
distances = Patterns("distance")
"""Values are kilometres."""
weekdays = Patterns("weekdays")
zones = Patterns("zone")
cuisines = Patterns("cuisine")
sights = Patterns("sight")


@stays.reads(
    rf"(?:(?P<least>{COUNT}){THROUGH})?(?!(?:and?|ad)\b)(?P<most>{COUNT})(?:ish)?[ -]?(?:full |whole |free )?"
    r"(?P<unit>nights?|nites?|nts?|n|days?|d|weeks?|wks?|fortnight|months?)(?P<half> and a half)?"
)
def _stay(match: Match) -> tuple[int, int]:
    unit = NIGHTS[match["unit"][0]]
    most = number(match["most"]) * unit + (unit // 2 if match["half"] else 0)
    least = number(match["least"]) * unit if match["least"] else most
    return (least, most) if least <= most else (most, most)


@stays.reads(r"(?P<none>same[ -](?:day|night|evening)|day[ -](?:trip|return|rtn)|for the day|that (?:night|evening))")
@stays.reads(r"(?P<none>)(?:(?:next|following) (?:day|morning|evening|night)|day after|overnight|the night)")
def _short_stay(match: Match) -> tuple[int, int]:
    return (0, 0) if match["none"] else (1, 1)


@stays.reads(r"(?:a |the )?(?P<long>long )?weekend")
def _weekend(match: Match) -> tuple[int, int]:
    return (3, 3) if match["long"] else (2, 2)


@stays.reads(r"(?:the )?(?P<unit>week|fortnight|month)(?:[ -]?long)?")
def _one(match: Match) -> tuple[int, int]:
    return (NIGHTS[match["unit"][0]],) * 2


@lengths.reads(
    rf"(?!ah\b)(?P<hours>\d+[.,]\d+|{COUNT})(?P<half> and a half)?\+?[ -]?(?:hours?|hrs?|h)"
    r"(?:(?P<more> and a half)|(?: and)? ?(?P<minutes>[0-5]\d)(?: ?(?:minutes?|mins?|m))?)?",
    sure=True,
)
def _hours(match: Match) -> int:
    hours = float(match["hours"].replace(",", ".")) if match["hours"][0].isdigit() else number(match["hours"])
    return round(hours * 60) + (30 if match["half"] or match["more"] else int(match["minutes"] or 0))


@lengths.reads(r"(\d{1,4})\+?[ -]?(?:minutes?|mins?|m)", sure=True)
def _minutes(match: Match) -> int:
    return int(match[1])


@lengths.reads(r"half (?:an )?hour|hour(?: and a half)?|half a day|a day")
def _worded(match: Match) -> int:
    return {"hour": 60, "hour and a half": 90, "half a day": 720, "a day": 1440}.get(match[0], 30)


@lengths.reads(r"\d{1,3}(?:\.\d)?|one|two")
def _bare_length(match: Match) -> int:
    """The 1 of "1 to 3 hours", or the 10 of "make it 10"."""
    figure = float(match[0]) if "." in match[0] else number(match[0])
    return round(figure if figure >= 30 else figure * 60)


@distances.reads(rf"({COUNT}) ?(km|kms|kilomet(?:er|re)s?|mi|miles?|(?:hours?|hrs?)(?:'?s?'? drive)?)")
def _distance(match: Match) -> float:
    return number(match[1]) * {"k": 1, "m": KM_PER_MILE, "h": KM_PER_HOUR_OF_DRIVING}[match[2][0]]


@weekdays.reads(rf"{WEEKDAY}s?")
def _weekday(match: Match) -> tuple[int, ...]:
    return (weekday_number(match["weekday"]),)


@weekdays.reads(r"(?P<end>weekends?)|(?P<mid>mid-?week)|week ?days?")
def _part_of_week(match: Match) -> tuple[int, ...]:
    return (4, 5) if match["end"] else (1, 2, 3) if match["mid"] else (0, 1, 2, 3, 4)


@cache
def _zone_names() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}


@zones.reads(r"[a-z]{4,}/[a-z_]{4,}")
def _iana(match: Match) -> str | None:
    return _zone_names().get(match[0])


@zones.reads(r"(?:utc|gmt) ?([+-]) ?(1[0-2]|\d)")
def _offset(match: Match) -> str:
    # The Etc zones count the other way round.
    return f"Etc/GMT{'-' if match[1] == '+' else '+'}{match[2]}"


@zones.reads("|".join(reversed(ZONES.values())))
def _zone(match: Match) -> str:
    return next(zone for zone, names in ZONES.items() if re.fullmatch(names, match[0]))


@cuisines.reads(CUISINES)
@sights.reads(SIGHTS)
def _itself(match: Match) -> str:
    return match[0]
