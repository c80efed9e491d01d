"""How long a voice note takes to transcribe, beside the library's own way with its 30-second window."""

import argparse
from collections.abc import Callable
from pathlib import Path
from statistics import median
from time import perf_counter

from adapters.voice.sound import RATE, decode
from adapters.voice.transcriber import Transcriber
from bot.settings import Settings

NOTES = Path(__file__).parents[1] / "tests" / "voice" / "notes"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notes", nargs="*", type=Path, default=sorted(NOTES.iterdir()))
    parser.add_argument("--runs", type=int, default=9)
    options, settings = parser.parse_args(), Settings()
    transcriber = Transcriber(settings.whisper_model, settings.cache_dir, settings.threads)
    whisper = transcriber.warm()
    ways: dict[str, Callable[[bytes], str]] = {
        "Farebird": transcriber.transcribe,
        "30 s window": lambda audio: whisper.hear_in_full(decode(audio)),
    }
    print(f"{settings.whisper_model}, {settings.threads} threads, median of {options.runs}")
    for note in options.notes:
        audio = note.read_bytes()
        print(f"{note.name}, {len(decode(audio)) / RATE:.1f} s")
        for name, hear in ways.items():
            text, seconds = hear(audio), []
            for _ in range(options.runs):
                started = perf_counter()
                hear(audio)
                seconds.append(perf_counter() - started)
            print(f"  {name:12}{1000 * median(seconds):6.0f} ms  {text}")


if __name__ == "__main__":
    main()
