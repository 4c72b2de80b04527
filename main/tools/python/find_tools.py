"""The one way of finding tools in a module, for listing them and for calling one.

A tool's place is `VARIABLE`, `VARIABLE.NAME` in a collection, or `FUNCTION().NAME` in what a function returns.
"""

from __future__ import annotations

import contextlib
import importlib.util
import inspect
import re
import sys
from types import ModuleType
from typing import Any, Callable

from . import langchain_tools, mcp_tools, pydantic_ai_tools
from .event_loop import wait_for
from .tool import FoundTool, Json, cannot_tell, is_users_file, users_modules

MOST_LEVELS = 3
#: The place of a server that no variable of its module holds.
HIDDEN_SERVER = "server"
#: Any other function that needs arguments is taken for a tool itself.
FACTORY_NAME = re.compile(r"^(make|create|build|get|setup)_(\w+_)?(tools?|toolkit|toolset|server|agent|mcp)$")


def tools_in(value: Any, module: ModuleType, *, with_functions: bool, level: int = 0) -> list[FoundTool]:
    """The tools that a value is or holds: in a list, a dict, a toolkit, an agent or a server."""
    if langchain_tools.is_tool(value):
        return [langchain_tools.from_tool(value)]
    if mcp_tools.is_server(value):
        return mcp_tools.tools_of_server(value)
    if pydantic_ai_tools.holds_tools(value):
        return pydantic_ai_tools.tools_of(value, vars(module))
    if with_functions and level > 0 and _is_users_function(value):
        return [_as_framework_tool(value, module)]
    items = value if issubclass(type(value), (list, tuple, dict)) else langchain_tools.tools_held_by(value)
    if not items or level == MOST_LEVELS:
        return []
    items = items.values() if isinstance(items, dict) else items
    return [tool for item in items for tool in tools_in(item, module, with_functions=with_functions, level=level + 1)]


def list_tools(module: ModuleType) -> dict[str, FoundTool]:
    """By place. A tool that is reached in several ways gets the plainest."""
    variables = {name: value for name, value in vars(module).items() if not name.startswith("__")}
    found: dict[str, FoundTool] = {}
    seen: set[tuple[str, object]] = set()

    def add(place: str, tool: FoundTool) -> None:
        if (tool.name, tool.source) not in seen:
            seen.add((tool.name, tool.source))
            found.setdefault(place, tool)

    for name, value in variables.items():
        if langchain_tools.is_tool(value):
            add(name, langchain_tools.from_tool(value))

    def rank(name: str) -> int:
        """An agent knows how its functions are sent. A graph only runs them, and `bind_tools` sends the list."""
        value = holders[name]
        return 2 if langchain_tools.is_runnable(value) else 1 if issubclass(type(value), (list, tuple, dict)) else 0

    holders = {HIDDEN_SERVER: mcp_tools.started, **variables}
    for name in sorted(holders, key=rank):
        tools = tools_in(holders[name], module, with_functions=False)
        # A list of functions may as well hold handlers or checks.
        if tools or "tool" in name.lower():
            for tool in tools_in(holders[name], module, with_functions=True):
                add(f"{name}.{tool.name}", tool)
    for name, value in variables.items():
        if langchain_tools.is_tool_class(value) and value.__module__ == module.__name__ and not value.__subclasses__():
            # One that needs arguments is listed where the module makes it.
            with contextlib.suppress(Exception):
                add(name, langchain_tools.from_tool(value()))
    if not found and _framework_for_functions(module):
        for name, value in variables.items():
            if _is_users_function(value) and value.__module__ == module.__name__ and _is_documented_tool(value):
                add(name, _as_framework_tool(value, module))
    return found


def list_named(module: ModuleType, name: str, make: Callable[[str], Any]) -> dict[str, FoundTool]:
    """The tools of `FILE#NAME`: those that a factory returns, or that a variable is or holds."""
    value = variable(module, name)
    is_factory = inspect.isfunction(value) and all(
        parameter.default is not parameter.empty or parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        for parameter in inspect.signature(value).parameters.values()
    )
    if is_factory or (inspect.isfunction(value) and FACTORY_NAME.search(name)):
        return {f"{name}().{tool.name}": tool for tool in tools_in([make(name)], module, with_functions=True)}
    if callable(value) and (inspect.isfunction(value) or isinstance(value, type)) or langchain_tools.is_tool(value):
        return {name: tool_at(module, name, make)}
    return {f"{name}.{tool.name}": tool for tool in tools_in(value, module, with_functions=True)}


