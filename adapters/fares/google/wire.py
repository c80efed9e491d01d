"""As much of the protobuf wire format as Google's tokens use, which have no published schema."""

import base64
from collections.abc import Iterator
from itertools import islice

_VARINT, _DELIMITED = 0, 2
_FIXED_WIDTHS = {1: 8, 5: 4}


def encode(*fields: tuple[int, int | str | bytes | None]) -> bytes:
    """A message of numbered fields, in the order given. None leaves a field out."""
    message = b""
    for number, value in fields:
        if isinstance(value, int):
            message += _varint(number << 3 | _VARINT) + _varint(value)
        elif value is not None:
            body = value.encode() if isinstance(value, str) else value
            message += _varint(number << 3 | _DELIMITED) + _varint(len(body)) + body
    return message


def decode(message: bytes, *path: int) -> list[bytes]:
    """Every string or message at a path of field numbers. Raises ValueError where the message is broken."""
    found = [message]
    for wanted in path:
        found = [value for part in found for number, value in fields(part) if number == wanted and type(value) is bytes]
    return found


def fields(message: bytes) -> Iterator[tuple[int, int | bytes]]:
    stream = iter(message)
    for first in stream:
        number, kind = divmod(_read_varint(stream, first), 8)
        if kind == _VARINT:
            yield number, _read_varint(stream)
            continue
        size = _read_varint(stream) if kind == _DELIMITED else _FIXED_WIDTHS.get(kind)
        if size is None or len(body := bytes(islice(stream, size))) < size:
            raise ValueError("not a protobuf message")
        yield number, body


def to_text(message: bytes) -> str:
    return base64.urlsafe_b64encode(message).decode().rstrip("=")


def from_text(text: str) -> bytes:
    """Reads either base64 alphabet, padded or not."""
    return base64.urlsafe_b64decode(text + "==")


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + _varint(value >> 7)


def _read_varint(stream: Iterator[int], first: int | None = None) -> int:
    value = 0
    for shift in range(0, 70, 7):
        byte = first if shift == 0 and first is not None else next(stream, None)
        if byte is None:
            break
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            return value
    raise ValueError("not a protobuf message")
