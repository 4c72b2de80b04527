"""JSON values, read and written as the tools were tested: 3.0 is 3, and True is not 1."""

import json
from decimal import Decimal
from typing import Any
from unicodedata import normalize
from urllib.parse import quote


class _Absent:
    def __repr__(self) -> str:
        return "ABSENT"


ABSENT: Any = _Absent()
"""No value at all, which is not the same as JSON's null."""


def is_number(value: Any) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool)


def get(value: Any, key: str | int) -> Any:
    """Reads a key of an object or an index of an array."""
    if isinstance(value, dict):
        return value.get(key, ABSENT)
    if isinstance(value, list) and str(key).isdecimal() and int(key) < len(value):
        return value[int(key)]
    return ABSENT


def as_text(value: Any) -> str:
    """A value as the model reads it: a string as it is, anything else as JSON."""
    return value if isinstance(value, str) else to_json(value)


def from_text(text: str) -> Any:
    """The value that a text holds as JSON, or else the text."""
    try:
        return json.loads(text)
    except ValueError:
        return text


def composed(value: Any) -> Any:
    """An accent is the same whether it is part of its letter or follows it."""
    if isinstance(value, dict):
        return {composed(key): composed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [composed(item) for item in value]
    return normalize("NFC", value) if isinstance(value, str) else value


def encode(text: str) -> str:
    """Percent-encodes one part of a URL."""
    return quote(text, safe="!*'()")


def to_json(value: Any) -> str:
    if isinstance(value, dict):
        members = (f"{to_json(str(key))}:{to_json(item)}" for key, item in value.items())
        return "{" + ",".join(members) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join(map(to_json, value)) + "]"
    if isinstance(value, float) and (value == 0 or 1e-6 <= abs(value) < 1e21):
        return format(Decimal(repr(value + 0)).normalize(), "f")
    if isinstance(value, float):
        return json.dumps(value).replace("e-0", "e-")
    if hasattr(value, "model_dump"):
        return to_json(value.model_dump(mode="json"))
    return json.dumps(value, ensure_ascii=False, default=str)


def clip(text: str, length: int) -> str:
    """Cuts a text that is longer than `length` UTF-16 units."""
    units = len(text.encode("utf-16-le", "surrogatepass")) // 2
    return text[: length - 1] + "…" if units > length else text
