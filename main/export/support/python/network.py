"""One HTTP exchange."""

import gzip
import io
import time
from email.message import Message
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from .env import mask_secrets

# As browsers read these names, which is more than Python's codecs of the same names take.
_CHARSETS = {
    "utf-8": "utf-8-sig",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "iso-8859-1": "cp1252",
    "latin1": "cp1252",
    "us-ascii": "cp1252",
    "shift_jis": "cp932",
    "euc-kr": "cp949",
}


class Response(NamedTuple):
    status: int
    text: str
    retry_after: str = ""


class _SameOriginRedirects(HTTPRedirectHandler):
    """Follows a GET's redirects and a write's 303, on one origin, since headers may hold a secret."""

    max_redirections = 5

    def redirect_request(
        self, req: Request, fp: Any, code: int, msg: str, headers: Any, newurl: str
    ) -> Request | None:
        if urlsplit(newurl)[:2] != urlsplit(req.full_url)[:2]:
            return None
        is_followed = req.get_method() == "GET" or code == 303
        return Request(newurl, headers=req.headers) if is_followed else None

    def http_error_303(self, req: Request, fp: Any, code: int, msg: str, headers: Any) -> Any:
        try:
            return super().http_error_303(req, fp, code, msg, headers)
        except OSError:
            if req.get_method() == "GET":
                raise
            # The write was made, whatever becomes of reading about it.
            raise HTTPError(req.full_url, code, msg, headers, io.BytesIO()) from None


def send(request: Request, timeout: float) -> Response:
    """Gives a reply of any status. Raises TimeoutError, or another error where there is none."""
    deadline = time.monotonic() + timeout
    content = bytearray()
    try:
        try:
            response = build_opener(_SameOriginRedirects).open(request, timeout=timeout)
        except HTTPError as error:
            response = error
        with response:
            while chunk := response.read1():
                content += chunk
                if time.monotonic() > deadline:
                    raise TimeoutError
    except OSError as error:
        raise TimeoutError if time.monotonic() >= deadline else error
    text = mask_secrets(_decode(bytes(content), response.headers))
    return Response(response.status, text, response.headers.get("retry-after", ""))


def _decode(content: bytes, headers: Message) -> str:
    if content and headers.get("content-encoding") == "gzip":
        content = gzip.decompress(content)
    charset = headers.get_content_charset("utf-8")
    try:
        return content.decode(_CHARSETS.get(charset, charset), "replace")
    except LookupError:
        return content.decode("utf-8-sig", "replace")
