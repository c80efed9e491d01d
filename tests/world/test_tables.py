"""The airline and aircraft tables are consistent, and agree with OpenTravelData."""

import csv
import re
from collections import Counter
from pathlib import Path

import pytest
from anyascii import anyascii

from agent.world.aircraft import aircraft, aircraft_names, is_a
from agent.world.airlines import airlines
from agent.world.airports import airports

PROVIDERS = Path(__file__).parents[3] / "shared" / "providers"

ALLIANCES = {"Star Alliance": "star", "OneWorld": "oneworld", "Skyteam": "skyteam"}
# Airlines that have joined, left, changed or been suspended from an alliance since the reference was right.
CHANGED_ALLIANCE = {"AZ": "star", "SK": "skyteam", "FJ": "oneworld", "HA": "oneworld", "WY": "oneworld"}
CHANGED_ALLIANCE |= dict.fromkeys(("LA", "S7", "SU"))
# The reference names the previous holders of Avelo's and ZIPAIR's codes.
REISSUED_CODES = {"XP", "ZG"}
# The reference's routes date from 2022, and miss the hubs of these airlines.
WITHOUT_ROUTES = {"BY", "DM", "FR", "MX", "N0", "QP", "XP"}
# Hubs that are newer than the reference, or that a subsidiary flies under its own code.
UNLISTED_HUBS = {"BA LCY", "LA UIO", "OM UBN", "PD YYZ"}


def providers() -> Path:
    if not PROVIDERS.is_dir():
        pytest.skip("the reference data in ../shared is absent")
    return PROVIDERS


def reference(name: str) -> list[dict[str, str]]:
    with (providers() / "reference" / f"optd_{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="^", quoting=csv.QUOTE_NONE))


def letters(name: str) -> str:
    return re.sub("[^a-z0-9]", "", anyascii(name).lower())


@pytest.fixture(scope="module")
def current_airlines():
    rows = [row for row in reference("airlines") if not row["env_id"]]
    return sorted(rows, key=lambda row: int(row["flt_freq"] or 0))


def test_airlines_refer_to_known_airports_and_aircraft():
    assert len(airlines()) >= 170
    for airline in airlines().values():
        assert re.fullmatch("[A-Z0-9]{2}", airline.code)
        assert airline.alliance in (*ALLIANCES.values(), None)
        assert airline.country in {airports()[hub].country_code for hub in airline.hubs}
        assert set() < set(airline.fleet) <= set(aircraft())


def test_each_name_belongs_to_one_airline():
    names = Counter(name for airline in airlines().values() for name in {airline.name.lower(), *airline.aliases})
    assert [name for name, count in names.items() if count > 1] == []
    assert all(name.isascii() and name == name.lower().strip() for name in names)
    assert not [airline.code for airline in airlines().values() if airline.code.lower() in airline.aliases]


def test_airline_codes_and_names(current_airlines):
    def agrees(airline):
        rows = [row for row in current_airlines if row["2char_code"] == airline.code]
        theirs = letters("".join(row["name"] + row["name2"] + row["alt_names"] for row in rows))
        return any(letters(name) in theirs for name in (airline.name, *airline.aliases))

    assert {code for code, airline in airlines().items() if not agrees(airline)} == REISSUED_CODES


def test_alliances(current_airlines):
    members = [row for row in current_airlines if row["alliance_status"] == "Member"]
    theirs = {row["2char_code"]: ALLIANCES.get(row["alliance_code"]) for row in members}
    assert {c: a.alliance for c, a in airlines().items() if a.alliance != theirs.get(c)} == CHANGED_ALLIANCE


def test_airlines_serve_their_hubs():
    served = {f"{row['airline_code']} {row['apt_org']}" for row in reference("airline_por")}
    hubs = {f"{a.code} {hub}" for a in airlines().values() if a.code not in WITHOUT_ROUTES for hub in a.hubs}
    assert hubs - served == UNLISTED_HUBS


def test_aircraft_makers():
    makers = {row["iata_code"]: row["manufacturer"].replace("Canadair", "Bombardier") for row in reference("aircraft")}
    for code, plane in aircraft().items():
        assert plane.name.split()[0] == makers[code].split()[0]


@pytest.mark.parametrize(
    ("typed", "family"),
    [
        ("dreamliner", "787"),
        ("boeing 737 max 8", "737 max"),
        ("max 8", "737 max"),
        ("737max", "737 max"),
        ("boeing max", "737 max"),
        ("airbus a380", "a380"),
        ("superjumbo", "a380"),
        ("triple seven", "777"),
        ("max", None),
    ],
)
def test_what_people_call_aircraft(typed, family):
    assert aircraft_names().get(typed) == family


def families_of(name: str) -> set[str]:
    return {family for family in aircraft_names().values() if is_a(name, family)}


@pytest.mark.parametrize(
    ("name", "families"),
    [
        ("Boeing 737", {"boeing", "737"}),
        ("Boeing 737MAX 8 Passenger", {"boeing", "737", "737 max"}),
        ("Boeing 737 MAX 9", {"boeing", "737", "737 max"}),
        ("Boeing 787-10", {"boeing", "787"}),
        ("Airbus A321 (Sharklets)", {"airbus", "a321"}),
        ("Airbus A330-900neo", {"airbus", "a330", "a330neo"}),
        ("Canadair RJ 900", {"bombardier", "crj"}),
        ("Embraer 195 E2", {"embraer", "embraer 195"}),
        ("Embraer ERJ-145", {"embraer", "erj"}),
        ("De Havilland-Bombardier Dash-8", {"de havilland", "bombardier", "dash 8"}),
    ],
)
def test_families(name, families):
    assert families_of(name) == families


def test_every_aircraft_in_the_table_has_a_family():
    assert all(families_of(plane.name) for plane in aircraft().values())
    assert all(aircraft_names()[family] == family for family in aircraft_names().values())


def test_every_recorded_aircraft_has_a_maker_and_a_family():
    text = "".join(path.read_text(encoding="utf-8") for path in (providers() / "google").iterdir())
    names = set(re.findall(r'"((?:Airbus|Boeing|Canadair|Embraer) [^"]+)"', text))
    assert len(names) > 25
    assert [name for name in names if len(families_of(name)) < 2] == []
