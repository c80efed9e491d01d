"""Wishes for a trip, a leg or always, and watches."""

import pytest

from tests.conftest import Chat


@pytest.fixture
def away(chat):
    chat.say("jfk to sfo april 9-16", "From jfk To sfo On april 9 Back 16")
    return chat


def airlines(reply):
    return {s["airline"] for offer in reply["offers"] for leg in offer["legs"] for s in leg["segments"]}


@pytest.mark.parametrize(
    ("text", "calls", "after", "before"),
    [
        ("morning", "At morning", "05:00", "11:59"),
        ("early morning", "At early morning", "05:00", "08:00"),
        ("afternoon or evening", "At afternoon At evening", "12:00", "23:59"),
        ("around 10pm", "At 10pm", "21:00", "23:00"),
        ("after 5", "After 5", "17:00", None),
        ("after 9", "After 9", "09:00", None),
        ("before noon", "Before noon", None, "12:00"),
        ("between 6 and 8pm", "After 6 Before 8pm", "18:00", "20:00"),
        ("between 10 and 2pm", "After 10 Before 2pm", "10:00", "14:00"),
        ("9 to 5", "After 9 Before 5", "09:00", "17:00"),
        ("10pm to midnight", "After 10pm Before midnight", "22:00", "23:59"),
        ("morning, after 7", "At morning After 7", "07:00", "11:59"),
        ("no mornings", "After mornings", "12:00", None),
    ],
)
def test_times_belong_to_the_first_leg(away, text, calls, after, before):
    out, back = away.say(text, calls)["search"]["legs"]
    assert (out["filters"].get("depart_after"), out["filters"].get("depart_before")) == (after, before)
    assert "filters" not in back


def test_refusals_add_up_and_wants_replace(away):
    away.say("no united", "Not united")
    assert away.say("no delta", "Not delta")["search"]["filters"] == {"not_airlines": ["UA", "DL"]}
    assert away.say("only delta", "Only delta")["search"]["filters"] == {"airlines": ["DL"], "not_airlines": ["UA"]}
    reply = away.say("jetblue is fine too", "Allow jetblue")
    assert reply["search"]["filters"]["airlines"] == ["DL", "B6"]
    assert airlines(reply) <= {"DL", "B6"}


def test_a_wish_taken_off_one_leg_stays_on_the_other(away):
    away.say("nonstop", "Stops 0")
    search = away.say("stops are fine coming back", "Return Drop stops")["search"]
    assert [search["filters"], *(leg.get("filters") for leg in search["legs"])] == [{}, {"max_stops": 0}, None]


def test_clear_all_but(away):
    away.say("nonstop, no united, under $900", "Stops 0 Not united Under $900")
    assert away.say("clear all but nonstop", "Drop filters Keep stops")["search"]["filters"] == {"max_stops": 0}


def test_a_limit_on_one_leg_prices_the_legs_separately(away):
    reply = away.say("the return under $260", "Return Under $260")
    assert reply["search"]["legs"][1]["filters"] == {"max_price": 260}
    shown = away.agent._accounts.load("ana").conversation.shown
    assert shown
    assert all(offer.leg_prices[1].amount <= 260 for offer in shown)


def test_a_limit_is_converted_when_the_currency_changes(away):
    away.say("under $1000", "Under $1000")
    reply = away.say("in yen", "Currency yen")
    assert reply["search"]["filters"]["max_price"] > 50_000
    assert {offer["currency"] for offer in reply["offers"]} == {"JPY"}


def test_the_profile_applies_is_waived_for_one_trip_and_is_forgotten(away):
    reply = away.say("never united or delta", "Always Not united Always Not delta")
    assert (reply["profile"], reply["search"]["filters"]) == ({"not_airlines": ["UA", "DL"]}, {})
    assert not airlines(reply) & {"UA", "DL"}

    reply = away.say("united is fine this time", "Allow united")
    assert (reply["profile"], reply["search"]["waived"]) == ({"not_airlines": ["UA", "DL"]}, ["not_airlines"])
    assert "(your profile: no Delta)" in reply["text"]
    assert "waived" not in away.say("boston to denver", "From boston To denver")["search"]
    assert away.say("forget delta", "Forget delta")["profile"] == {"not_airlines": ["UA"]}


def test_a_trip_wish_overrides_the_profile(away):
    away.say("I only fly skyteam, in business", "Always Only skyteam Always Cabin business")
    reply = away.say("united this time", "Only united")
    assert (airlines(reply), reply["search"]["cabin"]) == ({"UA"}, "business")


def test_it_says_when_the_profile_hides_a_much_cheaper_flight(chat):
    chat.say("always nonstop on delta", "Always Stops 0 Always Only delta")
    reply = chat.say("jfk to lax april 9", "From jfk To lax On april 9")
    assert "hides a much cheaper flight" in reply["text"]
    lowest = min(offer["price"] for offer in reply["offers"])
    assert min(offer["price"] for offer in chat.say("yes", "Yes")["offers"]) <= 0.8 * lowest


def test_one_watch_for_each_threshold(away):
    away.say("tell me under $200", "Watch Under $200")
    assert "already have" in away.say("tell me under $200", "Watch Under $200")["text"]
    reply = away.say("and under $9000", "Watch Under $9000")
    assert [watch["below"] for watch in reply["watches"]] == [200, 9000]
    assert reply["search"]["filters"] == {}
    assert "It is already below that" in reply["text"]
    assert len(away.say("stop the sfo one", "Stop sfo")["watches"]) == 2
    assert [watch["below"] for watch in away.say("stop the first", "Stop 1")["watches"]] == [9000]


