"""The Slack adapter, with the real libraries, against the loopback Slack."""

import asyncio
import json
import logging
import socket
import time
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from urllib.parse import urlencode

import httpx
import jsonschema
import pytest
from anyio.from_thread import start_blocking_portal
from hypothesis import given
from hypothesis import strategies as st
from slack_sdk.models.blocks import Block
from slack_sdk.signature import SignatureVerifier

from adapters.chat.platform import RejectedError, SetupError, TryLaterError, UnreachableError, Voice
from adapters.chat.slack import blocks
from adapters.chat.slack.payloads import plain
from adapters.chat.slack.platform import SignedHttp, SlackPlatform
from adapters.chat.slack.workspace import SCOPES
from agent.address import Address
from agent.replies.buttons import Button
from agent.replies.reply import Reply, Section
from tests.platforms.slack_api import BOT, TEAM, id_for
from tests.platforms.slack_rules import SPECS, check_message, shown_text
from tests.platforms.slack_server import MANIFEST, SlackServer

ANA = Address(platform="slack", id=id_for("U", "ana"))
HOME = ANA.but(surface="home")
CHOICE = Reply(["Which?"], buttons=[[Button("This", "Choose 1"), Button("Site", url="https://example.com/a?b=1&c=2")]])
needs_specs = pytest.mark.skipif(not SPECS.is_dir(), reason="the specifications in ../shared are absent")


class Bot:
    """The adapter on a loop of its own, with a list for an inbox. Its methods block."""

    def __init__(self, server, portal, platform):
        self._server, self._portal, self._platform = server, portal, platform
        self.inbox, self.notice, self.outages = [], None, 0

    def __getattr__(self, method):
        return lambda *arguments: self._portal.call(getattr(self._platform, method), *arguments)

    async def accept(self, incoming):
        if self.outages:
            self.outages -= 1
            raise OSError(f"could not store {incoming.text}")
        self.inbox.append(incoming)
        return self.notice

    def received(self):
        self._server.until(lambda: not self._server.unconfirmed)
        taken, self.inbox = self.inbox, []
        return taken


@contextmanager
def running(server, token=None, inbound=None):
    platform = SlackPlatform(token or server.bot_token, server.url, inbound or server.app_token)
    with start_blocking_portal() as portal, ExitStack() as stack:
        bot = Bot(server, portal, platform)

        async def listen():
            return asyncio.create_task(platform.listen(bot.accept))

        async def stop(task):
            task.cancel()
            await asyncio.wait([task])

        stack.callback(bot.close)
        assert bot.open() == "farebird"
        stack.callback(portal.call, stop, portal.call(listen))
        yield bot


@pytest.fixture
def slack(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with SlackServer() as server:
        yield server
    assert not server.violations


@pytest.fixture
def bot(slack):
    with running(slack) as bot:
        yield bot


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("under &lt;500 &amp; nonstop &amp;lt; &copy", "under <500 & nonstop &lt; &copy"),
        (f"<@{BOT}> like <http://kayak.com|kayak.com> <!here>", "like kayak.com"),
        ("on <tel:2027-06-12|2027-06-12> <https://a.example/?b=1&amp;c>", "on 2027-06-12 https://a.example/?b=1&c"),
        ("*Paris* 8:00-9:30, ~500 or ~600:airplane::+1:", "Paris 8:00-9:30, ~500 or ~600"),
        ("&lt;!channel&gt; `AB12-CD34`", "<!channel> AB12-CD34"),
    ],
)
def test_markup_is_taken_off(written, typed):
    assert plain(written) == typed


def test_direct_messages_keep_their_order_and_mentions_are_answered_in_a_thread(slack, bot):
    for number in range(20):
        slack.say("ana", f"under <{number}")
    assert [(m.text, m.address) for m in bot.received()] == [(f"under <{number}", ANA) for number in range(20)]

    ts = slack.say("ana", "to Rome", "travel").payload["event"]["ts"]
    slack.write("ana", "travel", text=f"<@{BOT}>: nonstop", thread_ts=ts)
    slack.write("ana", "travel", text=f"<@{BOT}>")
    first, second, bare = bot.received()
    assert (first.text, second.text, bare.command) == ("to Rome", "nonstop", "help")
    assert first.address == second.address
    bot.send(first.address, Reply(["When?"]), "s")
    assert slack.wait("travel", "When?").thread == ts


def test_every_copy_of_a_message_has_the_same_key(slack, bot):
    mention = slack.say("ana", "hi", "travel")
    slack.event("ana", **{**mention.payload["event"], "type": "message", "channel_type": "channel"})
    slack.redeliver(mention)
    slack.redeliver(slack.say("ana", "/help"))
    slack.say("ana", "/help")
    keys = [incoming.key for incoming in bot.received()]
    assert [keys.index(key) for key in keys] == [0, 0, 0, 3, 3, 5]


