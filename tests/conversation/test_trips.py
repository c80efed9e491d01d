"""Routes, dates and parties. Each message comes with the calls that the model should make of it."""

from datetime import date

import pytest


def legs(reply):
    return [f"{'/'.join(x['from'])}>{'/'.join(x['to'])} {x['date'] and x['date'][5:]}" for x in reply["search"]["legs"]]


@pytest.fixture
def away(chat):
    chat.say("boston to denver april 9-16, nonstop", "From boston To denver On april 9 Back 16 Stops 0")
    return chat


@pytest.mark.parametrize(
    ("text", "calls", "expected"),
    [
        ("seattle instead", "Place seattle", ["BOS>SEA 04-09", "SEA>BOS 04-16"]),
        ("providence instead", "Place providence", ["PVD>DEN 04-09", "DEN>PVD 04-16"]),
        ("tampa, not boston", "Place tampa Old boston", ["TPA>DEN 04-09", "DEN>TPA 04-16"]),
        ("or from hartford", "Also From hartford", ["BOS/BDL>DEN 04-09", "DEN>BOS/BDL 04-16"]),
        ("I had it backwards", "Swap", ["DEN>BOS 04-09", "BOS>DEN 04-16"]),
        ("home from reno", "Return From reno", ["BOS>DEN 04-09", "RNO>BOS 04-16"]),
        ("one way", "Single", ["BOS>DEN 04-09"]),
        ("the 10th", "On the 10th", ["BOS>DEN 04-10", "DEN>BOS 04-16"]),
        ("the 18th, not the 16th", "On the 18th Old the 16th", ["BOS>DEN 04-09", "DEN>BOS 04-18"]),
        ("july, not april", "On july Old april", ["BOS>DEN 07-09", "DEN>BOS 07-16"]),
        ("a week later", "Shift +1 week", ["BOS>DEN 04-16", "DEN>BOS 04-23"]),
        ("an extra night", "Return Shift +1 day", ["BOS>DEN 04-09", "DEN>BOS 04-17"]),
        ("3 nights", "Stay 3 nights", ["BOS>DEN 04-09", "DEN>BOS 04-12"]),
        ("leave april 20", "On april 20", ["BOS>DEN 04-20", "DEN>BOS None"]),
        ("then reno on the 12th", "Then To reno On the 12th", ["BOS>DEN 04-09", "DEN>RNO 04-12", "RNO>BOS 04-16"]),
        ("reno to tampa, same dates", "From reno To tampa Keep dates", ["RNO>TPA 04-09", "TPA>RNO 04-16"]),
    ],
)
def test_a_change_touches_only_what_it_names(away, text, calls, expected):
    reply = away.say(text, calls)
    assert legs(reply) == expected
    assert reply["search"]["filters"] == {"max_stops": 0}


def test_a_new_route_starts_afresh(away):
    reply = away.say("reno to tampa", "From reno To tampa")
    assert (legs(reply), reply["search"]["filters"], reply["asking"]) == (["RNO>TPA None"], {}, ["date"])


def test_multi_city_is_priced_as_separate_tickets(chat):
    reply = chat.say(
        "oslo to athens may 2, then cairo the 6th, then home the 11th",
        "From oslo To athens On may 2 Then To cairo On the 6th Then Back the 11th",
    )
    assert [leg.split("/")[0][:3] + leg[-6:] for leg in legs(reply)] == ["OSL 05-02", "ATH 05-06", "CAI 05-11"]
    assert all(len(offer["legs"]) == len(offer["links"]) == 3 for offer in reply["offers"])
    assert "separate tickets" in reply["text"]


def test_a_stay_within_a_window_waits_for_its_day(chat):
    reply = chat.say("boston to denver for a week in may", "From boston To denver Stay a week On may")
    search = reply["search"]
    assert (search["nights"], search["legs"][0]["until"], search["legs"][1]["date"]) == (7, "2027-05-31", None)
    assert reply["offers"]
    assert "Best dates" in reply["text"]
    assert legs(chat.say("the 10th", "On the 10th")) == ["BOS>DEN 05-10", "DEN>BOS 05-17"]


