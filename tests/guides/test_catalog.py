"""Catalogs as people and spreadsheets write them."""

import csv
import gzip
import io
from datetime import date
from pathlib import Path

import pytest

from adapters.guides.catalog import CatalogError, CatalogGuide
from adapters.guides.catalog.sheets import MOST_BYTES
from adapters.guides.demo import DemoGuide
from agent.travel.guide import City
from agent.travel.search import Party
from tests.guides.samples import FLIGHTS, HOTELS, LISBON, PORTO, RESTAURANTS, SIGHTS, visit, write

PUBLIC = Path(__file__).parents[3] / "shared" / "travelplanner"
LONDON = City("London")
MARCH_4 = date(2027, 3, 4)


@pytest.fixture
def load(tmp_path):
    folders = (tmp_path / str(number) for number in range(100))
    return lambda **tables: CatalogGuide(write(next(folders), **tables))


def separated(table, separator, **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **options).writerows(csv.reader(io.StringIO(table)))
    return text.getvalue()


def test_a_hotel_list(load):
    guide = load(ours=HOTELS)
    _, casa = guide.stays(visit())
    assert (casa.name, str(casa.price), casa.estimated, casa.rating) == ("Casa Azul, Alfama", "$1,250", False, 4.8)
    assert (casa.room, casa.sleeps, casa.minimum_nights, casa.forbids) == ("entire", 4, 2, {"pets", "parties"})
    (hostel,) = guide.stays(visit(PORTO))
    assert (hostel.rating, hostel.sleeps, hostel.minimum_nights, hostel.forbids) == (None, None, None, None)
    assert guide.cities() == [City("Lisbon"), City("Porto")]