def test_what_is_not_a_member_addressing_the_bot_is_acknowledged_and_dropped(slack, bot):
    slack.people["eve"] = {"team_id": "T0ELSEWHERE"}
    bot.send(ANA, CHOICE, "s")
    slack.write("ana", text="beep", bot_id="B0OTHER")
    slack.write("ana", subtype="message_changed", message={"text": "edited"})
    slack.write("ana", "travel", type="message", text="just chatting")
    slack.event("ana", type="reaction_added")
    slack.open_home("ana", tab="messages")
    slack.tap("ana", slack.wait("ana"), "Site")
    slack.say("eve", "hi", "shared")
    slack.write("eve", "shared", text="with no team named", team=None, user_team=None)
    slack.say("eve", "/prefs", "shared")
    slack.tap("eve", slack.wait("ana"), "This")
    assert bot.received() == slack.expired == []


def test_outside_a_shared_channel_no_team_need_be_named(slack, bot):
    bot.send(ANA, CHOICE, "s")
    for sent in (slack.write("ana", text="hi", team=None), slack.tap("ana", slack.wait("ana"), "This")):
        bot.received()
        for part in (sent.payload, sent.payload.get("user", {})):
            for key in ("team", "team_id"):
                part.pop(key, None)
        slack.fail("unknown_method", method="users.info")
        slack.redeliver(sent)
        assert len(bot.received()) == 1


def test_on_enterprise_grid_a_member_may_come_from_a_sister_workspace(slack):
    slack.identity = {"enterprise_id": "E0ORG"}
    slack.people["ana"] = {"team_id": "T0SISTER", "enterprise_user": {"teams": ["T0SISTER", TEAM]}}
    slack.people["eve"] = {"team_id": "T0SISTER", "enterprise_user": {"teams": ["T0SISTER"]}}
    with running(slack) as bot:
        slack.say("eve", "hi", "shared")
        slack.say("ana", "hi", "shared")
        assert [incoming.sender for incoming in bot.received()] == [ANA.id]


def test_the_slash_command_is_answered_in_the_direct_chat(slack, bot):
    for words in ("Prefs", "", "help me get to Rome for <300"):
        slack.command("ana", words, "travel")
    assert [(incoming.command, incoming.text, incoming.address) for incoming in bot.received()] == [
        ("prefs", "", ANA),
        ("help", "", ANA),
        ("", "help me get to Rome for <300", ANA),
    ]
    assert len(slack.notices["ana"]) == 3
    assert "direct chat" in slack.notices["ana"][0]

    slack.say("ben", "hi")
    slack.command("ben", "watches")
    assert bot.received()[1].command == "watches"
    assert not slack.notices["ben"]


def test_a_tap_carries_its_data_and_a_refusal_is_for_the_tapper_alone(slack, bot):
    thread = Address(platform="slack", id=id_for("C", "travel"), surface="group", thread="17.000100")
    bot.send(thread, CHOICE, "s1")
    bot.notice = "That button is someone else's."
    slack.tap("ben", slack.wait("travel"), "This")
    assert [(tap.sender, tap.tap, tap.address) for tap in bot.received()] == [
        (slack.id_of("ben"), "s1:Choose 1", thread)
    ]
    assert slack.until(lambda: slack.notices["ben"]) == [bot.notice]
    assert len(slack.chats["travel"]) == 1


def test_nothing_is_acknowledged_until_it_is_stored(caplog):
    caplog.set_level(logging.DEBUG)
    with SlackServer(patience=0.3) as slack, running(slack) as bot:
        bot.send(ANA, CHOICE, "s")
        bot.outages = 3
        slack.say("ana", "/to Zanzibar")
        slack.tap("ana", slack.wait("ana"), "This")
        slack.say("ana", "to Zanzibar")
        assert {incoming.text for incoming in bot.received()} == {"to Zanzibar"}
        assert [envelope.kind for envelope in slack.expired] == ["slash_commands", "interactive"]
    assert "not stored" in caplog.text
    assert not [word for word in ("Zanzibar", slack.bot_token, slack.app_token) if word in caplog.text]


def test_the_socket_comes_back_after_a_cut_an_outage_and_a_refresh(slack, bot):
    slack.until(lambda: slack.listening)
    slack.fail(500, method="apps.connections.open")
    slack.disconnect()
    slack.say("ana", "while away")
    assert [incoming.text for incoming in bot.received()] == ["while away"]
    slack.refresh()
    slack.until(lambda: slack.connections > 2)
    slack.say("ana", "back")
    assert {incoming.text for incoming in bot.received()} == {"back"}


