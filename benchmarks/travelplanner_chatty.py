"""Tells a structured query over three or four casual messages, in an order and wording seeded by its number."""

from random import Random

from agent.phrases import listed
from benchmarks.plan_chat import Json, Sentence, joined, spelled

Part = tuple[str, str]
"""Some words, and their calls."""

OPENERS = [
    ("hey, can you put a trip together for me?", "Plan"),
    ("hi! I need a getaway, hotel and meals and all.", "Plan"),
    ("could you sort out an itinerary?", "Plan"),
    ("ok so I finally got some time off.", ""),
    ("thinking about a little vacation.", ""),
]
ORIGINS = [
    ("starting out from {org}.", "From {org}"),
    ("I'm based in {org}.", "Home {org}"),
    ("we'd set off from {org} btw.", "From {org}"),
]
GOALS = [
    ("{dest} is where I want to go.", "To {dest}"),
    ("heading to {dest}.", "To {dest}"),
    ("been dying to see {dest}.", "To {dest}"),
]
ROUTES = [
    ("{org} to {dest}, that's the idea.", "From {org} To {dest}"),
    ("going to {dest} out of {org}.", "To {dest} From {org}"),
]
COUNTS = [
    ("I'd like to hit {count} cities there.", "Cities {count}"),
    ("make it {count} different towns.", "Cities {count}"),
]
DATES = [
    ("dates are {first} to {last}, {year}.", "On {first} Back {last}, {year}"),
    ("leaving {first}, home again {last}.", "On {first} Back {last}"),
    ("{days} days starting {first}.", "Stay {days} days On {first}"),
    ("I'm off work {first} through {last}, so {days} days.", "On {first} Back {last} Stay {days} days"),
]
ALONE = [("it's just me.", "Party 1"), ("going solo.", "Party 1"), ("", "")]
PARTIES = [("there'll be {people} of us.", "Adults {people}"), ("we're a group of {people}.", "Adults {people}")]
BUDGETS = [
    ("can't go over ${budget:,} all in.", "Under ${budget:,}"),
    ("budget's {budget} bucks.", "Under {budget} bucks"),
    ("got about ${budget} for the whole thing.", "Under ${budget}"),
]
FOOD = ["really craving {} food.", "gotta try some {} while we're there.", "food wise, {} please."]
WISHES = {
    "pets": ("Rule pets", "the dog's coming too.", "the place has to be ok with pets."),
    "smoking": ("Rule smoking", "I smoke, so the place has to allow that.", "need somewhere we can smoke."),
    "parties": ("Rule parties", "we might throw a party at the place.", "parties have to be allowed."),
    "visitors": ("Rule visitors", "friends will drop by, so visitors must be ok.", "we want to have guests over."),
    "children under 10": ("Rule children", "the place has to take kids under 10.", "must be ok for young children."),
    "entire room": ("Room entire", "want the whole place to ourselves.", "an entire apartment pls."),
    "private room": ("Room private", "a private room is what I'm after.", "private rooms pls."),
    "shared room": ("Room shared", "put us in a shared room.", "shared rooms pls."),
    "not shared room": ("Room unshared", "no shared rooms though.", "anything but a shared room."),
    "no flight": ("Avoid fly", "no planes, I hate the thought.", "we'd rather not fly."),
    "no self-driving": ("Avoid drive", "nobody wants to drive.", "no driving ourselves."),
}
LEADS = ("", "", "oh and", "also,", "forgot to say:")


def _facts(query: Json, random: Random) -> list[Part]:
    """The places come first."""
    wished, count, people = query["local_constraint"], query["visiting_city_number"], query["people_number"]
    first, last = query["date"][0], query["date"][-1]
    values = query | {"count": count, "people": people, "first": spelled(first), "last": spelled(last)}
    kinds = [
        *random.choice([[ROUTES], [GOALS, ORIGINS]]),
        *[COUNTS] * (count > 1),
        *(DATES, PARTIES if people > 1 else ALONE, BUDGETS),
    ]
    facts = []
    for text, calls in map(random.choice, kinds):
        said = values | {"year": first[:4]}
        lowered = {key: value.lower() if isinstance(value, str) else value for key, value in said.items()}
        facts.append((text.format_map(said), calls.format_map(lowered)))
    for key in ("house rule", "room type", "transportation"):
        if wished[key]:
            calls, *texts = WISHES[wished[key]]
            facts.append((random.choice(texts), calls))
    if cuisines := wished["cuisine"]:
        facts.append((random.choice(FOOD).format(listed(cuisines)), " ".join(f"Eat {c.lower()}" for c in cuisines)))
    return [fact for fact in facts if fact[0]]


def told(query: Json) -> list[Sentence]:
    random = Random(query["idx"])
    goal, *others = _facts(query, random)
    random.shuffle(others)
    # "Two cities there" needs its "there" first.
    latest = next((at for at, (_, calls) in enumerate(others) if calls.startswith("Cities")), len(others))
    others.insert(random.randint(0, latest), goal)
    cuts = sorted(random.sample(range(1, len(others)), min(random.choice([2, 3]), len(others) - 1)))
    groups = [others[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    leads = [random.choice(OPENERS), *((random.choice(LEADS), "") for _ in groups[1:])]
    return [joined([lead, *group]) for lead, group in zip(leads, groups, strict=True)]