def test_weekdays_within_a_window(chat):
    calls = "From boston To denver Days friday Until saturday On april"
    reply = chat.say("boston to denver any friday or saturday in april", calls)
    assert reply["search"]["legs"][0]["weekdays"] == ["fri", "sat"]
    days = {date.fromisoformat(offer["legs"][0]["segments"][0]["departs"][:10]) for offer in reply["offers"]}
    assert days
    assert all(day.month == 4 and day.weekday() in (4, 5) for day in days)


def test_a_stay_follows_its_departure_until_the_return_is_named(chat):
    chat.say(
        "boston to denver for 3 nights, then reno for 2 nights",
        "From boston To denver Stay 3 nights Then To reno Stay 2 nights",
    )
    assert legs(chat.say("april 9", "On april 9")) == ["BOS>DEN 04-09", "DEN>RNO 04-12", "RNO>BOS 04-14"]
    assert legs(chat.say("the 20th", "On the 20th"))[2] == "RNO>BOS 04-25"
    chat.say("home may 1", "Back may 1")
    assert legs(chat.say("the 21st", "On the 21st"))[1:] == ["DEN>RNO 04-24", "RNO>BOS 05-01"]


@pytest.mark.parametrize(
    ("text", "calls", "dates"),
    [
        ("leaving the 12th and returning the 19th of june", "On the 12th Back the 19th of june", ["06-12", "06-19"]),
        ("june 5, back in a week", "On june 5 Back in a week", ["06-05", "06-12"]),
        ("june 12 one way", "On june 12 Single", ["06-12"]),
        ("june 12th day trip", "On june 12th Stay day trip", ["06-12", "06-12"]),
        ("may 5 300 dollars", "On may 5 Under 300 dollars", ["05-05"]),
    ],
)
def test_dates_beside_other_words(chat, text, calls, dates):
    reply = chat.say(f"boston to denver {text}", f"From boston To denver {calls}")
    assert [leg[-5:] for leg in legs(reply)] == dates
    assert reply["search"]["filters"].get("max_price", 300) == 300


def test_a_question_about_a_place_can_be_answered_in_words(chat):
    chat.say("lisbon to san jose may 4", "From lisbon To san jose On may 4")
    assert legs(chat.say("costa rica", "Place costa rica")) == ["LIS>SJO 05-04"]


def test_an_airport_is_left_out_and_let_back_in(chat):
    chat.say("new york to denver", "From new york To denver")
    assert legs(chat.say("not newark", "Not newark")) == ["JFK/LGA>DEN None"]
    assert legs(chat.say("newark is fine", "Allow newark")) == ["JFK/LGA/EWR>DEN None"]


def test_an_ambiguous_place_is_asked_about(chat):
    reply = chat.say("atlanta to rochester may 4", "From atlanta To rochester On may 4")
    assert reply["search"]["legs"][0]["to"] == ["ROC"]
    assert "I took rochester to be Rochester, New York" in reply["text"]
    reply = chat.say("lisbon to san jose may 4", "From lisbon To san jose On may 4")
    assert reply["asking"] == ["to"]
    assert "(SJC)" in reply["text"]
    assert "(SJO)" in reply["text"]
    assert legs(chat.say("2", "Pick 2")) in (["LIS>SJO 05-04"], ["LIS>SJC 05-04"])


def test_an_unknown_destination_does_not_borrow_the_old_one(away):
    reply = away.say("reno to Xanadu may 4", "From reno To xanadu On may 4")
    assert legs(reply) == ["RNO> 05-04"]
    assert reply["asking"] == ["to"]


