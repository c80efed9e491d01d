"""A trip told over several messages, in whatever calls they come to."""

from datetime import date, timedelta
from threading import Barrier

import pytest

from adapters.fares.demo import DemoFares
from adapters.guides.catalog import CatalogGuide
from tests.conftest import Chat
from tests.planning.world import ask, catalog, changes, cities, stays, travels


def tell(chat, *messages):
    return [chat.say(*message.split(" | ")) for message in messages][-1]


def summary(reply):
    return next(line for line in reply["text"].splitlines() if " adult" in line)


@pytest.mark.parametrize(
    "messages",
    [
        [
            "from Boston to Colorado | From boston To colorado",
            "5 days from march 12, 3 of us, $4000 | Stay 5 days On march 12 Party 3 Under $4000",
            "plan it, two cities | Plan Cities 2",
        ],
        [
            "3 of us, $4000 | Party 3 Under $4000",
            "Colorado, march 12 until 16 | To colorado On march 12 Until 16",
            "plan two cities in Colorado, I live in Boston | Plan Cities 2 To colorado Home boston",
        ],
        [
            "plan 2 cities in Colorado for 3, $4000 | Plan Cities 2 To colorado Adults 3 Under $4000",
            "plan Boston to Colorado, march 12, march 16 | Plan From boston To colorado On march 12 On march 16",
        ],
        [
            "plan Boston to Colorado, home on march 16 | Plan From boston To colorado Back march 16",
            "5 days, 2 cities, 3 adults | Stay 5 days Cities 2 Adults 3",
            "so Boston to Colorado for $4000 | From boston To colorado Under $4000",
        ],
        [
            "plan Boston to Colorado march 5 to 7 | Plan From boston To colorado On march 5 Back 7",
            "no, march 12 until 16 | On march 12 Until 16",
            "2 cities, 3 adults, $4000 | Cities 2 Adults 3 Under $4000",
        ],
    ],
)
def test_nothing_is_lost_on_the_way_to_a_plan(chat, messages):
    expected = "Boston to 2 cities in Colorado, Fri 12 Mar to Tue 16 Mar, 3 adults, a budget of $4,000"
    assert summary(tell(chat, *messages)) == expected


def test_a_limit_on_fares_is_no_budget(chat):
    tell(chat, "flights boston to miami friday under $300 | From boston To miami On friday Under $300")
    reply = tell(chat, "plan it for 3 nights | Plan Stay 3 nights")
    assert "budget of" not in summary(reply)
    assert "Your price limit was for the flights" in reply["text"]


def test_a_plan_for_elsewhere_leaves_the_search(chat):
    reply = tell(
        chat,
        "boston to miami friday for 2 | From boston To miami On friday Adults 2",
        "plan Rome and Athens | Plan Visit rome Visit athens",
    )
    assert summary(reply) == "A trip to Rome and Athens, 1 adult"


def test_a_place_that_was_taken_for_the_origin_can_be_made_the_destination(chat):
    reply = tell(chat, "plan a trip | Plan", "rome | Place rome", "no, to rome | To rome")
    assert summary(reply) == "A trip to Rome, 1 adult"


@pytest.mark.parametrize("cities", [["rome"], ["rome", "athens"]])
def test_watching_a_plan_watches_its_flights(chat, cities):
    visits = " ".join(f"Visit {city}" for city in cities)
    days = chat.say(
        f"plan boston to {' and '.join(cities)} may 4-9 for 2", f"Plan From boston {visits} On may 4 Back 9 Adults 2"
    )["plan"]["days"]
    (watch,) = tell(chat, "tell me if it drops | Watch")["watches"]
    assert [leg["date"] for leg in watch["search"]["legs"]] == [day["date"] for day in days if day["travel"]]
    assert (watch["search"]["legs"][-1]["to"], watch["search"]["adults"]) == (["BOS"], 2)
    for number in (1, 2):
        assert chat.say(f"details of {number}", f"Show {number}")["offers"][0]["number"] == number


def test_a_weekend_away_starts_on_its_saturday(chat):
    reply = tell(chat, "plan a weekend in chicago | Plan Stay a weekend To chicago", "next weekend | On next weekend")
    assert summary(reply) == "A trip to Chicago, Sat 13 Mar, 2 nights, 1 adult"


def test_a_weekend_in_a_month_starts_on_a_friday_or_a_saturday(chat):
    reply = tell(chat, "plan a weekend boston to miami in june | Plan Stay a weekend From boston To miami On june")
    assert "any Friday or Saturday in June, 2 nights" in summary(reply)
    assert date.fromisoformat(reply["plan"]["days"][0]["date"]).weekday() in (4, 5)


def test_an_unknown_region_leaves_the_plan_as_it_is(chat):
    plan = tell(chat, "plan boston to rome may 4-9 | Plan From boston To rome On may 4 Back 9")["plan"]
    reply = tell(chat, "2 cities in xanadu | Cities 2 To xanadu")
    assert (reply["plan"], chat.answer.reply.sections) == (plan, [])


def test_a_wish_to_fly_is_answered_in_a_search(chat):
    assert tell(chat, "boston to miami | From boston To miami", "we'd rather fly | Go fly")["asking"] == ["date"]


def test_an_edit_says_what_it_saves(chat):
    before = tell(chat, "plan boston to rome may 4-9 | Plan From boston To rome On may 4 Back 9")["plan"]["total"]
    reply = tell(chat, "cheaper hotel | Cheaper hotel")
    assert reply["text"].startswith(f"This costs ${before - reply['plan']['total']:,.0f} less than before.")


