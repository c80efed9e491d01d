import asyncio
import logging
import socket
import threading
import traceback
from contextlib import suppress
from html import escape

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.chat.platform import RejectedError, SetupError, TryLaterError, UnreachableError, Voice
from adapters.chat.telegram.drawing import draw
from adapters.chat.telegram.platform import TelegramPlatform, Webhook
from adapters.chat.telegram.receiving import SECRET_HEADER
from agent.address import Address
from agent.replies.buttons import Button
from agent.replies.reply import Reply, Section
from tests.platforms import telegram_rules as rules
from tests.platforms.telegram_api import BOT
from tests.platforms.telegram_server import TelegramServer

SECRET = TelegramServer.token.partition(":")[2]
LONG = Reply([f"line {number} " + "x" * 90 for number in range(100)], buttons=[[Button("More", "More")]])


class Running:
    """The platform on a loop of its own, with an inbox that can be made to fail."""

    def __init__(self, server):
        self.server, self.inbox, self.failures, self.notice = server, [], 0, None
        self.loop = asyncio.new_event_loop()
        self.thread = threading.Thread(target=self.loop.run_forever)
        self.thread.start()
        self.platform = TelegramPlatform(server.token, server.url + "/")

    def do(self, work):
        return asyncio.run_coroutine_threadsafe(work, self.loop).result(60)

    def listen(self, webhook=None):
        if webhook:
            self.platform = TelegramPlatform(self.server.token, self.server.url, webhook)
        self.do(self.platform.open())
        self.listening = asyncio.run_coroutine_threadsafe(self.platform.listen(self.accept), self.loop)
        self.server.until(lambda: self.server.webhook if webhook else self.server.listening)

    async def accept(self, incoming):
        if self.failures:
            self.failures -= 1
            raise OSError(f"could not store {incoming.text}")
        self.inbox.append(incoming)
        return self.notice

    def taken(self):
        self.server.until(lambda: not self.server.unconfirmed)
        taken, self.inbox = self.inbox, []
        return taken

    def send(self, reply, placeholder=None, to=None):
        self.do(self.platform.send(to or self.address(), reply, "scene", placeholder))

    def address(self, group=None):
        chat = self.server.chat_of("ana", group)
        return Address(platform="telegram", id=str(chat["id"]), surface="group" if group else "direct")

    async def stop(self):
        for task in asyncio.all_tasks() - {asyncio.current_task()}:
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task
        await self.platform.close()


@pytest.fixture
def telegram():
    with TelegramServer() as server:
        yield server
    assert not server.violations


@pytest.fixture
def bot(telegram):
    running = Running(telegram)
    yield running
    running.do(running.stop())
    running.loop.call_soon_threadsafe(running.loop.stop)
    running.thread.join()
    running.loop.close()


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def test_opening_checks_the_token_and_changes_nothing(bot, telegram):
    assert bot.do(bot.platform.open()) == telegram.username
    assert [method for method, _ in telegram.calls] == ["getMe"]


@pytest.mark.parametrize("token", ["123:wrong-secret", "wrong-secret", "123:wrong-secret\n/../x"])
def test_a_wrong_token_says_what_to_do(bot, telegram, token):
    with pytest.raises(SetupError, match="BotFather") as caught:
        bot.do(TelegramPlatform(token, telegram.url).open())
    assert "wrong-secret" not in "".join(traceback.format_exception(caught.value))


