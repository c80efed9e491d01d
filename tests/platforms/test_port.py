"""What every platform's adapter must do."""

import traceback
from dataclasses import replace

import pytest

from adapters.chat.platform import RejectedError, SetupError, TryLaterError, UnreachableError
from agent.replies.buttons import Button
from agent.replies.reply import Reply, Section
from tests.platforms.adapter import opened


@pytest.fixture(params=["slack", "telegram"])
def server(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def bot(server):
    with opened(server) as bot:
        yield bot


def texts(server):
    return [message.text for message in server.chats["ana"] if message.text]


@pytest.mark.parametrize("token", ["123:mistaken", "mistaken", "xoxb-1:mis\n/../taken"])
def test_a_wrong_token_is_named_and_not_shown(server, token):
    for setting in [name for name in server.settings if name.endswith("_token")]:
        with pytest.raises(SetupError, match=setting.upper()) as caught, opened(server, **{setting: token}):
            pass
        assert "taken" not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize("group", [None, "team"])
def test_a_tap_carries_its_data_and_a_notice_is_for_the_tapper_alone(server, bot, group):
    bot.listen()
    server.say("ana", "hi", group)
    (asked,) = bot.received()
    bot.send(Reply(["Which?"], buttons=[[Button("This", "Choose 1")]]), to=asked.address)
    bot.notice = "That button is someone else's." * 20
    server.tap("ana", server.wait(group or "ana"), "This")
    (tap,) = bot.received()
    assert (tap.sender, tap.tap) == (server.id_of("ana"), "scene:Choose 1")
    assert tap.address.but(thread=None) == bot.address(group)
    assert [notice[:200] for notice in server.until(lambda: server.notices["ana"])] == [bot.notice[:200]]
    assert len(server.chats[group or "ana"]) == 1


def test_five_cards_are_one_message_and_each_journey_has_its_airline(server, bot, chat):
    chat.say("boston to denver april 9-16", "From boston To denver On april 9 Back 16")
    first, *rest = (reply := chat.answer.reply).cards
    mixed = replace(first, rows=(replace(first.rows[0], airlines="Outward"), replace(first.rows[1], airlines="Home")))
    bot.send(replace(reply, cards=[mixed, *rest]))
    (text,) = texts(server)
    assert len(rest) == 4
    for card in reply.cards:
        assert f"{card.number}. {card.offer.price}" in text
        assert all(f"\n{row.day} · {row.times}\n" in text for row in card.rows)
    assert all(f"{row.stops} · {row.airlines}\n" in text for row in mixed.rows)
    assert all(row.airlines in text for card in rest for row in card.rows)


def test_progress_turns_into_the_reply(server, bot):
    bot.show_typing(address := bot.address())
    placeholder = bot.show_progress(address, "Searching", None)
    for _ in range(2):
        assert bot.show_progress(address, "Searching <JFK>", placeholder) == placeholder
    assert texts(server) == ["Searching <JFK>"]
    for _ in range(2):
        bot.send(Reply(["Found"], hints=["Say more"], buttons=[[Button("More", "More")]]), placeholder)
    assert [(shown.text, shown.buttons) for shown in server.chats["ana"]] == [("Found", {"More": "scene:More"})]


@pytest.mark.parametrize(("fault", "seconds"), [(429, 1), (500, None), ("drop", None)])
def test_a_long_reply_goes_on_where_a_fault_stopped_it(server, bot, fault, seconds):
    reply = Reply(sections=[Section(f"Day {n}.", ("x" * 200,), (Button("Swap", "Yes"),)) for n in range(90)])
    server.fail(None)
    server.fail(fault)
    with pytest.raises(TryLaterError) as caught:
        bot.send(reply)
    assert (caught.value.seconds, len(texts(server))) == (seconds, 1)
    bot.send(reply)
    assert " ".join(texts(server)).split() == reply.text.split()


def test_a_closed_chat_is_unreachable(server, bot):
    address = bot.address()
    server.block("ana")
    with pytest.raises(UnreachableError):
        bot.send(Reply(["A fare fell"]), to=address)


def test_files_and_pictures_need_no_text(server, bot):
    bot.send(Reply(), bot.show_progress(bot.address(), "Drawing", None))
    files = {"prices.png": b"\x89PNG\r\n\x1a\n\x00", "trip.ics": b"BEGIN:VCALENDAR\r\n"}
    for name, content in files.items():
        bot.upload(bot.address(), name, content)
    assert (texts(server), server.chats["ana"][-2].files | server.chats["ana"][-1].files) == ([], files)


def test_a_voice_note_comes_down_within_a_limit(server, bot):
    bot.listen()
    server.speak("ana", b"sound" * 100, "team")
    (note,) = (each.voice for each in bot.received())
    assert (note.size, bot.download(note, 500)) == (500, b"sound" * 100)
    with pytest.raises(RejectedError):
        bot.download(note, 499)
