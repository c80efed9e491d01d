"""What the Slack adapter takes in, and when it acknowledges that."""

import json
import logging
import socket
import time
from dataclasses import replace
from urllib.parse import urlencode

import httpx
import jsonschema
import pytest
from slack_sdk.signature import SignatureVerifier

from adapters.chat.platform import SetupError, TryLaterError, UnreachableError, Voice
from adapters.chat.slack.payloads import plain
from adapters.chat.slack.workspace import SCOPES
from agent.address import Address
from agent.replies.buttons import Button
from agent.replies.reply import Reply, Section
from tests.platforms.adapter import is_open, opened
from tests.platforms.slack_api import BOT, TEAM, id_for
from tests.platforms.slack_rules import SPECS
from tests.platforms.slack_server import MANIFEST, SlackServer

ANA = Address(platform="slack", id=id_for("U", "ana"))
HOME = ANA.but(surface="home")
CHOICE = Reply(["Which?"], buttons=[[Button("This", "Choose 1"), Button("Site", url="https://example.com/a?b=1&c=2")]])


@pytest.fixture
def bot(slack):
    with opened(slack) as bot:
        bot.listen()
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
    bot.send(Reply(["When?"]), to=first.address)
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
    bot.send(CHOICE)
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
    bot.send(CHOICE)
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
    with opened(slack) as bot:
        bot.listen()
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


def test_nothing_is_acknowledged_until_it_is_stored(caplog):
    caplog.set_level(logging.DEBUG)
    with SlackServer(patience=0.3) as slack, opened(slack) as bot:
        bot.listen()
        bot.send(CHOICE)
        bot.outages = 3
        slack.say("ana", "/to Zanzibar")
        slack.tap("ana", slack.wait("ana"), "This")
        slack.say("ana", "to Zanzibar")
        assert {incoming.text for incoming in bot.received()} == {"to Zanzibar"}
        assert [envelope.kind for envelope in slack.expired] == ["slash_commands", "interactive"]
    assert "not stored" in caplog.text
    assert not [word for word in ("Zanzibar", slack.bot_token, slack.app_token) if word in caplog.text]


def test_the_socket_comes_back_after_a_cut_an_outage_and_a_refresh(slack, bot):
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
    with opened(slack) as bot:
        bot.listen()
        slack.say("ana", "hi")
        assert len(bot.received()) == 1


def test_an_outage_at_the_start_is_not_a_wrong_token(slack):
    slack.fail(500, method="auth.test")
    with pytest.raises(TryLaterError), opened(slack):
        pass


def test_the_home_page_takes_taps_and_words(slack, bot):
    slack.open_home("ana")
    assert [(incoming.event, incoming.address) for incoming in bot.received()] == [("opened", HOME)]
    watches = [Section(f"Watch {n}", ("SEA to ANC",), (Button(f"Pause {n}", f"Pause #{n}"),)) for n in range(80)]
    bot.send(replace(CHOICE, sections=watches), to=HOME)
    (page,) = slack.homes["ana"]
    assert ("the rest" in page.text, list(page.buttons)[:3]) == (True, ["This", "Site", "Pause 0"])
    slack.tap("ana", page, "Pause 3")
    slack.enter("ana", page, "always <2 stops &amp; more")
    assert [(incoming.tap, incoming.text, incoming.address) for incoming in bot.received()] == [
        (":Pause #3", "", HOME),
        ("", "always <2 stops &amp; more", HOME),
    ]


def test_a_clip_that_slack_withholds_is_not_taken_for_sound(slack, bot):
    slack.speak("ana", b"sound")
    (clip,) = bot.received()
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


def test_over_http_only_fresh_signed_requests_are_taken(slack, port, caplog):
    caplog.set_level(logging.DEBUG)
    url = f"http://127.0.0.1:{port}/slack/events"

    def post(body, secret="hush", age=0):  # noqa: S107
        stamp = str(int(time.time()) - age)
        signature = SignatureVerifier(secret).generate_signature(timestamp=stamp, body=body)
        headers = {"X-Slack-Request-Timestamp": stamp, "X-Slack-Signature": signature}
        return client.post(url, content=body, headers=headers)

    event, command = json.dumps(slack.say("ana", "to Zanzibar").payload), slack.say("ana", "/prefs", "travel").payload
    with (
        opened(slack, slack_app_token=None, slack_signing_secret="hush", slack_port=port) as bot,  # noqa: S106
        httpx.Client(trust_env=False) as client,
    ):
        with socket.create_server(("127.0.0.1", port)), pytest.raises(SetupError, match="FAREBIRD_SLACK_PORT"):
            bot.listen()
        bot.listen(lambda: is_open(port))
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


@pytest.mark.skipif(not SPECS.is_dir(), reason="the specifications in ../shared are absent")
def test_the_manifest_and_the_test_servers_events_pass_slacks_schemas(slack):
    jsonschema.validate(MANIFEST, json.loads((SPECS / "slack-manifest-v1.schema.json").read_text()))
    wrapper = json.loads((SPECS / "slack-event-wrapper.schema.json").read_text())
    jsonschema.validate(slack.say("ana", "hi").payload, wrapper)
