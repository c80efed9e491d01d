"""What Telegram refuses: its limits and its HTML always, and whatever its specification lacks where that is at hand."""

import json
import re
from functools import cache
from html import unescape
from pathlib import Path
from typing import Any

SPECIFICATION = Path(__file__).parents[3] / "shared" / "specs" / "telegram-bot-api.json"
TAGS = {"a", "b", "blockquote", "code", "em", "i", "pre", "s", "strong", "u"}
SCALARS = {"Boolean": bool, "Float": (int, float), "InputFile": tuple, "Integer": int, "String": str}

_TAG = re.compile(r'<(/?)([a-z]+)(?: href="[^"<>]*")?>')
_BARE = re.compile(r"[<>]|&(?!(?:lt|gt|amp|quot|#\d+|#x[0-9a-f]+);)")


class ViolationError(Exception):
    """A request that no correct bot makes."""


def require(condition: object, description: str) -> None:
    if not condition:
        raise ViolationError(description)


def units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def plain(text: str, parse_mode: str | None, most: int) -> str:
    if parse_mode:
        require(parse_mode == "HTML", "unsupported parse_mode")
        opened, tags = [], _TAG.findall(text)
        for closing, name in tags:
            require(name in TAGS, f"can't parse entities: unsupported tag {name}")
            if closing:
                require(opened and opened.pop() == name, f"can't parse entities: unmatched end tag {name}")
            else:
                opened.append(name)
        require(not opened, "can't parse entities: can't find end tag")
        require(len(tags) <= 2 * 100, "ENTITIES_TOO_LONG")
        text = _TAG.sub("", text)
        require(not _BARE.search(text), "can't parse entities: an unescaped <, > or &")
        text = unescape(text)
    require(units(text) <= most, "message is too long")
    return text.strip()


def buttons(markup: dict[str, Any] | None) -> list[tuple[str, str]]:
    rows = markup["inline_keyboard"] if markup else []
    keys = [key for row in rows for key in row]
    require(len(keys) <= 100 and all(len(row) <= 8 for row in rows), "reply markup is too long")
    for key in keys:
        require(key["text"].strip() and ("url" in key) != ("callback_data" in key), "can't parse inline keyboard")
        require(1 <= len(key.get("callback_data", "-").encode()) <= 64, "BUTTON_DATA_INVALID")
        require(re.fullmatch(r"https?://[^\s/]+\.\S+", key.get("url", "http://a.b")), "BUTTON_URL_INVALID")
    return [(key["text"], key.get("url") or key["callback_data"]) for key in keys]


def check_menu(commands: list[dict[str, str]]) -> None:
    require(len(commands) <= 100, "BOT_COMMANDS_TOO_MUCH")
    for command in commands:
        require(re.fullmatch("[a-z0-9_]{1,32}", command["command"]), "BOT_COMMAND_INVALID")
        require(1 <= len(command["description"]) <= 256, "BOT_COMMAND_DESCRIPTION_INVALID")


def check_call(method: str, parameters: dict[str, Any]) -> None:
    if specification := _specification():
        require(_has_fields(parameters, specification["methods"][method]), f"not as specified: {method} {parameters}")


def check_result(method: str, result: Any) -> None:
    """Holds the server itself to the specification."""
    if specification := _specification():
        kinds = specification["methods"][method]["returns"]
        require(any(_is(result, kind) for kind in kinds), f"the server's answer to {method} is not as specified")


@cache
def _specification() -> dict[str, Any] | None:
    return json.loads(SPECIFICATION.read_bytes()) if SPECIFICATION.exists() else None


def _has_fields(value: dict[str, Any], described: dict[str, Any]) -> bool:
    fields = {field["name"]: field for field in described.get("fields", [])}
    return all(name in value for name, field in fields.items() if field["required"]) and all(
        name in fields and any(_is(item, kind) for kind in fields[name]["types"]) for name, item in value.items()
    )


def _is(value: Any, kind: str) -> bool:
    if kind.startswith("Array of "):
        return isinstance(value, list) and all(_is(item, kind.removeprefix("Array of ")) for item in value)
    if kind in SCALARS:
        return isinstance(value, SCALARS[kind])
    described = _specification()["types"][kind]
    if "subtypes" in described:
        return any(_is(value, subtype) for subtype in described["subtypes"])
    return isinstance(value, dict) and _has_fields(value, described)
