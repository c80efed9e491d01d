"""Greedy decoding under a GBNF grammar, on llama.cpp's low-level API.

Stock sampling runs the grammar over the whole vocabulary for each token, and feeds one token at a time. This runs it
over the few likely tokens, and feeds a guess at the following ones in the same batch, which costs far less than a step
for each. The result is the same.
"""

import ctypes
import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import llama_cpp
import numpy as np
from llama_cpp import Llama
from numpy.typing import NDArray

from agent.understanding.translator import MAX_LINE_TOKENS, TooLongError

BATCH = 128
MAX_DRAFT_TOKENS = 16
TILE = 4
"""llama.cpp multiplies 4-bit weights by this many tokens at once, and by those left over one at a time."""
LIKELY = 8.0
"""Tokens whose logit is within this of the best are tried first."""

RIVAL = 0.01
"""A token with this share of the best one's probability is remembered as a fork."""

Draft = Callable[[str], str]
Sampler: TypeAlias = "llama_cpp.llama_sampler_p"
_CANDIDATE = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)])


def _allowed(ids: NDArray[np.intp], logits: NDArray[np.float32], sampler: Sampler) -> NDArray[np.float32]:
    """These tokens' logits, with minus infinity for those that the grammar refuses next."""
    candidates = np.zeros(len(ids), _CANDIDATE)
    candidates["id"], candidates["logit"] = ids, logits
    data = candidates.ctypes.data_as(llama_cpp.llama_token_data_p)
    array = llama_cpp.llama_token_data_array(data=data, size=len(ids), selected=-1, sorted=False)
    llama_cpp.llama_sampler_apply(sampler, ctypes.byref(array))
    return candidates["logit"]


def _choices(logits: NDArray[np.float32], sampler: Sampler) -> list[tuple[int, float]]:
    """The best token that the grammar allows and its close rivals, each with its probability among the allowed."""
    for reach in (LIKELY, 2 * LIKELY, np.inf):
        ids = np.flatnonzero(logits >= logits.max() - reach)
        allowed = _allowed(ids, logits[ids], sampler)
        if np.isfinite(best := allowed.max()):
            weights = np.exp(allowed - best)
            rivals = np.flatnonzero(weights >= RIVAL)
            return [(int(ids[at]), float(weights[at] / weights.sum())) for at in rivals[np.argsort(-weights[rivals])]]
    raise RuntimeError("the grammar allows no token")


@dataclass(frozen=True, slots=True)
class Fork:
    """The start of a line."""

    tokens: tuple[int, ...] = ()
    probabilities: tuple[float, ...] = ()

    @property
    def score(self) -> float:
        return sum(map(math.log, self.probabilities))

    def then(self, token: int, probability: float) -> "Fork":
        return Fork((*self.tokens, token), (*self.probabilities, probability))


@dataclass(frozen=True, slots=True)
class Line:
    text: str | None
    """None where the model did not come to an end."""
    path: Fork
    forks: list[Fork]
    """The turns that it nearly took."""


class Decoder:
    def __init__(self, path: Path, threads: int, context: int) -> None:
        self.llama = Llama(
            str(path),
            n_ctx=context,
            n_gpu_layers=-1,  # All, where the build has a GPU.
            n_batch=BATCH,
            n_ubatch=BATCH,
            n_threads=threads,
            n_threads_batch=threads,
            flash_attn=True,
            use_mmap=False,  # Mapped weights would stay in memory beside their repacked copy.
            verbose=False,
        )
        self._vocabulary = llama_cpp.llama_model_get_vocab(self.llama.model)
        self._memory = llama_cpp.llama_get_memory(self.llama.ctx)
        self._batch = llama_cpp.llama_batch_init(BATCH, 0, 1)
        self._cached: list[int] = []
        # Two threads in one context abort the process.
        self._lock = threading.Lock()

    def tokens(self, text: str, *, markup: bool = False) -> list[int]:
        """Only `markup` can hold the model's control tokens; in a user's text they stay text."""
        return self.llama.tokenize(text.encode(), add_bos=False, special=markup)

    def complete(self, prompt: Sequence[int], grammar: str, draft: Draft, opening: Fork = Fork()) -> Line:
        """Writes the likeliest token at each step, from the start or from a fork of an earlier line."""
        if len(prompt) + MAX_LINE_TOKENS + MAX_DRAFT_TOKENS + TILE > self.llama.n_ctx():
            raise TooLongError
        with self._lock:
            sampler = llama_cpp.llama_sampler_init_grammar(self._vocabulary, grammar.encode(), b"root")
            if not sampler:
                raise ValueError("llama.cpp refused the grammar")
            try:
                return self._generate(list(prompt), sampler, draft, opening)
            finally:
                llama_cpp.llama_sampler_free(sampler)

    def _generate(self, prompt: list[int], sampler: Sampler, draft: Draft, opening: Fork) -> Line:
        path = opening
        forks: list[Fork] = []
        for token in path.tokens:
            if self._ends(token):
                return Line(self._text(path.tokens[:-1]), path, forks)
            llama_cpp.llama_sampler_accept(sampler, token)
        while len(path.tokens) < MAX_LINE_TOKENS:
            guess = self.tokens(draft(self._text(path.tokens)))[:MAX_DRAFT_TOKENS]
            for logits, guessed in zip(self._evaluate([*prompt, *path.tokens], guess), [*guess, None], strict=True):
                path, *others = (path.then(*choice) for choice in _choices(logits, sampler))
                forks += others
                if self._ends(token := path.tokens[-1]):
                    return Line(self._text(path.tokens[:-1]), path, forks)
                llama_cpp.llama_sampler_accept(sampler, token)
                if token != guessed:
                    break
        return Line(None, path, forks)

    def _ends(self, token: int) -> bool:
        return bool(llama_cpp.llama_vocab_is_eog(self._vocabulary, token))

    def _text(self, tokens: Sequence[int]) -> str:
        return self.llama.detokenize(list(tokens)).decode(errors="ignore")

    def _evaluate(self, tokens: list[int], guess: list[int]) -> list[NDArray[np.float32]]:
        """The logits after `tokens`, and after each guessed token. What the cache holds is not fed again."""
        everything = tokens + guess
        limit = min(len(self._cached), len(tokens) - 1)
        kept = next((at for at in range(limit) if self._cached[at] != tokens[at]), limit)
        self._cached = []
        if not llama_cpp.llama_memory_seq_rm(self._memory, 0, kept, -1):
            # A recurrent model cannot be wound back.
            llama_cpp.llama_memory_clear(self._memory, True)
            kept = 0
        # Two or three tokens left over cost more than a whole tile, so it is filled with any token.
        spare = (kept - len(everything)) % TILE
        fed = everything + tokens[-1:] * (spare if spare < TILE - 1 else 0)
        # Counted from the end, so that all the wanted logits are in the last batch.
        for end in reversed(range(len(fed), kept, -BATCH)):
            positions = range(max(kept, end - BATCH), end)
            batch = self._batch
            batch.n_tokens = len(positions)
            for row, position in enumerate(positions):
                batch.token[row], batch.pos[row] = fed[position], position
                batch.n_seq_id[row], batch.seq_id[row][0] = 1, 0
                batch.logits[row] = len(tokens) - 1 <= position < len(everything)
            if status := llama_cpp.llama_decode(self.llama.ctx, batch):
                raise RuntimeError(f"llama_decode returned {status}")
        self._cached = fed
        rows = (llama_cpp.llama_get_logits_ith(self.llama.ctx, row) for row in range(-len(guess) - 1, 0))
        return [np.ctypeslib.as_array(row, (self.llama.n_vocab(),)) for row in rows]
