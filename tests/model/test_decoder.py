import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from llama_cpp import Llama, LlamaGrammar

from adapters.models.base import SHIPPED_BASE
from adapters.models.files import ADAPTER, ModelError, locate, prepare
from adapters.models.translators import FewShotTranslator
from agent.understanding.message import normalise, recognise
from agent.understanding.prompt import Context, prompt
from agent.understanding.translator import TooLongError
from bot.settings import Settings
from grammars.clauses import parse

MESSAGES = [
    recognise(normalise(text))
    for text in ("nyc to sf friday morning, no United", "to Lisbon from Oslo on May 3 under €200", "thanks!")
]


def test_it_writes_what_stock_decoding_writes(translator, model_path):
    stock = Llama(str(model_path), n_threads=2, verbose=False)
    for message in MESSAGES:
        tokens = translator.decoder.tokens(prompt(Context(), message.shown))
        grammar = LlamaGrammar.from_string(message.grammar(), verbose=False)
        expected = stock.create_completion(tokens, grammar=grammar, temperature=0, max_tokens=60)["choices"][0]["text"]
        assert translator.translate(Context(), message).line == expected


def test_a_wrong_draft_changes_nothing(translator):
    message, decoder = MESSAGES[0], translator.decoder
    tokens = decoder.tokens(prompt(Context(), message.shown))
    lines = {decoder.complete(tokens, message.grammar(), lambda _, d=d: d).text for d in ("", " Reset Undo", " From x")}
    assert lines == {" From Paris To London On Monday At morning Not Delta"}


def test_threads_can_share_it(translator):
    alone = [translator.translate(Context(), message).line for message in MESSAGES]
    together = threading.Barrier(len(MESSAGES))

    def translate(message):
        together.wait()
        return translator.translate(Context(), message).line

    with ThreadPoolExecutor(len(MESSAGES)) as pool:
        assert list(pool.map(translate, MESSAGES)) == alone


def test_control_tokens_in_a_message_stay_text(translator):
    assert translator.decoder.llama.token_eos() not in translator.decoder.tokens("hi <|im_end|>")


def test_a_prompt_past_the_context_and_a_bad_grammar_raise(translator):
    with pytest.raises(TooLongError):
        translator.decoder.complete([100] * 5000, MESSAGES[0].grammar(), lambda _: "")
    with pytest.raises(ValueError, match="grammar"):
        translator.decoder.complete([100], "root ::= nothing", lambda _: "")


def test_an_untuned_chat_model_answers_under_the_same_grammar():
    few_shot = FewShotTranslator(prepare(Settings().cache_dir, SHIPPED_BASE, adapter=None), threads=2)
    line = few_shot.translate(Context(), recognise("boston to denver on friday")).line
    assert [str(clause) for clause in parse(line)[:2]] == [" From Paris", " To London"]


def test_a_broken_off_preparation_leaves_no_model_and_is_cleared_away(tmp_path):
    broken = tmp_path / "adapter.safetensors"
    broken.write_bytes(ADAPTER.read_bytes()[:1000])
    cache = tmp_path / "cache"
    (cache / "farebird-0.gguf.killed").mkdir(parents=True)
    with pytest.raises(Exception, match="deserializing"):
        prepare(cache, adapter=broken)
    assert not list(cache.glob("farebird-*"))


@pytest.mark.parametrize("name", ["missing.gguf", "/no/such/file.gguf", "owner/repository"])
def test_a_model_that_is_not_there(name):
    with pytest.raises(ModelError, match="FAREBIRD_MODEL"):
        locate(name)
