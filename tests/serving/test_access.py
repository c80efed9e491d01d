import re
from datetime import UTC, datetime, timedelta

from sqlalchemy import select

from adapters.voice.errors import NOT_INSTALLED, TOO_LONG
from bot.serving import access, courier, gateway, guests, worker
from bot.serving.reading import EXPIRED
from storage.codes import code_in
from storage.database import reading
from storage.pruning import prune
from storage.tables import Table
from storage.tables.queues import ReceiptRow

TRIP, OTHER_TRIP = "boston to denver in 3 weeks", "boston to miami in 3 weeks"
WRONG = "2AAA-2AAA-2AAA"


def pairing_code(bot, capsys):
    return bot.until(lambda: code_in(capsys.readouterr().out))


def test_the_owner_pairs_and_invites_and_each_code_works_once(each_bot, capsys):
    bot = each_bot
    with bot.running(allowed=()):
        code = pairing_code(bot, capsys)
        bot.ask("ana", TRIP, access.STRANGER)
        bot.ask("ana", code.lower(), access.PAIRED)
        bot.ask("eve", f"/start {code}", access.WRONG_CODE)
        invitation = re.search(r"https://t.me/\w+\?start=(\S+)", bot.ask("ana", "/invite").text)[1]
        bot.ask("ana", f"/start {invitation}", "already in")
        bot.ask("ben", f"/start {invitation}", access.INVITED)
        bot.ask("eve", f"/start {invitation}", access.WRONG_CODE)
        bot.ask("ben", "/invite", "Only this bot's owner")
    with bot.running(allowed=()):
        bot.ask("ben", TRIP, "DEN")
        bot.ask("eve", TRIP, access.STRANGER)
    assert code_in(capsys.readouterr().out) is None
    assert bot.model.read == [TRIP]


def test_only_the_owner_sees_and_removes_guests(each_bot, capsys):
    bot, telegram = each_bot, each_bot.telegram
    with bot.running(allowed=()):
        bot.ask("ana", pairing_code(bot, capsys))
        bot.ask("ana", "/guests", guests.NO_GUESTS)
        for name in ("ben", "eve"):
            bot.ask(name, code_in(bot.ask("ana", "/invite").text), access.INVITED)
        for trip, group in [(TRIP, None), (OTHER_TRIP, "family")]:
            bot.ask("ben", trip, group=group)
            bot.ask("ben", "watch it", group=group)
        bot.ask("eve", "delete my data")
        bot.ask("eve", "yes", worker.STILL_IN)
        refusal = bot.ask("eve", "/guests", guests.NOT_OWNER)
        telegram.press("eve", refusal, f":{guests.REMOVE}telegram:{telegram.id_of('ben')}")
        bot.ask("ana", "/guests", courier.SENT_DIRECTLY, group="family")
        listed = telegram.wait("ana", "Your guests")
        assert re.findall(r"\d\. (\w+) ", listed.text) == ["Someone", "ben"]
        for words in ("Removed ben", guests.NOT_A_GUEST):
            telegram.tap("ana", listed, "Remove 2")
            telegram.wait("ana", words)
        bot.ask("ben", TRIP, access.STRANGER)
        bot.ask("ana", "thanks", group="family")
        assert [watch.paused for watch in bot.account("ben").watches] == [True, True]
        bot.ask("ben", code_in(bot.ask("ana", "/invite").text), access.INVITED)
    assert [watch.paused for watch in bot.account("ben").watches] == [False, True]


def test_guessing_is_cut_short_even_for_the_right_code(bot, capsys):
    with bot.running(allowed=()):
        code = pairing_code(bot, capsys)
        for _ in range(5):
            bot.telegram.say("eve", WRONG)
        bot.ask("eve", code, gateway.TOO_MANY_GUESSES)
        bot.ask("ana", code, access.PAIRED)


def test_strangers_cannot_make_it_store_or_send_without_bound(bot):
    with bot.running():
        for n in range(200):
            bot.telegram.say(f"stranger {n // 10}", "hello" if n % 2 else WRONG)
        bot.ask("ana", TRIP, "DEN")
    refusals = sum(len(shown) for chat, shown in bot.telegram.chats.items() if chat != "ana")
    assert (refusals < 60, bot.count(ReceiptRow), bot.model.read) == (True, refusals + 1, [TRIP])


def test_an_open_bot_serves_anyone(bot):
    with bot.running(allowed=(), telegram_open=True):
        bot.ask("eve", TRIP, "DEN")


