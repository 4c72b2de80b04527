"""Fills an HTTP request's placeholders, each encoded for its place."""

import re
from functools import reduce
from typing import Any
from urllib.parse import quote
from urllib.request import Request
from uuid import uuid4

from langchain_core.tools import ToolException

from .env import require_env
from .styles import Encode, Style, parse_placeholder, styled_pairs, styled_text
from .values import ABSENT, as_text, encode, get, to_json

_PLACEHOLDER = re.compile(r"\{\{\s*(args|env)\.([^{}]+?)\s*\}\}")

Args = dict[str, Any]


def build_request(endpoint: Any, args: Args) -> Request:
    headers = {
        # A header can carry neither a line break nor text beyond ASCII.
        name.lower(): re.sub("[^ -~]+", lambda found: encode(found[0]), text)
        for name, template in endpoint.get("headers", {}).items()
        if (text := _header_text(name, template, args)) is not None
    }
    body = _encode_body(endpoint.get("body", ABSENT), headers, args)
    url = _fill_url(endpoint["url"], args).partition("#")[0]
    if not re.match("https?://[^/]", url, re.IGNORECASE):
        raise ToolException(f"The tool's URL, {endpoint['url']}, is not an http or https address.")
    if query := _encode_fields(
        {key: _fill(item, args) for key, item in endpoint.get("query", {}).items()}
    ):
        url += ("&" if "?" in url else "?") + query
    return Request(
        quote(url, safe="!#$%&'()*+,/:;=?@[]"),
        data=None if body is None else body.encode(),
        headers={"user-agent": "Callsheet"} | headers,
        method=endpoint.get("method", "GET").upper(),
    )


def look_up(root: Any, path: str) -> Any:
    """The value at a.b[0].c. A key that itself holds a dot comes first."""
    if isinstance(root, dict) and path in root:
        return root[path]
    return reduce(get, re.findall(r"[^.\[\]]+", re.sub(r"^\$(?=[.\[])", "", path)), root)


def _resolve(placeholder: re.Match[str], args: Args) -> tuple[Any, Style | None]:
    if placeholder[1] == "env":
        return require_env(placeholder[2]), None
    path, style = parse_placeholder(placeholder[2])
    return look_up(args, path), style


def _fill(template: Any, args: Args) -> tuple[Any, Style | None]:
    """A value that is one placeholder keeps the argument's type, or is left out with it."""
    if isinstance(template, list):
        return [value for item in template if (value := _fill(item, args)[0]) is not ABSENT], None
    if isinstance(template, dict):
        filled = {key: _fill(item, args)[0] for key, item in template.items()}
        return {key: value for key, value in filled.items() if value is not ABSENT}, None
    if not isinstance(template, str):
        return template, None
    if only := _PLACEHOLDER.fullmatch(template):
        return _resolve(only, args)
    return _PLACEHOLDER.sub(lambda found: _text_of(*_resolve(found, args)), template), None


def _text_of(value: Any, style: Style | None, escape: Encode = str) -> str:
    if style and value is not ABSENT:
        return styled_text(value, style, escape)
    return "" if value is None or value is ABSENT else escape(as_text(value))


def _header_text(name: str, template: Any, args: Args) -> str | None:
    if name.lower() != "cookie":
        value, style = _fill(template, args)
        return None if value is None or value is ABSENT else _text_of(value, style)
    cookies: list[str] = []
    for value, style in (_fill(part, args) for part in re.split(r";\s*", as_text(template))):
        if value is not ABSENT:
            cookies += styled_pairs(style.name, value, style) if style else [as_text(value)]
    return "; ".join(cookies) or None


def _encode_fields(fields: dict[str, tuple[Any, Style | None]]) -> str:
    """With no style, a list repeats its key and an object goes as JSON."""
    pairs: list[str] = []
    for key, (value, style) in fields.items():
        if value is not ABSENT:
            is_json = isinstance(value, dict) and not style
            pairs += styled_pairs(key, to_json(value) if is_json else value, style)
    return "&".join(pairs)


def _encode_body(template: Any, headers: dict[str, str], args: Args) -> str | None:
    """Sets the content's type in `headers`."""
    value, style = _fill(template, args)
    if value is ABSENT:
        return None
    kind = headers.setdefault("content-type", "application/json")
    if isinstance(value, dict) and kind.startswith("application/x-www-form-urlencoded"):
        if isinstance(template, dict):
            return _encode_fields({key: _fill(item, args) for key, item in template.items()})
        return _encode_fields({key: (item, style) for key, item in value.items()})
    if isinstance(value, dict) and kind.startswith("multipart/form-data"):
        return _encode_parts(value, headers)
    return value if isinstance(value, str) and re.search(r"^text/|xml\b", kind) else to_json(value)


def _encode_parts(fields: Args, headers: dict[str, str]) -> str:
    """A list repeats its field, and an object goes as JSON."""
    boundary = "callsheet-boundary"
    if boundary in to_json(fields):
        boundary += f"-{uuid4().hex}"
    headers["content-type"] = f"multipart/form-data; boundary={boundary}"
    text = ""
    for key, value in fields.items():
        name = re.sub('["\r\n]', lambda found: encode(found[0]), key)
        for item in value if isinstance(value, list) else [value]:
            if item is not None:
                kind = (
                    "Content-Type: application/json\r\n" if isinstance(item, (dict, list)) else ""
                )
                head = f'Content-Disposition: form-data; name="{name}"\r\n{kind}'
                text += f"--{boundary}\r\n{head}\r\n{as_text(item)}\r\n"
    return f"{text}--{boundary}--\r\n"


def _fill_url(template: str, args: Args) -> str:
    """An argument can change neither the host nor the shape of the path."""
    url, end = "", 0
    for found in _PLACEHOLDER.finditer(template):
        url += template[end : found.start()]
        end = found.end()
        is_argument, name = found[1] == "args", parse_placeholder(found[2])[0]
        value, style = _resolve(found, args)
        is_in_host = not re.match("https?://[^/?#]+[/?]", url, re.IGNORECASE)
        if is_argument and is_in_host:
            raise ToolException(
                f"The argument `{name}` stands in the URL's host, "
                "where only fixed text and secrets may."
            )
        is_in_path = is_argument and "?" not in url
        if is_in_path and isinstance(value, list):
            style = style or Style("simple")
        filled = _text_of(value, style, str if is_in_host else encode)
        if is_in_path and filled in ("", ".", ".."):
            shown = "" if value is None or value is ABSENT else value
            raise ToolException(f"The argument `{name}` cannot be {to_json(shown)}.")
        url += filled
    return url + template[end:]
