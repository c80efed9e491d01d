"""The two ways to ask a model: ours needs no instructions, and any other gets some with examples."""

import math
from importlib.resources import files
from operator import itemgetter
from pathlib import Path

from llama_cpp.llama_chat_format import CHATML_CHAT_TEMPLATE, Jinja2ChatFormatter
from llama_cpp.llama_types import ChatCompletionRequestMessage

from adapters.models.decoder import Decoder, Fork, Line
from agent.understanding.draft import Draft
from agent.understanding.message import Message
from agent.understanding.prompt import Context, prompt
from agent.understanding.readings import Readings
from agent.understanding.translator import MOST_TRIES, Translation

_HOLE = "THE-MESSAGE-GOES-HERE"
_LEAD = "Calls:"


def _prospect(line: Line, fork: Fork) -> float:
    """A fork's log-probability, if it went on as surely as the line that it left."""
    return fork.score + sum(map(math.log, line.path.probabilities[len(fork.tokens) :]))


def _best_line(decoder: Decoder, tokens: list[int], message: Message) -> Translation:
    """Writes the greedy line, and then those that the model nearly wrote, while one could be the best's rival."""
    grammar, draft, readings = message.grammar(), Draft(message), Readings(message)
    forks = [(0.0, Fork())]
    for _ in range(MOST_TRIES):
        line = decoder.complete(tokens, grammar, draft, forks.pop()[1])
        if line.text is None:
            break  # A model that runs on once does so again, for seconds each time.
        readings.add(line.text, line.path.score)
        draft = Draft(message, like=line.text)
        forks += [(_prospect(line, fork), fork) for fork in line.forks]
        if not (forks := sorted((pair for pair in forks if readings.is_close(pair[0])), key=itemgetter(0))):
            break
    return readings.translation(unsure=bool(forks))


class TunedTranslator:
    def __init__(self, path: Path, threads: int) -> None:
        self.decoder = Decoder(path, threads, context=1280)

    def translate(self, context: Context, message: Message) -> Translation:
        tokens = self.decoder.tokens(prompt(context, message.shown))
        return _best_line(self.decoder, tokens, message)


class FewShotTranslator:
    """The examples are evaluated once: the decoder keeps whatever a prompt shares with the one before."""

    def __init__(self, path: Path, threads: int) -> None:
        self.decoder = Decoder(path, threads, context=4096)
        rules, _, examples = files("adapters.models").joinpath("few_shot.txt").read_text("utf-8").partition("\n---\n")
        chat: list[ChatCompletionRequestMessage] = []
        for example in examples.splitlines():
            asked, _, line = example.partition(" =>")
            # Some templates have no system role, so the rules open the first message.
            chat.append({"role": "user", "content": asked if chat else f"{rules}\n\n{asked}"})
            chat.append({"role": "assistant", "content": _LEAD + line})
        chat.append({"role": "user", "content": _HOLE})
        llama = self.decoder.llama
        first, last = (
            llama.detokenize([t], special=True).decode() if t >= 0 else ""
            for t in (llama.token_bos(), llama.token_eos())
        )
        template = llama.metadata.get("tokenizer.chat_template", CHATML_CHAT_TEMPLATE.replace("{{ bos_token }}", ""))
        before, _, after = Jinja2ChatFormatter(template, last, first)(messages=chat).prompt.partition(_HOLE)
        self._before = self.decoder.tokens(before, markup=True)
        self._after = self.decoder.tokens(after + _LEAD, markup=True)

    def translate(self, context: Context, message: Message) -> Translation:
        tokens = [*self._before, *self.decoder.tokens(prompt(context, message.shown).rstrip()), *self._after]
        return _best_line(self.decoder, tokens, message)
