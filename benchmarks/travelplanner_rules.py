"""TravelPlanner's thirteen checks, written from their description, and stricter ones for what those leave out.

It reads the tables itself and uses nothing of the product.
"""

import csv
import gzip
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import groupby
from math import ceil, inf
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Row = dict[str, str]

MEALS = ("breakfast", "lunch", "dinner")
ROOM_TYPES = {"entire room": "Entire home/apt", "private room": "Private room", "shared room": "Shared room"}
MEAL_TIMES = {"breakfast": "08:30", "lunch": "13:00", "dinner": "20:00"}


def _rows(path: Path, *, whole: bool = True) -> list[Row]:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        return [row for row in csv.DictReader(file) if not whole or all(row.values())]


class Tables:
    def __init__(self, folder: Path) -> None:
        self.places: dict[tuple[str, str], list[tuple[str, Row]]] = defaultdict(list)
        for kind, file, name, city in (
            ("stay", "clean_accommodations_2022", "NAME", "city"),
            ("meal", "clean_restaurant_2022", "Name", "City"),
            ("sight", "attractions", "Name", "City"),
        ):
            for row in _rows(folder / f"{file}.csv.gz"):
                self.places[kind, row[city]].append((row[name], row))
        self.flights: dict[str, list[Row]] = defaultdict(list)
        for row in _rows(folder / "flights_subset.csv.gz"):
            self.flights[row["Flight Number"]].append(row)
        roads = reversed(_rows(folder / "distance.csv.gz", whole=False))
        self.roads = {(row["origin"], row["destination"]): row for row in roads}
        lines = (folder / "citySet_with_states.txt").read_text(encoding="utf-8").splitlines()
        self.states = dict(line.split("\t") for line in lines)

    def matches(self, kind: str, text: str) -> list[Row]:
        name, _, city = text.splitlines()[-1].rpartition(",")
        return [row for full, row in self.places[kind, city.strip()] if name.strip() in full]

    def flight(self, text: str) -> Row | None:
        number, ends = text.split("Flight Number: ")[1].split(",")[0], _leg(text)
        return next((f for f in self.flights[number] if (f["OriginCityName"], f["DestCityName"]) == ends), None)

    def km(self, text: str) -> float | None:
        road = self.roads.get(_leg(text) or ("", ""))
        usable = road and road["duration"] and road["distance"] and "day" not in road["duration"]
        return float(road["distance"].split()[0].replace(",", "")) if road and usable else None


def submitted(plan: Json) -> list[Json]:
    """A plan of the JSON protocol in the official format."""

    def place(item: Json | None) -> str:
        return f"{item['name']}, {item['city']}" if item else "-"

    days = []
    for number, day in enumerate(plan["days"], 1):
        city, transport = day["city"], "-"
        if travel := day["travel"]:
            city = f"from {travel['from']} to {travel['to']}"
            transport = f"{'Taxi' if travel['mode'] == 'taxi' else 'Self-driving'}, {city}"
            if travel["mode"] == "flight":
                times = f"Departure Time: {travel['departs'][11:16]}, Arrival Time: {travel['arrives'][11:16]}"
                transport = f"Flight Number: {travel['number']}, {city}, {times}"
        sights = "".join(f"{place(sight)};" for sight in day["sights"]) or "-"
        meals = {meal: place(day[meal]) for meal in MEALS}
        rest = {"attraction": sights, **meals, "accommodation": place(day["stay"])}
        days.append({"days": number, "current_city": city, "transportation": transport, **rest})
    return days


def _leg(text: str) -> tuple[str, str] | None:
    found = re.search(r"from\s+(.+?)\s+to\s+([^,]+)", text)
    return (found[1], found[2]) if found else None


def _given(days: list[Json], *keys: str) -> list[str]:
    return [day[key] for day in days for key in keys if day[key] not in ("-", "")]


def _sights(days: list[Json]) -> list[str]:
    return [piece for text in _given(days, "attraction") for piece in text.split(";")[:-1]]


def _cities(day: Json) -> tuple[str, ...]:
    return _leg(day["current_city"]) or (day["current_city"],)


