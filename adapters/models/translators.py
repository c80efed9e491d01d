"""The two ways to ask a model: ours needs no instructions, and any other gets some with examples."""

import math
from importlib.resources import files
from pathlib import Path

from llama_cpp.llama_chat_format import CHATML_CHAT_TEMPLATE, Jinja2ChatFormatter
from llama_cpp.llama_types import ChatCompletionRequestMessage

from adapters.models.decoder import Decoder, Fork, Line
from agent.understanding.audit import implausibility
from agent.understanding.draft import Draft
from agent.understanding.message import Message
from agent.understanding.prompt import Context, prompt
from agent.understanding.translator import MOST_TRIES, TooLongError, Translation

_HOLE = "THE-MESSAGE-GOES-HERE"
_LEAD = "Calls:"


def _confidence(decoder: Decoder, line: Line) -> float:
    """`Place` leaves it to code which end is meant, so a leaning to `From` or `To` is no doubt about it."""
    probabilities = list(line.path.probabilities)
    for fork in line.forks:
        at = len(fork.tokens) - 1
        if decoder.text([line.path.tokens[at], fork.tokens[at]]) in (" Place From", " Place To"):
            probabilities[at] += fork.probabilities[at]
    return min(probabilities)


def _best_line(decoder: Decoder, tokens: list[int], context: Context, message: Message) -> Translation:
    """The greedy line, unless the audit faults it and one that the model nearly wrote does better."""
    grammar, draft, forks = message.grammar(), Draft(message), [Fork()]
    best, best_score = None, -math.inf
    for _ in range(MOST_TRIES):
        forks.sort(key=lambda fork: fork.score)
        if not forks or forks[-1].score <= best_score:
            break
        line = decoder.complete(tokens, grammar, draft, forks.pop())
        if line.text is None:
            break  # A model that runs on once does so again, for seconds each time.
        forks += line.forks
        faults = implausibility(context, message, line.text)
        if line.path.score - faults > best_score:
            best, best_score = Translation(line.text, _confidence(decoder, line)), line.path.score - faults
            if not faults:
                break
    if not best:
        raise TooLongError
    return best


class TunedTranslator:
    def __init__(self, path: Path, threads: int) -> None:
        self.decoder = Decoder(path, threads, context=1280)

    def translate(self, context: Context, message: Message) -> Translation:
        tokens = self.decoder.tokens(prompt(context, message.shown))
        return _best_line(self.decoder, tokens, context, message)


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
        return _best_line(self.decoder, tokens, context, message)
