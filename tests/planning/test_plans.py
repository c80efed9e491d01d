import pytest
from icalendar import Calendar

from adapters.fares.demo import DemoFares
from adapters.guides.demo import DemoGuide
from agent.travel.fares import FaresUnavailableError
from agent.travel.guide import GuideUnavailableError
from tests.conftest import Chat
from tests.planning.world import TABLES, ask, catalog, cities, meals, stays, travels


class Counting(DemoFares):
    calls = 0

    def fares(self, query, now):
        self.calls += 1
        return super().fares(query, now)


def test_one_message_becomes_a_plan_that_meets_every_wish(texas):
    reply = texas.say(
        "Five days in Texas from Denver, March 12-16, two cities, two of us and the dog, $2,400, a whole apartment, "
        "Thai and Italian food, no driving.",
        "Plan Stay five days To texas From denver On march 12 Back 16 Cities 2 Adults 2 Rule pets Under $2,400 "
        "Room entire Eat thai Eat italian Avoid drive",
    )
    assert reply["calls"] == ["plan_trip"]
    assert [day["date"][-2:] for day in reply["plan"]["days"]] == ["12", "13", "14", "15", "16"]
    assert set(stays(reply)) == {"Congress Flat", "Elm Loft"}
    assert "Bangkok Corner" in meals(reply)
    assert [travel["mode"] for travel in travels(reply)] == ["flight", "taxi", "flight"]
    assert sum(day["cost"] for day in reply["plan"]["days"]) == reply["plan"]["total"] <= 2400


def test_the_cheapest_plan_is_the_minimum_and_says_so(texas):
    reply = ask(texas, "as cheap as possible", "Sort price")
    # Two drives, two nights in the dormitory as the long let wants nine, and the full day's three cheapest meals.
    assert reply["plan"]["total"] == 2 * 70 + 2 * 20 + 10 + 11 + 12
    assert "No plan that meets your wishes costs less" in reply["text"]


def test_the_default_plan_is_well_rated_as_far_as_the_budget_goes(texas):
    assert stays(ask(texas, "for $3000", "Under $3000")) == ["Congress Flat"]
    assert stays(ask(texas, "for $230", "Under $230")) == ["Bunk House"]


def test_no_meal_falls_before_landing_or_after_leaving(texas):
    first, _, last = ask(texas, "only delta, flying", "Only delta Go fly")["plan"]["days"]
    assert (first["travel"]["number"], first["breakfast"], first["lunch"]) == ("DL1", None, None)
    assert first["dinner"]["city"] == "Austin"
    assert (last["breakfast"], last["lunch"], last["dinner"], last["sights"]) == (None, None, None, [])


def test_a_fourth_cuisine_takes_a_flight_that_leaves_time_for_it(texas):
    reply = ask(
        texas,
        "mexican italian american seafood, cheap",
        "Eat mexican Eat italian Eat american Eat seafood Sort price Go fly",
    )
    assert len(meals(reply)) == 4


def test_facts_come_in_any_order_and_all_that_is_missing_is_asked_at_once(texas):
    reply = texas.say("somewhere that takes dogs", "Rule pets")
    assert reply["asking"] == ["from", "to", "date", "return"]
    assert reply["text"].count("?") == 1
    assert texas.say("texas", "Place texas")["asking"] == ["from", "date", "return"]
    assert texas.say("from the 12th", "On the 12th")["asking"] == ["from", "return"]
    assert texas.say("I live in Denver", "Home denver")["asking"] == ["return"]
    reply = texas.say("the 14th", "On the 14th")
    assert [day["date"] for day in reply["plan"]["days"]] == ["2027-03-12", "2027-03-13", "2027-03-14"]
    assert stays(reply)[0] in ("Congress Flat", "Elm Loft")