def test_no_driving_outlasts_the_search(chat):
    reply = tell(chat, "boston to miami, I won't drive | From boston To miami Avoid drive", "plan it | Plan")
    assert "no driving" in summary(reply)


def test_a_place_that_was_chosen_stays_chosen(chat):
    tell(chat, "to Springfield | To springfield")
    second = chat.answer.account.conversation.choices[1].search.legs[0].destinations
    tell(chat, "2 | Pick 2", "plan it | Plan")
    assert chat.answer.account.conversation.planning.trip.destinations[0].city.airports == second


def test_over_a_timetable_a_round_trip_with_a_budget_is_planned_unless_flights_are_asked_for(texas):
    calls = "From denver To austin On march 12 Back 14 Under $900"
    assert texas.say("denver to austin march 12 to 14, $900", calls)["plan"]
    assert texas.say("flights from denver to austin march 12 to 14, $900", calls)["calls"] == ["find_flights"]


def test_an_ambiguous_city_is_named_in_full(chat):
    assert "I took Portland to be Portland, Oregon." in chat.say("plan a trip to Portland", "Plan To portland")["text"]
    assert "I took" not in chat.say("make it Portland, Maine", "To portland, maine")["text"]
    assert "I took" not in chat.say("make it Paris", "To paris")["text"]


def test_american_is_food_unless_it_is_flown(texas):
    assert "American food" in summary(texas.say("American and Thai", "Only american Eat thai"))
    assert "only American" in summary(texas.say("fly American, and Thai food", "Only american Eat thai"))


def test_a_way_both_wanted_and_refused_is_refused(texas):
    assert "drive" not in {each["mode"] for each in travels(ask(texas, "no self-driving", "Go drive Avoid drive"))}


@pytest.mark.parametrize("answer", ["no, it has to be $300 | No Under $300", "keep the budget | Keep price"])
def test_insisting_on_a_wish_fixes_it(texas, answer):
    assert ["budget"] in changes(ask(texas, "whole flat, $300", "Room entire Under $300"))
    assert changes(tell(texas, answer)) == [["room_type"]]


def test_a_plan_that_fails_the_checker_is_not_shown(database, tmp_path, caplog):
    class DayOut(CatalogGuide):
        def flights(self, origin, destination, day, party):
            return super().flights(origin, destination, day + timedelta(destination.name == "Denver"), party)

    catalog(tmp_path)
    reply = ask(Chat(database, guide=DayOut(tmp_path / "catalog")), "flying", "Go fly")
    assert (reply["plan"], reply["repairs"]) == (None, [])
    assert "failed my own check" in reply["text"]
    assert "on another day" in caplog.text


def test_a_tour_s_flights_are_asked_side_by_side(database):
    class Together(DemoFares):
        calls_per_search = calls_at_once = 3
        all_asked = Barrier(3)

        def fares(self, query, now):
            self.all_asked.wait(10)
            return super().fares(query, now)

    reply = Chat(database, source=Together()).say(
        "plan London to Rome and Athens, may 4 to 10", "Plan From london Visit rome Visit athens On may 4 Back 10"
    )
    assert set(cities(reply)) == {"Rome", "Athens"}


def test_just_the_flights_leaves_the_plan(texas):
    ask(texas, "no driving", "Go fly")
    reply = texas.say("just the flights please", "Go fly")
    assert reply["calls"] == ["find_flights"]
    assert [leg["to"] for leg in reply["search"]["legs"]] == [["AUS"], ["DEN"]]


def test_a_plan_does_not_claim_the_wishes_of_a_later_search(texas):
    ask(texas, "no driving", "Go fly")
    reply = tell(texas, "watch this | Watch", "seattle instead | Place seattle", "nonstop | Stops 0")
    assert reply["calls"] == ["filter_flights"]


def test_a_train_is_no_taxi_and_a_refused_food_is_no_wish(texas):
    before = ask(texas)
    reply = texas.say("by train, and no seafood", "Go taxi Eat seafood")
    assert "no trains or buses" in reply["text"]
    assert summary(reply) == summary(before)


def test_a_nicer_hotel_is_never_a_worse_one(texas):
    ask(texas)
    assert stays(texas.say("cheaper hotel", "Cheaper hotel")) != ["Congress Flat"]
    for _ in range(3):
        reply = texas.say("a nicer hotel", "Replace hotel")
    assert stays(reply) == ["Congress Flat"]
    assert "no better" in reply["text"]


def test_a_plan_that_drives_cannot_be_watched(texas):
    ask(texas, "by car", "Go drive")
    reply = texas.say("watch this", "Watch")
    assert (reply["watches"], reply["asking"]) == ([], [])
    assert "flies all the way" in reply["text"]


def test_a_list_of_watches_does_not_lose_the_plan(texas):
    ask(texas)
    assert tell(texas, "my watches | Watches", "a day later | Shift +1 day")["plan"]["days"][0]["date"] == "2027-03-13"


def test_with_a_home_the_first_city_named_is_one_to_visit(texas):
    reply = tell(
        texas,
        "I live in Denver | Home denver",
        "plan Austin then Dallas, march 12-16 | Plan From austin Visit dallas On march 12 Back 16",
    )
    assert summary(reply).startswith("Denver to Austin and Dallas")
