"""What the Telegram adapter takes in, and when it confirms that."""

import logging
import socket
import traceback
from contextlib import contextmanager

import httpx
import pytest

from adapters.chat.platform import RejectedError, SetupError, TryLaterError, Voice
from adapters.chat.telegram.receiving import SECRET_HEADER
from agent.replies.reply import Reply
from tests.platforms.adapter import opened
from tests.platforms.telegram_api import BOT
from tests.platforms.telegram_server import TelegramServer

SECRET = TelegramServer.token.partition(":")[2]


@pytest.fixture
def bot(telegram):
    with opened(telegram) as bot:
        yield bot


@contextmanager
def webhook(telegram, url, secret, port):
    with opened(telegram, telegram_webhook_url=url, telegram_webhook_secret=secret, telegram_webhook_port=port) as bot:
        bot.listen(lambda: telegram.webhook)
        yield bot


def test_opening_changes_nothing(bot, telegram):
    assert [method for method, _ in telegram.calls] == ["getMe"]


def test_a_private_chat(bot, telegram):
    bot.listen()
    for text in ["to Rome <3 & back", "/start AbC-12", "/PREFS", "/weather", "/fly to Oslo", "/fly", "/ hm"]:
        telegram.say("ana", text)
    for text in ["/settings", "/watch it"]:
        telegram.say("ana", text)
    picture = telegram.file(b"picture", width=1, height=1)
    telegram.deliver("message", telegram.message("ana", photo=[picture]))
    telegram.deliver("message", telegram.message("ana", photo=[picture], caption="here, in May"))
    telegram.deliver("message", telegram.message("ana", pinned_message=telegram.message("ana", text="to Rome")))
    taken = bot.received()
    assert [(each.command, each.text) for each in taken] == [
        ("", "to Rome <3 & back"),
        ("start", "AbC-12"),
        ("prefs", ""),
        ("help", ""),
        ("", "to Oslo"),
        ("help", ""),
        ("", "/ hm"),
        ("prefs", ""),
        ("", "watch it"),
        ("", ""),
        ("", "here, in May"),
    ]
    assert {(each.sender, each.address) for each in taken} == {(telegram.id_of("ana"), bot.address())}
    assert {"start", "help", "prefs", "watches", "reset"} <= set(telegram.until(lambda: telegram.menu))


def test_a_group_is_only_heard_when_it_addresses_the_bot(bot, telegram):
    bot.listen()
    ours = telegram.message("ana", "team", text="Where to?") | {"from": BOT}
    theirs = telegram.message("ben", "team", text="Where to?")
    note = telegram.file(b"sound", duration=2)
    for content in [
        {"text": "lunch?"},
        {"text": "/help@OtherBot"},
        {"text": "/weather"},
        {"text": "ask @FarebirdTestBot2 or me@FarebirdTestBot"},
        {"text": "Lima", "reply_to_message": theirs},
        {"voice": note},
        {"text": "/prefs", "sender_chat": ours["chat"]},
        {"text": "/prefs", "from": BOT | {"id": 5}},
        {"text": "😀 @farebirdtestbot, to Rome"},
        {"text": "Oslo", "reply_to_message": ours},
        {"text": "/watches"},
        {"text": "/weather@FarebirdTestBot"},
        {"text": "@FarebirdTestBot"},
    ]:
        telegram.deliver("message", telegram.message("ana", "team", **content))
    taken = bot.received()
    assert [each.command or each.text for each in taken] == ["😀 to Rome", "Oslo", "watches", "help", "help"]
    assert {(each.sender, each.address.surface) for each in taken} == {(telegram.id_of("ana"), "group")}


def test_edits_and_unreadable_updates_hold_nothing_up(bot, telegram):
    telegram.deliver("edited_message", telegram.message("ana", text="/reset", edit_date=1))
    telegram.deliver("message", telegram.message("ana", text="odd") | {"date": 10**18})
    telegram.say("ana", "next")
    bot.listen()
    assert [each.text for each in bot.received()] == ["next"]


def test_a_message_is_confirmed_only_once_it_is_accepted(bot, telegram, caplog):
    bot.outages = 2
    first = telegram.say("ana", "my private plans")
    telegram.say("ana", "second")
    bot.listen()
    taken = bot.received()
    assert [each.text for each in taken] == ["my private plans", "second"]
    assert "OSError" in caplog.text and "private plans" not in caplog.text
    telegram.redeliver(first)
    assert bot.received() == taken[:1]


def test_polling_outlasts_outages_and_replaces_a_webhook(bot, telegram):
    telegram.webhook = {"url": "https://bot.example/old"}
    telegram.fail(500, methods=("deleteWebhook",))
    telegram.fail("drop", methods=("setMyCommands",))
    telegram.fail(500, methods=("getUpdates",))
    bot.listen()
    telegram.disconnect()
    telegram.say("ana", "still there?")
    assert [each.text for each in bot.received()] == ["still there?"]
    assert telegram.until(lambda: telegram.menu)


