"""Greedy decoding under a GBNF grammar, on llama.cpp's low-level API.

Stock sampling runs the grammar over the whole vocabulary for each token, and feeds one token at a time. This runs it
over the few likely tokens, and feeds a guess at the following ones in the same batch, which costs far less than a step
for each. The result is the same.
"""

import ctypes
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeAlias

import llama_cpp
import numpy as np
from llama_cpp import Llama
from numpy.typing import NDArray

from agent.understanding.translator import TooLongError, Translation

BATCH = 128
MAX_LINE_TOKENS = 200
MAX_DRAFT_TOKENS = 12
LIKELY = 8.0
"""Tokens whose logit is within this of the best are tried first."""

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


class Decoder:
    def __init__(self, path: Path, threads: int, context: int) -> None:
        self.llama = Llama(
            str(path),
            n_ctx=context,
            n_batch=BATCH,
            n_ubatch=BATCH,
            n_threads=threads,
            n_threads_batch=threads,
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

    def complete(self, prompt: Sequence[int], grammar: str, draft: Callable[[str], str]) -> Translation:
        if len(prompt) + MAX_LINE_TOKENS + MAX_DRAFT_TOKENS > self.llama.n_ctx():
            raise TooLongError
        with self._lock:
            sampler = llama_cpp.llama_sampler_init_grammar(self._vocabulary, grammar.encode(), b"root")
            if not sampler:
                raise ValueError("llama.cpp refused the grammar")
            try:
                return self._generate(list(prompt), sampler, draft)
            finally:
                llama_cpp.llama_sampler_free(sampler)

    def _generate(self, tokens: list[int], sampler: Sampler, draft: Callable[[str], str]) -> Translation:
        start, line, confidence = len(tokens), "", 1.0
        while len(tokens) - start < MAX_LINE_TOKENS:
            guess = self.tokens(draft(line))[:MAX_DRAFT_TOKENS]
            for logits, guessed in zip(self._evaluate(tokens, guess), [*guess, None], strict=True):
                token, probability = self._choose(logits, sampler)
                confidence = min(confidence, probability)
                if llama_cpp.llama_vocab_is_eog(self._vocabulary, token):
                    return Translation(line, confidence)
                llama_cpp.llama_sampler_accept(sampler, token)
                tokens.append(token)
                line = self.llama.detokenize(tokens[start:]).decode(errors="ignore")
                if token != guessed:
                    break
        raise TooLongError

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
        # Counted from the end, so that all the wanted logits are in the last batch.
        for end in reversed(range(len(everything), kept, -BATCH)):
            positions = range(max(kept, end - BATCH), end)
            batch = self._batch
            batch.n_tokens = len(positions)
            for row, position in enumerate(positions):
                batch.token[row], batch.pos[row] = everything[position], position
                batch.n_seq_id[row], batch.seq_id[row][0] = 1, 0
                batch.logits[row] = position >= len(tokens) - 1
            if status := llama_cpp.llama_decode(self.llama.ctx, batch):
                raise RuntimeError(f"llama_decode returned {status}")
        self._cached = everything
        rows = (llama_cpp.llama_get_logits_ith(self.llama.ctx, row) for row in range(-len(guess) - 1, 0))
        return [np.ctypeslib.as_array(row, (self.llama.n_vocab(),)) for row in rows]

    def _choose(self, logits: NDArray[np.float32], sampler: Sampler) -> tuple[int, float]:
        """The best token that the grammar allows, and its probability among those."""
        for reach in (LIKELY, 2 * LIKELY, np.inf):
            ids = np.flatnonzero(logits >= logits.max() - reach)
            allowed = _allowed(ids, logits[ids], sampler)
            if np.isfinite(best := allowed.max()):
                return int(ids[allowed.argmax()]), float(1 / np.exp(allowed - best).sum())
        raise RuntimeError("the grammar allows no token")