def test_today_is_the_users_day_and_only_its_remaining_flights(chat):
    chat.now = "2027-03-01T18:00:00-08:00"
    offers = chat.say("lax to sfo today", "From lax To sfo On today")["offers"]
    assert offers
    assert all("2027-03-01T18" <= offer["legs"][0]["segments"][0]["departs"] < "2027-03-02" for offer in offers)


def test_a_date_that_has_passed_since_is_asked_for_again(away):
    away.now = "2027-04-12T09:00:00-04:00"
    reply = away.say("cheapest", "Sort price")
    assert (reply["asking"], reply["offers"]) == (["date"], [])


def test_the_party_and_a_price_for_each(away):
    def party(reply):
        return [reply["search"][key] for key in ("adults", "children", "infants")]

    reply = away.say("us two and kids of 1, 7 and 13, $400 each", "Adults 2 Age 1 Age 7 Age 13 Each $400")
    assert (party(reply), reply["search"]["filters"]["max_price"]) == ([3, 1, 1], 2000)
    reply = away.say("my wife can't come", "Adults -1")
    assert (party(reply), reply["search"]["filters"]["max_price"]) == ([2, 1, 1], 1600)
    assert party(away.say("three babies", "Infants 3")) == [2, 1, 1]


def test_details_of_an_old_list_give_the_fare_as_it_is_now(chat):
    listed = chat.say("boston to denver april 9", "From boston To denver On april 9")["offers"][0]
    chat.now = "2027-04-05T09:00:00-04:00"
    reply = chat.say("details of 1", "Show 1")
    assert reply["offers"][0]["legs"] == listed["legs"]
    assert f"was ${listed['price']:.0f}" in reply["text"]


def test_undo_goes_back_step_by_step_and_skips_small_talk(away):
    away.say("seattle", "Place seattle")
    away.say("start over", "Reset")
    away.say("thanks", "Say thanks")
    assert legs(away.say("undo", "Undo"))[0] == "BOS>SEA 04-09"
    assert legs(away.say("undo", "Undo"))[0] == "BOS>DEN 04-09"
    assert away.say("undo", "Undo")["search"] is None
    assert "nothing to undo" in away.say("undo", "Undo")["text"]


def test_an_unused_wish_and_a_call_with_no_ground_are_asked_about(chat):
    reply = chat.say("boston to denver may 4, Lufthansa", "From boston To denver On may 4")
    assert 'didn\'t use "Lufthansa"' in reply["text"]
    assert chat.say("the one with legroom", "Sort departure")["asking"] == ["confirmation"]


@pytest.mark.parametrize(
    ("rival", "part"),
    [
        ("Adults 2 Stops 0", "who is flying"),
        ("Always Stops 0", "what to remember"),
        ("Stops 1", "your wishes"),
        ("Stops 0 Adults 1", None),
        ("Single Stops 0", None),
    ],
)
def test_a_rival_reading_is_asked_about_only_where_it_would_do_something_else(chat, rival, part):
    chat.say("boston to denver may 4", "From boston To denver On may 4")
    chat.script.rivals = (rival,)
    reply = chat.say("nonstop for my boss", "Stops 0")
    assert reply["asking"] == ["confirmation"] * bool(part)
    assert (f"I wasn't sure about {part}." in reply["text"]) == bool(part)
    assert (reply["search"]["adults"], reply["search"]["filters"], reply["profile"]) == (1, {"max_stops": 0}, {})


def test_small_talk_varies_and_every_demo_reply_says_so(chat):
    texts = [chat.say("thanks", "Say thanks")["text"] for _ in range(3)]
    assert len(set(texts)) == 3
    assert all("Demo" in text for text in texts)


