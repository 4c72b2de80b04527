"""The user's modules as one session has loaded them."""

from __future__ import annotations

import contextlib
import gc
import importlib
import logging
import os
import sys
import threading
import time
from types import ModuleType
from typing import Any, Callable

from . import langchain_tools, mcp_tools, pydantic_ai_tools
from .event_loop import end_tasks, wait_for
from .find_tools import list_named, list_tools, tool_at, variable
from .modules import forget_users_modules, import_module
from .tool import FoundTool, Json, is_users_file, users_modules

#: Time for work that a tool started and did not wait for, such as writing a log.
GRACE_SECONDS = 0.2
#: Packages keep hold of some classes and functions, so memory grows a little with every session.
MOST_SESSIONS = 2000


class Program:
    """Each public method but `end` answers the request of that kind."""

    sessions = 0

    def __init__(self) -> None:
        Program.sessions += 1
        self._modules: dict[str, ModuleType] = {}
        self._tools: dict[tuple[str, str], FoundTool] = {}
        #: What each factory returned, so that its tools share their state.
        self._made: dict[tuple[str, str], object] = {}
        self._files_read: set[str] = set()
        self._variables_before: dict[str, str | None] = {}
        self._folder = os.getcwd()

    def load(self, request: Json) -> Json:
        path = request["path"]
        os.environ.update({name: value for name, value in request["variables"].items() if not os.environ.get(name)})
        if request.get("isListing"):
            sys.addaudithook(self._note_read)
            # The process ends after listing, and collecting would take a fifth of a framework's loading.
            gc.disable()
        if path not in self._modules:
            sys.argv = [path]
            self._modules[path] = import_module(path, request["python"])
        if "place" in request:
            tool = tool_at(self._modules[path], request["place"], self._maker(path))
            self._tools[path, request["place"]] = tool
            for package in tool.packages:
                with contextlib.suppress(ImportError):
                    importlib.import_module(package)
            return {"result": tool.framework}
        return {}

    def call(self, request: Json) -> Json:
        tool = self._tools[request["path"], request["place"]]
        before = dict(os.environ)
        try:
            return tool.call(_arguments_for(tool, request))
        finally:
            # What loading sets must stay, since a package loads only once.
            for name, _ in before.items() ^ os.environ.items():
                self._variables_before.setdefault(name, before.get(name))

    def check(self, request: Json) -> Json:
        function = variable(self._modules[request["path"]], request["place"])
        return {"result": wait_for(function(request["args"]["value"]))}

    def accepts(self, request: Json) -> Json:
        tool = self._tools[request["path"], request["place"]]
        tool.validate(request["given"])
        return {"result": tool.define()["parameters"]}

    def list(self, request: Json) -> Json:
        path, factory = request["path"], request.get("factory")
        module = self._modules[path]
        found = list_named(module, factory, self._maker(path)) if factory else list_tools(module)
        listing = {
            "tools": [_describe(place, tool) for place, tool in found.items()],
            "files": sorted(self._files_read | set(users_modules().values())),
        }
        for server, _ in mcp_tools.connected.values():
            if server.instructions:
                listing.setdefault("instructions", server.instructions)
        return {"result": listing}

    def end(self) -> bool:
        """True where the process is as good as new."""
        end_tasks()
        deadline = time.monotonic() + GRACE_SECONDS
        while _runs_users_thread():
            if time.monotonic() > deadline:
                return False
            time.sleep(0.01)
        for name, value in self._variables_before.items():
            os.environ.pop(name, None)
            if value is not None:
                os.environ[name] = value
        os.chdir(self._folder)
        _close_log_handlers()
        forget_users_modules()
        for kept in (
            self._modules,
            self._tools,
            self._made,
            mcp_tools.started,
            mcp_tools.connected,
            langchain_tools.stores,
            pydantic_ai_tools.dependencies,
        ):
            kept.clear()
        # Collecting closes the files and connections that the modules held. Freezing spares the next one the packages.
        gc.collect()
        gc.freeze()
        return Program.sessions < MOST_SESSIONS

    def _maker(self, path: str) -> Callable[[str], object]:
        def make(name: str) -> object:
            if (path, name) not in self._made:
                earlier = len(mcp_tools.started)
                value = wait_for(variable(self._modules[path], name)())
                self._made[path, name] = mcp_tools.started[earlier:] if value is None else value
            return self._made[path, name]

        return make

    def _note_read(self, event: str, details: tuple[Any, ...]) -> None:
        """A description may come from a file, such as a prompt in Markdown."""
        if event == "open" and isinstance(details[0], (str, os.PathLike)) and details[1] in ("r", "rb"):
            path = os.path.abspath(details[0])
            if is_users_file(path):
                self._files_read.add(path)


def _arguments_for(tool: FoundTool, request: Json) -> Json:
    """A function has its own defaults, which may be computed or break their own rules. It gets only those added here."""
    given, filled = request["given"], request["args"]
    if given == filled:
        return given
    try:
        properties = tool.define()["parameters"]["properties"]
    except Exception:
        return filled
    is_own_default = lambda key: key not in given and properties.get(key, {}).get("default", ...) == filled[key]
    return {key: given.get(key, value) for key, value in filled.items() if not is_own_default(key)}


def _describe(place: str, tool: FoundTool) -> Json:
    entry = {"place": place, "framework": tool.framework, "origin": tool.origin()}
    try:
        entry["definition"] = tool.define()
    except Exception as error:
        entry["error"] = str(error)
    return {key: value for key, value in entry.items() if value is not None}


def _close_log_handlers() -> None:
    """A module adds its own each time that it loads, and they would print every line twice and keep files open."""
    for logger in [logging.root, *logging.root.manager.loggerDict.values()]:
        for handler in list(getattr(logger, "handlers", ())):
            if isinstance(handler, logging.StreamHandler):
                logger.removeHandler(handler)
                handler.close()


def _runs_users_thread() -> bool:
    if any(isinstance(thread, threading.Timer) for thread in threading.enumerate()):
        return True
    for frame in sys._current_frames().values():
        while frame:
            if is_users_file(frame.f_code.co_filename):
                return True
            frame = frame.f_back
    return False
