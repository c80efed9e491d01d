"""One set of conversations, over both platforms, with one real `farebird serve --demo` and the real model."""

import json
import re
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from itertools import count
from pathlib import Path

import icalendar
import pytest
from sqlalchemy import select, update

from agent.travel.money import Money
from agent.watching.rules import Standing
from benchmarks.fleet import fleet
from storage.tables.accounts import UserRow, WatchRow
from tests.platforms.slack_server import SlackServer

NOTES = Path(__file__).parents[1] / "voice" / "notes"
DAY = datetime.now(UTC).date() + timedelta(days=60)
WHEN = f"{DAY:%B} {DAY.day}"
TRIP = f"Boston to Los Angeles on {WHEN}"
PNG = b"\x89PNG"
NUMBERS = count()


class Heard:
    """All that the bot posted to a chat in one turn."""

    def __init__(self, messages):
        self.messages = [message for message in messages if message.text or message.files]
        self.text = "\n".join(message.text for message in self.messages)
        self.files = {name: content for message in messages for name, content in message.files.items()}
        self.buttons = {label: data for message in messages for label, data in message.buttons.items()}
        self.prices = [int(price.replace(",", "")) for price in re.findall(r"^\d+\. \$([\d,]+)", self.text, re.M)]

    def __contains__(self, words):
        return words in self.text

    def __repr__(self):
        return f"{self.text} {list(self.buttons)} {list(self.files)}"


class Person:
    """Someone new to the bot. Each action returns once the bot has nothing left to do."""

    def __init__(self, bot, server):
        self.bot, self.server = bot, server
        self.name = f"person-{next(NUMBERS)}"
        self.group = f"group-of-{self.name}"
        self.id = f"{server.name}:{server.id_of(self.name)}"

    def does(self, action, *arguments, chat=None):
        shown = self.server.chats[chat or self.name]
        before = len(shown)
        self.sent = action(self.name, *arguments)
        self.bot.rest()
        return Heard(shown[before:])

    def says(self, text, group=None):
        return self.does(self.server.say, text, group, chat=group)

    def taps(self, heard, label):
        found = [message for message in heard.messages if any(name.startswith(label) for name in message.buttons)]
        assert found, f"no {label!r} in {heard}"
        return self.does(self.server.tap, found[0], label, chat=found[0].chat)

    def latest(self):
        return self.server.chats[self.name][-1]

    def watches(self):
        with self.bot.engine.connect() as connection:
            return connection.execute(select(WatchRow).where(WatchRow.user_id == self.id)).all()


@pytest.fixture(scope="module")
def bot(model_path):
    with fleet(slack=SlackServer(pace=10, patience=30), log_level="debug", whisper_model="openai/whisper-tiny") as bot:
        yield bot


@pytest.fixture(autouse=True)
def rules_are_kept_and_the_log_holds_no_secret(bot):
    start = (path := bot.workers[0].log).stat().st_size
    yield
    telegram, slack = bot.servers
    broken = [server.violations.pop() for server in bot.servers for _ in list(server.violations)]
    log = path.read_bytes()[start:].decode()
    secrets = (slack.bot_token, slack.app_token, telegram.token.partition(":")[2], "Boston", "Denver", "Traceback")
    assert broken + [secret for secret in secrets if secret in log] == [], log


@pytest.fixture(params=["slack", "telegram"])
def server(request, bot):
    return getattr(bot, request.param)


@pytest.fixture
def ana(bot, server):
    return Person(bot, server)


def test_a_first_message_greets_and_sets_the_home_airport(ana):
    greeting = ana.says("hi")
    assert greeting.text.count('- "') == 3
    assert "your home" in greeting
    assert "DEN" in ana.says("Denver")
    assert "DEN" in ana.says("/prefs")
    results = ana.says(f"to Chicago on {WHEN}")
    assert "DEN" in results
    assert results.prices
    assert "I'm Farebird" not in results


def test_commands(ana):
    assert "I'm Farebird" in ana.says("/start")
    assert "watch" in ana.says("/help").text.lower()
    assert "watch" in ana.says("/watches").text.lower()
    ana.says(TRIP)
    assert "Starting over" in ana.says("/reset")
    assert not ana.says("nonstop only").prices


def test_a_search_and_its_buttons(ana):
    results = ana.says(TRIP)
    assert len(results.messages) == 1
    assert len(results.prices) == 5
    assert [url[:8] for label, url in results.buttons.items() if label.startswith("Book")] == ["https://"] * 5
    assert "\n6. $" in f"\n{ana.taps(results, 'More').text}"
    assert "checked bag" in ana.taps(results, "Details")
    assert "BOS" in ana.taps(results, "Make BOS my home")

    # A list offers only the orders that would change it.
    fastest = ana.says("fastest first")
    cheapest = ana.taps(fastest, "Cheapest")
    assert cheapest.prices == sorted(cheapest.prices)
    assert cheapest.prices[0] <= min(results.prices)
    assert ana.taps(cheapest, "Fastest").prices == fastest.prices
    nonstop = ana.taps(cheapest, "Nonstop")
    assert nonstop.prices
    assert not re.search(r"\d stops?", nonstop.text)


