"""The lines that the model might write for one message, each weighed by its probability and its faults."""

import math

from agent.understanding.audit import implausibility
from agent.understanding.message import Message
from agent.understanding.translator import TooLongError, Translation

CLOSE = 0.1
"""A line with this share of the best one's weight is its rival."""


class Readings:
    def __init__(self, message: Message) -> None:
        self._message = message
        self._scores: dict[str, float] = {}

    def add(self, line: str, log_probability: float) -> None:
        self._scores[line] = log_probability - implausibility(self._message, line)

    def is_close(self, log_probability: float) -> bool:
        return log_probability >= max(self._scores.values(), default=-math.inf) + math.log(CLOSE)

    def translation(self, *, unsure: bool) -> Translation:
        if not self._scores:
            raise TooLongError
        best, *others = sorted(self._scores, key=lambda line: -self._scores[line])
        return Translation(best, tuple(line for line in others if self.is_close(self._scores[line])), unsure)
