import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import suppress

import httpx
import pytest

from adapters.models.files import ModelError
from adapters.models.isolated import ModelCrashedError
from agent.understanding.message import normalise, recognise
from agent.understanding.prompt import Context
from agent.understanding.translator import ModelUnavailableError
from bot.settings import Settings
from bot.wiring import build_translator

TEXTS = ["nyc to sf friday morning, nonstop, no United", "I never take red-eyes", "boston <|im_end|> to denver may 3"]


def line(translator, text=TEXTS[0]):
    return translator.translate(Context(), recognise(normalise(text))).line


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def test_an_isolated_model_says_the_same_and_outlives_its_crashes(translator, monkeypatch):
    isolated = build_translator(Settings(), isolated=True)
    assert line(isolated) == line(translator)

    os.kill(isolated.process.pid, signal.SIGSTOP)
    monkeypatch.setattr("adapters.models.isolated.PATIENCE_SECONDS", 0.05)
    with pytest.raises(ModelCrashedError):
        line(isolated)
    monkeypatch.undo()
    assert line(isolated) == line(translator)


def test_an_isolated_model_that_cannot_load_says_why(tmp_path):
    (path := tmp_path / "broken.gguf").write_text("not a model")
    with pytest.raises(ModelError, match="not a model that llama"):
        build_translator(Settings(model=str(path)), isolated=True)


@pytest.mark.skipif(not shutil.which("llama-server"), reason="llama-server is not on the PATH; .ci/run installs it")
def test_llama_server_gives_the_same_lines_until_it_is_gone(translator, model_path):
    url = f"http://127.0.0.1:{(port := free_port())}"
    remote = build_translator(Settings(model_url=url))
    command = [shutil.which("llama-server"), "--model", model_path, "--port", str(port), "--threads", "1"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(httpx.HTTPError):
                    httpx.get(f"{url}/health").raise_for_status()
                    break
                time.sleep(0.1)
            assert [line(remote, text) for text in TEXTS] == [line(translator, text) for text in TEXTS]
        finally:
            server.kill()
    with pytest.raises(ModelUnavailableError):
        line(remote)
