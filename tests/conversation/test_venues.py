"""Each group and thread has its own trip."""

from agent.account import VENUES
from agent.address import Address

DIRECT = Address(platform="slack", id="U1")


def thread(name, channel="C1"):
    return Address(platform="slack", id=channel, surface="group", thread=name)


def trip_to(chat, address, city):
    chat.address = address
    chat.say(f"boston to {city} april 9", f"From boston To {city} On april 9")


def follow_up(chat, address):
    chat.address = address
    return chat.say("nonstop", "Stops 0")["search"]["legs"][0]["to"]


def test_a_follow_up_changes_the_trip_of_its_own_thread(chat):
    for address, city in [(thread("a"), "denver"), (thread("b"), "seattle"), (DIRECT, "miami")]:
        trip_to(chat, address, city)
    assert [follow_up(chat, address) for address in (thread("a"), DIRECT, thread("b"))] == [["DEN"], ["MIA"], ["SEA"]]
    assert follow_up(chat, thread("new")) == ["SEA"]


def test_a_trip_from_elsewhere_never_shows_in_a_group(chat):
    trip_to(chat, DIRECT, "miami")
    trip_to(chat, DIRECT, "tampa")
    trip_to(chat, thread("a", "C2"), "denver")
    chat.address = thread("a")
    assert "nothing to undo" in chat.say("undo", "Undo")["text"]
    assert follow_up(chat, thread("a")) == []


def test_the_private_chat_takes_up_a_groups_trip_and_its_question(chat):
    trip_to(chat, thread("a"), "denver")
    assert follow_up(chat, DIRECT) == ["DEN"]
    chat.address = thread("a")
    chat.say("delete my data", "Erase")
    chat.address = DIRECT
    assert "deleted everything" in chat.say("yes", "Yes")["text"]


def test_only_the_latest_venues_are_kept(chat):
    for number in range(VENUES + 2):
        trip_to(chat, thread("a", f"C{number}"), "denver")
    assert follow_up(chat, thread("a", "C1")) == ["DEN"]
    assert follow_up(chat, thread("a", "C0")) == []


def test_a_button_for_the_profile_leaves_the_trip_in_hand(chat):
    trip_to(chat, DIRECT, "denver")
    chat.say("I never fly Spirit", "Always Not spirit")
    chat.say("my profile", "Profile")
    profile = chat.answer
    trip_to(chat, DIRECT, "miami")
    reply = chat.tap("Forget", profile)
    assert (reply["profile"], reply["search"]["legs"][0]["to"]) == ({}, ["MIA"])
