"""LangChain's tools, and the plain functions that it takes for tools."""

from __future__ import annotations

import contextlib
import importlib.util
import inspect
from typing import Any, Callable

from .event_loop import wait_for
from .tool import FoundTool, Json, is_instance, is_users_class

GRAPH_PACKAGES = ("langgraph.graph", "langgraph.prebuilt")
#: The one store that the tools of a session share.
stores: list[object] = []


def is_tool(value: object) -> bool:
    return is_instance(value, "langchain_core.tools.base", "BaseTool")


def is_tool_class(value: object) -> bool:
    return isinstance(value, type) and any(
        base.__name__ == "BaseTool" and base.__module__.startswith("langchain") for base in value.__mro__[1:]
    )


def is_runnable(value: object) -> bool:
    return is_instance(value, "langchain_core.runnables.base", "Runnable")


def needs_graph(function: object) -> bool:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return code is not None and bool(
        {"get_runtime", "get_store", "get_config", "get_stream_writer"} & set(code.co_names)
    )


def tools_held_by(value: Any) -> list[object] | None:
    """Those of a toolkit, a `ToolNode`, an `AgentExecutor` or a compiled graph."""
    if is_instance(value, "langchain_core.tools.base", "BaseToolkit"):
        return value.get_tools()
    if is_instance(value, "langgraph.pregel", "Pregel"):
        return [getattr(node, "bound", None) for node in value.nodes.values()]
    if is_runnable(value):
        members = vars(value)
        return members.get("_tools_by_name") or members.get("tools_by_name") or members.get("tools")
    return None


def from_tool(tool: Any) -> FoundTool:
    def define() -> Json:
        return {**_definition_of(tool), **({"returnDirect": True} if tool.return_direct else {})}

    source = _function_of(tool) or type(tool)
    return FoundTool(
        "langchain",
        tool.name,
        define,
        lambda arguments: {"result": _invoke(tool, arguments)},
        lambda arguments: tool.tool_call_schema.model_validate(arguments),
        source,
        tool,
        GRAPH_PACKAGES if _is_injected(tool) or needs_graph(source) else (),
    )


def from_function(function: Callable[..., Any], is_for_agent: bool) -> FoundTool:
    """`bind_tools` reads the docstring's `Args:`, while an agent makes a tool that sends the docstring whole."""

    def as_tool() -> FoundTool:
        from langchain_core.tools import tool

        return from_tool(tool(function, description=None if function.__doc__ else function.__name__))

    return FoundTool(
        "langchain",
        function.__name__,
        lambda: as_tool().define() if is_for_agent else _definition_of(function),
        lambda arguments: as_tool().call(arguments),
        lambda arguments: as_tool().validate(arguments),
        function,
    )


def _definition_of(tool: object) -> Json:
    from langchain_core.utils.function_calling import convert_to_openai_tool

    return convert_to_openai_tool(tool)["function"]


def _function_of(tool: Any) -> Any:
    return getattr(tool, "func", None) or getattr(tool, "coroutine", None)


def _invoke(tool: Any, arguments: Json) -> Any:
    from langchain_core.tools import BaseTool

    is_sync = tool.func is not None if hasattr(tool, "func") else type(tool)._arun is BaseTool._arun

    def run(runnable: Any, value: object, **options: object) -> Any:
        return runnable.invoke(value, **options) if is_sync else wait_for(runnable.ainvoke(value, **options))

    is_injected = _is_injected(tool)
    call = {"type": "tool_call", "id": "call", "name": tool.name, "args": arguments}
    if (is_injected or needs_graph(_function_of(tool))) and importlib.util.find_spec("langgraph"):
        state = {"messages": [{"role": "ai", "content": "", "tool_calls": [call]}]}
        output = run(_graph_around(tool), state, **_context_of(tool))["messages"][-1]
    else:
        # Given bare arguments it returns the value itself, which matchers can look into.
        output = run(tool, call if is_injected or tool.handle_tool_error else arguments)
    if not is_instance(output, "langchain_core.messages.tool", "ToolMessage"):
        return output
    if output.status == "error":
        raise RuntimeError(output.content)
    return output.content


def _is_injected(tool: Any) -> bool:
    taken, sent = (set(getattr(schema, "model_fields", ())) for schema in (tool.args_schema, tool.tool_call_schema))
    return bool(taken - sent)


def _context_of(tool: Any) -> Json:
    """The runtime's context, where the tool's module has a class for it that needs no arguments."""
    for name, kind in getattr(inspect.unwrap(_function_of(tool)), "__globals__", {}).items():
        if name.endswith("Context") and is_users_class(kind):
            with contextlib.suppress(TypeError, ValueError):
                return {"context": kind()}
    return {}


def _graph_around(tool: Any) -> Any:
    """Only a graph gives a tool its state, its store and its runtime."""
    from langgraph.graph import START, MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode
    from langgraph.store.memory import InMemoryStore

    if not stores:
        stores.append(InMemoryStore())
    graph = StateGraph(MessagesState).add_node("tools", ToolNode([tool], handle_tool_errors=False))
    return graph.add_edge(START, "tools").compile(store=stores[0])