@pytest.mark.parametrize(
    "answer", [(200, {"ok": True}), (400, {"description": "Bad Request"}), (404, {"description": "Not Found"})]
)
def test_a_server_with_only_the_needed_methods_holds_nothing_up(bot, telegram, answer):
    optional = ("deleteWebhook", "setMyCommands", "editMessageText", "sendPhoto")
    telegram.lacking = dict.fromkeys(optional, answer)
    bot.listen()
    telegram.say("ana", "hello")
    assert [each.text for each in bot.received()] == ["hello"]
    bot.send(Reply(["Found"]), bot.show_progress(bot.address(), "Searching", None))
    assert [shown.text for shown in telegram.chats["ana"]] == ["Found"]
    with pytest.raises(RejectedError):
        bot.upload(bot.address(), "prices.png", b"\x89PNG")


def test_a_number_that_comes_round_again_is_a_new_message(bot, telegram):
    bot.listen()
    first = telegram.say("ana", "to Rome")
    for user, text in [("ana", "to Oslo"), ("ben", "to Rome")]:
        telegram.redeliver(first | {"message": telegram.message(user, text=text)})
    assert len({each.key for each in bot.received()}) == 3


def test_a_second_poller_is_named_in_the_log(bot, telegram, caplog):
    bot.listen()
    httpx.post(f"{telegram.url}/bot{telegram.token}/getUpdates")
    telegram.say("ana", "hello")
    assert bot.received() and "another program is using this bot's token" in caplog.text


def test_a_tap_on_a_message_that_is_gone_still_counts(bot, telegram):
    bot.listen()
    gone = {"chat": telegram.chat_of("ana"), "message_id": 1, "date": 0}
    sender = telegram.message("ana")["from"]
    telegram.deliver(
        "callback_query", {"id": "old", "from": sender, "message": gone, "chat_instance": "1", "data": "a:More"}
    )
    assert [(each.tap, each.address) for each in bot.received()] == [("a:More", bot.address())]


@pytest.mark.parametrize("group", [None, "team"])
def test_blocking_and_unblocking(bot, telegram, group):
    bot.listen()
    address = bot.address(group)
    telegram.block("ana", group=group)
    telegram.block("ana", False, group)
    assert [(each.event, each.address) for each in bot.received()] == [("blocked", address), ("unblocked", address)]


def test_any_sound_is_held_to_the_limit_whatever_its_sender_claims(bot, telegram):
    bot.listen()
    telegram.deliver("message", telegram.message("ana", audio=telegram.file(b"y" * 101, duration=9, file_size=1)))
    telegram.deliver("message", telegram.message("ana", document=telegram.file(b"z", mime_type="audio/mp4")))
    audio, document = (each.voice for each in bot.received())
    assert (audio.seconds, document.size) == (9, 1)
    for refused in (audio, Voice(reference="unknown")):
        with pytest.raises(RejectedError):
            bot.download(refused, 100)


def test_the_token_and_the_words_reach_no_log_or_traceback(bot, telegram, caplog):
    caplog.set_level(logging.DEBUG)
    telegram.fail(500, methods=("getUpdates",))
    bot.listen()
    telegram.speak("ana", b"sound")
    bot.download(bot.received()[0].voice, 100)
    telegram.fail(500)
    reply = Reply(["To Zanzibar"])
    with pytest.raises(TryLaterError, match="Internal Server Error") as caught:
        bot.send(reply)
    written = caplog.text + "".join(traceback.format_exception(caught.value))
    assert "Could not take in" in written and SECRET not in written and "Zanzibar" not in written


@pytest.mark.parametrize("secret", ["chosen_secret", None])
def test_a_webhook_answers_200_only_to_its_secret_and_once_accepted(telegram, port, secret):
    with webhook(telegram, "https://bot.example/telegram", secret, port) as bot, httpx.Client() as client:
        known, url = telegram.webhook["secret"], f"http://127.0.0.1:{port}/telegram"
        assert known == secret or (len(known) == 64 and SECRET not in known)
        update, bot.outages = telegram.say("ana", "hello"), 1
        tries = [{}, {SECRET_HEADER: "wrong"}, {SECRET_HEADER: b"\xff"}, {SECRET_HEADER: known}, {SECRET_HEADER: known}]
        assert [client.post(url, json=update, headers=each).status_code for each in tries] == [403, 403, 403, 503, 200]
        assert [client.post(url, content=body, headers=tries[-1]).status_code for body in (b"{", b"3")] == [400, 400]
    assert [each.text for each in bot.inbox] == ["hello"]


def test_wrong_webhook_settings_are_named(telegram, port):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for setting, *given in [
            ("SECRET", "https://bot.example", "no spaces", port),
            ("URL", "http://bot.example", None, port),
            ("PORT", "https://bot.example", None, taken.getsockname()[1]),
        ]:
            with pytest.raises(SetupError, match=f"WEBHOOK_{setting}"), webhook(telegram, *given):
                pass