SAVED = {
    "BOM": HOTELS.encode("utf-8-sig"),
    "UTF-16 with tabs": separated(HOTELS, "\t").encode("utf-16"),
    "Windows-1252": HOTELS.encode("cp1252"),
    "old line ends": HOTELS.replace("\n", "\r"),
    "semicolons and decimal commas": separated(HOTELS, ";").replace(".", ",").replace("1250", "1.250"),
    "sep line": "sep=;\n" + separated(HOTELS, ";", quoting=csv.QUOTE_ALL),
    "title and empty rows": "Our hotels, by city,,\n,,,\n" + HOTELS.replace("\n", "\n\n") + ",,,\n",
    "total row": HOTELS + "Total,,,1398.50,,,,\n",
    "case and spaces": HOTELS.replace("Name,City,Room type", " NAME , city ,room_type").replace(",Porto,", ", PORTO ,"),
    "signs": HOTELS.replace("120.50", "$120.50").replace("1250", '"USD 1,250.00"').replace(",28,", ",28 $/night,"),
    "synonyms": HOTELS.replace("Name,City", "Hotel,Town").replace("Price", "Nightly rate ($)"),
    "blanks": HOTELS.replace(",28,,,,", ",28,-,n/a"),
    "out of ten": HOTELS.replace("4.5", "9.0").replace("4.8", "9.6"),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_is_the_same_however_it_was_saved(load, way):
    for city in (LISBON, PORTO):
        assert load(list=SAVED[way]).stays(visit(city)) == load(list=HOTELS).stays(visit(city))


def test_tables_are_told_apart_by_their_columns(tmp_path):
    write(tmp_path, hotels=RESTAURANTS, b=SIGHTS, notes="Author,Remark\nme,none\n")
    (tmp_path / "sights.CSV.gz").write_bytes(gzip.compress(HOTELS.encode()))
    (tmp_path / "._hotels.csv").write_bytes(b"\0\5\26\7")
    guide = CatalogGuide(tmp_path)
    assert [place.cuisines for place in guide.restaurants(visit())] == [("Portuguese", "Seafood")]
    assert [place.kinds for place in guide.sights(visit())] == [("Museum",)]
    assert len(guide.stays(visit())) == 2


def test_a_files_name_settles_what_its_columns_leave_open(load):
    assert load(hotels="name,city,price\nTejo,Lisbon,90\n").stays(visit())


@pytest.mark.parametrize(
    ("header", "cells", "prices"),
    [
        ("Price (EUR)", ["90", "£80"], ["€90", "£80"]),
        ("price_gbp", ["90"], ["£90"]),
        ("Price", ["90 €", "80"], ["€90", "€80"]),
        ("Price;Currency", ["$90;cad", "80;JPY"], ["CA$90", "¥80"]),
        ("Price", ["1 250,50 €", "1.250 €"], ["€1,250.50", "€1,250"]),
        ("Price", ["CHF 1'250", "0", "$$"], ["CHF1,250", "None", "None"]),
    ],
)
def test_currencies(load, header, cells, prices):
    guide = load(a="\n".join([f"Hotel;City;{header}", *(f"Tejo;Lisbon;{cell}" for cell in cells)]))
    assert [str(stay.price) for stay in guide.stays(visit())] == prices


@pytest.mark.parametrize(
    ("rules", "forbids"),
    [
        ("No children under 10 & No visitors", {"children", "visitors"}),
        ("No pets, smoking or parties", {"pets", "smoking", "parties"}),
        ("Pets and parties are not allowed", {"pets", "parties"}),
        ("Non-smoking, dogs welcome", {"smoking"}),
        ("Pets allowed but no parties", {"parties"}),
        ("No smoking\nQuiet for the children after 10", {"smoking"}),
        ("Adults only", {"children"}),
        ("None", set()),
    ],
)
def test_house_rules(load, rules, forbids):
    assert load(a=f'name,city,house rules\nTejo,Lisbon,"{rules}"').stays(visit())[0].forbids == forbids


def test_a_column_on_pets_says_nothing_of_parties(load):
    no, yes, blank = load(a="Hotel,City,Pets allowed\nA,Lisbon,No\nB,Lisbon,TRUE\nC,Lisbon,").stays(visit())
    assert (no.forbids, yes.forbids, blank.forbids) == ({"pets"}, set(), None)
    assert yes.unstated == {"smoking", "parties", "children", "visitors"}


def test_namesakes_are_kept_apart(load):
    guide = load(a='Hotel,City,State\nPine,Portland,ME\nRose,Portland,Oregon\nLobster,"Portland, Maine",')
    assert guide.cities() == [City("Portland", "Maine"), City("Portland", "Oregon")]
    assert [stay.name for stay in guide.stays(visit(City("Portland", "Maine", "United States")))] == ["Pine", "Lobster"]


def test_a_country_does_not_imply_a_state(load):
    assert load(a="Hotel,City,Country\nIsar,Munich,Germany").cities() == [City("Munich", country="Germany")]


def test_a_city_is_found_by_its_other_name(load):
    guide = load(a="Hotel,City\nTejo,Lisboa\nPlaza,New York\n")
    assert guide.stays(visit(LISBON))
    assert guide.stays(visit(City("New York City", "New York", "United States", ("JFK", "EWR", "LGA"))))


def test_a_list_of_cities_needs_no_header(tmp_path):
    (write(tmp_path, a=HOTELS) / "cities.txt").write_text("Austin\tTexas\nLisbon\tEstremadura")
    assert CatalogGuide(tmp_path).cities() == [City("Austin", "Texas"), City("Lisbon", "Estremadura")]


def test_flights_are_priced_for_the_party_on_their_day(load):
    guide = load(a=FLIGHTS)
    (offer,) = guide.flights(LONDON, LISBON, MARCH_4, Party(adults=2, children=1, infants=1))
    (segment,) = offer.journeys[0].segments
    assert (str(offer.price), segment.airline, segment.number, offer.minutes) == ("$389.70", "TP", "1350", 165)
    assert not guide.flights(LONDON, LISBON, date(2027, 3, 5), Party())
    assert not guide.flights(LISBON, LONDON, MARCH_4, Party())


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("04/03/2027", "16/03/2027"),
        ("3/4/27", "3/16/27"),
        ("4.3.2027", "16.3.2027"),
        ("2027/03/04 00:00:00", "20270316"),
        ("4-Mar-27", '"Tuesday, March 16th, 2027"'),
        ("46450", "46462"),
    ],
)
def test_dates_in_other_spellings(load, first, second):
    guide = load(a=FLIGHTS.replace("2027-03-04", first).replace("2027-03-16", second))
    assert guide.flights(LONDON, LISBON, MARCH_4, Party())
    assert guide.flights(LISBON, LONDON, date(2027, 3, 16), Party())


