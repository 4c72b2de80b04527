"""What the worker needs of a tool, whatever its framework."""

from __future__ import annotations

import inspect
import sys
from dataclasses import dataclass
from typing import Any, Callable

Json = dict[str, Any]


@dataclass
class FoundTool:
    framework: str | None
    name: str
    #: As the framework sends it.
    define: Callable[[], Json]
    #: Gives the reply: a `result`, or a server's whole `mcp` result.
    call: Callable[[Json], Json]
    #: Raises where the framework refuses the arguments.
    validate: Callable[[Json], object]
    #: The function or class that the user wrote.
    source: object = None

    def origin(self) -> Json | None:
        try:
            source = inspect.unwrap(self.source)
            return {"file": inspect.getsourcefile(source), "line": inspect.getsourcelines(source)[1]}
        except (TypeError, OSError):
            return None


def is_instance(value: object, module: str, name: str) -> bool:
    """Imports nothing: a framework that is not loaded has made no tool."""
    kind = vars(sys.modules[module]).get(name) if module in sys.modules else None
    return isinstance(kind, type) and issubclass(type(value), kind)


def cannot_tell(_arguments: Json) -> None:
    raise ValueError("The tool has no validator of its own.")