def test_variables_for_oauth_change_nothing(slack, monkeypatch, tmp_path):
    for name in ("SLACK_CLIENT_ID", "SLACK_CLIENT_SECRET", "HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    with running(slack) as bot:
        slack.say("ana", "hi")
        assert len(bot.received()) == 1


@pytest.mark.parametrize(("which", "setting"), [("token", "BOT_TOKEN"), ("inbound", "APP_TOKEN")])
@pytest.mark.parametrize("token", ["xoxb-mistaken", "xoxb-mis\ntaken"])
def test_a_wrong_token_is_named(slack, which, setting, token):
    with pytest.raises(SetupError, match=f"FAREBIRD_SLACK_{setting}") as caught, running(slack, **{which: token}):
        pass
    assert "taken" not in str(caught.value)


def test_an_outage_at_the_start_is_not_a_wrong_token(slack):
    slack.fail(500, method="auth.test")
    with pytest.raises(TryLaterError), running(slack):
        pass


def test_the_home_page_takes_taps_and_words(slack, bot):
    slack.open_home("ana")
    assert [(incoming.event, incoming.address) for incoming in bot.received()] == [("opened", HOME)]
    watches = [Section(f"Watch {n}", ("SEA to ANC",), (Button(f"Pause {n}", f"Pause #{n}"),)) for n in range(80)]
    bot.send(HOME, Reply(sections=watches), "")
    (page,) = slack.homes["ana"]
    assert "the rest" in page.text
    slack.tap("ana", page, "Pause 3")
    slack.enter("ana", page, "always <2 stops &amp; more")
    assert [(incoming.tap, incoming.text, incoming.address) for incoming in bot.received()] == [
        (":Pause #3", "", HOME),
        ("", "always <2 stops &amp; more", HOME),
    ]


def test_cards_are_short_lines_in_one_message(slack, bot, chat):
    chat.say("Boston to Denver March 9 back March 16", "From Boston To Denver On March 9 Back March 16")
    reply = chat.answer.reply
    bot.send(ANA, reply, "s")
    (message,) = slack.chats["ana"]
    assert len(reply.cards) == 5
    for card in reply.cards:
        assert f"{card.number}. {card.offer.price}" in message.text
        assert all(f"\n{row.day} · {row.times}\n" in message.text for row in card.rows)
    assert all(Block.parse(block).to_dict() for block in message.raw["blocks"])
    assert message.raw["unfurl_links"] is message.raw["unfurl_media"] is False

    airline = "*Best* <https://evil.example|Air> <!channel>"
    odd = replace(reply.cards[0], rows=(replace(reply.cards[0].rows[0], airlines=airline),))
    bot.send(ANA, Reply(["Book: https://air.example/a_b?c=1&d=2"], cards=[odd]), "s")
    link, _, title, *_ = slack.wait("ana", airline).raw["blocks"]
    assert link["text"]["text"] == "Book: <https://air.example/a_b?c=1&amp;d=2|air.example>"
    assert title["text"]["type"] == "plain_text"


WORDS = st.lists(st.sampled_from([*"*_~`<>&|\n a✈", "&amp;", "<!here>", ":x:", "y" * 1700]), max_size=12).map("".join)


@given(WORDS, WORDS, WORDS)
def test_any_text_stays_text_and_within_the_limits(opening, title, line):
    reply = Reply([f"Hello {opening}"], sections=[Section(title, (line,), (Button(f"Go {title}", "Yes"),))])
    messages = blocks.messages(reply, "s")
    for message in messages:
        check_message({"text": blocks.notification(reply), "blocks": message})
    assert "".join("".join(map(shown_text, messages)).split()) == "".join(reply.text.split())


def test_a_long_reply_is_split_and_goes_on_where_it_was_stopped(slack, bot):
    reply = Reply(sections=[Section(f"Day {n}", ("x" * 200,), (Button("Swap", "Yes"),)) for n in range(90)])
    slack.fail(None)
    slack.fail(429)
    with pytest.raises(TryLaterError):
        bot.send(ANA, reply, "s")
    assert len(slack.chats["ana"]) == 1
    bot.send(ANA, reply, "s")
    assert " ".join(message.text for message in slack.chats["ana"]).split() == reply.text.split()


@pytest.mark.parametrize("fault", [None, 429, 500, "drop", "unknown_method", "message_not_found"])
def test_a_reply_takes_the_place_of_its_placeholder_whatever_happens_to_the_edit(slack, bot, fault):
    placeholder = bot.show_progress(ANA, "Searching", None)
    assert bot.show_progress(ANA, "Still searching", placeholder) == placeholder
    assert [message.text for message in slack.chats["ana"]] == ["Still searching"]
    slack.fail(fault, method="chat.update")
    bot.send(ANA, Reply(["Found"]), "s", placeholder)
    assert [message.text for message in slack.chats["ana"]] == [""] * bool(fault) + ["Found"]


@pytest.mark.parametrize(
    ("fault", "error", "seconds"),
    [
        (429, TryLaterError, 1),
        (500, TryLaterError, None),
        ("drop", TryLaterError, None),
        ("internal_error", TryLaterError, None),
        ("token_revoked", TryLaterError, None),
        ("is_archived", UnreachableError, None),
        ("invalid_blocks", RejectedError, None),
    ],
)
def test_failures_become_those_of_the_port(slack, bot, fault, error, seconds):
    slack.fail(fault)
    with pytest.raises(error) as caught:
        bot.send(ANA, Reply(["Hello"]), "s")
    assert getattr(caught.value, "seconds", None) == seconds
    assert not slack.chats["ana"]


def test_optional_methods_may_fail(slack, bot):
    slack.people.update(ana={"tz": "Asia/Tokyo"}, ben={"tz": "Mars/Olympus"})
    slack.fail("unknown_method", method="users.info")
    zones = [bot.zone_of(slack.id_of(name)) for name in ("ana", "ana", "ben", "cy")]
    assert zones == [None, "Asia/Tokyo", None, None]
    slack.fail(500, method="conversations.open")
    bot.send(ANA, Reply(["Hello"]), "s")
    assert slack.chats["ana"][0].text == "Hello"


def test_files_go_up_and_clips_come_down(slack, bot):
    bot.upload(HOME, "flight.ics", b"BEGIN:VCALENDAR")
    assert slack.wait("ana").files == {"flight.ics": b"BEGIN:VCALENDAR"}
    slack.speak("ana", b"sound" * 100)
    (clip,) = bot.received()
    assert bot.download(clip.voice, 500) == b"sound" * 100
    with pytest.raises(RejectedError, match="too large"):
        bot.download(clip.voice, 499)
    slack.scopes = "chat:write"
    with pytest.raises(UnreachableError, match="withheld"):
        bot.download(clip.voice, 500)


def test_the_token_goes_to_no_other_host(slack, bot):
    with SlackServer() as other:
        elsewhere = slack.api.files["moved"] = f"{other.origin}/files/clip"
        for link in (elsewhere, f"{slack.origin}/files/moved", elsewhere.replace("//", f"//{slack.origin[7:]}@")):
            with pytest.raises(UnreachableError):
                bot.download(Voice(reference=link), 100)
        assert not other.calls
    slack.write("ana", files=[{"mimetype": "audio/mp4", "is_external": True, "url_private": f"{slack.url}auth.test"}])
    assert bot.received()[0].voice is None


def test_over_http_only_fresh_signed_requests_are_taken(slack, caplog):
    caplog.set_level(logging.DEBUG)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        http = SignedHttp("hush", *taken.getsockname())
        with pytest.raises(SetupError, match="FAREBIRD_SLACK_PORT"), running(slack, inbound=http):
            pass

    url = f"http://127.0.0.1:{http.port}/slack/events"

    def post(body, secret="hush", age=0):  # noqa: S107
        stamp = str(int(time.time()) - age)
        signature = SignatureVerifier(secret).generate_signature(timestamp=stamp, body=body)
        headers = {"X-Slack-Request-Timestamp": stamp, "X-Slack-Signature": signature}
        return client.post(url, content=body, headers=headers)

    event, command = json.dumps(slack.say("ana", "to Zanzibar").payload), slack.say("ana", "/prefs", "travel").payload
    with running(slack, inbound=http) as bot, httpx.Client(trust_env=False) as client:
        assert post(json.dumps({"type": "url_verification", "challenge": "c"})).json() == {"challenge": "c"}
        assert post(event, "guess").status_code == post(event, age=400).status_code == 401
        assert post("{not json", "guess").status_code == 401
        for headers in ({}, {"X-Slack-Request-Timestamp": "soon", "X-Slack-Signature": "v0="}):
            assert client.post(url, content=event, headers=headers).status_code == 401
        bot.outages = 1
        assert [post(event).status_code, post(event).status_code] == [500, 200]
        assert "direct chat" in post(urlencode(command)).json()["text"]
        assert [incoming.text or incoming.command for incoming in bot.inbox] == ["to Zanzibar", "prefs"]
    assert "Zanzibar" not in caplog.text


def test_the_manifest_asks_for_the_scopes_in_use():
    assert set(MANIFEST["oauth_config"]["scopes"]["bot"]) == SCOPES


@needs_specs
def test_the_manifest_and_the_test_servers_events_pass_slacks_schemas(slack):
    jsonschema.validate(MANIFEST, json.loads((SPECS / "slack-manifest-v1.schema.json").read_text()))
    wrapper = json.loads((SPECS / "slack-event-wrapper.schema.json").read_text())
    jsonschema.validate(slack.say("ana", "hi").payload, wrapper)