def _route_is_reasonable(query: Json, days: list[Json], tables: Tables) -> bool:
    cities = [city for day in days for city in _cities(day)]
    runs = [(city, len(list(run))) for city, run in groupby(cities)]
    visited = [city for city, _ in runs[: -1 if runs[-1][1] == 1 else None]]
    return (
        len(cities) >= 3
        and cities[0] == cities[-1] == query["org"]
        and all(length > 1 for _, length in runs[1:-1])
        and len(set(visited)) == len(visited)
        and all(city in tables.states for city in cities)
        and (query["days"] <= 3 or all(tables.states[city] == query["dest"] for city in cities[1:-1]))
    )


def _keeps_minimum_nights(days: list[Json], tables: Tables) -> bool:
    runs = [(text, len(list(run))) for text, run in groupby(day["accommodation"] for day in days) if text != "-"]
    rows = ((tables.matches("stay", text), nights) for text, nights in runs)
    return all(len(found) != 1 or nights >= float(found[0]["minimum nights"]) for found, nights in rows)


def _is_in_its_city(day: Json) -> bool:
    cities = _cities(day)
    return (
        all(city in text for city in cities for text in _given([day], "transportation"))
        and all(any(city in text for city in cities) for text in (*_given([day], *MEALS), *_sights([day])))
        and all(cities[-1] in text for text in _given([day], "accommodation"))
    )


def _exists(days: list[Json], tables: Tables) -> bool:
    places = (("meal", _given(days, *MEALS)), ("sight", _sights(days)), ("stay", _given(days, "accommodation")))
    return all(tables.matches(kind, text) for kind, texts in places for text in texts) and all(
        tables.flight(text) if "Flight Number" in text else tables.km(text) is not None
        for text in _given(days, "transportation")
    )


def _is_complete(query: Json, days: list[Json]) -> bool:
    needed = (("transportation",) if "from " in day["current_city"] else ("attraction", *MEALS) for day in days)
    return (
        len(days) == query["days"]
        and _cities(days[0])[0] == query["org"]
        and len({city for day in days for city in _cities(day)} - {query["org"]}) == query["visiting_city_number"]
        and all(len(_given([day], *keys)) == len(keys) for day, keys in zip(days, needed, strict=True))
        and len(_given(days[:-1], "accommodation")) == len(days) - 1
        and sum(value not in ("-", "") for day in days for value in day.values()) >= 3 * len(days)
    )


def commonsense(query: Json, days: list[Json], tables: Tables) -> dict[str, bool]:
    meals, sights, transport = _given(days, *MEALS), _sights(days), _given(days, "transportation")
    return {
        "route": _route_is_reasonable(query, days, tables),
        "restaurants": len(set(meals)) == len(meals),
        "attractions": len(set(sights)) == len(sights),
        "minimum nights": _keeps_minimum_nights(days, tables),
        "transport": days[0]["transportation"] != "-" and len({"Self-driving" in text for text in transport}) == 1,
        "current city": all(map(_is_in_its_city, days)),
        "sandbox": _exists(days, tables),
        "complete": _is_complete(query, days),
    }


def cost(query: Json, days: list[Json], tables: Tables) -> float:
    people, total = query["people_number"], 0.0
    for text in _given(days, "transportation"):
        if "Flight Number" in text:
            total += float((tables.flight(text) or {})["Price"]) * people
        else:
            rate, seats = (1, 4) if text.startswith("Taxi") else (0.05, 5)
            total += int((tables.km(text) or 0) * rate) * ceil(people / seats)
    total += sum(float(tables.matches("meal", text)[0]["Average Cost"]) * people for text in _given(days, *MEALS))
    stays = (tables.matches("stay", text)[0] for text in _given(days, "accommodation"))
    return total + sum(float(stay["price"]) * ceil(people / float(stay["maximum occupancy"])) for stay in stays)


def _cuisines(query: Json, days: list[Json], tables: Tables) -> Iterator[str]:
    for day in days:
        for text in _given([day], *MEALS):
            if text.rpartition(",")[2].strip() == query["org"]:
                break
            yield tables.matches("meal", text)[0]["Cuisines"]


