"""Whole conversations with the real model."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

TRIP = "boston to denver on april 9"


def test_profile_search_and_repair(real_chat):
    reply = real_chat.say("I live near JFK, never put me on United, and I like morning departures")
    morning = {"depart_after": "05:00", "depart_before": "11:59"}
    assert reply["profile"] == {"home": ["JFK"], "not_airlines": ["UA"], **morning}
    assert reply["search"] is None

    reply = real_chat.say("sf next friday back on the 20th, nonstop, not on a boeing")
    assert reply["search"]["legs"] == [
        {"from": ["JFK"], "to": ["SFO"], "date": "2027-03-12"},
        {"from": ["SFO"], "to": ["JFK"], "date": "2027-03-20"},
    ]
    assert reply["search"]["filters"] == {"max_stops": 0, "not_aircraft": ["boeing"]}
    assert reply["offers"]
    assert reply["asking"] == []

    reply = real_chat.say("under 300")
    assert not reply["offers"]
    assert reply["repairs"][0]["changes"] == ["max_price"]
    assert real_chat.say("yes")["offers"]


def test_missing_details_are_asked_for_and_bare_answers_fill_them(real_chat):
    assert real_chat.say("I need to get to Lisbon")["asking"] == ["from", "date"]
    assert real_chat.say("Dublin")["asking"] == ["date"]
    assert real_chat.say("may 4")["search"]["legs"] == [{"from": ["DUB"], "to": ["LIS"], "date": "2027-05-04"}]


def test_watch_list_stop_and_undo(real_chat):
    real_chat.say(TRIP)
    assert real_chat.say("tell me if it goes below $90")["watches"][0]["below"] == 90
    assert real_chat.say("what am I watching?")["calls"] == ["list_watches"]
    assert real_chat.say("stop the denver watch")["watches"] == []
    assert len(real_chat.say("undo")["watches"]) == 1


def test_more_and_details(real_chat):
    first = real_chat.say(TRIP)["offers"]
    assert [offer["number"] for offer in real_chat.say("more")["offers"]] == [6, 7, 8, 9, 10]
    assert real_chat.say("details of the second")["offers"] == [first[1]]


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("", "didn't find any words"),
        ("\x00\x07\x1b", "didn't find any words"),
        ("🙂🙂", "didn't find any words"),
        ("x" * 1001, "up to 1,000"),
        ("make it yesterday", "in the past"),
        ("actually leave on 31 february", "no such date"),
        ("come back on april 2", "before you leave"),
        ("go to boston instead", "same place"),
        ("we are 40 adults", "up to 9 travellers"),
        ("fly to Xanadu instead", 'don\'t know "Xanadu"'),
        ("今日はいい天気ですね", ""),
        ("what's the capital of Peru?", ""),
    ],
)
def test_bad_input_gets_a_clear_reply_and_changes_nothing(real_chat, text, answer):
    before = real_chat.say(TRIP)
    reply = real_chat.say(text)
    assert answer in reply["text"]
    assert (reply["search"], reply["profile"]) == (before["search"], before["profile"])


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.characters(codec=None), max_size=40))
def test_any_text_is_answered(real_chat, text):
    assert real_chat.say(f"{text} ")["text"].removesuffix("(Demo: flights and fares are invented.)").strip()


def test_a_bare_part_of_the_day_is_a_wish_once_there_is_a_trip(real_chat):
    assert real_chat.say("good evening")["calls"] == ["write"]
    real_chat.say(TRIP)
    assert real_chat.say("afternoon")["search"]["legs"][0]["filters"]["depart_after"] == "12:00"
