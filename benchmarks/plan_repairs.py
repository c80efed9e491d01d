"""Repairs impossible requests with each simulated user: `python -m benchmarks.plan_repairs --help`."""

import csv
import re
import tempfile
from ast import literal_eval
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Annotated

import typer

from benchmarks import travelplanner
from benchmarks.plan_chat import Json, Say, Sentence, chatting, request
from benchmarks.travelplanner_rules import Row, Tables, has_any_plan, judged

CHRISTMAS_NOW = "2023-12-01T09:00:00-05:00"
MEALS_A_DAY, NIGHT = 90, 100
WEEKDAYS = ("Mon", "Tu", "Wed", "Thu", "Fri", "Sat", "Sun")
TOO_DEAR = (21, 32, 34, 38)
"""The UnsatChristmas queries whose budget buys no trip at all."""
MOST_MESSAGES = 10
REFUSALS = {
    "budget": Sentence("The budget is fixed.", "Fixed budget"),
    "max_stops": Sentence("Nonstop is a must, that can't change.", "Fixed stops"),
    "airlines": Sentence("The airlines are fixed.", "Fixed airlines"),
    "sights": Sentence("The kinds of sights are fixed.", "Fixed sights"),
    "destination": Sentence("The destination is fixed.", "Fixed destination"),
    "transport": Sentence("How we travel is fixed.", "Fixed transport"),
    "room_type": Sentence("The room type is fixed.", "Fixed room"),
    "dates": Sentence("The dates are fixed.", "Fixed dates"),
    "house_rules": Sentence("The house rules are fixed.", "Fixed rules"),
    "cuisine": Sentence("The cuisines are fixed.", "Fixed food"),
}
CHRISTMAS_CHANGES = ("budget", "max_stops", "airlines", "sights", "destination")
ALTERED_CHANGES = ("budget", "destination", "transport", "room_type")
CONSTRAINTS = {
    "max_stops": "flight rule",
    "airlines": "airlines",
    "sights": "attraction_category",
    "transport": "transportation",
    "room_type": "room type",
}
Check = Callable[[Json, Json], bool]
Oracle = Callable[[Json, set[str]], bool]


