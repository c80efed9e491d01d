import threading
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from sqlalchemy import event, text, update
from sqlalchemy.exc import OperationalError

from agent.address import Address
from agent.replies.attachments import FareCalendar, File
from agent.replies.reply import Reply
from agent.understanding.translator import ModelUnavailableError
from bot.serving import courier, worker
from bot.serving.limits import Limit, Pace
from bot.serving.progress import SEARCHING
from storage.outbox import enqueue
from storage.queue import INBOX
from storage.tables.queues import InboxRow

TRIP, OTHER_TRIP = "boston to denver in 3 weeks", "boston to miami in 3 weeks"


def texts(bot, chat="ana"):
    return [message.text for message in bot.telegram.chats[chat]]


def alert(bot, reply, user="ana"):
    address = Address(platform="telegram", id=bot.telegram.id_of(user))
    with bot.engine.begin() as connection:
        enqueue(connection, f"telegram:{address.id}", address, reply)


def test_each_users_messages_are_answered_once_and_in_order(each_bot):
    bot = each_bot
    with bot.running():
        sent = [bot.telegram.say("ana", f"thanks {n}") for n in range(30)]
        bot.telegram.say("ben", "hello")
        bot.telegram.redeliver(sent[0])
        bot.telegram.say("ana", TRIP)
        bot.rest()
    assert [bot.account(user).conversation.turns for user in ("ana", "ben")] == [31, 1]
    assert (len(texts(bot)), "DEN" in texts(bot)[-1]) == (31, True)
    assert [each for each in bot.model.read if each != "hello"] == [*(f"thanks {n}" for n in range(30)), TRIP]


def test_a_slow_turn_shows_a_placeholder_and_holds_up_nobody(bot):
    gate = bot.model.hold(TRIP)
    with bot.running():
        bot.telegram.say("ana", TRIP)
        placeholder = bot.telegram.wait("ana", SEARCHING)
        bot.telegram.say("ben", OTHER_TRIP)
        bot.telegram.wait("ben", "MIA")
        gate.set()
        bot.rest()
    assert bot.telegram.chats["ana"] == [placeholder]
    assert "DEN" in placeholder.text


def test_a_stop_finishes_the_turn_in_hand_and_leaves_the_rest_for_the_next_start(each_bot, caplog):
    caplog.set_level("INFO", "bot")
    bot, gate = each_bot, each_bot.model.hold(TRIP)
    with bot.running() as stop:
        bot.telegram.say("ana", TRIP)
        bot.telegram.say("ana", OTHER_TRIP)
        bot.until(lambda: bot.model.read and bot.depths()[0] == 2)
        stop()
        bot.until(lambda: "Finishing the turns in hand" in caplog.text)
        gate.set()
    assert ("DEN" in texts(bot)[0], bot.depths()) == (True, (1, 0))
    with bot.running():
        bot.telegram.wait("ana", "MIA")


def test_a_gateway_and_two_workers_share_postgresql(shared_bot):
    bot = shared_bot
    with bot.running(works=False), bot.running(listens=False), bot.running(listens=False):
        for n in range(10):
            bot.telegram.say("ana", f"thanks {n}")
            alert(bot, Reply([f"alert {n}"]))
        bot.rest()
    assert bot.model.read == [f"thanks {n}" for n in range(10)]
    assert [each for each in texts(bot) if "alert" in each] == [f"alert {n}" for n in range(10)]


def test_a_message_that_always_fails_ends_in_an_apology(bot):
    bot.model.before[TRIP] = lambda: 1 / 0
    with bot.running():
        bot.telegram.say("ana", TRIP)
        bot.ask("ana", OTHER_TRIP, "MIA")
    assert (texts(bot)[0], bot.model.read.count(TRIP)) == (worker.APOLOGY, 4)
    assert bot.account("ana").conversation.turns == 1


