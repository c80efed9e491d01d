"""Turns a recording into text. Its libraries are the extra `voice`, and are imported when first needed."""

import logging
import threading
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from adapters.voice.errors import (
    MOST_BYTES,
    MOST_SECONDS,
    NO_MODEL,
    NO_SPEECH,
    NOT_INSTALLED,
    TOO_LARGE,
    TOO_LONG,
    VoiceError,
)

if TYPE_CHECKING:
    from adapters.voice.whisper import Whisper

__all__ = ["MOST_BYTES", "MOST_SECONDS", "TOO_LARGE", "Transcriber", "VoiceError", "check_claims"]

log = logging.getLogger(__name__)


def check_claims(size: int | None, seconds: float | None) -> None:
    """Saves downloading a note that would be refused. Passing proves nothing, as a sender can claim anything."""
    if not find_spec("faster_whisper"):
        raise VoiceError(NOT_INSTALLED)
    if (size or 0) > MOST_BYTES:
        raise VoiceError(TOO_LARGE)
    if (seconds or 0) > MOST_SECONDS:
        raise VoiceError(TOO_LONG)


class Transcriber:
    """Its methods block, may be called from any thread, and raise VoiceError."""

    def __init__(self, model: str, cache_dir: Path, threads: int) -> None:
        self._model, self._cache, self._threads = model, cache_dir, threads
        self._whisper: Whisper | None = None
        self._loading = threading.Lock()

    def transcribe(self, audio: bytes) -> str:
        check_claims(len(audio), None)
        from adapters.voice.sound import decode
        from adapters.voice.whisper import speech_in

        speech = speech_in(decode(audio))
        text = self.warm().hear(speech) if speech.size else ""
        if not any(character.isalnum() for character in text):
            raise VoiceError(NO_SPEECH)
        return text

    def warm(self) -> "Whisper":
        """Loads the model, after downloading and converting it if the cache lacks it."""
        check_claims(None, None)
        from adapters.voice.files import prepare
        from adapters.voice.whisper import Whisper

        with self._loading:
            try:
                self._whisper = self._whisper or Whisper(prepare(self._model, self._cache), self._threads)
            except Exception as error:  # The hub, safetensors and CTranslate2 share no narrower class.
                log.error("Could not load FAREBIRD_WHISPER_MODEL=%s into %s: %r", self._model, self._cache, error)
                raise VoiceError(NO_MODEL) from error
            return self._whisper
