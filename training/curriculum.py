"""Spaced repetition: every message is shown once, and then the sooner again the worse the model did on it."""

import heapq
from collections.abc import Iterator, Sequence
from random import Random

from training.dataset import Text, varied_text
from training.labels import Example
from training.phrasebook import composed_requests
from training.variation import Pieces

EASY = 0.25
"""How often a message that the model knows comes back, where 1 is once in the time that all take to be shown."""
COMPOSED = 0.04
"""The share of texts that are requests from the phrasebook."""


class Curriculum:
    def __init__(self, examples: Sequence[Example], due: dict[str, float], random: Random) -> None:
        """`due` is when each message is next shown, from a checkpoint or empty."""
        self._examples, self._random = {example.key: example for example in examples}, random
        self._pieces = Pieces(examples, random)
        now = min(due.values(), default=0)
        self.due = {key: due.get(key) or now + random.random() for key in self._examples}
        self._queue = sorted((when, key) for key, when in self.due.items())

    def __iter__(self) -> Iterator[Text]:
        composed = composed_requests(self._random)
        while True:
            written = self._random.random() >= COMPOSED
            example = self._examples[heapq.heappop(self._queue)[1]] if written else next(composed)
            yield varied_text(example, self._pieces, self._random)._replace(key=example.key if written else "")

    def mark(self, key: str, chance: float) -> None:
        """Queues a message again, given the chance that the model gave its line."""
        if key:
            self.due[key] += self._random.uniform(0.6, 1.4) / (EASY + 1 - chance)
            heapq.heappush(self._queue, (self.due[key], key))
