"""Runs a translator in a process of its own, so that a crash inside llama.cpp takes nothing else with it."""

import multiprocessing.util
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import cast

from agent.understanding.message import Message, recognise
from agent.understanding.prompt import Context
from agent.understanding.translator import Translation, Translator

PATIENCE_SECONDS = 300


class ModelCrashedError(Exception):
    """The model's process died or hung over a message. The next message starts another."""


def _translate_all(make: Callable[[], Translator], pipe: Connection) -> None:
    # The parent finishes its turns on these signals, and the pipe closing is what ends this process.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    with suppress(EOFError, OSError):
        try:
            translator = make()
        except Exception as error:
            pipe.send(error)
            return
        pipe.send(None)
        while True:
            context, text = pipe.recv()
            result: Translation | Exception
            try:
                # A message's spans hold functions, which cannot be sent.
                result = translator.translate(context, recognise(text))
            except Exception as error:
                result = error
            pipe.send(result)


class IsolatedTranslator:
    def __init__(self, make: Callable[[], Translator]) -> None:
        """`make` must pickle. What it raises is raised here."""
        self._make = make
        self._lock = threading.Lock()
        self._start()

    def _start(self) -> None:
        spawn = multiprocessing.get_context("spawn")
        self._pipe, theirs = spawn.Pipe()
        self.process = spawn.Process(target=_translate_all, args=(self._make, theirs), name="farebird-model")
        self.process.start()
        theirs.close()
        # Ahead of multiprocessing's own hook at exit, which waits for the process.
        multiprocessing.util.Finalize(self, self._pipe.close, exitpriority=0)
        self._result()

    def _result(self, *request: object) -> object:
        try:
            if request:
                self._pipe.send(request)
            if not self._pipe.poll(PATIENCE_SECONDS):
                raise TimeoutError
            result = self._pipe.recv()
        except (EOFError, OSError) as error:
            self.process.kill()
            self.process.join()
            raise ModelCrashedError(f"the model's process ended with status {self.process.exitcode}") from error
        if isinstance(result, Exception):
            raise result
        return result

    def translate(self, context: Context, message: Message) -> Translation:
        with self._lock:
            if not self.process.is_alive():
                self._pipe.close()
                self._start()
            return cast(Translation, self._result(context, message.text))