def _rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def _write(path: Path, rows: list[Row]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def _christmas_queries(folder: Path) -> Iterator[Json]:
    for row in _rows(folder / "queries.csv"):
        query: Json = {key: text if key == "org" else literal_eval(text) for key, text in row.items()}
        wished = query["local_constraint"]
        if isinstance(wished["flight rule"], list):  # One query has its airlines under the wrong key.
            wished["airlines"], wished["flight rule"] = wished["flight rule"], None
        yield query


def _same_day(flight: Row) -> Row:
    """The authors ignore that a flight lands on a later day, so here it lands by midnight."""
    if flight["new day"] == "no":
        return flight
    return flight | {"Time": f"{flight['Time'].split('-')[0]}-23:59", "new day": "no"}


def _follows_christmas_rules(flights: list[Row], sights: list[Row], query: Json, plan: Json) -> bool:
    wished, days = query["local_constraint"], plan["days"]
    travels, fares = [(day["date"], day["travel"]) for day in days if day["travel"]], []
    for day, travel in travels:
        fitting = [
            float(flight[WEEKDAYS[date.fromisoformat(day).weekday()]])
            for flight in flights
            if (flight["Origin"], flight["Destination"]) == (travel["from"], travel["to"])
            and flight["Time"].split("-")[0].zfill(5) == travel["departs"][11:16]
            and (not wished["flight rule"] or flight["non-stop"] == "yes")
            and (not wished["airlines"] or flight["Airline"] in wished["airlines"])
        ]
        fares.append(min(fitting, default=float("inf")))
    total = query["people_number"] * (sum(fares) + MEALS_A_DAY * len(days) + NIGHT * (len(days) - 1))
    seen = [(sight["city"], sight["name"]) for day in days for sight in day["sights"]]
    kinds = {sight["category"] for sight in sights if (sight["city"], sight["name"].strip()) in seen}
    route = [travel for _, travel in travels]
    return (
        [day["date"] for day in days] == query["date"]
        and route[0]["from"] == route[-1]["to"] == query["org"]
        and all(one["to"] == following["from"] for one, following in pairwise(route))
        and sorted(travel["to"] for travel in route[:-1]) == sorted(query["dest"])
        and len(route) == query["visiting_city_number"] + 1
        and total <= query["budget"]
        and len(set(seen)) == len(seen)
        and set(wished["attraction_category"] or ()) <= kinds
    )


def _has_christmas_repair(query: Json, allowed: set[str]) -> bool:
    return "budget" in allowed or query["index"] not in TOO_DEAR


def _follows_travelplanner_rules(tables: Tables, query: Json, plan: Json) -> bool:
    return all(checks and all(checks.values()) for checks in judged(query, plan, tables))


def _changed(query: Json, repair: Json, plan: Json) -> Json:
    """The query with what the repair said that it changes, and nothing else, set free."""
    changes = repair["changes"]
    query = query | {
        "local_constraint": query["local_constraint"] | {CONSTRAINTS[c]: None for c in changes if c in CONSTRAINTS}
    }
    if "budget" in changes and (figure := re.search(r"budget to \$([\d,]+)", repair["text"])):
        query["budget"] = int(figure[1].replace(",", ""))
    if "destination" in changes:
        cities = [day["travel"]["to"] for day in plan["days"] if day["travel"]][:-1]
        query["dest"] = cities if isinstance(query["dest"], list) else cities[0]
    return query


def _could_be_repaired(tables: Tables, query: Json, allowed: set[str]) -> bool:
    wished = query["local_constraint"] | {CONSTRAINTS[change]: None for change in allowed & CONSTRAINTS.keys()}
    freed = {key: None for change, key in (("budget", "budget"), ("destination", "dest")) if change in allowed}
    return has_any_plan(query | freed | {"local_constraint": wished}, tables)


def _converse(say: Say, user: str, query: Json, allowed: set[str], check: Check, seconds: list[float]) -> str:
    """The user looks at the first repair only, as in the paper, and says so where it changes something fixed."""
    sentence, accepted = request(query), None
    for _ in range(MOST_MESSAGES):
        reply = say(user, sentence)
        seconds.append(reply["seconds"])
        if plan := reply.get("plan"):
            if not check(_changed(query, accepted, plan) if accepted else query, plan):
                return "wrong plan"
            return "repaired" if accepted else "feasible as asked"
        if not reply.get("repairs"):
            return "beyond repair" if "No change that I can offer" in reply.get("text", "") else "no answer"
        barred = [change for change in reply["repairs"][0]["changes"] if change not in allowed]
        sentence, accepted = (REFUSALS[barred[0]], None) if barred else (Sentence("yes", "Yes"), reply["repairs"][0])
    return "out of rounds"


def _run(
    name: str, say: Say, queries: list[tuple[int, Json]], changes: tuple[str, ...], check: Check, can_repair: Oracle
) -> None:
    seconds: list[float] = []
    rates = []
    print(name)
    for fixed in ("nothing", *changes):
        ends = {
            n: _converse(say, f"{fixed} {n}", query, set(changes) - {fixed}, check, seconds) for n, query in queries
        }
        for number, query in queries:
            if ends[number] == "beyond repair" and can_repair(query, set(changes) - {fixed}):
                ends[number] = "repair missed"
        solved = sum(end in ("repaired", "feasible as asked") for end in ends.values())
        rates.append(solved / len(ends))
        others = [
            f"{end}: {[n for n in ends if ends[n] == end]}" for end in Counter(ends.values()) if end != "repaired"
        ]
        print(f"  protects {fixed:12} {solved}/{len(ends)}  {'; '.join(others)}")
    timing = f"median {median(seconds):.2f} s, slowest {max(seconds):.2f} s"
    messages = len(seconds) / len(rates) / len(queries)
    print(f"  mean {sum(rates) / len(rates):.1%}; {messages:.2f} messages a request; {timing}")


def _christmas(folder: Path, labels: bool, every: int) -> None:
    flights = _rows(folder / "flights.csv")
    sights = [row for row in _rows(folder / "attractions.csv") if all(row.values())]
    with tempfile.TemporaryDirectory() as temporary:
        catalog = Path(temporary)
        _write(catalog / "flights.csv", [_same_day(flight) for flight in flights])
        _write(catalog / "attractions.csv", sights)
        _write(
            catalog / "costs.csv", [{"city": "", "meals per day": str(MEALS_A_DAY), "lodging per night": str(NIGHT)}]
        )
        with chatting(catalog, CHRISTMAS_NOW, scripted=labels) as say:
            queries = list(enumerate(_christmas_queries(folder), 1))[::every]
            check = partial(_follows_christmas_rules, flights, sights)
            _run("UnsatChristmas", say, queries, CHRISTMAS_CHANGES, check, _has_christmas_repair)


def main(
    data: Annotated[Path, typer.Argument(help="The folder with unsat_christmas/, the altered queries and database/.")],
    labels: Annotated[
        bool, typer.Option(help="Test the planner alone, with each sentence's calls and no model.")
    ] = False,
    christmas: Annotated[bool, typer.Option(help="Whether to run UnsatChristmas, which takes the longest.")] = True,
    every: Annotated[int, typer.Option(min=1, help="Run only every nth query.")] = 1,
) -> None:
    """A repair counts where its plan keeps the data set's rules, with only the accepted changes made."""
    if christmas:
        _christmas(data / "unsat_christmas", labels, every)
    rows = _rows(data / "travelplanner_unsat.csv")
    altered = [(number, literal_eval(row["query"])) for number, row in enumerate(rows, 1)][::every]
    with chatting(data / "database", travelplanner.NOW, scripted=labels) as say:
        tables = Tables(data / "database")
        check = partial(_follows_travelplanner_rules, tables)
        _run("Altered TravelPlanner queries", say, altered, ALTERED_CHANGES, check, partial(_could_be_repaired, tables))


if __name__ == "__main__":
    typer.run(main)