def test_a_watch_waits_for_its_date(chat):
    reply = chat.say("watch boston to denver under 150", "Watch From boston To denver Under 150")
    assert (reply["asking"], reply["watches"]) == (["date"], [])
    assert chat.say("may 4", "On may 4")["watches"][0]["below"] == 150


def test_a_watch_that_was_left_waiting_does_not_attach_to_another_trip(chat):
    chat.say("watch boston to denver under 150", "Watch From boston To denver Under 150")
    assert chat.say("reno to tampa may 4", "From reno To tampa On may 4")["watches"] == []


def test_changing_a_watch_keeps_the_rest_of_it(away):
    away.say("tell me under $200", "Watch Under $200")
    reply = away.say("make the alert nonstop", "Change Stops 0")
    assert (reply["watches"][0]["below"], reply["watches"][0]["search"]["filters"]) == (200, {"max_stops": 0})
    assert reply["search"]["filters"] == {}


def test_which_watch_is_answered_by_number(away):
    away.say("tell me under $200", "Watch Under $200")
    away.say("and reno to tampa may 4 under $300", "Watch From reno To tampa On may 4 Under $300")
    away.say("my watches", "Watches")
    assert "Which watch" in away.say("stop one", "Stop")["text"]
    assert [watch["below"] for watch in away.say("1", "Watch Pick 1")["watches"]] == [300]


def test_a_price_goes_to_the_watch_that_was_just_spoken_of(away):
    away.say("tell me under $200", "Watch Under $200")
    away.say("and under $300", "Watch Under $300")
    away.say("my watches", "Watches")
    away.say("change a watch", "Change")
    assert "What should change?" in away.say("1", "Pick 1")["text"]
    assert [watch["below"] for watch in away.say("$150", "Change Under $150")["watches"]] == [150, 300]


@pytest.mark.parametrize("messages", [["Watch Under $250"], ["Watch", "Change Under $250"]])
def test_a_threshold_replaces_the_searchs_limit_in_the_watch(away, messages):
    away.say("under $50", "Under $50")
    (watch,) = [away.say(calls.lower(), calls) for calls in messages][-1]["watches"]
    assert (watch["below"], watch["search"]["filters"]) == (250, {})


def test_a_bound_narrows_the_window_in_force_and_the_profiles(away):
    away.say("evening", "At evening")
    assert away.say("after 8", "After 8")["search"]["legs"][0]["filters"]["depart_after"] == "20:00"
    away.say("never before 9am", "Always After 9am")
    reply = away.say("back by 8pm", "Return Before 8pm")
    assert all("09:00" <= offer["legs"][1]["segments"][0]["departs"][11:16] <= "20:00" for offer in reply["offers"])


def test_everything_survives_a_restart_and_users_are_apart(away, database):
    away.say("I live in Denver", "Home denver")
    before = away.say("watch it", "Watch")
    again = Chat(database)
    after = again.say("details of 2", "Show 2")
    assert [after[key] for key in ("search", "profile", "watches")] == [
        before[key] for key in ("search", "profile", "watches")
    ]
    assert after["offers"][0]["number"] == 2
    stranger = again.say("hi", "Say hello", user="ben")
    assert (stranger["search"], stranger["profile"], stranger["watches"]) == (None, {}, [])


def test_with_no_trip_a_wish_beside_a_standing_one_is_standing_too(chat):
    reply = chat.say("never put me on Spirit, and I like nonstops", "Always Not spirit Stops 0")
    assert (reply["profile"], reply["search"]) == ({"not_airlines": ["NK"], "max_stops": 0}, None)
    reply = chat.say("never JetBlue. to Denver, in business", "Always Not jetblue To denver Cabin business")
    assert "cabin" not in reply["profile"]


@pytest.mark.parametrize(
    ("first", "second", "filters"),
    [
        (("not through denver", "Not denver"), ("or newark", "Also Place newark"), {"not_via": ["DEN", "EWR"]}),
        (("no Ryanair", "Not ryanair"), ("and Vueling too", "Allow vueling"), {"not_airlines": ["FR", "VY"]}),
        (("no Ryanair", "Not ryanair"), ("Delta please", "Only delta"), {"not_airlines": ["FR"], "airlines": ["DL"]}),
        (("only Delta", "Only delta"), ("or JetBlue", "Only jetblue"), {"airlines": ["DL", "B6"]}),
        (("no Ryanair", "Not ryanair"), ("Vueling is fine too", "Allow vueling"), {"not_airlines": ["FR"]}),
    ],
)
def test_a_bare_name_joins_the_list_that_was_just_added_to(away, first, second, filters):
    away.say(*first)
    assert away.say(*second)["search"]["filters"] == filters


@pytest.mark.parametrize(
    ("text", "calls", "party"),
    [
        ("just me and the baby", "Party 1 Infants 1", [1, 0, 1]),
        ("2 adults and kids of 4 and 18", "Adults 2 Age 4 Age 18", [3, 1, 0]),
        ("he's 19, one ticket", "Age 19 Adults 1", [1, 0, 0]),
    ],
)
def test_nobody_is_counted_twice_or_left_out(away, text, calls, party):
    search = away.say(text, calls)["search"]
    assert [search[key] for key in ("adults", "children", "infants")] == party
