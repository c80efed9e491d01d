import json

from icalendar import Calendar

from agent.account import Account
from agent.address import Address
from agent.exchange import Request
from tests.conftest import NOW

DIRECT = Address(platform="slack", id="U1")
GROUP = Address(platform="slack", id="C1", surface="group")
HOME = Address(platform="slack", id="U1", surface="home")


def search(chat):
    return chat.say("boston to denver april 9", "From boston To denver On april 9")


def test_a_first_hello_gets_three_examples_and_a_bare_place_becomes_home(chat):
    chat.address = DIRECT
    greeting = chat.say("hi", "Say hello")["text"]
    assert greeting.count('\n- "') == 3
    assert "home" in greeting
    reply = chat.say("denver", "Place denver")
    assert reply["profile"] == {"home": ["DEN"]}
    assert reply["search"] is None
    assert "Farebird" not in chat.say("hi", "Say hello")["text"]


def test_a_first_search_is_answered_and_offers_its_origin_as_home(chat):
    chat.address = DIRECT
    assert search(chat)["text"].startswith("Hi, I'm Farebird!")
    assert chat.answer.reply.cards
    assert chat.tap("Make BOS my home")["profile"] == {"home": ["BOS"]}


def test_a_button_on_an_old_result_acts_on_that_result_and_can_be_undone(chat):
    first = search(chat)
    old = chat.answer
    chat.say("miami to seattle may 2", "From miami To seattle On may 2")
    assert chat.tap("Details", old)["offers"][0]["legs"] == first["offers"][0]["legs"]
    assert chat.say("undo", "Undo")["search"]["legs"][0]["to"] == ["SEA"]


def test_a_repair_is_a_button(chat):
    repairs = chat.say("boston to denver april 9 under $20", "From boston To denver On april 9 Under $20")["repairs"]
    assert chat.tap(repairs[0]["text"])["offers"]


def test_a_flight_becomes_a_calendar_file_with_its_true_times(chat):
    segments = search(chat)["offers"][1]["legs"][0]["segments"]
    assert "Which flight" in chat.say("add it to my calendar", "Calendar")["text"]
    (file,) = chat.say("2", "Pick 2")["files"]
    events = Calendar.from_ical(file["text"]).walk("VEVENT")
    assert file["name"] == "BOS-DEN-2027-04-09.ics"
    assert [(e.start, e.end) for e in events] == [
        (NOW.fromisoformat(s["departs"]), NOW.fromisoformat(s["arrives"])) for s in segments
    ]


def test_the_calendar_takes_the_flight_that_was_just_described(chat):
    search(chat)
    chat.say("details of the third", "Show 3")
    assert "flight 3" in chat.say("put it in my calendar", "Calendar")["text"]


def test_the_calendar_takes_a_flight_by_its_airline(chat):
    number = next(o["number"] for o in search(chat)["offers"] if o["legs"][0]["segments"][0]["airline"] == "WN")
    chat.say("details of the fifth", "Show 5")
    assert f"flight {number} " in chat.say("the southwest one in my calendar", "Calendar Show southwest")["text"]


def test_each_part_of_the_profile_has_a_button_that_forgets_it(chat):
    chat.say("I live in London and never fly Spirit", "Home london Always Not spirit")
    assert "Your profile: home London, no Spirit." in chat.say("my profile", "Profile")["text"]
    assert chat.tap('Forget "home')["profile"] == {"not_airlines": ["NK"]}


def test_the_export_holds_profile_and_watches_and_is_private(chat):
    chat.say("I live in Denver", "Home denver")
    chat.say("watch boston april 9 under $90", "Watch To boston On april 9 Under $90")
    chat.address = GROUP
    (file,) = chat.say("export my data", "Export")["files"]
    kept = json.loads(file["text"])
    assert kept["profile"]["home"] == ["DEN"]
    assert kept["watches"][0]["threshold"]["below"]["currency"] == "USD"
    assert chat.answer.reply.private


def test_nothing_of_the_profile_is_said_in_a_group(chat):
    chat.address = GROUP
    for text, calls in [("I never fly Spirit", "Always Not spirit"), ("my profile", "Profile")]:
        chat.say(text, calls)
        assert chat.answer.reply.private
    assert "Spirit" not in search(chat)["text"]
    assert not chat.answer.reply.private


def test_data_is_deleted_only_on_a_yes_straight_after_the_question(chat):
    chat.say("I live in Denver", "Home denver")
    for text, calls in [("no", "No"), ("thanks", "Say thanks")]:
        assert chat.say("delete my data", "Erase")["profile"]
        chat.say(text, calls)
        assert chat.say("yes", "Yes")["profile"]
    chat.say("delete my data", "Erase")
    assert chat.say("yes", "Yes")["profile"] == {}
    assert chat.accounts.load("ana") == Account()


def test_the_home_page_changes_profile_and_watches(chat):
    chat.say("I never fly Spirit", "Always Not spirit")
    chat.say("watch boston to denver april 9", "Watch From boston To denver On april 9")
    chat.address = HOME
    chat.answer = chat.agent.answer("ana", Request(NOW, calls="Start", address=HOME))
    assert chat.tap("Remove")["profile"] == {}
    assert chat.tap("No red-eyes")["profile"] == {"redeye": False}
    assert chat.tap("Pause")["watches"][0]["paused"]


def test_without_a_known_zone_today_is_the_origins(chat):
    chat.script.line = " From Paris To London On Monday"
    six_in_los_angeles = NOW.fromisoformat("2027-03-02T02:00:00+00:00")
    answer = chat.agent.answer("ana", Request(six_in_los_angeles, "LAX to Seattle today", zone_known=False))
    assert str(answer.account.conversation.search.legs[0].date) == "2027-03-01"
