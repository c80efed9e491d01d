"""Whisper itself, through faster-whisper."""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_compression_ratio
from faster_whisper.vad import VadOptions, get_speech_timestamps

from adapters.voice.files import QUANTISATION
from adapters.voice.sound import RATE, Samples

SHORTEST_WINDOW, TRAILING_SILENCE = 15 * RATE, 2 * RATE
"""In 10 s whisper-tiny repeats itself. In 15 s it and whisper-base hear about as well as in 30 s."""
EARLIEST_CUT, LATEST_CUT = 15 * RATE, 22 * RATE
"""Near the end of its 30 s, Whisper leaves the last sentence for a next window."""
MOMENT, TIMESTAMP_STEP = RATE // 5, RATE // 50
# Whisper's own signs of a failed decoding: unlikely words, or a phrase over and over.
LEAST_LOG_PROBABILITY, MOST_COMPRESSION = -1.0, 2.4

# ONNX Runtime, which is first imported to find the speech, would otherwise report its use to Microsoft.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def speech_in(sound: Samples) -> Samples:
    """Without its long pauses, in which Whisper invents words."""
    spans = get_speech_timestamps(sound, VadOptions(threshold=0.3, min_silence_duration_ms=1000))
    return np.concatenate([sound[:0], *(sound[span["start"] : span["end"]] for span in spans)])


def _windows(speech: Samples) -> Iterator[Samples]:
    """Parts that fit Whisper's window, each cut at the quietest moment near its end."""
    while len(speech) > LATEST_CUT:
        loudness = np.abs(speech[EARLIEST_CUT:LATEST_CUT]).reshape(-1, MOMENT).sum(axis=1)
        cut = EARLIEST_CUT + int(loudness.argmin()) * MOMENT + MOMENT // 2
        yield speech[:cut]
        speech = speech[cut:]
    yield speech


class Whisper:
    """Any thread may call it, as CTranslate2 queues the work."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._model = WhisperModel(str(folder), "cpu", compute_type=QUANTISATION, cpu_threads=threads)
        self._tokenizer = Tokenizer(self._model.hf_tokenizer, self._model.model.is_multilingual, "transcribe", "en")
        self._prompt = self._model.get_prompt(self._tokenizer, [])

    def hear(self, speech: Samples) -> str:
        # The library's own way through a long recording follows Whisper's timestamps, and can skip its end.
        return " ".join(self.hear_quickly(part) or self.hear_in_full(part) for part in _windows(speech))

    def hear_quickly(self, speech: Samples) -> str | None:
        """Most of the work is encoding a window of 30 s, so less speech gets a shorter one. None if that fails."""
        window = max(SHORTEST_WINDOW, len(speech) + TRAILING_SILENCE)
        features = self._model.feature_extractor(np.pad(speech, (0, window - len(speech))), padding=0)
        (heard,) = self._model.model.generate(
            self._model.encode(features), [self._prompt], beam_size=1, return_scores=True
        )
        tokens = heard.sequences_ids[0]
        text: str = self._tokenizer.decode(tokens).strip()
        failed = heard.scores[0] < LEAST_LOG_PROBABILITY or get_compression_ratio(text) > MOST_COMPRESSION
        # Whisper may stop where another voice starts, and only its last timestamp tells.
        reached = (max(tokens, default=0) - self._tokenizer.timestamp_begin) * TIMESTAMP_STEP
        return None if failed or reached < len(speech) - TRAILING_SILENCE else text

    def hear_in_full(self, speech: Samples) -> str:
        segments, _ = self._model.transcribe(
            speech, "en", beam_size=1, best_of=1, temperature=[0, 0.4], condition_on_previous_text=False
        )
        return " ".join(segment.text.strip() for segment in segments)
