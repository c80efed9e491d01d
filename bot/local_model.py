"""Loads the model in this process. The model's own process imports nothing else of the program, and so starts fast."""

from pathlib import Path

from adapters.models.files import ModelError
from agent.understanding.message import recognise
from agent.understanding.translator import Translator


def load_names() -> None:
    """Builds the tables of names now, and not during someone's first turn."""
    recognise("Boston to Denver on Delta")


def local_translator(path: Path, threads: int, *, tuned: bool) -> Translator:
    from adapters.models.translators import FewShotTranslator, TunedTranslator

    load_names()
    try:
        return (TunedTranslator if tuned else FewShotTranslator)(path, threads)
    except ValueError as error:
        raise ModelError(f"{path} is not a model that llama.cpp can load. Replace or delete it.") from error
