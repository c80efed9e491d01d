"""The bot for scripts: one JSON object a line in, one a line out."""

import json
import logging
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Annotated, BinaryIO, TextIO

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, ValidationError

from adapters.chat.protocol import Json, as_json
from agent.agent import Agent
from agent.exchange import Request

MAX_LINE_BYTES = 1 << 20

log = logging.getLogger(__name__)


def _in_range(now: datetime) -> datetime:
    if not 2000 <= now.year <= 2100:
        raise ValueError("the year must be from 2000 to 2100")
    return now


class _Line(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    user: Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00]*$")]
    text: str
    now: Annotated[AwareDatetime, AfterValidator(_in_range)] | None = None


def _lines(stream: BinaryIO) -> Iterator[bytes | None]:
    """None stands for a line past the limit, which is skipped without being held in memory."""
    while line := stream.readline(MAX_LINE_BYTES):
        too_long = len(line) == MAX_LINE_BYTES and not line.endswith(b"\n")
        while len(line) == MAX_LINE_BYTES and not line.endswith(b"\n"):
            line = stream.readline(MAX_LINE_BYTES)
        yield None if too_long else line


def _answer(agent: Agent, raw: bytes | None, clock: Callable[[], datetime]) -> Json:
    if raw is None:
        return {"error": f"a line may be up to {MAX_LINE_BYTES:,} bytes"}
    try:
        fields = json.loads(raw)
    except (ValueError, RecursionError) as error:
        return {"error": f"not JSON: {error}"}
    if not isinstance(fields, dict):
        return {"error": "each line must be a JSON object"}
    if "text" not in fields and (unsupported := fields.keys() & {"tick", "audio"}):
        return {"error": f"{min(unsupported)} is not available in this version"}
    try:
        line = _Line.model_validate(fields)
    except ValidationError as error:
        return {"error": "; ".join(f"{problem['loc'][0]}: {problem['msg']}" for problem in error.errors())}
    try:
        return as_json(
            agent.answer(line.user, Request(line.now or clock(), line.text, zone_known=line.now is not None))
        )
    except Exception:
        log.exception("A turn failed")
        return {"error": "something went wrong on our side, and nothing was changed"}


def serve(agent: Agent, lines_in: BinaryIO, lines_out: TextIO, clock: Callable[[], datetime]) -> None:
    for raw in _lines(lines_in):
        print(json.dumps(_answer(agent, raw, clock)), file=lines_out, flush=True)
