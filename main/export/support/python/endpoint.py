"""A body that calls an HTTP service."""

import math
import re
import time
from http.client import HTTPException
from typing import Any, TypedDict
from urllib.request import Request

from langchain_core.tools import ToolException

from .env import mask_secrets
from .network import Response, send
from .request import Args, build_request, look_up
from .values import ABSENT, as_text, clip, from_text, is_number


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
    errors: dict[str, str]  # Messages for the model, by status, 4XX, timeout, empty or default.
    serviceErrors: bool  # Adds the service's own words and Retry-After to those messages.
    sendDefaults: bool


_MESSAGES = {
    "404": "The service found nothing at that address (404).",
    "429": "The service is limiting requests (429). Wait before trying again.",
    "timeout": "The service did not answer in time. Try again later.",
    "empty": "The service returned no results.",
}
# A model that is told to try again would pay twice.
_WRITE_TIMEOUT = (
    "The service did not answer in time, and may have carried the request out. "
    "Check before sending it again."
)
_MOST_ERROR_CHARACTERS = 1000

_cache: dict[str, tuple[float, Response]] = {}


def call_endpoint(
    endpoint: Endpoint, args: Args, timeout_ms: int = 10_000, writes: bool = False
) -> str:
    args = {key: _prepare(endpoint, key, value) for key, value in args.items()}
    request = build_request(endpoint, args)

    def failure(status: str, reply: Response = Response(0, "")) -> ToolException:
        return ToolException(mask_secrets(_failure_message(endpoint, status, reply, args, writes)))

    try:
        reply = _send_cached(request, endpoint.get("cacheSeconds", 0), timeout_ms / 1000)
    except (OSError, HTTPException) as error:
        raise failure("timeout" if isinstance(error, TimeoutError) else "no connection") from None
    if reply.status == 303 and writes:
        return "ok"
    if reply.status >= 300:
        raise failure(str(reply.status), reply)
    whole = from_text(reply.text)
    picked = look_up(whole, endpoint["pick"]) if endpoint.get("pick") else whole
    if not _is_empty(picked):
        return mask_secrets(_shape(endpoint, picked, args))

    # No content is how a service confirms a change. It is a failure only where content was wanted.
    has_message = "empty" in endpoint.get("errors", {})
    has_no_body = reply.status == 204 or request.get_method() in ("HEAD", "OPTIONS")
    if not (
        reply.status in (201, 202)
        or (writes and (_is_empty(whole) or not has_message))
        or (has_no_body and not endpoint.get("pick") and not has_message)
    ):
        raise failure("empty")
    return "[]" if picked == [] and reply.status == 200 else "ok"


def _prepare(endpoint: Endpoint, key: str, value: Any) -> Any:
    if isinstance(value, str) and endpoint.get("trim"):
        return value.strip()
    bounds = endpoint.get("clamp", {}).get(key)
    if bounds and is_number(value):
        return min(bounds.get("max", math.inf), max(bounds.get("min", -math.inf), value))
    return value


def _send_cached(request: Request, cache_seconds: float, timeout: float) -> Response:
    for key, (expires, _) in list(_cache.items()):
        if expires <= time.monotonic():
            _cache.pop(key, None)
    key = repr((request.method, request.full_url, request.headers, request.data, cache_seconds))
    if cached := _cache.get(key):
        return cached[1]
    reply = send(request, timeout)
    if cache_seconds and reply.status < 300:
        _cache[key] = (time.monotonic() + cache_seconds, reply)
    return reply


def _failure_message(
    endpoint: Endpoint, status: str, reply: Response, args: Args, writes: bool
) -> str:
    errors = endpoint.get("errors", {})
    stock = _WRITE_TIMEOUT if writes and status == "timeout" else _MESSAGES.get(status)
    written = errors.get(status) or errors.get(f"{status[0]}XX") or errors.get("default")
    body = from_text(reply.text)
    if isinstance(body, str) and re.match(r"(?i)\s*<(!doctype html|html)", body):
        # A gateway's error page is mostly markup.
        words = re.sub(r"(?is)<(style|script)\b.*?</\1>|<[^<>]*>", " ", body[:50_000])
        body = " ".join(words.split())
    body = body.strip() if isinstance(body, str) else body
    scope = {"status": status, "args": args, "retryAfter": reply.retry_after, "body": body}
    template = written or stock or "The service failed ({{status}})."
    message = _render(template, scope, longest=_MOST_ERROR_CHARACTERS)
    if endpoint.get("serviceErrors") and not _is_empty(body):
        message += f"\nThe service said: {clip(as_text(body), _MOST_ERROR_CHARACTERS)}"
    if endpoint.get("serviceErrors") and reply.retry_after:
        message += f"\nRetry-After: {reply.retry_after}{' seconds' * reply.retry_after.isdigit()}"
    return message


def _is_empty(value: Any) -> bool:
    return value in (ABSENT, None, [], {}) or not as_text(value).strip()


def _shape(endpoint: Endpoint, picked: Any, args: Args) -> str:
    if template := endpoint.get("template"):
        items = enumerate(picked if isinstance(picked, list) else [picked], start=1)
        picked = "\n".join(
            _render(template, item, {"args": args, "item": item, "index": index})
            for index, item in items
        )
    result = as_text(picked)
    return clip(result, endpoint["maxChars"]) if "maxChars" in endpoint else result


def _render(template: str, *scopes: Any, longest: int | None = None) -> str:
    """Fills each {{name}} from the first scope that has it."""

    def text_of(found: re.Match[str]) -> str:
        values = (look_up(scope, found[1]) for scope in scopes)
        text = next((as_text(value) for value in values if value not in (None, ABSENT)), "")
        return clip(text, longest) if longest else text

    return re.sub(r"\{\{\s*([^{}]+?)\s*\}\}", text_of, template)