def test_a_private_chat(bot, telegram):
    bot.listen()
    for text in ["to Rome <3 & back", "/start AbC-12", "/PREFS", "/weather", "/fly to Oslo", "/fly", "/ hm"]:
        telegram.say("ana", text)
    picture = telegram.file(b"picture", width=1, height=1)
    telegram.deliver("message", telegram.message("ana", photo=[picture]))
    telegram.deliver("message", telegram.message("ana", photo=[picture], caption="here, in May"))
    telegram.deliver("message", telegram.message("ana", pinned_message=telegram.message("ana", text="to Rome")))
    taken = bot.taken()
    assert [(each.command, each.text) for each in taken] == [
        ("", "to Rome <3 & back"),
        ("start", "AbC-12"),
        ("prefs", ""),
        ("help", ""),
        ("", "to Oslo"),
        ("help", ""),
        ("", "/ hm"),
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
    taken = bot.taken()
    assert [each.command or each.text for each in taken] == ["😀 to Rome", "Oslo", "watches", "help", "help"]
    assert {(each.sender, each.address.surface) for each in taken} == {(telegram.id_of("ana"), "group")}


def test_an_answer_in_a_group_quotes_the_question_in_its_topic(bot, telegram):
    bot.listen()
    asked = telegram.message("ana", "team", text="/help", message_thread_id=7, is_topic_message=True)
    telegram.deliver("message", asked)
    bot.send(Reply(["Hello"]), to=bot.taken()[0].address)
    (shown,) = telegram.chats["team"]
    assert (shown.thread, shown.raw["reply_parameters"]["message_id"]) == ("7", asked["message_id"])


def test_edits_and_unreadable_updates_hold_nothing_up(bot, telegram):
    telegram.deliver("edited_message", telegram.message("ana", text="/reset", edit_date=1))
    telegram.deliver("message", telegram.message("ana", text="odd") | {"date": 10**18})
    telegram.say("ana", "next")
    bot.listen()
    assert [each.text for each in bot.taken()] == ["next"]


def test_a_message_is_confirmed_only_once_it_is_accepted(bot, telegram, caplog):
    bot.failures = 2
    first = telegram.say("ana", "my private plans")
    telegram.say("ana", "second")
    bot.listen()
    taken = bot.taken()
    assert [each.text for each in taken] == ["my private plans", "second"]
    assert "OSError" in caplog.text and "private plans" not in caplog.text
    telegram.redeliver(first)
    assert bot.taken() == taken[:1]


def test_polling_outlasts_outages_and_replaces_a_webhook(bot, telegram):
    telegram.webhook = {"url": "https://bot.example/old"}
    telegram.fail(500, methods=("deleteWebhook",))
    telegram.fail("drop", methods=("setMyCommands",))
    telegram.fail(500, methods=("getUpdates",))
    bot.listen()
    telegram.disconnect()
    telegram.say("ana", "still there?")
    assert [each.text for each in bot.taken()] == ["still there?"]
    assert telegram.until(lambda: telegram.menu)


@pytest.mark.parametrize(
    "answer", [(200, {"ok": True}), (400, {"description": "Bad Request"}), (404, {"description": "Not Found"})]
)
def test_a_server_with_only_the_needed_methods_holds_nothing_up(bot, telegram, answer):
    optional = ("deleteWebhook", "setMyCommands", "editMessageText", "sendPhoto")
    telegram.lacking = dict.fromkeys(optional, answer)
    bot.listen()
    telegram.say("ana", "hello")
    assert [each.text for each in bot.taken()] == ["hello"]
    bot.send(Reply(["Found"]), bot.do(bot.platform.show_progress(bot.address(), "Searching", None)))
    assert [shown.text for shown in telegram.chats["ana"]] == ["Found"]
    with pytest.raises(RejectedError):
        bot.do(bot.platform.upload(bot.address(), "prices.png", b"\x89PNG"))


def test_a_number_that_comes_round_again_is_a_new_message(bot, telegram):
    bot.listen()
    first = telegram.say("ana", "to Rome")
    for user, text in [("ana", "to Oslo"), ("ben", "to Rome")]:
        telegram.redeliver(first | {"message": telegram.message(user, text=text)})
    assert len({each.key for each in bot.taken()}) == 3


def test_a_second_poller_is_named_in_the_log(bot, telegram, caplog):
    bot.listen()
    httpx.post(f"{telegram.url}/bot{telegram.token}/getUpdates")
    telegram.say("ana", "hello")
    assert bot.taken() and "another program is using this bot's token" in caplog.text


def test_a_tap_is_answered_with_any_notice(bot, telegram):
    bot.listen()
    bot.send(Reply(["Results"], buttons=[[Button("More", "More")]]), to=bot.address("team"))
    bot.notice = "That one is not yours. " * 20
    telegram.tap("ben", telegram.wait("team"), "More")
    (tap,) = bot.taken()
    assert (tap.sender, tap.tap, tap.address) == (telegram.id_of("ben"), "scene:More", bot.address("team"))
    assert telegram.until(lambda: telegram.notices["ben"]) == [bot.notice[:200]]


def test_a_tap_on_a_message_that_is_gone_still_counts(bot, telegram):
    bot.listen()
    gone = {"chat": telegram.chat_of("ana"), "message_id": 1, "date": 0}
    sender = telegram.message("ana")["from"]
    telegram.deliver(
        "callback_query", {"id": "old", "from": sender, "message": gone, "chat_instance": "1", "data": "a:More"}
    )
    assert [(each.tap, each.address) for each in bot.taken()] == [("a:More", bot.address())]


@pytest.mark.parametrize("group", [None, "team"])
def test_blocking_and_unblocking(bot, telegram, group):
    bot.listen()
    address = bot.address(group)
    telegram.block("ana", group=group)
    with pytest.raises(UnreachableError):
        bot.send(Reply(["A fare fell"]), to=address)
    telegram.block("ana", False, group)
    assert [(each.event, each.address) for each in bot.taken()] == [("blocked", address), ("unblocked", address)]


def test_an_unknown_chat_is_unreachable(bot):
    with pytest.raises(UnreachableError):
        bot.send(Reply(["Hello"]), to=Address(platform="telegram", id="404"))


def test_a_group_that_became_a_supergroup_is_followed(bot, telegram):
    address = bot.address("team")
    placeholder = bot.do(bot.platform.show_progress(address, "Searching", None))
    telegram.upgrade("team")
    bot.send(Reply(["one"]), placeholder, address)
    bot.send(Reply(["two"]), to=address)
    assert [shown.text for shown in telegram.chats["team"]] == ["one", "two"]


def test_sound_is_downloaded_within_a_limit_whatever_its_sender_claims(bot, telegram):
    bot.listen()
    telegram.speak("ana", b"x" * 100, "team")
    telegram.deliver("message", telegram.message("ana", audio=telegram.file(b"y" * 101, duration=9, file_size=1)))
    telegram.deliver("message", telegram.message("ana", document=telegram.file(b"z", mime_type="audio/mp4")))
    note, audio, document = (each.voice for each in bot.taken())
    assert (note.size, note.seconds, audio.seconds, document.size) == (100, 3, 9, 1)
    assert bot.do(bot.platform.download(note, 100)) == b"x" * 100
    for refused in (audio, Voice(reference="unknown")):
        with pytest.raises(RejectedError):
            bot.do(bot.platform.download(refused, 100))


def test_progress_turns_into_the_reply(bot, telegram):
    address = bot.address()
    bot.do(bot.platform.show_typing(address))
    placeholder = bot.do(bot.platform.show_progress(address, "Searching <JFK>", None))
    assert bot.do(bot.platform.show_progress(address, "Searching <JFK>", placeholder)) == placeholder
    for _ in range(2):
        bot.send(Reply(["Found"], hints=["Say more"], buttons=[[Button("More", "More")]]), placeholder)
    assert [(shown.text, shown.buttons) for shown in telegram.chats["ana"]] == [("Found", {"More": "scene:More"})]


def test_a_reply_arrives_although_its_placeholder_was_deleted(bot, telegram):
    placeholder = bot.do(bot.platform.show_progress(bot.address(), "Searching", None))
    telegram.delete(telegram.wait("ana"))
    bot.send(Reply(["Found"]), placeholder)
    assert [shown.text for shown in telegram.chats["ana"]] == ["Found"]


def test_files_and_pictures_need_no_text(bot, telegram):
    bot.send(Reply(), bot.do(bot.platform.show_progress(bot.address(), "Drawing", None)))
    files = [{"prices.png": b"\x89PNG\r\n\x1a\n\x00"}, {"trip.ics": b"BEGIN:VCALENDAR\r\n"}]
    for file in files:
        bot.do(bot.platform.upload(bot.address(), *next(iter(file.items()))))
    assert [shown.files for shown in telegram.chats["ana"]] == files
    assert [method for method, _ in telegram.calls[-2:]] == ["sendPhoto", "sendDocument"]


@pytest.mark.parametrize(("fault", "seconds"), [(429, 1), (500, None), ("drop", None)])
def test_a_long_reply_goes_on_where_a_fault_stopped_it(bot, telegram, fault, seconds):
    telegram.fail(None)
    telegram.fail(fault)
    with pytest.raises(TryLaterError) as caught:
        bot.send(LONG)
    assert caught.value.seconds == seconds
    bot.send(LONG)
    assert "\n".join(shown.text for shown in telegram.chats["ana"]) == LONG.text
    assert [list(shown.buttons) for shown in telegram.chats["ana"]] == [[], [], ["More"]]


def test_flooding_a_group_says_how_long_to_wait(bot, telegram):
    telegram.flood_control = True
    with pytest.raises(TryLaterError) as caught:
        for _ in range(21):
            bot.send(Reply(["A fare fell"]), to=bot.address("team"))
    assert caught.value.seconds >= 1


def test_the_token_and_the_words_reach_no_log_or_traceback(bot, telegram, caplog):
    caplog.set_level(logging.DEBUG)
    telegram.fail(500, methods=("getUpdates",))
    bot.listen()
    telegram.speak("ana", b"sound")
    bot.do(bot.platform.download(bot.taken()[0].voice, 100))
    telegram.fail(500)
    with pytest.raises(TryLaterError, match="Internal Server Error") as caught:
        bot.send(LONG)
    written = caplog.text + "".join(traceback.format_exception(caught.value))
    assert "Could not take in" in written and SECRET not in written and LONG.opening[0] not in written


@pytest.mark.parametrize("secret", ["chosen_secret", None])
def test_a_webhook_answers_200_only_to_its_secret_and_once_accepted(bot, telegram, port, secret):
    bot.listen(Webhook("https://bot.example/telegram", secret, "127.0.0.1", port))
    known = telegram.webhook["secret"]
    assert known == secret or (len(known) == 64 and SECRET not in known)
    update, url = telegram.say("ana", "hello"), f"http://127.0.0.1:{port}/telegram"
    bot.failures = 1
    with httpx.Client() as client:
        tries = [{}, {SECRET_HEADER: "wrong"}, {SECRET_HEADER: b"\xff"}, {SECRET_HEADER: known}, {SECRET_HEADER: known}]
        assert [client.post(url, json=update, headers=each).status_code for each in tries] == [403, 403, 403, 503, 200]
        assert [client.post(url, content=body, headers=tries[-1]).status_code for body in (b"{", b"3")] == [400, 400]
    assert [each.text for each in bot.inbox] == ["hello"]


def test_wrong_webhook_settings_are_named(bot, telegram, port):
    async def start(*webhook):
        platform = TelegramPlatform(telegram.token, telegram.url, Webhook(*webhook, "127.0.0.1", port))
        await platform.open()
        await platform.listen(bot.accept)

    with pytest.raises(SetupError, match="WEBHOOK_SECRET"):
        bot.do(start("https://bot.example", "no spaces"))
    with pytest.raises(SetupError, match="WEBHOOK_URL"):
        bot.do(start("http://bot.example", None))
    with socket.create_server(("127.0.0.1", port)), pytest.raises(SetupError, match="WEBHOOK_PORT"):
        bot.do(start("https://bot.example", None))


def test_five_cards_are_one_message_with_numbered_buttons(bot, telegram, chat):
    chat.say("boston to denver april 9-16", "From boston To denver On april 9 Back 16")
    reply = chat.answer.reply
    bot.send(reply)
    (shown,) = telegram.chats["ana"]
    assert len(reply.cards) == 5
    for card in reply.cards:
        assert f"{card.number}. {card.offer.price}" in shown.text
        assert all(f"{row.day} · {row.times}" in shown.text and row.airlines in shown.text for row in card.rows)
        for button in card.buttons:
            assert shown.buttons[f"{button.label} {card.number}"] == (button.url or f"scene:{button.calls}")


def test_sections_are_numbered_to_match_their_buttons(bot, telegram):
    buttons = (Button("Stop", "Unwatch #7"), Button("Under $300", "Choose 1"), Button("Book", url="javascript:x"))
    bot.send(Reply(sections=[Section("Rome", (), buttons), Section("Note"), Section("2. Oslo", (), buttons)]))
    (shown,) = telegram.chats["ana"]
    assert shown.text == "1. Rome\n\nNote\n\n2. Oslo"
    assert list(shown.buttons) == ["Stop 1", "1: Under $300", "Stop 2", "2: Under $300"]


def test_a_plans_buttons_name_their_day():
    book = (Button("Book flight", url="https://fares.example/"),)
    (page,) = draw(Reply(sections=[Section("Day 1, Mon 3 May", (), book), Section("Day 7, Sun 9 May", (), book)]), "")
    assert page.html == "<b>Day 1, Mon 3 May</b>\n\n<b>Day 7, Sun 9 May</b>"
    assert [key.text for (key,) in page.rows] == ["Day 1: Book flight", "Day 7: Book flight"]


def test_many_sections_keep_their_buttons_within_the_limits(bot, telegram):
    buttons = (Button("Pause", "Pause #1"), Button("Stop", "Unwatch #1"))
    bot.send(Reply(sections=[Section("Rome", (), buttons)] * 120 + [Section("Day")] * 150))
    assert sum(len(shown.buttons) for shown in telegram.chats["ana"]) == 240
    for shown in telegram.chats["ana"]:
        assert all(f"{label.split()[1]}. Rome" in shown.text for label in shown.buttons)


@pytest.mark.parametrize(("count", "width", "rows"), [(4, 8, [4]), (4, 13, [2, 2]), (2, 60, [1, 1]), (10, 1, [5, 5])])
def test_a_row_of_buttons_is_folded_to_fit_a_phone(count, width, rows):
    (page,) = draw(Reply(buttons=[[Button("x" * width, "More")] * count]), "")
    assert page.html and [len(row) for row in page.rows] == rows


def test_a_long_link_shows_as_its_site(bot, telegram):
    link = "https://www.fares.example/book?a=1&b=" + "x" * 200
    bot.send(Reply([f'Book: {link}"><b>', "https://t.me/FarebirdTestBot?start=abc"]))
    (shown,) = telegram.chats["ana"]
    assert shown.text == 'Book: fares.example"><b>\nhttps://t.me/FarebirdTestBot?start=abc'
    assert f'href="{escape(link)}"' in shown.raw["text"]


PIECES = st.sampled_from(["<b>", "</i>", "&amp;", "&", '"', "😀", "é", " ", "\n", "word", "*_`"])
TEXTS = st.lists(st.builds(str.__mul__, PIECES, st.sampled_from([1, 2, 700, 2500])), max_size=4).map("".join)


@given(TEXTS, TEXTS, TEXTS)
def test_any_text_stays_text_and_arrives_whole(opening, title, line):
    reply = Reply([opening], sections=[Section(title, (line,))])
    texts = [rules.plain(page.html, "HTML", 4096) for page in draw(reply, "")]
    assert all(texts) and "".join("".join(texts).split()) == "".join(reply.text.split())