@pytest.mark.parametrize("spelling", ["6:30 PM", "6.30 p.m.", "18:30:00", "1830", "18h30", "0.770833333"])
def test_times_in_other_spellings(load, spelling):
    (offer,) = load(a=FLIGHTS.replace("18:30", spelling)).flights(LISBON, LONDON, date(2027, 3, 16), Party())
    assert f"{offer.journeys[0].departs:%H:%M}" == "18:30"


@pytest.mark.parametrize(
    ("row", "lands", "minutes"),
    [
        ("JFK,LHR,19:00,07:00,", "05 07:00", 420),
        ("Tokyo,Honolulu,21:00,09:00,7h", "04 09:00", 420),
        ("Tokyo,Honolulu,00:30,12:30,", "03 12:30", 420),
        ("New York,Singapore,22:00,06:00,19 hours", "06 06:00", 1140),
        ("Erewhon,Utopia,23:00,01:10,1:10", "05 01:10", 70),
        ("Erewhon,Utopia,10:00,09:50,50 min", "04 09:50", 50),
        ("Erewhon,Utopia,10:00,11:00+1,", "05 11:00", 1500),
    ],
)
def test_the_day_of_landing_and_the_true_duration(load, row, lands, minutes):
    guide = load(a=f"from,to,departs,arrives,duration,price\n{row},100")
    (offer,) = guide.flights(*guide.cities(), MARCH_4, Party())
    assert (f"{offer.journeys[0].arrives:%d %H:%M}", offer.minutes) == (lands, minutes)


def test_a_weekly_timetable(load):
    guide = load(a="Origin,Destination,Thu,Fri,Airline,Time,non-stop\nLHR,LIS,90,,British Airways,8:00-12:40,no")
    (offer,) = guide.flights(LONDON, LISBON, MARCH_4, Party())
    assert (str(offer.price), offer.stops, offer.journeys[0].segments[0].airline) == ("$90", 1, "BA")
    assert not guide.flights(LONDON, LISBON, date(2027, 3, 5), Party())


def test_roads(load):
    table = 'from,to,distance,duration,mode,price\nLisbon,Porto,"1,144 km",11 hours 1 min,,\nLisbon,Porto,,,taxi,€300\n'
    guide = load(a=table + "Lisbon,London,1400 mi,1 day 2 hours,,")
    roads = {road.mode: (str(road.price), road.estimated, road.seats) for road in guide.roads(PORTO, LISBON)}
    assert roads == {"drive": ("$57", True, 5), "taxi": ("€300", False, 4)}
    assert not guide.roads(LISBON, LONDON)


def test_flat_costs_for_a_city_or_for_all(load):
    guide = load(a="city,meals per day,lodging per night\n,90,100\nPorto,50,\n")
    costs = [guide.allowance(city) for city in (LISBON, PORTO)]
    assert [(str(c.meals), str(c.night), c.estimated) for c in costs] == [
        ("$90", "$100", False),
        ("$50", "$100", False),
    ]


