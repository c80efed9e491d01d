"""Slack's events, commands and clicks, read as incoming messages."""

import hashlib
import html
import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime

from adapters.chat.platform import COMMANDS, OWNER_COMMANDS, Incoming, Voice
from adapters.chat.slack.api import Json
from agent.address import Address

NAME = "slack"
SLACKBOT = "USLACKBOT"
FROM_PEOPLE = (None, "file_share", "thread_broadcast")

_BRACKETS = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
_EMOJI = re.compile(r":(?:[a-z][a-z0-9_+-]*|[+-]1):")
_EMPHASIS = re.compile(r"(?<!\w)([*_~`])(\S.{0,200}?)(?<!\s)\1(?!\w)")
_ENTITY = re.compile("&(?:lt|gt|amp);")


@dataclass(frozen=True, slots=True)
class Arrival:
    incoming: Incoming
    team: str | None
    """The sender's own workspace, unless a shared channel leaves that open."""
    direct_chat: str | None = None
    """The id of the sender's chat with the bot, where the payload says."""


def plain(text: str) -> str:
    """What the person typed, less mentions, emoji and emphasis."""
    text = _BRACKETS.sub(lambda found: "" if found[1].startswith(("@", "!", "#")) else found[2] or found[1], text)
    text = _EMPHASIS.sub(r"\2", _EMOJI.sub(" ", text))
    return _ENTITY.sub(lambda found: html.unescape(found[0]), text).strip()


def read(body: Json, bot: str, own_team: str) -> Arrival | None:
    """None for whatever is not a person addressing the bot."""
    if body.get("type") == "event_callback":
        return _event(body, bot, own_team)
    if body.get("type") == "block_actions":
        return _action(body, own_team)
    return _command(body, own_team) if "command" in body else None


def _event(body: Json, bot: str, own_team: str) -> Arrival | None:
    event = body["event"]
    user, channel, written = event.get("user"), event.get("channel"), event.get("text") or ""
    if user in (None, bot, SLACKBOT) or event.get("bot_id") or event.get("subtype") not in FROM_PEOPLE:
        return None
    # In a shared channel, the envelope's team is only that of the installation.
    local = None if body.get("is_ext_shared_channel") else body.get("team_id", own_team)
    team = event.get("user_team") or event.get("team") or local

    if event["type"] == "app_home_opened" and event.get("tab") == "home":
        home = Address(platform=NAME, id=user, surface="home")
        opened = Incoming(key=body["event_id"], sender=user, address=home, sent=datetime.now(UTC), event="opened")
        return Arrival(opened, team, channel)
    if event["type"] not in ("message", "app_mention"):
        return None

    direct = event.get("channel_type") == "im" or channel.startswith("D")
    if not (direct or event["type"] == "app_mention" or f"<@{bot}" in written):
        return None
    text, voice = plain(written), _voice(event.get("files", ()))
    if not direct:
        text = text.lstrip(",: ") or ("" if voice else "/help")
    command = _command_in(text) if text.startswith("/") else ""
    incoming = Incoming(
        # A message can come as both kinds of event, under different event ids.
        key=f"{channel}:{event['ts']}",
        sender=user,
        address=_address(user, None if direct else channel, event),
        sent=datetime.fromtimestamp(float(event["ts"]), UTC),
        text="" if command else text,
        command=command,
        voice=voice,
    )
    return Arrival(incoming, team, channel if direct else None)


def _command(body: Json, own_team: str) -> Arrival:
    user, text = body["user_id"], plain(body.get("text", ""))
    command = _command_in(text or "help")
    incoming = Incoming(
        key=_digest(body),
        sender=user,
        address=Address(platform=NAME, id=user),
        sent=datetime.now(UTC),
        text="" if command else text,
        command=command,
    )
    return Arrival(incoming, body.get("team_id", own_team))


def _action(body: Json, own_team: str) -> Arrival | None:
    action, user, container = body["actions"][0], body["user"]["id"], body.get("container", {})
    # A link's button reports its click too, with no value.
    if not (value := (action.get("value") or "").strip()):
        return None
    channel = (body.get("channel") or {}).get("id") or container.get("channel_id")
    direct = bool(channel) and channel.startswith("D")
    message = {"ts": container.get("message_ts"), "thread_ts": container.get("thread_ts"), **body.get("message", {})}
    home = Address(platform=NAME, id=user, surface="home")
    typed = action.get("type") == "plain_text_input"
    incoming = Incoming(
        key=_digest(body),
        sender=user,
        address=_address(user, None if direct else channel, message) if channel else home,
        sent=datetime.now(UTC),
        text=value if typed else "",
        tap="" if typed else value,
    )
    team = body["user"].get("team_id") or (body.get("team") or {}).get("id", own_team)
    return Arrival(incoming, team, channel if direct else None)


def _address(user: str, group: str | None, message: Json) -> Address:
    if group:
        return Address(platform=NAME, id=group, surface="group", thread=message.get("thread_ts") or message["ts"])
    return Address(platform=NAME, id=user, thread=message.get("thread_ts"))


def _command_in(text: str) -> str:
    """Only a word on its own: "help me get to Rome" is a trip."""
    word = text.lower().removeprefix("/")
    return word if word in (*COMMANDS, *OWNER_COMMANDS) else ""


def _voice(files: list[Json]) -> Voice | None:
    for file in files:
        audio = file.get("subtype") == "slack_audio" or file.get("mimetype", "").startswith("audio/")
        link = file.get("url_private_download") or file.get("url_private")
        # The link of an external file is whatever its sender chose.
        if audio and link and not file.get("is_external"):
            return Voice(reference=link, size=file.get("size"), seconds=(file.get("duration_ms") or 0) / 1000 or None)
    return None


def _digest(body: Json) -> str:
    """Commands and clicks have no id, but each has a trigger of its own in its payload."""
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()[:32]
