"""The port to the language model."""

from dataclasses import dataclass
from typing import Protocol

from agent.understanding.message import Message
from agent.understanding.prompt import Context

MAX_LINE_TOKENS = 120
MOST_TRIES = 5
"""How many lines may be decoded for one message."""


class ModelUnavailableError(Exception):
    """The model's server cannot be reached for now."""


class TooLongError(Exception):
    """The message, or its translation, does not fit the model."""


@dataclass(frozen=True, slots=True)
class Translation:
    line: str
    rivals: tuple[str, ...] = ()
    """The lines that were nearly as likely, the likeliest first."""
    unsure: bool = False
    """Whether there may be more of them, which were not written out."""


class Translator(Protocol):
    def translate(self, context: Context, message: Message) -> Translation: ...