def test_after_crashes_only_the_message_that_crashed_alone_is_given_up(each_bot):
    bot = each_bot
    with bot.running(works=False):
        bot.telegram.say("ana", TRIP)
        bot.telegram.say("ben", OTHER_TRIP)
        bot.until(lambda: bot.depths()[0] == 2)
    with bot.engine.begin() as connection:
        # As eight crashes leave them: both were in hand each time, and in the last six ben's waited its turn.
        guilty, _ = INBOX.claim(connection, "dead", ["telegram"], 2)
        connection.execute(update(InboxRow).values(tries=8, due=datetime.now(UTC)))
        INBOX.amend(connection, guilty, strikes=worker.MOST_STRIKES)
    with bot.running():
        bot.rest()
    assert (texts(bot), bot.model.read) == ([worker.APOLOGY], [OTHER_TRIP])


def test_a_message_waits_for_a_model_that_is_gone(bot):
    def refuse():
        raise ModelUnavailableError

    bot.model.before[TRIP] = refuse
    with bot.running():
        bot.telegram.say("ana", TRIP)
        bot.telegram.wait("ana", worker.KEPT)
        bot.model.before.clear()
        bot.rest()
    assert ["DEN" in each for each in texts(bot)] == [True]


def test_nothing_is_confirmed_or_lost_while_the_database_cannot_commit(each_bot):
    bot, gate, full, refused = each_bot, each_bot.model.hold(TRIP), threading.Event(), []

    @event.listens_for(bot.engine, "before_cursor_execute")
    def no_space(connection, cursor, statement, *_):
        if full.is_set() and statement.startswith("INSERT"):
            refused.append(statement.split()[2])
            raise OperationalError(statement, None, OSError("database or disk is full"))

    with bot.running():
        bot.telegram.say("ana", TRIP)
        bot.until(lambda: bot.model.read and not bot.telegram.unconfirmed)
        full.set()
        gate.set()
        bot.telegram.say("ben", OTHER_TRIP)
        bot.until(lambda: {"receipts", "users"} <= set(refused))
        assert bot.telegram.unconfirmed == 1
        full.clear()
        bot.rest()
    assert [(len(texts(bot, user)), bot.account(user).conversation.turns) for user in ("ana", "ben")] == [(1, 1)] * 2


def test_it_goes_on_after_postgresql_drops_every_connection(shared_bot):
    bot = shared_bot
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    with bot.running():
        bot.ask("ana", TRIP)
        with bot.engine.begin() as connection:
            connection.execute(text(f"SELECT pg_terminate_backend(pid) {others}"))
        bot.ask("ana", OTHER_TRIP, "MIA")


@pytest.mark.parametrize("fault", [429, 500, "drop"])
def test_replies_outlast_a_platforms_faults_in_order(bot, fault):
    with bot.running():
        bot.telegram.chat_of("ana")
        bot.telegram.fail(fault)
        alert(bot, Reply(["first"]))
        alert(bot, Reply(["second"]))
        bot.rest()
    assert texts(bot) == ["first", "second"]


def test_pictures_and_files_follow_their_reply(bot):
    calendar = FareCalendar("Fares", "USD", ((datetime.now(UTC).date(), Decimal(100)),))
    with bot.running():
        bot.telegram.chat_of("ana")
        alert(bot, Reply(["Here"], pictures=[calendar], files=[File("trip.ics", "BEGIN")]))
        bot.rest()
    words, picture, file = bot.telegram.chats["ana"]
    assert (words.text, file.files) == ("Here", {"trip.ics": b"BEGIN"})
    assert [content[:4] for content in picture.files.values()] == [b"\x89PNG"]


def test_a_reply_that_is_rejected_says_so_and_blocks_no_other(bot):
    with bot.running(bot.slack):
        bot.slack.fail("invalid_blocks", method="chat.postMessage")
        bot.ask("ana", "/help", courier.NOT_SHOWN.text, bot.slack)
        bot.ask("ana", TRIP, "DEN", bot.slack)