def test_a_button_on_an_old_result_acts_on_that_result_and_gives_a_calendar_file(ana):
    old = ana.says(TRIP)
    assert "MIA" in ana.says(f"Seattle to Miami on {WHEN}")
    details = ana.taps(old, "Details")
    assert "BOS" in details
    assert "MIA" not in details
    ((name, content),) = ana.taps(details, "Add to calendar").files.items()
    assert name.endswith(".ics")
    assert icalendar.Calendar.from_ical(content).events[0].start.date() in (DAY, DAY + timedelta(days=1))


def test_watches_are_made_and_changed_by_button(ana):
    results = ana.says(TRIP)
    assert "That flight is" in ana.taps(results, "Watch")
    ana.taps(ana.says("/watches"), "Stop")
    assert not ana.watches()
    ana.taps(results, "Watch this search")
    ana.taps(ana.taps(ana.says("/watches"), "Change"), "Down 10%")
    ana.taps(ana.says("/watches"), "Pause")
    assert [(watch.paused, watch.threshold["percent"]) for watch in ana.watches()] == [(True, 10)]
    listed = ana.says("/watches")
    ana.taps(listed, "Resume")
    assert not ana.watches()[0].paused
    assert len(ana.taps(listed, "See flights").prices) == 5


def test_in_a_group_a_button_is_only_for_whoever_asked(ana, bot, server):
    ben, results = Person(bot, server), ana.says(TRIP, ana.group)
    assert bool(results.messages[0].thread) == (server.name == "slack")
    assert not ben.taps(results, "Watch this search").messages
    assert "someone else" in server.until(lambda: server.notices[ben.name])[0]
    assert ana.watches() == ben.watches() == []
    details = ana.taps(results, "Details")
    assert "checked bag" in details
    assert details.messages[0].thread == results.messages[0].thread


def test_an_ambiguous_place_is_chosen_by_button(ana):
    question = ana.says(f"Chicago to Birmingham on {WHEN}")
    assert not question.prices
    results = ana.taps(question, next(label for label in question.buttons if "BHM" in label))
    assert results.prices
    assert "BHM" in results


def test_a_repair_is_taken_by_button(ana):
    clash = ana.says(f"{TRIP} under $20")
    assert "What would work" in clash
    repair = next(label for label in clash.buttons if "$" in label)
    assert min(ana.taps(clash, repair).prices) <= int(re.findall(r"\$(\d+)", repair)[-1])


def test_a_profile_an_export_and_a_code_never_reach_a_group(ana):
    ana.says("I live in Denver")
    ana.says("what are my preferences?", ana.group)
    assert "DEN" in ana.latest().text
    ana.says("export my data", ana.group)
    assert json.loads(ana.latest().files["farebird-data.json"])["profile"]["home"] == ["DEN"]
    ana.says("link my accounts", ana.group)
    assert "this code" in ana.latest().text
    public = Heard(ana.server.chats[ana.group])
    assert {message.text for message in public.messages} == {"That's personal, so I've sent it to you directly."}
    assert not public.files


def test_a_code_links_two_accounts_once(ana, bot, server):
    other = next(each for each in bot.servers if each is not server)
    twin, late = Person(bot, other), Person(bot, other)
    ana.says("I live in Denver")
    code = re.search(r"\w{4}-\w{4}-\w{4}", ana.says("link my accounts").text)[0]
    assert "Linked" in twin.says(code)
    assert "DEN" in twin.says("/prefs")
    assert "wrong, used or expired" in late.says(code)
    assert "DEN" not in late.says("/prefs")


def test_data_is_deleted_only_after_a_confirmation(ana, bot):
    ana.says("I live in Denver")
    ana.taps(ana.says(TRIP), "Watch this search")
    assert "Nothing deleted" in ana.taps(ana.says("delete my data"), "Keep it")
    question = ana.says("delete my data")
    assert ana.watches()
    assert "deleted everything" in ana.taps(question, "Delete everything")
    with bot.engine.connect() as connection:
        assert not connection.execute(select(UserRow).where(UserRow.id == ana.id)).all()
    assert not ana.watches()
    assert "DEN" not in ana.says("/prefs")


def test_a_voice_note_is_shown_back_and_searched(ana, server):
    pytest.importorskip("faster_whisper")
    note = NOTES / {"slack": "trip.m4a", "telegram": "trip.ogg"}[server.name]
    results = ana.does(server.speak, note.read_bytes())
    assert re.search(r'I heard: ".*Boston to Lisbon', results.text)
    assert "LIS" in results
    assert "I heard" not in ana.does(server.speak, b"not a sound" * 99)
    assert ana.latest().text


def test_markup_from_a_user_stays_text(ana):
    odd = ana.says(f'from Boston to <!channel> <b>*Xqzzy*</b> & <a href="x"> on {WHEN}')
    assert odd.messages
    assert "wouldn't take" not in odd
    assert "&amp;" not in odd
    assert "$900" in ana.says(f"{TRIP} for <$900")


