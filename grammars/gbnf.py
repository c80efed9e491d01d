"""One message's grammar: the fixed rules of calls.gbnf, with the message's own spans as the only free values."""

import json
import re
from collections.abc import Iterable, Mapping
from importlib.resources import files

MISSING = "?"
"""The value of a slot for which the message has no span, so that the bot asks and does not guess."""

RULES = files("grammars").joinpath("calls.gbnf").read_text(encoding="utf-8")
_BODIES = dict(re.findall(r"^([\w-]+) ::= (.*)$", RULES, re.MULTILINE))


def _expanded(body: str) -> str:
    return re.sub(r'"[^"]*"|\[.*?]|([\w-]+)', lambda m: _expanded(_BODIES[m[1]]) if m[1] in _BODIES else m[0], body)


_VALUES = {
    match[1]: _expanded(body[match.end() :])
    for rule, body in _BODIES.items()
    if (match := re.match(r'" ([A-Z][a-z]+) ?"', body)) and rule.startswith(match[1].lower())
}
SLOTS = {verb: tuple(re.findall(r"(\w+)-span", values)) for verb, values in _VALUES.items()}
"""For each verb, the kinds of span that it takes, the likelier first."""
CHOICES = {verb: frozenset(re.findall(r'" ([a-z]+)"', values)) for verb, values in _VALUES.items()}
"""For each verb, the words of its closed set."""
KINDS = sorted({kind for kinds in SLOTS.values() for kind in kinds})


def build(spans: Mapping[str, Iterable[str]]) -> str:
    """The GBNF for a message with these texts of each kind of span."""
    rules = [RULES]
    for kind in KINDS:
        # llama.cpp aborts the process on a control character. Without those, JSON's escapes are also GBNF's.
        texts = [text for text in dict.fromkeys(spans.get(kind, ())) if text and text.isprintable()] or [MISSING]
        rules.append(f"{kind}-span ::= " + " | ".join(json.dumps(f" {text}", ensure_ascii=False) for text in texts))
    return "\n".join(rules) + "\n"