def test_a_rejected_reply_leaves_no_placeholder_behind(bot):
    gate, slack = bot.model.hold(TRIP), bot.slack
    with bot.running(slack):
        slack.say("ana", TRIP)
        slack.wait("ana", SEARCHING)
        for method in ("chat.update", "chat.postMessage"):
            slack.fail("invalid_blocks", method=method)
        gate.set()
        bot.rest()
    assert [message.text for message in slack.chats["ana"]] == [courier.NOT_SHOWN.text]


def test_under_flood_control_every_reply_arrives_once_and_in_order(bot):
    bot.telegram.flood_control = True
    people, said = [f"person {n}" for n in range(8)], ["thanks"] * 4 + ["i live in denver", "/reset"]
    with bot.running(allowed=people):
        for words in said:
            for person in people:
                bot.telegram.say(person, words)
        bot.rest()
    for person in people:
        *_, noted, reset = replies = texts(bot, person)
        assert (len(replies), "DEN" in noted, "Starting over" in reset) == (len(said), True, True)


def test_blocking_the_bot_pauses_that_chats_watches(each_bot):
    bot = each_bot
    with bot.running(bot.telegram, bot.slack):
        for server in (bot.telegram, bot.slack):
            bot.ask("ana", TRIP, server=server)
            bot.ask("ana", "watch it", server=server)
            server.block("ana")
        bot.slack.say("ana", "thanks")
        bot.rest()
        assert [bot.account("ana", server).watches[0].paused for server in (bot.telegram, bot.slack)] == [True, True]
        bot.telegram.block("ana", blocked=False)
        bot.rest()
    assert not bot.account("ana").watches[0].paused


def test_a_group_is_told_how_to_talk_to_the_bot_when_a_member_adds_it(bot):
    with bot.running():
        for adder, group in [("eve", "strangers"), ("ana", "family")]:
            bot.telegram.block(adder, blocked=False, group=group)
        bot.rest()
    assert (texts(bot, "strangers"), texts(bot, "family")) == ([], [worker.JOINED])


def test_a_message_that_waited_is_read_as_of_when_it_was_sent(bot):
    now = datetime.now(UTC)
    with bot.running():
        yesterday = int(now.timestamp()) - 24 * 3600
        bot.telegram.deliver("message", bot.telegram.message("ana", text="boston to denver tomorrow", date=yesterday))
        bot.ask("ben", "boston to denver tomorrow")
    late, prompt = (bot.account(user).conversation for user in ("ana", "ben"))
    assert (prompt.search.legs[0].date - late.search.legs[0].date).days == 1
    assert all(offer.journeys[0].departs > now for offer in late.shown)


def test_a_limit_allows_a_burst_and_then_its_rate():
    now = 0
    limit = Limit(3, 10, lambda: now)
    assert [limit.allows("ana") for _ in range(4)] == [True, True, True, False]
    assert (limit.wait("ana"), limit.wait("ben")) == (10, 0)
    now = 10
    assert [limit.allows("ana") for _ in range(2)] == [True, False]
    limit.hold("ben", 7)
    assert limit.wait("ben") == 7


def test_a_telegram_group_is_paced_sooner_than_a_person():
    pace, person = Pace(), Address(platform="telegram", id="1")
    group = person.but(id="-2", surface="group")
    waits = [pace.book(address) for address in (person, group) * 20]
    assert (pace.wait(person), pace.wait(group) > 0, waits[0], waits[-1] > 0) == (0, True, 0, True)


def test_a_home_shows_its_page_and_results_go_to_the_direct_chat(bot):
    slack = bot.slack
    with bot.running(slack):
        slack.open_home("ana")
        bot.rest()
        assert (len(slack.homes["ana"]), slack.chats["ana"]) == (1, [])
        slack.enter("ana", slack.homes["ana"][0], TRIP)
        slack.tap("ana", slack.wait("ana", "DEN"), "Cheapest")
        slack.wait("ana", "cheapest first", after=1)
    assert len(slack.homes["ana"]) == 2