@pytest.mark.parametrize(
    ("text", "calls", "days"),
    [
        ("5 days", "Stay 5 days", 5),
        ("4 nights", "Stay 4 nights", 5),
        ("a week", "Stay a week", 7),
        ("week-long", "Stay week-long", 7),
        ("for 3 days, back on march 16", "Stay 3 days Back march 16", 5),
        ("march 13 and march 14", "On march 13 On march 14", 3),
        ("until march 15", "Until march 15", 4),
    ],
)
def test_lengths(texas, text, calls, days):
    reply = texas.say(f"plan denver to austin on march 12, {text}", f"Plan From denver To austin On march 12 {calls}")
    assert len(reply["plan"]["days"]) == days


def test_a_town_that_only_the_catalog_knows(texas):
    reply = texas.say("plan from Mosinee to Tulsa march 12 to 14", "Plan From mosinee To tulsa On march 12 Back 14")
    assert travels(reply)[0] == {"mode": "drive", "from": "Mosinee", "to": "Tulsa", "number": None}


def test_washington_is_a_state_once_it_has_two_cities(chat):
    assert "to Washington," in chat.say("plan a trip to Washington", "Plan To washington")["text"]
    assert "2 cities in Washington" in chat.say("two cities", "Cities 2")["text"]


def test_follow_ups_keep_the_rest(texas):
    first = ask(texas, "two cities, flying or taxis", "Cities 2 Avoid drive", to="Texas", back=16)
    cheaper = texas.tap("Cheaper stay")
    assert cheaper["plan"]["total"] < first["plan"]["total"]
    assert (meals(cheaper), travels(cheaper)) == (meals(first), travels(first))
    city = cities(first)[0]
    longer = texas.say(f"one more day in {city}", f"Visit {city.lower()} Shift +1 day")
    assert cities(longer) == [city, *cities(first)]
    assert stays(longer) == stays(cheaper)
    assert texas.say("undo", "Undo")["plan"] == cheaper["plan"]
    assert city not in cities(texas.say(f"skip {city}", f"Not {city.lower()}"))
    assert texas.say("start over", "Reset")["plan"] is None


def test_another_stay_does_not_go_back_to_one_turned_down(texas):
    seen = [stays(ask(texas)), stays(texas.tap("Another stay")), stays(texas.tap("Another stay"))]
    assert sorted(seen) == [["Bunk House"], ["Congress Flat"], ["Lake Room"]]


def test_the_profile_holds_for_a_plan(texas):
    texas.say("never united", "Always Not united")
    assert {each["number"] for each in travels(ask(texas, "fly, cheap", "Go fly Sort price"))} == {"DL1"}


def test_a_plain_search_leaves_the_plan(texas):
    ask(texas)
    reply = texas.say("boston to miami friday", "From boston To miami On friday")
    assert (reply["calls"], reply["plan"]) == (["find_flights"], None)
    assert texas.say("nonstop", "Stops 0")["offers"]


def test_a_plan_takes_over_the_search_in_hand(texas):
    texas.say("denver to austin march 12 to 14 for 2", "From denver To austin On march 12 Back 14 Adults 2")
    reply = texas.say("plan the whole trip", "Plan")
    assert cities(reply) == ["Austin", "Austin"]
    assert "2 adults" in reply["text"]


def test_the_calendar_file(texas):
    reply = ask(texas, "nonstop flights", "Stops 0 Go fly")
    texas.tap("Calendar")
    events = {str(e["summary"]): e for e in Calendar.from_ical(texas.answer.reply.files[0].text).walk("VEVENT")}
    assert events["Flight DL1 Denver to Austin"].start.isoformat() == "2027-03-12T16:00:00+00:00"
    assert events[f"Stay: {stays(reply)[0]}"].duration.days == 2