def test_a_hotel_list_is_never_padded_with_other_hotels(tmp_path):
    guide = CatalogGuide(write(tmp_path, a=HOTELS), DemoGuide())
    assert not guide.stays(visit(LONDON))
    assert guide.sights(visit(LONDON))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (HOTELS.replace("1250", "ask"), 'row 3: Price "ask" is not a number'),
        ("Title\n\n" + HOTELS.replace("1250", "-5"), 'row 5: Price "-5" is negative'),
        (HOTELS.replace("1250", "1250 beans"), "row 3: .* currency"),
        (HOTELS.replace("1250", "100-200"), "row 3: Price"),
        (HOTELS.replace("120.50", "€1").replace("1250", "£1"), "row 4: its price has no currency"),
        (HOTELS.replace("120.50", "120").replace("1250", "1.250"), 'row 3: Price "1.250" is ambiguous'),
        ("Hotel;City;Price\nTejo;Lisbon;1,250", 'row 2: Price "1,250" is ambiguous'),
        (HOTELS.replace("4.8", "48"), "row 3: its rating is over 5"),
        (HOTELS.replace("1250,2", "1250,2.5"), "row 3: Minimum nights .* whole number"),
        (HOTELS.replace("Porto", ""), "row 4: City is blank"),
        (HOTELS.replace('"', ""), "row 3: it has more cells than the header"),
        (HOTELS.replace('Alfama"', "Alfama"), "row 3: a quotation mark is not closed"),
        (HOTELS.replace("City", "Where"), 'row 1: a table of stays needs a column for "city"'),
        (HOTELS.replace("Rating", "price"), "row 1: .* are the same column"),
        ("name,city,price\nTejo,Lisbon,90", "row 1: these could be stays, restaurants or sights"),
        (FLIGHTS.replace("2027-03-04", "04/03/2027"), "row 2: .* could be 2027-03-04 or 2027-04-03"),
        (FLIGHTS.replace("2027-03-04", "13/3/27").replace("2027-03-16", "3/16/27"), "row 3: .* other way round"),
        (FLIGHTS.replace("2027-03-04", "2027-02-30"), "row 2: .* not a day of the calendar"),
        (FLIGHTS.replace("2027-03-04", "March 4"), "row 2: .* not a date"),
        (FLIGHTS.replace("18:30", "25:00"), "row 3: .* not a time of day"),
        (FLIGHTS.replace(",140", ","), "row 3: Price is blank"),
        (FLIGHTS.replace("Price", "Distance"), 'row 1: a table of flights needs a column for "price"'),
        ("from,to,km,duration\nA,B,90,2", "row 2: .* has no unit"),
        (HOTELS.partition("\n")[0], "has no rows"),
        ("", "is empty"),
    ],
)
def test_an_error_names_file_row_and_cause(load, table, message):
    with pytest.raises(CatalogError, match=rf"ours\.csv,? {message}"):
        load(ours=table)


def test_a_folder_that_is_missing_bare_or_broken(tmp_path):
    with pytest.raises(CatalogError, match="not a folder"):
        CatalogGuide(tmp_path / "missing")
    with pytest.raises(CatalogError, match="has no CSV table"):
        CatalogGuide(tmp_path)
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(HOTELS.encode())[:-20])
    with pytest.raises(CatalogError, match=r"a\.csv\.gz cannot be read"):
        CatalogGuide(tmp_path)


def test_the_size_limit_is_on_unpacked_bytes(tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"\n" * (MOST_BYTES // 100)) * 101)
    with pytest.raises(CatalogError, match="past 100 MB"):
        CatalogGuide(tmp_path)


@pytest.mark.skipif(not PUBLIC.is_dir(), reason="the tables in ../shared are absent")
def test_the_public_benchmarks_tables_are_read_as_they_are():
    guide = CatalogGuide(PUBLIC / "database")
    cities = {city.name: city for city in guide.cities()}
    assert (len(cities), cities["Rockford"].region) == (312, "Illinois")
    (offer,) = guide.flights(cities["St. Petersburg"], cities["Rockford"], date(2022, 3, 16), Party())
    assert (str(offer.price), offer.minutes, offer.journeys[0].segments[0].number) == ("$474", 144, "F3573659")
    assert [str(road.price) for road in guide.roads(cities["Detroit"], cities["Norfolk"])] == ["$57", "$1,144"]
    assert guide.sights(visit(cities["San Diego"]))[0].name == "Cabrillo National Monument"
    weekly = CatalogGuide(PUBLIC / "unsat_christmas")
    offers = weekly.flights(City("Bangkok"), City("Dubai"), date(2023, 12, 30), Party())
    assert [(str(o.price), o.journeys[0].arrives.day) for o in offers] == [("$436", 30), ("$528", 30), ("$605", 31)]