def test_a_window_of_dates_comes_with_a_calendar(ana):
    results = ana.says(f"Boston to Los Angeles any day in {DAY:%B}")
    assert results.prices
    assert results.files["calendar.png"].startswith(PNG)
    day = ana.taps(results, next(label for label in results.buttons if "$" in label))
    assert day.prices
    assert "any day" not in day


def test_a_trip_is_planned(ana):
    plan = ana.says(f"Plan a 3 day trip from Boston to Chicago starting {WHEN} with a budget of $3000")
    assert all(f"Day {number}" in plan for number in (1, 2, 3)), plan
    (content,) = ana.taps(plan, "Calendar").files.values()
    assert len(icalendar.Calendar.from_ical(content).events) > 2
    other = ana.taps(plan, "Another stay")
    assert "Day 3" in other
    assert other.text not in plan.text


def test_after_a_kill_a_watch_alerts_with_a_chart_and_old_buttons_still_work(bot):
    people = [Person(bot, server) for server in bot.servers]
    results = [person.says(TRIP) for person in people]
    for person, listed in zip(people, results, strict=True):
        person.taps(listed, "Watch this search")
    bot.kill()
    # As though the last check had been long ago, at a far higher fare. Alerts wait out the night, so make it noon.
    high, now = Money(Decimal(5000), "USD"), datetime.now(UTC)
    for person in people:
        then = Standing(trip=person.watches()[0].start["trip"], first=high, last=high, told=high)
        aged = {"standing": then.model_dump(mode="json"), "due": now, "zone": f"Etc/GMT{now.hour - 12:+}"}
        with bot.engine.begin() as connection:
            connection.execute(update(WatchRow).where(WatchRow.user_id == person.id).values(aged))
    bot.start()
    for person, listed in zip(people, results, strict=True):
        alert = person.server.wait(person.name, "down from $5,000")
        assert person.server.wait(person.name, "chart.png").files["chart.png"].startswith(PNG)
        person.taps(Heard([alert]), "Stop")
        assert not person.watches()
        assert "checked bag" in person.taps(listed, "Details")


def test_what_is_delivered_again_takes_effect_once(ana, server):
    results, sent = ana.says(TRIP), [ana.sent]
    ana.taps(results, "More")
    sent.append(ana.sent)
    ana.says("/reset")
    for each in (*sent, ana.sent):
        assert not ana.does(lambda _, again: server.redeliver(again), each).messages


@pytest.mark.parametrize("fault", [429, 500, "drop"])
def test_replies_outlast_faults_in_order(ana, server, fault):
    server.fail(fault, 2)
    server.say(ana.name, "I live in Denver")
    ana.says("/reset")
    texts = [message.text for message in server.chats[ana.name]]
    assert [word for text in texts for word in ("Noted", "Starting over") if word in text] == ["Noted", "Starting over"]


def test_a_message_sent_while_the_connection_is_down_is_answered(ana, server):
    server.disconnect()
    assert len(ana.says(TRIP).prices) == 5


def test_a_closed_chat_pauses_its_watches_and_holds_up_nobody(ana, bot, server):
    ana.taps(ana.says(TRIP), "Watch this search")
    with server.changed:
        server.say(ana.name, "thanks")
        server.block(ana.name)
    assert Person(bot, server).says(TRIP).prices
    assert ana.watches()[0].paused
    server.block(ana.name, blocked=False)
    ana.says("hi")
    assert "paused" not in ana.says("/watches")


def test_slacks_home_page_changes_the_profile_and_the_watches(bot):
    ana = Person(bot, slack := bot.slack)
    ana.taps(ana.says(TRIP), "Watch this search")
    pages = slack.homes[ana.name]
    assert not ana.does(slack.open_home).messages
    assert "BOS" in pages[-1].text or "Boston" in pages[-1].text
    ana.does(slack.enter, pages[-1], "I live in Denver")
    assert "Home DEN" in pages[-1].text
    ana.does(slack.tap, pages[-1], "Remove")
    assert "Home DEN" not in pages[-1].text
    assert "Details" not in pages[-1].buttons
    assert len(ana.does(slack.tap, pages[-1], "See flights").prices) == 5
    ana.does(slack.tap, pages[-1], "Pause")
    assert "Resume" in pages[-1].buttons
    assert ana.watches()[0].paused
    ana.does(slack.tap, pages[-1], "Always nonstop")
    assert "nonstop" in ana.says("/prefs")


def test_slack_gives_the_zone_and_keeps_outsiders_out(bot):
    slack = bot.slack
    east, west, outsider = (Person(bot, slack) for _ in range(3))
    # These two zones are 25 hours apart, and so never share a date.
    slack.people.update({east.name: {"tz": "Pacific/Kiritimati"}, west.name: {"tz": "Pacific/Pago_Pago"}})
    days = {re.search(r"\d+ \w{3}|\w{3} \d+", p.says("Boston to Denver in 10 days").text)[0] for p in (east, west)}
    assert len(days) == 2
    slack.people[outsider.name] = {"team_id": "T0ELSEWHERE"}
    assert not outsider.says(TRIP, outsider.group).messages
