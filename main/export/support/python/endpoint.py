"""A body that calls an HTTP service."""

import json
import math
import re
import time
from functools import reduce
from http.client import HTTPException
from typing import Any, NamedTuple, TypedDict
from urllib.error import HTTPError
from urllib.parse import quote, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from langchain_core.tools import ToolException

from .env import encode, mask_secrets, require_env
from .values import ABSENT, as_text, clip, get, is_number, to_json


class Endpoint(TypedDict, total=False):
    """A request, and what to make of its reply. Values may hold {{args.KEY}} and {{env.NAME}}."""

    method: str
    url: str
    query: dict[str, Any]
    headers: dict[str, Any]
    body: Any
    trim: bool  # Trims the arguments that are text.
    clamp: dict[str, dict[str, float]]  # Bounds the arguments that are numbers.
    pick: str  # The part of the reply to keep, such as data.items[0].
    template: str  # Turns each item into a line.
    maxChars: int
    cacheSeconds: float
    errors: dict[str, str]  # Messages for the model, by status, timeout, empty or default.


_PLACEHOLDER = re.compile(r"\{\{\s*(args|env)\.([^{}]+?)\s*\}\}")
_MESSAGES = {
    "404": "The service found nothing at that address (404).",
    "429": "The service is limiting requests (429). Wait before trying again.",
    "timeout": "The service did not answer in time. Try again later.",
    "empty": "The service returned no results.",
}


class _Reply(NamedTuple):
    status: int
    text: str


_cache: dict[str, tuple[float, _Reply]] = {}


class _Failure(Exception):
    """Its text is a status, timeout, empty or no connection."""


def call_endpoint(endpoint: Endpoint, args: dict[str, Any], timeout_ms: int = 10_000) -> str:
    args = {key: _prepare(endpoint, key, value) for key, value in args.items()}
    request = _to_request(endpoint, args)
    try:
        reply = _fetch_cached(request, endpoint.get("cacheSeconds", 0), timeout_ms / 1000)
        return mask_secrets(_shape(endpoint, reply, args))
    except _Failure as failure:
        status = str(failure)
        errors = endpoint.get("errors", {})
        stock = _MESSAGES.get(status, "The service failed ({{status}}).")
        message = errors.get(status) or errors.get("default") or stock
        raise ToolException(_render(message, {"status": status, "args": args})) from None


def _prepare(endpoint: Endpoint, key: str, value: Any) -> Any:
    if isinstance(value, str) and endpoint.get("trim"):
        return value.strip()
    bounds = endpoint.get("clamp", {}).get(key)
    if bounds and is_number(value):
        return min(bounds.get("max", math.inf), max(bounds.get("min", -math.inf), value))
    return value


def _to_request(endpoint: Endpoint, args: dict[str, Any]) -> Request:
    url = _fill_url(endpoint["url"], args).partition("#")[0]
    if not re.match("https?://[^/]", url, re.IGNORECASE):
        raise ToolException(f"The tool's URL, {endpoint['url']}, is not an http or https address.")
    if query := _to_pairs(_fill(endpoint.get("query", {}), args)):
        url += ("&" if "?" in url else "?") + query
    body = _fill(endpoint.get("body", ABSENT), args)
    headers = {} if body is ABSENT else {"content-type": "application/json"}
    for name, value in _fill(endpoint.get("headers", {}), args).items():
        # A header can carry neither a line break nor text beyond ASCII.
        headers[name.lower()] = re.sub("[^ -~]+", lambda found: encode(found[0]), as_text(value))
    is_form = headers.get("content-type", "").startswith("application/x-www-form-urlencoded")
    encode_value = as_text if headers.get("content-type", "").startswith("text/plain") else to_json
    serialize = _to_pairs if is_form and isinstance(body, dict) else encode_value
    return Request(
        quote(url, safe="!#$%&'()*+,/:;=?@[]"),
        data=None if body is ABSENT else serialize(body).encode(),
        headers=headers,
        method=endpoint.get("method", "GET").upper(),
    )


def _to_pairs(values: dict[str, Any]) -> str:
    """As a query or a form has them: a list repeats its key, and null is left out."""
    return "&".join(
        f"{encode(key)}={encode(as_text(item))}"
        for key, value in values.items()
        for item in (value if isinstance(value, list) else [value])
        if item is not None
    )


