"""Scores dialogues, with the shipped model or a part of it changed: `python -m benchmarks.accuracy --help`."""

import json
import runpy
import statistics
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Any

import typer

from adapters.chat.protocol import as_json
from adapters.fares.demo import DemoFares
from adapters.guides.demo import DemoGuide
from adapters.models.base import BASES, SHIPPED_BASE
from adapters.models.files import ADAPTER, QUANTISATION, prepare
from adapters.models.translators import FewShotTranslator, TunedTranslator
from agent.agent import Agent
from agent.exchange import Request
from agent.understanding.draft import Draft
from agent.understanding.message import Message
from agent.understanding.prompt import Context, prompt
from agent.understanding.translator import Translation, Translator
from bot.settings import Settings
from storage.accounts import SqlAccounts
from storage.database import open_database

Json = dict[str, Any]

ANY_TEXT = r"root ::= [^\n]+"
NOT_ABOUT_STATE = ("calls", "asking", "asks")


class Without(StrEnum):
    NOTHING = "nothing"
    AUDIT = "audit"
    GRAMMAR = "grammar"
    """And without the audit, which needs a line that parses."""
    ADAPTER = "adapter"


class _Greedy(TunedTranslator):
    grammar: str | None = None

    def translate(self, context: Context, message: Message) -> Translation:
        tokens = self.decoder.tokens(prompt(context, message.shown))
        line = self.decoder.complete(tokens, self.grammar or message.grammar(), Draft(message))
        return Translation(line.text or "")


def _translator(path: Path, without: Without, threads: int) -> Translator:
    if without in (Without.NOTHING, Without.ADAPTER):
        return (TunedTranslator if without is Without.NOTHING else FewShotTranslator)(path, threads)
    greedy = _Greedy(path, threads)
    greedy.grammar = ANY_TEXT if without is Without.GRAMMAR else None
    return greedy


def _replies(agent: Agent, user: str, dialogue: Json) -> Iterator[tuple[Json, Json, float]]:
    """Each turn, its reply and the seconds spent on understanding it."""
    for turn in dialogue["turns"]:
        try:
            answer = agent.answer(user, Request(datetime.fromisoformat(dialogue["now"]), turn["say"]))
        except Exception as error:  # With no grammar, a call's value can be anything.
            yield turn, {"error": repr(error)}, 0
        else:
            yield turn, as_json(answer), answer.seconds.get("understand", 0)


def _score(agent: Agent, faults: Callable[[Json, Json], Iterator[str]], path: Path, show: bool) -> str:
    counts: Counter[str] = Counter()
    seconds = []
    for dialogue in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        was_right = True
        for turn, reply, taken in _replies(agent, f"{path} {dialogue['id']}", dialogue):
            seconds.append(taken)
            if not turn.get("expect"):
                continue
            wrong = list(faults(turn["expect"], reply))
            is_silent = not reply.get("asking") and any(not fault.startswith(NOT_ABOUT_STATE) for fault in wrong)
            is_checked = not wrong and "confirmation" in reply["asking"]
            counts.update(all=1, right=not wrong, silent=is_silent, first=is_silent and was_right, checked=is_checked)
            if wrong and show:
                typer.echo("\n    ".join([f"{dialogue['id']}: {turn['say']}", *wrong]))
            was_right &= not wrong
    right, silent, first, checked = (
        f"{counts[key] / counts['all']:.1%}" for key in ("right", "silent", "first", "checked")
    )
    return (
        f"{path.name}: {right} of {counts['all']} turns right; {silent} wrong with no question ({first} where the "
        f"slip was made); {checked} right but checked; median {1000 * statistics.median(seconds):.0f} ms to understand"
    )


def main(
    scorer: Path,
    dialogues: list[Path],
    *,
    without: Without = Without.NOTHING,
    base: str | None = None,
    adapter: Path = ADAPTER,
    quantisation: str = QUANTISATION,
    show: bool = False,
) -> None:
    """SCORER is score_dialogues.py, which judges each turn."""
    settings, faults = Settings(), runpy.run_path(str(scorer))["faults"]
    tuning = None if without is Without.ADAPTER else adapter
    model = prepare(settings.cache_dir, BASES[base] if base else SHIPPED_BASE, tuning, quantisation)
    with tempfile.TemporaryDirectory() as folder:
        accounts = SqlAccounts(open_database(f"sqlite:///{folder}/db"))
        agent = Agent(_translator(model, without, settings.threads), DemoFares(), DemoGuide(), accounts)
        for path in dialogues:
            typer.echo(_score(agent, faults, path, show))


if __name__ == "__main__":
    typer.run(main)