@pytest.mark.parametrize(
    ("text", "calls", "left"),
    [
        ("drop the last leg", "Return Drop leg", ["BOS>DEN 04-09", "DEN>RNO 04-12"]),
        ("we'll drive denver to reno", "From denver To reno Drop leg", ["BOS>DEN 04-09", "RNO>BOS 04-15"]),
        ("drop the reno leg", "Place reno Drop leg", ["BOS>DEN 04-09", "RNO>BOS 04-15"]),
        ("drop boston to reno", "From boston To reno Drop leg", ["BOS>DEN 04-09", "DEN>RNO 04-12", "RNO>BOS 04-15"]),
        ("skip boston to denver", "From boston To denver Drop leg", ["DEN>RNO 04-12", "RNO>BOS 04-15"]),
    ],
)
def test_a_leg_is_dropped_and_the_others_stay(chat, text, calls, left):
    chat.say(
        "boston to denver april 9, to reno april 12, then april 15 reno back to boston",
        "From boston To denver On april 9 Then To reno On april 12 Then Back april 15 From reno To boston",
    )
    assert legs(chat.say(text, calls)) == left


def test_nearby_airports_at_the_end_that_is_named(chat):
    chat.say("denver to oakland april 9", "From denver To oakland On april 9")
    (leg,) = chat.say("nearby airports on the oakland end", "Nearby oakland")["search"]["legs"]
    assert leg["from"] == ["DEN"]
    assert {"OAK", "SFO"} <= set(leg["to"])


def test_a_corrected_day_keeps_the_month_of_the_slip(chat):
    reply = chat.say("boston to denver nov 11, no wait, the 12th", "From boston To denver On the 12th")
    assert legs(reply) == ["BOS>DEN 11-12"]


def test_another_month_leaves_the_rest_of_the_message_its_effect(chat):
    chat.say("boston to denver may 8 to 20", "From boston To denver On may 8 Back 20")
    reply = chat.say("june not may, for 3 nights", "On june Old may Stay 3 nights")
    assert legs(reply) == ["BOS>DEN 06-08", "DEN>BOS 06-11"]
    assert legs(chat.say("drop denver to boston", "From denver To boston Drop leg")) == ["BOS>DEN 06-08"]


def test_a_new_trip_keeps_nothing_of_the_last(away):
    search = away.say("new trip: atlanta may 3", "To atlanta On may 3")["search"]
    assert (search["legs"], search["filters"]) == ([{"from": [], "to": ["ATL"], "date": "2027-05-03"}], {})


def test_naming_the_city_of_the_return_keeps_its_airport(chat):
    chat.say("ord to denver april 9-16", "From ord To denver On april 9 Back 16")
    reply = chat.say("back in chicago by 7pm", "Return To chicago Return Land Before 7pm")
    assert legs(reply) == ["ORD>DEN 04-09", "DEN>ORD 04-16"]


def test_a_leg_is_named_by_its_cities_for_a_wish_and_for_a_longer_stay(chat):
    chat.say(
        "bos to den may 2, to sea may 5, to bos may 9",
        "From bos To den On may 2 Then To sea On may 5 Then To bos On may 9",
    )
    search = chat.say("den to sea has to be direct", "From den To sea Stops 0")["search"]
    assert [leg.get("filters") for leg in search["legs"]] == [None, {"max_stops": 0}, None]
    reply = chat.say("one more day in denver", "Visit denver Shift +1 day")
    assert legs(reply) == ["BOS>DEN 05-02", "DEN>SEA 05-06", "SEA>BOS 05-10"]


def test_a_family_stays_a_family_and_shares_its_bags(away):
    away.say("2 adults and 2 kids", "Adults 2 Kids 2")
    assert away.say("for all 4 of us", "Adults 4")["search"]["children"] == 2
    assert away.say("3 bags between us", "Bags 3")["search"]["filters"]["bags"] == 1
    reply = away.say("details of 1", "Show 1")
    assert f"about ${round(reply['offers'][0]['price'] / 4):,} each" in reply["text"]


def test_a_guess_at_a_small_place_is_named(chat):
    assert "I took Kreta to be Kieta" in chat.say("berlin to Kreta", "From berlin To kreta")["text"]
