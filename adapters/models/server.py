"""Our model behind llama.cpp's llama-server, which several workers can share."""

import math
from pathlib import PureWindowsPath
from typing import Any

import httpx

from agent.understanding.audit import implausibility
from agent.understanding.message import Message
from agent.understanding.prompt import Context, prompt
from agent.understanding.readings import Readings
from agent.understanding.translator import MAX_LINE_TOKENS, MOST_TRIES, ModelUnavailableError, TooLongError, Translation

SURE = 0.9
"""Close calls cannot be followed up here, so any choice that is less likely than this makes a line unsure."""
UNREACHABLE = "llama-server cannot be reached; check FAREBIRD_MODEL_URL"


class ServerTranslator:
    def __init__(self, url: str) -> None:
        self._client = httpx.Client(base_url=url, timeout=httpx.Timeout(60, connect=3))

    def _post(self, path: str, **body: object) -> dict[str, Any]:
        """A completion that breaks off is not "unavailable": this very message may be what broke it."""
        try:
            response = self._client.post(path, json=body)
        except httpx.TransportError as error:
            if path == "completion" and not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
                raise
            raise ModelUnavailableError(UNREACHABLE) from None
        if response.status_code == httpx.codes.SERVICE_UNAVAILABLE or (path == "tokenize" and response.is_error):
            raise ModelUnavailableError("llama-server is not ready")
        if response.status_code == httpx.codes.BAD_REQUEST and "exceed_context_size" in response.text:
            raise TooLongError
        answer: dict[str, Any] = response.raise_for_status().json()
        return answer

    def model_file(self) -> str:
        """The name of the file that it serves. Raises ModelUnavailableError."""
        try:
            # This kind of path splits at either slash.
            return PureWindowsPath(self._client.get("props").raise_for_status().json()["model_path"]).name
        except httpx.TransportError:
            raise ModelUnavailableError(UNREACHABLE) from None
        except (httpx.HTTPError, KeyError, TypeError, ValueError):
            raise ModelUnavailableError("FAREBIRD_MODEL_URL is not a llama-server that has loaded its model") from None

    def translate(self, context: Context, message: Message) -> Translation:
        """The server cannot resume a grammar in mid-line, so a second look samples where the decoder would fork."""
        # Sent as a string, a control token's spelling in a user's text would become that token.
        tokens = self._post("tokenize", content=prompt(context, message.shown), parse_special=False)["tokens"]
        readings, unsure = Readings(message), False
        for attempt in range(MOST_TRIES):
            answer = self._post(
                "completion",
                prompt=tokens,
                grammar=message.grammar(),
                n_predict=MAX_LINE_TOKENS,
                n_probs=1,
                temperature=1.5 * bool(attempt),
                min_p=0.01,
                seed=attempt,
            )
            if answer["stop_type"] != "eos":
                continue
            steps = [step["logprob"] for step in answer["completion_probabilities"]]
            readings.add(answer["content"], sum(steps))
            unsure |= min(steps) < math.log(SURE)
            if not implausibility(message, answer["content"]):
                break
        return readings.translation(unsure=unsure)
