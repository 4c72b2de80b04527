"""What the worker needs of a tool, whatever its framework, and how it tells the user's code from packages."""

from __future__ import annotations

import functools
import inspect
import os
import re
import sys
import sysconfig
from dataclasses import dataclass
from types import ModuleType
from typing import Any, Callable

Json = dict[str, Any]

_STANDARD = tuple({f(sysconfig.get_path("stdlib")) + os.sep for f in (str, os.path.realpath)})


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
    #: The LangChain tool itself, to which exported code passes its calls on.
    tool: object = None
    #: The packages that a call may import. They load beforehand, so that this is not the tool's time.
    packages: tuple[str, ...] = ()

    def origin(self) -> Json | None:
        try:
            source = inspect.unwrap(self.source)
            return {"file": inspect.getsourcefile(source), "line": inspect.getsourcelines(source)[1]}
        except (TypeError, OSError):
            return None


@functools.lru_cache(maxsize=None)
def is_users_file(path: str) -> bool:
    return (
        os.path.isabs(path)
        and not path.startswith(_STANDARD)
        and not re.search(r"[/\\](site|dist)-packages[/\\]", path)
    )


def is_users_class(value: object) -> bool:
    return isinstance(value, type) and value.__module__ in users_modules()


def users_modules() -> dict[str, str]:
    """The file of each, or the folder of a package that has none."""
    found = {}
    for name, module in list(sys.modules.items()):
        # Not by getattr, which would wake a lazy module.
        members = object.__getattribute__(module, "__dict__") if issubclass(type(module), ModuleType) else {}
        path = members.get("__file__") or next(iter(getattr(members.get("__path__"), "_path", ())), "")
        if isinstance(path, str) and is_users_file(path) and not path.endswith((".so", ".pyd")):
            found[name] = path
    return found


def is_instance(value: object, module: str, name: str) -> bool:
    """Imports nothing: a framework that is not loaded has made no tool."""
    kind = vars(sys.modules[module]).get(name) if module in sys.modules else None
    return isinstance(kind, type) and issubclass(type(value), kind)


def cannot_tell(_arguments: Json) -> None:
    raise ValueError("The tool has no validator of its own.")