def tool_at(module: ModuleType, place: str, make: Callable[[str], Any]) -> FoundTool:
    root, _, name = place.partition(".")
    if name:
        if root.endswith("()"):
            value = [make(root[:-2])]
        else:
            value = [vars(module).get(root), *mcp_tools.started] if root == HIDDEN_SERVER else variable(module, root)
        for tool in tools_in(value, module, with_functions=True):
            if tool.name == name:
                return tool
        raise LookupError(f"`{root}` holds no tool named `{name}`")
    value = vars(module).get(root)
    if langchain_tools.is_tool(value) or langchain_tools.is_tool_class(value):
        return langchain_tools.from_tool(value() if isinstance(value, type) else value)
    # FastMCP and Pydantic AI register a function and leave its name as it was.
    holders = [
        held
        for held in [*vars(module).values(), *mcp_tools.started]
        if mcp_tools.is_server(held) or pydantic_ai_tools.holds_tools(held)
    ]
    registered = tools_in(holders, module, with_functions=False)
    function = getattr(value, "fn", value)
    for tool in [tool for tool in registered if function and tool.source is function] + [
        tool for tool in registered if tool.name == root
    ]:
        return tool
    if not callable(variable(module, root)):
        raise TypeError(f"`{root}` is neither a function nor a tool")
    return _as_framework_tool(value, module) if inspect.isfunction(value) else _as_plain_tool(value, root)


def variable(module: ModuleType, name: str) -> Any:
    if not hasattr(module, name):
        raise LookupError(
            f"The module has no `{name}`" + (". Name the tool, as in FILE.py#NAME" if name == "default" else "")
        )
    return getattr(module, name)


def _is_users_function(value: object) -> bool:
    function = value.__func__ if inspect.ismethod(value) else value
    return inspect.isfunction(function) and is_users_file(inspect.unwrap(function).__code__.co_filename)


def _is_documented_tool(function: Callable[..., Any]) -> bool:
    parameters = inspect.signature(function).parameters.values()
    is_typed = bool(function.__annotations__) and all(
        parameter.annotation is not parameter.empty for parameter in parameters
    )
    return bool(function.__doc__) and is_typed and not function.__name__.startswith("_") and function.__name__ != "main"


def _framework_for_functions(module: ModuleType) -> str | None:
    """The one that the module has loaded, or else the one that is installed."""
    names = ["langchain_core", "pydantic_ai"]
    imported = {
        str(getattr(value, "__module__", "")).split(".")[0]
        for value in vars(module).values()
        if isinstance(value, type)
    }
    return next((name for name in names if name in imported), None) or next(
        (name for name in names if name in sys.modules or importlib.util.find_spec(name)), None
    )


def _as_framework_tool(function: Callable[..., Any], module: ModuleType) -> FoundTool:
    """A function needs its framework only for its definition, and for arguments that are more than JSON."""

    def as_tool() -> FoundTool:
        framework = _framework_for_functions(module)
        if framework == "pydantic_ai":
            from pydantic_ai import Tool

            return pydantic_ai_tools.tools_of(Tool(function), vars(module))[0]
        if framework:
            names = {name for loaded in users_modules() for name in vars(sys.modules[loaded])}
            return langchain_tools.from_function(function, bool(names & {"create_agent", "create_react_agent"}))
        return _as_plain_tool(function, function.__name__)

    parameters = inspect.signature(function).parameters.values()
    types = {
        parameter.name: getattr(parameter.annotation, "__name__", str(parameter.annotation)) for parameter in parameters
    }
    is_plain = set(types.values()) <= {"_empty", "str", "int", "float", "bool", "dict", "Any"} and not any(
        type(parameter.default).__name__ == "FieldInfo" for parameter in parameters
    )
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters)

    def call(arguments: Json) -> Json:
        # An argument such as "3" for an `int` is for the framework to convert.
        fits = all(types.get(key) in ("_empty", "Any", type(value).__name__) for key, value in arguments.items())
        is_direct = takes_any or (is_plain and fits and not langchain_tools.needs_graph(function))
        return (_as_plain_tool(function, function.__name__) if is_direct else as_tool()).call(arguments)

    framework = {"pydantic_ai": "pydantic-ai"}.get(_framework_for_functions(module) or "", "langchain")
    packages = ("pydantic_ai",) if framework == "pydantic-ai" else ("langchain_core.tools.convert",)
    if langchain_tools.needs_graph(function):
        packages = langchain_tools.GRAPH_PACKAGES
    elif is_plain and all(parameter.default is parameter.empty for parameter in parameters):
        packages = ()
    return FoundTool(
        framework,
        function.__name__,
        lambda: as_tool().define(),
        call,
        lambda arguments: as_tool().validate(arguments),
        function,
        packages=packages,
    )


def _as_plain_tool(function: Callable[..., Any], name: str) -> FoundTool:
    def define() -> Json:
        raise ImportError(
            "A plain function needs LangChain or Pydantic AI to write its definition, and neither is installed."
        )

    return FoundTool(
        None, name, define, lambda arguments: {"result": wait_for(function(**arguments))}, cannot_tell, function
    )