def test_a_flood_is_refused_once_and_others_are_served(bot):
    with bot.running(works=False):
        for n in range(2 * gateway.BURST):
            bot.telegram.say("ana", f"thanks {n}")
        bot.telegram.say("ben", TRIP)
        bot.until(lambda: not bot.telegram.unconfirmed)
    kept, warnings = bot.depths()
    assert (gateway.BURST < kept < 2 * gateway.BURST, warnings) == (True, 1)
    with bot.running() as stop:
        bot.telegram.wait("ben", "DEN")
        bot.telegram.wait("ana", gateway.TOO_FAST)
        stop()


def test_a_button_is_its_owners_and_acts_on_its_own_result(each_bot):
    bot, telegram = each_bot, each_bot.telegram
    with bot.running():
        denver = bot.ask("ana", TRIP, group="family")
        bot.ask("ana", OTHER_TRIP, group="family")
        telegram.tap("ben", denver, "Cheapest")
        telegram.until(lambda: telegram.notices["ben"] == [gateway.NOT_YOURS])
        telegram.tap("ana", denver, "Cheapest")
        telegram.wait("family", "DEN", after=2)
    assert bot.account("ben").conversation.turns == 0


def test_forged_and_expired_buttons_change_nothing(each_bot):
    bot, telegram = each_bot, each_bot.telegram
    with bot.running():
        results = bot.ask("ana", TRIP)
        before, data = bot.account("ana"), results.buttons["Cheapest"]
        for forged in ("junk", ":", ":Erase", "\0:\0", "' OR 1=1 --:Yes", f"{data.partition(':')[0]}:Reset"):
            telegram.press("ana", results, forged)
        bot.rest()
        prune(bot.engine, datetime.now(UTC) + timedelta(days=31))
        telegram.press("ana", results, data)
        bot.rest()
    assert ([message.text for message in telegram.chats["ana"][1:]], bot.account("ana")) == ([EXPIRED] * 7, before)


def test_what_is_private_leaves_only_a_pointer_in_a_group(bot):
    with bot.running():
        bot.ask("ana", "export my data", courier.OPEN_A_CHAT, group="family")
        bot.ask("ana", "i live in denver")
        bot.ask("ana", "/prefs", courier.SENT_DIRECTLY, group="family")
        bot.ask("ana", "link my accounts", courier.SENT_DIRECTLY, group="family")
    _, profile, code = bot.telegram.chats["ana"]
    assert ("DEN" in profile.text, bool(code_in(code.text)), len(bot.telegram.chats["family"])) == (True, True, 3)


def test_a_link_joins_two_accounts_and_erasing_leaves_nothing_of_either(each_bot):
    bot, slack = each_bot, each_bot.slack
    with bot.running(bot.telegram, slack):
        for text in ("i live in denver", TRIP, "watch it"):
            bot.ask("ana", text)
        for text in ("never spirit", OTHER_TRIP, "watch it"):
            bot.ask("ana", text, server=slack)
        code = code_in(bot.ask("ana", "link my accounts", server=slack).text)
        bot.ask("ben", code, access.NOT_LINKED, slack)
        bot.ask("ana", code, access.LINKED)
        bot.ask("ben", code, access.WRONG_CODE)
        for server in (bot.telegram, slack):
            profile, watches = (bot.ask("ana", command, server=server).text for command in ("/prefs", "/watches"))
            assert all(["DEN" in profile, "Spirit" in profile, "DEN" in watches, "MIA" in watches])
        bot.ask("ana", "delete my data")
        bot.ask("ana", "yes", "deleted")
    with reading(bot.engine) as connection:
        kept = str([connection.execute(select(table)).all() for table in Table.metadata.sorted_tables])
    assert [server.id_of("ana") in kept for server in (bot.telegram, slack)] == [False, False]


def test_turns_at_once_on_both_platforms_both_take_effect(each_bot):
    bot, slack = each_bot, each_bot.slack
    with bot.running(bot.telegram, slack, allowed=()):
        bot.ask("ana", code_in(bot.ask("ana", "link my accounts", server=slack).text), access.LINKED)
        gate = bot.model.hold("never spirit")
        bot.telegram.say("ana", "never spirit")
        bot.until(lambda: "never spirit" in bot.model.read)
        slack.say("ana", "i live in denver")
        slack.wait("ana", "DEN")
        gate.set()
        bot.rest()
    profile = bot.account("ana", slack).profile
    assert (profile.home, profile.filters.not_airlines) == (("DEN",), ("NK",))


def test_a_voice_note_over_the_limit_is_declined(bot):
    with bot.running():
        bot.telegram.speak("ana", b"OggS", seconds=3600)
        assert bot.telegram.wait("ana").text in (TOO_LONG, NOT_INSTALLED)
    assert bot.model.read == []
