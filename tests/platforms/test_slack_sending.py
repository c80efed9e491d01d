"""How the Slack adapter draws a reply, and what it makes of failures."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from slack_sdk.models.blocks import Block

from adapters.chat.platform import RejectedError, TryLaterError, UnreachableError
from adapters.chat.slack import blocks
from agent.address import Address
from agent.replies.buttons import Button
from agent.replies.reply import Reply, Section
from tests.platforms.adapter import opened
from tests.platforms.slack_api import id_for
from tests.platforms.slack_rules import check_message, shown_text

ANA = Address(platform="slack", id=id_for("U", "ana"))


@pytest.fixture
def bot(slack):
    with opened(slack) as bot:
        yield bot


def test_cards_are_valid_blocks_and_a_providers_words_stay_text(slack, bot, chat):
    chat.say("Boston to Denver March 9 back March 16", "From Boston To Denver On March 9 Back March 16")
    reply = chat.answer.reply
    bot.send(reply)
    (message,) = slack.chats["ana"]
    assert all(Block.parse(block).to_dict() for block in message.raw["blocks"])
    assert message.raw["unfurl_links"] is message.raw["unfurl_media"] is False

    airline = "*Best* <https://evil.example|Air> <!channel>"
    odd = replace(reply.cards[0], rows=(replace(reply.cards[0].rows[0], airlines=airline),))
    bot.send(Reply(["Book: https://air.example/a_b?c=1&d=2"], cards=[odd]))
    link, _, title, *_ = slack.wait("ana", airline).raw["blocks"]
    assert link["text"]["text"] == "Book: <https://air.example/a_b?c=1&amp;d=2|air.example>"
    assert title["text"]["type"] == "plain_text"


def test_a_search_in_a_channel_says_how_to_go_on(slack, bot):
    for group in (None, "travel"):
        bot.send(Reply(summary="Boston to Denver", closing=["When?"]), to=bot.address(group))
    assert [blocks.MENTION_ME in slack.wait(chat).text for chat in ("ana", "travel")] == [False, True]


WORDS = st.lists(st.sampled_from([*"*_~`<>&|\n a✈", "&amp;", "<!here>", ":x:", "y" * 1700]), max_size=12).map("".join)


@given(WORDS, WORDS, WORDS)
def test_any_text_stays_text_and_within_the_limits(opening, title, line):
    reply = Reply([f"Hello {opening}"], sections=[Section(title, (line,), (Button(f"Go {title}", "Yes"),))])
    messages = blocks.messages(reply, "s")
    for message in messages:
        check_message({"text": blocks.notification(reply), "blocks": message})
    assert "".join("".join(map(shown_text, messages)).split()) == "".join(reply.text.split())


@pytest.mark.parametrize("fault", [None, 429, 500, "drop", "unknown_method", "message_not_found"])
def test_a_reply_takes_the_place_of_its_placeholder_whatever_happens_to_the_edit(slack, bot, fault):
    placeholder = bot.show_progress(ANA, "Searching", None)
    slack.fail(fault, method="chat.update")
    bot.send(Reply(["Found"]), placeholder)
    assert [message.text for message in slack.chats["ana"]] == [""] * bool(fault) + ["Found"]


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("internal_error", TryLaterError),
        ("token_revoked", TryLaterError),
        ("is_archived", UnreachableError),
        ("invalid_blocks", RejectedError),
    ],
)
def test_error_codes_become_those_of_the_port(slack, bot, code, error):
    slack.fail(code)
    with pytest.raises(error):
        bot.send(Reply(["Hello"]))


def test_optional_methods_may_fail(slack, bot):
    slack.people.update(ana={"tz": "Asia/Tokyo"}, ben={"tz": "Mars/Olympus"})
    slack.fail("unknown_method", method="users.info")
    zones = [bot.zone_of(slack.id_of(name)) for name in ("ana", "ana", "ben", "cy")]
    assert zones == [None, "Asia/Tokyo", None, None]
    slack.fail(500, method="conversations.open")
    bot.send(Reply(["Hello"]))
    assert slack.chats["ana"][0].text == "Hello"