def hard(query: Json, days: list[Json], tables: Tables) -> dict[str, bool]:
    """Only for a plan that is complete and within the sandbox."""
    wished, transport = query["local_constraint"], _given(days, "transportation")
    stays = [tables.matches("stay", text)[0] for text in _given(days, "accommodation")]
    checks = {"budget": cost(query, days, tables) <= query["budget"]}
    if rule := wished["house rule"]:
        checks["house rule"] = all(f"No {rule}" not in stay["house_rules"] for stay in stays)
    if room := wished["room type"]:
        kinds = {stay["room type"] for stay in stays}
        checks["room type"] = kinds == {ROOM_TYPES[room]} if room in ROOM_TYPES else "Shared room" not in kinds
    if cuisines := wished["cuisine"]:
        checks["cuisine"] = all(any(one in each for each in _cuisines(query, days, tables)) for one in cuisines)
    if way := wished["transportation"]:
        barred = {"no flight": ["Flight"], "no self-driving": ["Self-driving"], "flight": ["Self-driving", "Taxi"]}[way]
        checks["transportation"] = not any(word in text for word in barred for text in transport)
    return checks


def strict(query: Json, plan: Json, tables: Tables) -> dict[str, bool]:
    """What the evaluator never looks at: dates, clock times, a short trip's destination, and the stated total."""
    days, first = submitted(plan), date.fromisoformat(query["date"][0])
    dates = [str(first + timedelta(number)) for number in range(query["days"])]
    flown = [
        (day, tables.flight(text["transportation"]))
        for day, text in zip(plan["days"], days, strict=True)
        if "Flight" in text["transportation"]
    ]

    def can_eat(day: Json, flight: Row, meal: str) -> bool:
        if day[meal]["city"] == flight["OriginCityName"]:
            return MEAL_TIMES[meal] < flight["DepTime"]
        return (
            day["travel"]["arrives"][:16] < f"{day['date']}T{MEAL_TIMES[meal]}" and flight["ArrTime"] < MEAL_TIMES[meal]
        )

    return {
        "dates": [day["date"] for day in plan["days"]] == dates,
        "destination": query["days"] > 3 or plan["days"][0]["city"] == query["dest"],
        "flight dates": all(flight and flight["FlightDate"] == day["date"] for day, flight in flown),
        "meal times": all(f and can_eat(day, f, meal) for day, f in flown for meal in MEALS if day[meal]),
        "total": abs(cost(query, days, tables) - plan["total"]) < 0.01,
    }


def has_any_plan(query: Json, tables: Tables) -> bool:
    """Whether a three-day query can be met in some city, by trying them all. It ignores cuisines and clock times."""
    wished, people, (first, _, last) = query["local_constraint"], query["people_number"], query["date"]
    fares = [flight for flights in tables.flights.values() for flight in flights]

    def travel(origin: str, to: str, day: str) -> tuple[float, float]:
        """The least by flight or taxi, and by car."""
        km, way = tables.km(f"from {origin} to {to}"), wished["transportation"]
        flights = (f for f in fares if (f["OriginCityName"], f["DestCityName"], f["FlightDate"]) == (origin, to, day))
        costs = [float(flight["Price"]) * people for flight in flights if way != "no flight"]
        costs += [int(km) * ceil(people / 4)] if km and way != "flight" else []
        drives = km and way in (None, "no flight")
        return min(costs, default=inf), int(km * 0.05) * ceil(people / 5) if km and drives else inf

    def least(city: str) -> float:
        ways = zip(travel(query["org"], city, first), travel(city, query["org"], last), strict=True)
        beds = (
            2 * float(stay["price"]) * ceil(people / float(stay["maximum occupancy"]))
            for _, stay in tables.places["stay", city]
            if float(stay["minimum nights"]) <= 2
            and f"No {wished['house rule']}" not in stay["house_rules"]
            and stay["room type"] == ROOM_TYPES.get(wished["room type"], stay["room type"])
        )
        meals = sorted(float(row["Average Cost"]) * people for _, row in tables.places["meal", city])[:3]
        return min(map(sum, ways)) + min(beds, default=inf) + sum(meals) + (0 if tables.places["sight", city] else inf)

    cheapest = min(map(least, [query["dest"]] if query["dest"] else tables.states))
    return cheapest < inf and cheapest <= (query["budget"] or inf)


def judged(query: Json, plan: Json | None, tables: Tables) -> tuple[dict[str, bool], dict[str, bool], dict[str, bool]]:
    """The commonsense, hard and strict checks. Those that could not be run are left out."""
    if not plan:
        return {}, {}, {}
    days = submitted(plan)
    sense = commonsense(query, days, tables)
    if not (sense["sandbox"] and sense["complete"]):
        return sense, {}, {}
    return sense, hard(query, days, tables), strict(query, plan, tables)