def _fill(template: Any, args: dict[str, Any]) -> Any:
    """A value that is one placeholder keeps the argument's type, or is left out with it."""
    if isinstance(template, list):
        return [value for item in template if (value := _fill(item, args)) is not ABSENT]
    if isinstance(template, dict):
        filled = {key: _fill(item, args) for key, item in template.items()}
        return {key: value for key, value in filled.items() if value is not ABSENT}
    if not isinstance(template, str):
        return template
    if only := _PLACEHOLDER.fullmatch(template):
        return _value_of(only, args)
    return _PLACEHOLDER.sub(lambda found: _first_text(_value_of(found, args)), template)


def _fill_url(template: str, args: dict[str, Any]) -> str:
    """An argument can change neither the host nor the shape of the path."""
    url, end = "", 0
    for found in _PLACEHOLDER.finditer(template):
        url += template[end : found.start()]
        end = found.end()
        source, name = found.groups()
        value = _first_text(_value_of(found, args))
        is_in_host = not re.match("https?://[^/?#]+[/?]", url, re.IGNORECASE)
        if source == "args" and is_in_host:
            raise ToolException(
                f"The argument `{name}` stands in the URL's host, "
                "where only fixed text and secrets may."
            )
        if source == "args" and "?" not in url and value in ("", ".", ".."):
            raise ToolException(f'The argument `{name}` cannot be "{value}".')
        url += value if is_in_host else encode(value)
    return url + template[end:]


class _SameOriginRedirects(HTTPRedirectHandler):
    """Follows a GET's redirects on the same origin only, since its headers may hold a secret."""

    max_redirections = 5

    def redirect_request(self, req, fp, code, msg, headers, newurl):
        if req.get_method() != "GET" or urlsplit(newurl)[:2] != urlsplit(req.full_url)[:2]:
            return None
        return super().redirect_request(req, fp, code, msg, headers, newurl)


def _fetch_cached(request: Request, cache_seconds: float, timeout: float) -> _Reply:
    for key, (expires, _) in list(_cache.items()):
        if expires <= time.monotonic():
            _cache.pop(key, None)
    key = repr((request.method, request.full_url, request.headers, request.data, cache_seconds))
    if cached := _cache.get(key):
        return cached[1]
    reply = _fetch(request, timeout)
    if cache_seconds:
        _cache[key] = (time.monotonic() + cache_seconds, reply)
    return reply


def _fetch(request: Request, timeout: float) -> _Reply:
    deadline = time.monotonic() + timeout
    content = bytearray()
    try:
        with build_opener(_SameOriginRedirects).open(request, timeout=timeout) as response:
            while chunk := response.read1():
                content += chunk
                if time.monotonic() > deadline:
                    raise _Failure("timeout")
    except HTTPError as error:
        raise _Failure(error.code) from error
    except (OSError, HTTPException) as error:
        raise _Failure("timeout" if time.monotonic() >= deadline else "no connection") from error
    return _Reply(response.status, mask_secrets(content.decode("utf-8-sig", "replace")))


def _shape(endpoint: Endpoint, reply: _Reply, args: dict[str, Any]) -> str:
    # "No content" confirms a change. It is an empty result only where content was wanted.
    if reply.status == 204 and not (endpoint.get("pick") or "empty" in endpoint.get("errors", {})):
        return "ok"
    try:
        picked = json.loads(reply.text)
    except ValueError:
        picked = reply.text
    if endpoint.get("pick"):
        picked = _look_up(picked, endpoint["pick"])
    if picked in (ABSENT, None, [], {}) or not as_text(picked).strip():
        raise _Failure("empty")
    if template := endpoint.get("template"):
        items = enumerate(picked if isinstance(picked, list) else [picked], start=1)
        picked = "\n".join(
            _render(template, item, {"args": args, "item": item, "index": index})
            for index, item in items
        )
    result = as_text(picked)
    return clip(result, endpoint["maxChars"]) if "maxChars" in endpoint else result


def _value_of(placeholder: re.Match[str], args: dict[str, Any]) -> Any:
    source, name = placeholder.groups()
    return require_env(name) if source == "env" else _look_up(args, name)


def _look_up(root: Any, path: str) -> Any:
    """The value at a.b[0].c. A key that itself holds a dot comes first."""
    if isinstance(root, dict) and path in root:
        return root[path]
    return reduce(get, re.findall(r"[^.\[\]]+", re.sub(r"^\$(?=[.\[])", "", path)), root)


def _first_text(*values: Any) -> str:
    return next((as_text(value) for value in values if value not in (None, ABSENT)), "")


def _render(template: str, *scopes: Any) -> str:
    """Fills each {{name}} from the first scope that has it."""
    return re.sub(
        r"\{\{\s*([^{}]+?)\s*\}\}",
        lambda found: _first_text(*(_look_up(scope, found[1]) for scope in scopes)),
        template,
    )
