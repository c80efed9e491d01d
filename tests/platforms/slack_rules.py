"""What Slack accepts from an app, and how it shows it."""

import html
import json
import re
from functools import cache
from pathlib import Path

SPECS = Path(__file__).parents[3] / "shared" / "specs"
NEWER_METHODS = {
    "apps.connections.open": ((), ()),
    "files.getUploadURLExternal": (("filename", "length"), ("alt_txt", "snippet_type")),
    "files.completeUploadExternal": (("files",), ("channel_id", "thread_ts", "initial_comment")),
}


class BrokenRuleError(Exception):
    """Slack's error code, and what was wrong."""


def require(holds, why, code="invalid_blocks"):
    if not holds:
        raise BrokenRuleError(code, why)


@cache
def _signatures():
    """Each method's required and optional arguments, from the specification where that is present."""
    found, spec = dict(NEWER_METHODS), SPECS / "slack-web-openapi-v2.json"
    for path, verbs in (json.loads(spec.read_text())["paths"] if spec.exists() else {}).items():
        parameters = [each for each in next(iter(verbs.values())).get("parameters", ()) if each["name"] != "token"]
        required = [each["name"] for each in parameters if each.get("required")]
        found[path.lstrip("/")] = required, [each["name"] for each in parameters]
    return found


def check_arguments(method, arguments):
    required, optional = _signatures().get(method, ((), arguments))
    wrong = {*required} - {*arguments} | {*arguments} - {*required, *optional, "token"}
    require(not wrong, f"missing or unknown: {sorted(wrong)}", "invalid_arguments")


def check_message(arguments):
    text, blocks = arguments.get("text", ""), arguments.get("blocks", [])
    require(text.strip(), "no text", "no_text")
    require(len(text) <= 4000, "text over 4,000 characters", "msg_too_long")
    require("<!" not in text, "a broadcast in the text", "invalid_arguments")
    require(len(json.dumps(blocks, ensure_ascii=False)) <= 13_000, "blocks too long", "msg_blocks_too_long")
    check_blocks(blocks, 50)


def check_blocks(blocks, most):
    require(len(blocks) <= most, f"over {most} blocks")
    _check_ids(blocks, "block_id")
    for block in blocks:
        elements = block.get("elements", [])
        match block["type"]:
            case "section":
                fields = block.get("fields", [])
                require(("text" in block or fields) and len(fields) <= 10, "a section's text or fields")
                for text, limit in [*[(block.get("text"), 3000)] * ("text" in block), *((f, 2000) for f in fields)]:
                    _check_text(text, limit, ("plain_text", "mrkdwn"))
            case "context":
                require(1 <= len(elements) <= 10, "a context's elements")
                for element in elements:
                    _check_text(element, 3000, ("plain_text", "mrkdwn"))
            case "actions":
                require(1 <= len(elements) <= 25, "an actions block's elements")
                _check_ids(elements, "action_id")
                for button in elements:
                    _check_text(button["text"], 75)
                    require(1 <= len(button.get("value", "-")) <= 2000, "a button's value")
                    require(re.fullmatch(r"(?=https?://)\S{1,3000}", button.get("url", "http://-")), "a button's URL")
            case "input":
                _check_text(block["label"], 2000)
                _check_text(block["element"].get("placeholder", block["label"]), 150)
            case "header":
                _check_text(block["text"], 150)
            case other:
                require(other == "divider", f"a block of type {other}")


def _check_ids(items, name):
    ids = [item[name] for item in items if name in item]
    require(len(set(ids)) == len(ids) and all(len(each) <= 255 for each in ids), f"a long or repeated {name}")


def _check_text(text, most, kinds=("plain_text",)):
    require(text["type"] in kinds and 1 <= len(text["text"]) <= most, f"text of {len(text['text'])} for {most}")
    require(text["type"] == "plain_text" or "<!" not in text["text"], "a broadcast in mrkdwn")


def shown_mrkdwn(text):
    text = re.sub(r"(?<!\w)([*_~`])(\S.*?)\1(?!\w)", r"\2", text)
    return html.unescape(re.sub(r"<(?:[^<>|]*\|)?([^<>]*)>", r"\1", text))


def shown_text(blocks):
    parts = (part for block in blocks for part in (block.get("text"), *block.get("elements", ())) if part)
    texts = (part for part in parts if part["type"] in ("plain_text", "mrkdwn"))
    return "\n".join(shown_mrkdwn(part["text"]) if part["type"] == "mrkdwn" else part["text"] for part in texts)


def shown_buttons(blocks):
    buttons = (button for block in blocks if block["type"] == "actions" for button in block["elements"])
    return [(button["text"]["text"], button.get("value") or button["url"]) for button in buttons]
