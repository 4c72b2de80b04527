"""The tools of a FastMCP server, from either package. A client calls it in memory, so it behaves as when it is served."""

from __future__ import annotations

import contextlib
import functools
import importlib
import json
import re
from typing import Any

from .event_loop import enter, wait_for
from .tool import FoundTool, Json, is_instance

_SERVER_CLASSES = [
    ("fastmcp.server.server", "FastMCP"),
    ("mcp.server.fastmcp", "FastMCP"),
    ("mcp.server.mcpserver", "MCPServer"),
]

#: The servers that the user's code tried to run.
started: list[object] = []
#: Each server that is connected, with its tools.
connected: dict[int, tuple[Any, list[FoundTool]]] = {}


def keep_servers_from_running(source: bytes) -> None:
    """A module that calls `run()` as it loads would never finish loading."""
    for package in set(re.findall(rb"^\s*(?:from|import) (fastmcp|mcp)\b", source, re.MULTILINE)):
        _replace_run(package.decode())


@functools.lru_cache(maxsize=None)
def _replace_run(package: str) -> None:
    async def run_async(server: object, *_: object, **__: object) -> None:
        started.append(server)

    for module, name in _SERVER_CLASSES:
        if module.startswith(package):
            with contextlib.suppress(ImportError):
                kind = getattr(importlib.import_module(module), name)
                kind.run = lambda server, *_, **__: started.append(server)
                for method in filter(re.compile(r"run_(\w+_)?async$").match, dir(kind)):
                    setattr(kind, method, run_async)


def is_server(value: object) -> bool:
    return any(is_instance(value, *kind) for kind in [*_SERVER_CLASSES, ("mcp.server.lowlevel.server", "Server")])


def tools_of_server(server: Any) -> list[FoundTool]:
    if id(server) not in connected:
        session = _connect(server)
        tools, cursor = [], {}
        while cursor is not None:
            page = _as_json(wait_for(session.list_tools(**cursor)))
            tools += [_from_listed(server, session, listed) for listed in page["tools"]]
            cursor = _cursor_after(page)
        connected[id(server)] = server, tools
    return connected[id(server)][1]


def _cursor_after(page: Json) -> Json | None:
    if not page.get("nextCursor"):
        return None
    from mcp.types import PaginatedRequestParams

    return {"params": PaginatedRequestParams(cursor=page["nextCursor"])}


def _connect(server: Any) -> Any:
    if is_instance(server, *_SERVER_CLASSES[0]):
        from fastmcp import Client

        return enter(Client(server)).session
    import mcp

    if hasattr(mcp, "Client"):
        return enter(mcp.Client(server)).session
    from mcp.shared.memory import create_connected_server_and_client_session

    return enter(create_connected_server_and_client_session(getattr(server, "_mcp_server", server)))


def _as_json(model: Any) -> Json:
    return model.model_dump(mode="json", by_alias=True, exclude_none=True)


def _from_listed(server: Any, session: Any, listed: Json) -> FoundTool:
    name = listed["name"]
    function = None
    with contextlib.suppress(Exception):
        function = wait_for((server if hasattr(server, "get_tool") else server._tool_manager).get_tool(name)).fn

    def call(arguments: Json) -> Json:
        reply = _as_json(wait_for(session.call_tool(name, arguments)))
        # FastMCP wraps a number or a list as {"result": ...}, and sends the bare value as the text.
        wrapped, parts = reply.get("structuredContent", {}), reply["content"]
        if list(wrapped) == ["result"] and not reply.get("isError") and len(parts) <= 1:
            with contextlib.suppress(ValueError):
                if not parts or json.loads(parts[0].get("text", "")) == wrapped["result"]:
                    return {"result": wrapped["result"]}
        return {"mcp": reply}

    def validate(arguments: Json) -> None:
        if not hasattr(server, "get_tool"):
            metadata = server._tool_manager.get_tool(name).fn_metadata
            metadata.arg_model.model_validate(metadata.pre_parse_json(arguments))
            return
        from pydantic import validate_call

        properties = listed["inputSchema"].get("properties", {})
        stand_in = functools.wraps(function)(lambda *_, **__: None)
        try:
            validate_call(stand_in, config={"arbitrary_types_allowed": True})(**arguments)
        except ValueError as error:
            # The server gives a tool its context, which is no argument.
            if any(issue["loc"][0] in properties or issue["loc"][0] in arguments for issue in error.errors()):
                raise

    definition = {
        **{key: value for key, value in listed.items() if key != "inputSchema"},
        "parameters": listed["inputSchema"],
    }
    return FoundTool("fastmcp", name, lambda: definition, call, validate, function)
