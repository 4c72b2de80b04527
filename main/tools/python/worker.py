"""The child process in which the user's Python runs. It contains crashes, and is no sandbox.

It answers the requests of worker-protocol.ts, and needs only the standard library of Python 3.9.
"""

from __future__ import annotations

import dataclasses
import enum
import io
import json
import os
import queue
import signal
import sys
import threading
import time
import traceback
from typing import Any

from .program import Program
from .tool import is_users_file

# More than is shown, so that the cut falls after the masking.
MOST_LOG_BYTES = 48_000
MOST_MEMORY = 4 * 1024**3


class Console(io.RawIOBase):
    """Keeps the start of what the user's code prints."""

    def __init__(self) -> None:
        self.kept = bytearray()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.kept += bytes(data)[: MOST_LOG_BYTES - len(self.kept)]
        return len(data)

    def close(self) -> None:
        """Code that wraps `sys.stdout.buffer` anew would close it for every later trial."""

    def fileno(self) -> int:
        return 2

    def take(self) -> str:
        text, self.kept = self.kept.decode(errors="replace"), bytearray()
        return text.replace("\r\n", "\n")


def serve() -> None:
    requests: queue.Queue[bytes] = queue.Queue()
    # What the user's code reads and prints must not mix with the requests and replies.
    incoming, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(null, descriptor)
    console = Console()
    sys.stdout, sys.stderr = (io.TextIOWrapper(console, "utf-8", "replace", write_through=True) for _ in range(2))

    def listen() -> None:
        for line in incoming:
            requests.put(line)
        die()

    threading.Thread(target=listen, daemon=True).start()
    if sys.platform != "win32":
        threading.Thread(target=watch_memory, daemon=True).start()
    program = Program()
    while True:
        request = json.loads(requests.get())
        try:
            if request["kind"] == "reset":
                reply, program = {"result": program.end()}, Program()
            else:
                reply = getattr(program, request["kind"])(request)
            line = to_json({**reply, "logs": console.take()})
        except BaseException as error:
            line = to_json({"error": describe(error, request["kind"]), "logs": console.take() + trace_of(error)})
        replies.write(f"\n{line}\n".encode())
        replies.flush()


def die() -> None:
    """Ends this process and those that it started."""
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


def watch_memory() -> None:
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    while resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit < MOST_MEMORY:
        time.sleep(0.2)
    die()


def to_json(reply: dict[str, Any]) -> str:
    text = json.dumps(reply, default=plain)
    # JSON has no NaN or infinity. They become null, as in JavaScript.
    return json.dumps(json.loads(text, parse_constant=lambda _: None)) if "NaN" in text or "Infinity" in text else text


def plain(value: Any) -> Any:
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    if dataclasses.is_dataclass(value):
        return dataclasses.asdict(value)
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, (set, frozenset)):
        return sorted(value, key=str)
    for method in ("isoformat", "tolist"):
        if hasattr(value, method):
            return getattr(value, method)()
    return str(value)


def users_frames(error: BaseException) -> list[traceback.FrameSummary]:
    return [frame for frame in traceback.extract_tb(error.__traceback__) if is_users_file(frame.filename)]


def trace_of(error: BaseException) -> str:
    return "".join(traceback.format_list(users_frames(error)[-10:]))


def describe(error: BaseException, kind: str) -> str:
    while len(getattr(error, "exceptions", ())) == 1:
        error = error.exceptions[0]
    if isinstance(error, SystemExit):
        return f"The tool's code exited with status {error.code} before it returned."
    # A KeyError's message is only the key.
    if kind == "call" and str(error) and not isinstance(error, KeyError):
        return str(error)
    frames = users_frames(error) if kind != "call" else []
    place = f"{os.path.basename(frames[-1].filename)}:{frames[-1].lineno}: " if frames else ""
    advice = (
        f" It ran with {sys.executable}. Name the interpreter that your program runs with, as `python` in callsheet.yaml."
        if isinstance(error, ModuleNotFoundError)
        else ""
    )
    return f"{place}{type(error).__name__}: {error}".rstrip(": .") + f".{advice}"
