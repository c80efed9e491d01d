"""The bot for scripts: one JSON object a line in, one a line out."""

import json
import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Annotated, BinaryIO, TextIO

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, FilePath, ValidationError

from adapters.chat.protocol import Json, alert_json, as_json
from adapters.voice.errors import MOST_BYTES, VoiceError
from agent.agent import Agent
from agent.exchange import Request
from agent.understanding.translator import ModelUnavailableError
from agent.watching.alerts import Alert

MAX_LINE_BYTES = 1 << 20

log = logging.getLogger(__name__)


def _in_range(now: datetime) -> datetime:
    if not 2000 <= now.year <= 2100:
        raise ValueError("the year must be from 2000 to 2100")
    return now


Time = Annotated[AwareDatetime, AfterValidator(_in_range)]


class _Message(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    user: Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00]*$")]
    now: Time | None = None


class _Typed(_Message):
    text: str


class _Spoken(_Message):
    audio: FilePath


class _Tick(BaseModel):
    tick: Time


def _lines(stream: BinaryIO) -> Iterator[bytes | None]:
    """None stands for a line past the limit, which is skipped without being held in memory."""
    while line := stream.readline(MAX_LINE_BYTES):
        too_long = len(line) == MAX_LINE_BYTES and not line.endswith(b"\n")
        while len(line) == MAX_LINE_BYTES and not line.endswith(b"\n"):
            line = stream.readline(MAX_LINE_BYTES)
        yield None if too_long else line


@dataclass(frozen=True)
class JsonLines:
    agent: Agent
    clock: Callable[[], datetime]
    tick: Callable[[datetime], Iterable[Alert]]
    transcribe: Callable[[bytes], str]

    def serve(self, lines_in: BinaryIO, lines_out: TextIO) -> None:
        for raw in _lines(lines_in):
            print(json.dumps(self._answer(raw)), file=lines_out, flush=True)

    def _answer(self, raw: bytes | None) -> Json:
        if raw is None:
            return {"error": f"a line may be up to {MAX_LINE_BYTES:,} bytes"}
        try:
            fields = json.loads(raw)
        except (ValueError, RecursionError) as error:
            return {"error": f"not JSON: {error}"}
        if not isinstance(fields, dict):
            return {"error": "each line must be a JSON object"}
        kind = _Typed if "text" in fields else _Tick if "tick" in fields else _Spoken if "audio" in fields else _Typed
        try:
            line = kind.model_validate(fields)
        except ValidationError as error:
            return {"error": "; ".join(f"{problem['loc'][0]}: {problem['msg']}" for problem in error.errors())}
        try:
            return self._run(line)
        except (VoiceError, ModelUnavailableError) as error:
            return {"error": str(error)}
        except Exception:
            log.exception("A turn failed")
            return {"error": "something went wrong on our side, and nothing was changed"}

    def _run(self, line: _Typed | _Spoken | _Tick) -> Json:
        if isinstance(line, _Tick):
            return {"alerts": [alert_json(alert) for alert in self.tick(line.tick)]}
        request = Request(line.now or self.clock(), zone_known=line.now is not None)
        if isinstance(line, _Typed):
            return as_json(self.agent.answer(line.user, replace(request, text=line.text)))
        with line.audio.open("rb") as audio:
            text = self.transcribe(audio.read(MOST_BYTES + 1))
        return as_json(self.agent.answer(line.user, replace(request, text=text, spoken=True))) | {"heard": text}
