"""How the Telegram adapter draws a reply, and where it sends that."""

from dataclasses import replace
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.chat.platform import TryLaterError, UnreachableError
from adapters.chat.telegram.drawing import draw
from agent.address import Address
from agent.replies.buttons import Button
from agent.replies.cards import book_buttons
from agent.replies.reply import Reply, Section
from tests.platforms import telegram_rules as rules
from tests.platforms.adapter import opened


@pytest.fixture
def bot(telegram):
    with opened(telegram) as bot:
        yield bot


def test_an_answer_in_a_group_quotes_the_question_in_its_topic(bot, telegram):
    bot.listen()
    asked = telegram.message("ana", "team", text="/help", message_thread_id=7, is_topic_message=True)
    telegram.deliver("message", asked)
    bot.send(Reply(["Hello"]), to=bot.received()[0].address)
    (shown,) = telegram.chats["team"]
    assert (shown.thread, shown.raw["reply_parameters"]["message_id"]) == ("7", asked["message_id"])


def test_an_unknown_chat_is_unreachable(bot):
    with pytest.raises(UnreachableError):
        bot.send(Reply(["Hello"]), to=Address(platform="telegram", id="404"))


def test_a_group_that_became_a_supergroup_is_followed(bot, telegram):
    address = bot.address("team")
    placeholder = bot.show_progress(address, "Searching", None)
    telegram.upgrade("team")
    bot.send(Reply(["one"]), placeholder, address)
    bot.send(Reply(["two"]), to=address)
    assert [shown.text for shown in telegram.chats["team"]] == ["one", "two"]


def test_a_reply_arrives_although_its_placeholder_was_deleted(bot, telegram):
    placeholder = bot.show_progress(bot.address(), "Searching", None)
    telegram.delete(telegram.wait("ana"))
    bot.send(Reply(["Found"]), placeholder)
    assert [shown.text for shown in telegram.chats["ana"]] == ["Found"]


def test_flooding_a_group_says_how_long_to_wait(bot, telegram):
    telegram.flood_control = True
    with pytest.raises(TryLaterError) as caught:
        for _ in range(21):
            bot.send(Reply(["A fare fell"]), to=bot.address("team"))
    assert caught.value.seconds >= 1


def test_a_png_goes_as_a_photo(bot, telegram):
    for name in ("prices.png", "trip.ics"):
        bot.upload(bot.address(), name, b"\x89PNG")
    assert [method for method, _ in telegram.calls[-2:]] == ["sendPhoto", "sendDocument"]


def test_each_button_bears_its_cards_number(bot, telegram, chat):
    chat.say("boston to denver april 9-16", "From boston To denver On april 9 Back 16")
    first, second, *_ = chat.answer.reply.cards
    bot.send(Reply(cards=[replace(first, buttons=book_buttons(["https://fares.example/"] * 2)), second]))
    assert telegram.wait("ana").buttons == {
        **dict.fromkeys(["1: Book leg 1", "1: Book leg 2"], "https://fares.example/"),
        **{f"{button.label} 2": button.url or f"scene:{button.calls}" for button in second.buttons},
    }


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
