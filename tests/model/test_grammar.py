"""The grammar, checked by llama.cpp itself."""

import llama_cpp
import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from adapters.models.decoder import _allowed
from agent.understanding.calls import read_calls
from agent.understanding.message import normalise, recognise
from grammars import gbnf
from grammars.clauses import parse
from training.labels import UnreachableError, locate, render, written_lines

WORDS = [
    "to",
    "from",
    "nyc",
    "São Paulo",
    "may 5",
    "$3",
    '"',
    "\\",
    "\n",
    "\x00",
    "\x08",
    "|",
    "::=",
    "✈️",
    "東京",
    "5pm",
]
MESSAGES = st.lists(st.sampled_from(WORDS) | st.text(max_size=8), max_size=12).map(" ".join)


def produces(translator, grammar, line):
    decoder = translator.decoder
    sampler = llama_cpp.llama_sampler_init_grammar(decoder._vocabulary, grammar.encode(), b"root")
    assert sampler
    try:
        *tokens, end = [*decoder.tokens(line), decoder.llama.token_eos()]
        for token in (*tokens, end):
            if not np.isfinite(_allowed(np.array([token]), np.zeros(1), sampler)[0]):
                return False
            if token != end:
                llama_cpp.llama_sampler_accept(sampler, token)
        return True
    finally:
        llama_cpp.llama_sampler_free(sampler)


@given(st.text(max_size=20))
@example('" | "x')
@example("\b\f\\")
def test_any_span_is_text_in_the_grammar(translator, text):
    grammar = gbnf.build({"place": [text]})
    assert produces(translator, grammar, f" To {text if text and text.isprintable() else gbnf.MISSING}")
    assert not produces(translator, grammar, f" To {text}elsewhere")


@given(MESSAGES)
def test_every_place_of_any_message_can_be_chosen_and_read_back(translator, text):
    message = recognise(normalise(text))
    assert produces(translator, message.grammar(), " Say other")
    for mention in (m for m in message.mentions if m.span.kind == "place" and m.shown != "anywhere"):
        line = f" From {mention.shown}"
        assert produces(translator, message.grammar(), line)
        assert read_calls(line, message)[0].mention.shown == mention.shown


def test_the_model_cannot_name_what_the_user_did_not(translator):
    grammar = recognise("boston on friday").grammar()
    assert produces(translator, grammar, " To Paris On Monday")
    assert not produces(translator, grammar, " To London")
    assert not produces(translator, grammar, " On Paris")


def test_the_grammar_reaches_nearly_every_training_example(translator):
    reached = []
    for context, text, clauses in written_lines():
        if any(character.isalnum() for character in normalise(text)):
            try:
                message, line = render(locate(context, text, parse(clauses)))
                reached.append(produces(translator, message.grammar(), line))
            except UnreachableError:
                reached.append(False)
    assert sum(reached) / len(reached) >= 0.995


def test_every_verb_and_closed_value_has_training_examples():
    taught = {(clause.verb, clause.value) for _, _, line in written_lines() for clause in parse(line)}
    assert {verb for verb, _ in taught} == gbnf.SLOTS.keys()
    for verb in ("Cabin", "Sort", "Say", "Only", "Not"):
        assert {(verb, word) for word in gbnf.CHOICES[verb]} <= taught
