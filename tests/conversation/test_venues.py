"""Each group and thread has its own trip."""

import pytest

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


def test_a_private_chat_with_no_trip_takes_up_a_groups(chat):
    trip_to(chat, thread("a"), "denver")
    assert follow_up(chat, DIRECT) == ["DEN"]


def test_a_question_from_a_group_is_answered_in_private_and_only_once(chat):
    trip_to(chat, DIRECT, "miami")
    trip_to(chat, thread("a"), "denver")
    chat.say("delete my data", "Erase")
    chat.address = DIRECT
    reply = chat.say("no", "No")
    assert ("Nothing deleted" in reply["text"], reply["search"]["legs"][0]["to"]) == (True, ["MIA"])
    chat.address = thread("a")
    assert chat.say("ok", "Yes")["search"]["legs"][0]["to"] == ["DEN"]


def test_a_repair_that_left_the_group_is_taken_in_private(chat):
    trip_to(chat, DIRECT, "miami")
    chat.say("never over $20", "Always Under $20")
    trip_to(chat, thread("a"), "denver")
    chat.address = DIRECT
    assert chat.say("yes", "Yes")["offers"][0]["legs"][0]["segments"][-1]["to"] == "DEN"


@pytest.mark.parametrize("threads", [(":1", ":2", ":3"), ("a", "b", "c")], ids=["quoted messages", "new threads"])
def test_undo_and_reset_hold_through_one_channel(chat, threads):
    trip_to(chat, thread(threads[0]), "denver")
    trip_to(chat, thread(threads[1]), "seattle")
    chat.address = thread(threads[2])
    assert chat.say("undo", "Undo")["search"]["legs"][0]["to"] == ["DEN"]
    chat.say("start over", "Reset")
    assert follow_up(chat, thread(threads[2] + "0")) == []


def test_the_private_trip_and_the_latest_others_are_kept(chat):
    trip_to(chat, DIRECT, "miami")
    for number in range(VENUES + 2):
        trip_to(chat, thread("a", f"C{number}"), "denver")
    assert [follow_up(chat, at) for at in (thread("a", "C1"), thread("a", "C0"), DIRECT)] == [["DEN"], [], ["MIA"]]


def test_a_button_for_the_profile_leaves_the_trip_in_hand(chat):
    trip_to(chat, DIRECT, "denver")
    chat.say("I never fly Spirit", "Always Not spirit")
    chat.say("my profile", "Profile")
    profile = chat.answer
    trip_to(chat, DIRECT, "miami")
    reply = chat.tap("Forget", profile)
    assert (reply["profile"], reply["search"]["legs"][0]["to"]) == ({}, ["MIA"])