def test_flights_only_within_the_source_s_calls(database):
    chat = Chat(database, source=(source := Counting()))
    reply = chat.say(
        "from London: Lisbon, Rome and Athens in any order, 3-4 nights each, in June, the cheapest way",
        "Plan From london Visit lisbon Visit rome Visit athens Order any Stay 3-4 nights On june Sort price",
    )
    assert {cities(reply).count(city) for city in ("Lisbon", "Rome", "Athens")} <= {3, 4}
    assert all(day["date"].startswith("2027-06") for day in reply["plan"]["days"])
    assert not stays(reply) + meals(reply)
    assert source.calls <= source.calls_per_search
    assert "that I could check" in reply["text"]
    assert len(stays(chat.tap("Add stays"))) == 3


def test_a_hotel_list_alone_prefers_what_it_confirms(database, tmp_path):
    hotels = (
        "name,city,price per night,pets allowed\nSilent Inn,Lisbon,50,\nKennel Inn,Lisbon,90,yes\nQuiet Inn,Porto,50,\n"
    )
    chat = Chat(database, guide=catalog(tmp_path, DemoGuide(), {"hotels": hotels}))
    reply = chat.say(
        "plan London to Lisbon may 4 to 6 with a dog, cheap",
        "Plan From london To lisbon On may 4 Back 6 Rule pets Sort price",
    )
    assert stays(reply) == ["Kennel Inn"]
    assert "unconfirmed: pets allowed" in chat.say("make it porto", "Place porto")["text"]


def test_a_name_within_an_earlier_one_is_the_same_restaurant(database, tmp_path):
    table = TABLES["restaurants"] + "Subway Express,Austin,Cafe,1,4\nSubway,Austin,Cafe,1,4\n"
    chat = Chat(database, guide=catalog(tmp_path, tables=TABLES | {"restaurants": table}))
    assert [name for name in meals(ask(chat, "cheap", "Sort price")) if "Subway" in name] == ["Subway Express"]


def test_a_source_that_fails_is_not_an_impossible_trip(database):
    class Down(DemoFares):
        def fares(self, query, now):
            raise FaresUnavailableError("the source is down")

    reply = ask(Chat(database, source=Down()), to="Lisbon")
    assert "I couldn't check everything: the source is down" in reply["text"]
    assert (reply["plan"], reply["repairs"]) == (None, [])


def test_a_trip_without_flights_asks_for_fares_only_to_repair_it(database):
    chat = Chat(database, source=(source := Counting()))
    assert ask(chat, "no flying", "Avoid fly", to="Albuquerque")["plan"]
    assert source.calls == 0
    assert chat.say("make it lisbon", "Place lisbon")["repairs"][0]["changes"] == ["transport"]


def test_without_its_hotels_a_guide_still_gives_a_plan_with_estimates(database):
    class NoHotels(DemoGuide):
        def stays(self, visit):
            raise GuideUnavailableError("no answer about hotels")

    reply = ask(Chat(database, guide=NoHotels()))
    assert stays(reply) == ["A place of your choice"]
    assert "~ marks an estimate" in reply["text"]
    assert "no answer about hotels" in reply["text"]


@pytest.mark.parametrize(
    ("text", "calls", "why"),
    [
        ("plan 9 cities in texas", "Plan Cities 9 To texas", "up to 6 cities"),
        ("plan 90 days in texas", "Plan Stay 90 days To texas", "up to 30 nights"),
        ("plan a trip to Xanadu", "Plan To xanadu", 'I don\'t know "Xanadu"'),
        ("plan no flights no cars", "Plan Avoid fly Avoid drive Avoid taxi", "no way to travel"),
    ],
)
def test_what_cannot_be_planned_is_refused(texas, text, calls, why):
    assert why in texas.say(text, calls)["text"]


@pytest.mark.parametrize("region", ["Europe", "New England"])
def test_a_region_that_is_neither_state_nor_country(chat, region):
    reply = chat.say(
        f"plan 2 cities in {region} from Chicago, may 3 to 9",
        f"Plan Cities 2 To {region.lower()} From chicago On may 3 Back 9",
    )
    assert f"2 cities in {region}" in reply["text"]
    assert len(set(cities(reply))) == 2
