"""Where someone lives, and what they always want."""

import pytest

from agent.tools.home import with_home


@pytest.fixture
def local(chat):
    chat.say("I live in Chicago", "Home chicago")
    return chat


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("I'm in Denver, get me home tonight", "I'm in Denver, get me to ORD or MDW tonight"),
        ("Denver to home tomorrow", "Denver to ORD or MDW tomorrow"),
        ("from my home to Lima", "from ORD or MDW to Lima"),
        ("to Denver on monday, and get me home friday", None),
        ("Lisbon on May 3, and get me home by May 10", None),
        ("plan Rome and Pisa from home, in May", "plan Rome and Pisa, in May"),
        ("set Denver to my home", None),
        ("get me home by 7pm", None),
        ("I work from home, so any day", None),
    ],
)
def test_home_is_a_place_only_where_it_is_an_end(local, text, read):
    assert with_home(text, local.answer.account) == (read or text)


@pytest.mark.parametrize(("text", "home"), [("never use Midway", ["ORD"]), ("never connect in Midway", ["ORD", "MDW"])])
def test_refusing_one_of_the_home_airports(local, text, home):
    assert local.say(text, "Always Not midway")["profile"] == {"home": home, "not_via": ["MDW"]}


@pytest.mark.parametrize(("text", "after"), [("never before 7", "07:00"), ("I always leave after 7", "19:00")])
def test_a_habit_of_never_before_seven_is_about_the_morning(chat, text, after):
    assert chat.say(text, "Always After 7")["profile"] == {"depart_after": after}


@pytest.mark.parametrize(("text", "asks"), [("Kate always flies Delta", True), ("I always fly Delta", False)])
def test_someone_elses_habit_is_saved_with_a_question(chat, text, asks):
    reply = chat.say(text, "Always Only delta")
    assert (reply["profile"], bool(reply["asking"])) == ({"airlines": ["DL"]}, asks)


def test_us_dollars_are_named_to_those_with_a_dollar_of_their_own(chat):
    assert "US dollars" in chat.say("sydney to perth may 4", "From sydney To perth On may 4")["text"]
    assert "US dollars" not in chat.say("always show AUD", "Always Currency aud")["text"]
    assert "US dollars" not in chat.say("boston to reno may 4", "From boston To reno On may 4", user="ben")["text"]


def test_a_wish_said_with_a_home_and_no_trip_is_standing(chat):
    reply = chat.say("my defaults: home Denver, nonstop", "Home denver Stops 0")
    assert (reply["profile"], reply["search"]) == ({"home": ["DEN"], "max_stops": 0}, None)
