"""Times Farebird beside the usual design, and our decoder beside the stock one: `python -m benchmarks.speed --help`."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from random import Random
from typing import Any

import typer
from llama_cpp import Llama
from llama_cpp.llama_grammar import LlamaGrammar

from adapters.fares.demo import DemoFares
from adapters.guides.demo import DemoGuide
from adapters.models.base import Base
from adapters.models.decoder import BATCH
from adapters.models.files import prepare
from adapters.models.translators import TunedTranslator
from agent.agent import Agent
from agent.exchange import Request
from agent.understanding.message import Message
from agent.understanding.prompt import Context, prompt
from agent.understanding.translator import Translation
from bot.settings import Settings
from storage.accounts import SqlAccounts
from storage.database import open_database

Json = dict[str, Any]

BASELINE_MODEL = Base("HuggingFaceTB/SmolLM2-1.7B-Instruct", "31b70e2e869a7173562077fd711b654946d38674")
HELLO = {"user": "warm-up", "text": "hello"}

app = typer.Typer(add_completion=False)


class Bot:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self.process = process

    def seconds_for(self, line: Json) -> float:
        start = time.perf_counter()
        print(json.dumps(line), file=self.process.stdin, flush=True)
        if not (self.process.stdout and self.process.stdout.readline()):
            raise RuntimeError(f"{self.process.args!r} ended")
        return time.perf_counter() - start


@contextmanager
def _running(*command: str | Path) -> Iterator[Bot]:
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        yield Bot(process)


def _farebird(folder: str) -> tuple[str | Path, ...]:
    return (
        Path(sys.executable).with_name("farebird"),
        "chat",
        "--json",
        "--demo",
        "--database",
        f"sqlite:///{folder}/db",
    )


def _turns(path: Path, sample: int | None) -> list[Json]:
    dialogues = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    chosen = Random(0).sample(dialogues, sample) if sample else dialogues
    return [{"user": d["id"], "text": turn["say"], "now": d["now"]} for d in chosen for turn in d["turns"]]


def _report(name: str, seconds: list[float]) -> float:
    median, p95 = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
    typer.echo(f"{name:22} median {1000 * median:7.1f} ms   p95 {1000 * p95:7.1f} ms   ({len(seconds)} turns)")
    return median


@app.command()
def turn(dialogues: Path, baseline: Path, sample: int | None = None) -> None:
    """Whole turns through the JSON protocol. Each goes to one bot and then to the other, so both meet the same load."""
    model = prepare(Settings().cache_dir, BASELINE_MODEL, None, "Q4_K_M")
    with (
        tempfile.TemporaryDirectory() as folder,
        _running(*_farebird(folder)) as ours,
        _running(sys.executable, baseline, model) as theirs,
    ):
        _, *times = [(ours.seconds_for(line), theirs.seconds_for(line)) for line in (HELLO, *_turns(dialogues, sample))]
    fast, slow = (_report(name, [pair[at] for pair in times]) for at, name in enumerate(("farebird", "baseline")))
    typer.echo(f"{slow / fast:.1f} times faster")


class _BesideStock:
    """Translates with our decoder, and times stock llama-cpp-python on the same file, prompt and grammar."""

    def __init__(self, settings: Settings) -> None:
        path, threads = prepare(settings.cache_dir), settings.threads
        self.ours = TunedTranslator(path, threads)
        self.stock = Llama(str(path), n_ctx=1280, n_threads=threads, n_threads_batch=threads, verbose=False)
        self.times: list[tuple[float, float]] = []
        self.lengths: list[int] = []
        self.agreed = 0

    def seconds_per_token(self, first: int) -> float:
        """At llama.cpp's best rate: one full batch, which ends a line at once."""
        start = time.perf_counter()
        self.ours.decoder.complete(range(first, first + BATCH), 'root ::= ""', lambda _: "")
        return (time.perf_counter() - start) / BATCH

    def translate(self, context: Context, message: Message) -> Translation:
        start = time.perf_counter()
        translation = self.ours.translate(context, message)
        middle = time.perf_counter()
        grammar = LlamaGrammar.from_string(message.grammar(), verbose=False)
        tokens = self.ours.decoder.tokens(prompt(context, message.shown))
        stock: Any = self.stock.create_completion(tokens, grammar=grammar, temperature=0, max_tokens=120)
        self.times.append((middle - start, time.perf_counter() - middle))
        self.lengths.append(len(tokens) + len(self.ours.decoder.tokens(translation.line)))
        self.agreed += stock["choices"][0]["text"] == translation.line
        return translation


@app.command()
def decoding(dialogues: Path, sample: int | None = None) -> None:
    """From prompt to finished line, for each turn of the dialogues."""
    both = _BesideStock(Settings())
    with tempfile.TemporaryDirectory() as folder:
        agent = Agent(both, DemoFares(), DemoGuide(), SqlAccounts(open_database(f"sqlite:///{folder}/db")))
        for line in _turns(dialogues, sample):
            agent.answer(line["user"], Request(datetime.fromisoformat(line["now"]), line["text"]))
    fast, slow = (_report(name, [pair[at] for pair in both.times]) for at, name in enumerate(("farebird", "stock")))
    typer.echo(f"{slow / fast:.1f} times faster; the same line in {both.agreed} of {len(both.times)}")
    length, rate = statistics.median(both.lengths), statistics.median(map(both.seconds_per_token, range(1000, 1009)))
    typer.echo(f"floor: {length:.0f} tokens at {1000 * rate:.2f} ms, {1000 * length * rate:.1f} ms")


@app.command()
def footprint(dialogues: Path, starts: int = 7) -> None:
    """From launch to the first reply with model and database in place; and peak memory over all the dialogues."""
    with tempfile.TemporaryDirectory() as folder:
        seconds = []
        for _ in range(starts + 1):
            launched = time.perf_counter()
            with _running(*_farebird(folder)) as bot:
                bot.seconds_for(HELLO)
                seconds.append(time.perf_counter() - launched)
        typer.echo(f"warm start: median {statistics.median(seconds[1:]):.2f} s of {starts}")
        with _running(*_farebird(folder)) as bot:
            _report("farebird", [bot.seconds_for(line) for line in (HELLO, *_turns(dialogues, None))][1:])
            bot.process.terminate()
            kilobytes = os.wait4(bot.process.pid, 0)[2].ru_maxrss
        typer.echo(f"peak memory: {kilobytes / 1024:.0f} MB")


if __name__ == "__main__":
    app()
