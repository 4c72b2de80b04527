"""OpenAPI's styles for writing a list or an object into a path, a query, a header or a form."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from .values import as_text, encode, to_json

# What joins the items of a value that is not exploded.
_SEPARATORS = {"spaceDelimited": "%20", "pipeDelimited": "%7C", "tabDelimited": "%09"}
_STYLES = ("simple", "label", "matrix", "form", "deepObject", "json", *_SEPARATORS)

Encode = Callable[[str], str]


class Style(NamedTuple):
    """Written in a placeholder, as in {{args.ids | matrix explode name=id}}."""

    style: str
    explode: bool = False
    allow_reserved: bool = False
    name: str = ""


def parse_placeholder(text: str) -> tuple[str, Style | None]:
    """Splits what follows `args.` in a placeholder."""
    path, _, rest = (part.strip() for part in text.partition("|"))
    style, *words = rest.split() or [""]
    if style not in _STYLES:
        return text, None
    name = next((word[5:] for word in words if word.startswith("name=")), path)
    return path, Style(style, "explode" in words, "allowReserved" in words, name)


def styled_pairs(name: str, value: Any, style: Style | None) -> list[str]:
    """The name=value pairs of a query, a form or a cookie. Null and an empty list give none."""
    style = style or Style("form", explode=True)
    escape = _keep_reserved if style.allow_reserved else encode
    if style.style == "json":
        return [f"{encode(name)}={escape(to_json(value))}"]
    if not isinstance(value, (dict, list)):
        return [] if value is None else [f"{encode(name)}={escape(as_text(value))}"]
    entries = _entries(value)
    if style.style == "deepObject":
        return [
            pair for key, item in entries for pair in styled_pairs(f"{name}[{key}]", item, style)
        ]
    pieces = _pieces(value, style.explode, escape)
    if not style.explode:
        return (
            [f"{encode(name)}={_SEPARATORS.get(style.style, ',').join(pieces)}"] if entries else []
        )
    if isinstance(value, list):
        return [f"{encode(name)}={piece}" for piece in pieces]
    return [
        pair
        for key, item in entries
        for pair in styled_pairs(key, to_json(item) if isinstance(item, dict) else item, style)
    ]


def styled_text(value: Any, style: Style, escape: Encode) -> str:
    """A value inside a path, a header or any other text."""
    if style.style == "json":
        return escape(to_json(value))
    pieces = _pieces(value, style.explode, escape)
    if style.style == "simple":
        return ",".join(pieces)
    if style.style == "label":
        return "." + ("." if style.explode else ",").join(pieces) if pieces else ""
    if style.style != "matrix":
        return escape(unquote(_SEPARATORS.get(style.style, ","))).join(pieces)
    if style.explode and isinstance(value, dict):
        return "".join(f";{piece}" for piece in pieces)
    values = pieces if style.explode else [",".join(pieces)]
    return "".join(f";{escape(style.name)}{piece and '='}{piece}" for piece in values)


def _keep_reserved(text: str) -> str:
    """`#`, `&` and `+` would end the value, or be read as a space."""
    return re.sub(r"(?i)%25(?=[\da-f]{2})", "%", quote(text, safe="!$'()*,/:;=?@"))


def _entries(value: Any) -> list[tuple[str, Any]]:
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return [(str(key), item) for key, item in items if item is not None]


def _pieces(value: Any, explode: bool, escape: Encode) -> list[str]:
    if not isinstance(value, dict):
        items = _entries(value if isinstance(value, list) else [value])
        return [escape(as_text(item)) for _, item in items]
    pairs = [(escape(key), escape(as_text(item))) for key, item in _entries(value)]
    return (
        ["=".join(pair) for pair in pairs] if explode else [part for pair in pairs for part in pair]
    )
