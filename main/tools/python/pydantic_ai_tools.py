"""The function tools of a Pydantic AI agent or toolset."""

from __future__ import annotations

import contextlib
import dataclasses
from typing import Any

from .event_loop import wait_for
from .tool import FoundTool, Json, is_instance

#: What the tools of each agent get as `ctx.deps` in this session.
dependencies: dict[type, object] = {}


def holds_tools(value: object) -> bool:
    return any(
        is_instance(value, *kind)
        for kind in [
            ("pydantic_ai.agent", "Agent"),
            ("pydantic_ai.toolsets", "AbstractToolset"),
            ("pydantic_ai.tools", "Tool"),
        ]
    )


def tools_of(value: Any, variables: dict[str, object]) -> list[FoundTool]:
    from pydantic_ai import Agent, RunContext, Tool
    from pydantic_ai.models.test import TestModel
    from pydantic_ai.toolsets import FunctionToolset
    from pydantic_ai.usage import RunUsage

    is_agent = isinstance(value, Agent)
    toolsets = value.toolsets if is_agent else [FunctionToolset([value]) if isinstance(value, Tool) else value]
    deps = _dependencies_of(value.deps_type, variables) if is_agent else None
    context = RunContext(deps=deps, model=TestModel(), usage=RunUsage())
    found = []
    for toolset in toolsets:
        leaves: list[Any] = []
        toolset.apply(leaves.append)
        # Any other kind, such as an MCP server, would have to be connected to.
        if all(isinstance(leaf, FunctionToolset) for leaf in leaves):
            functions = {name: tool.function for leaf in leaves for name, tool in leaf.tools.items()}
            for name, tool in wait_for(toolset.get_tools(context)).items():
                found.append(
                    _from_tool(
                        toolset,
                        tool,
                        dataclasses.replace(context, tool_name=name, tool_call_id="call"),
                        functions.get(name),
                    )
                )
    return found


def _dependencies_of(kind: Any, variables: dict[str, object]) -> object:
    """The module's own instance of the agent's `deps_type`, or else one made with no arguments."""
    if not isinstance(kind, type) or kind.__module__ == "builtins":
        return None
    if kind not in dependencies:
        dependencies[kind] = next((value for value in variables.values() if type(value) is kind), None)
    if dependencies[kind] is None:
        with contextlib.suppress(Exception):
            dependencies[kind] = kind()
    return dependencies[kind]


def _from_tool(toolset: Any, tool: Any, context: Any, function: object) -> FoundTool:
    sent = tool.tool_def

    def call(arguments: Json) -> Json:
        try:
            output = wait_for(
                toolset.call_tool(sent.name, tool.args_validator.validate_python(arguments), context, tool)
            )
        except (AttributeError, TypeError) as error:
            if context.deps is None and "'NoneType'" in str(error):
                raise RuntimeError(
                    f"{error}. If the tool needs `ctx.deps`, keep an instance of the agent's `deps_type` in a variable of its module."
                ) from error
            raise
        return {"result": output.return_value if is_instance(output, "pydantic_ai.messages", "ToolReturn") else output}

    definition = {"name": sent.name, "description": sent.description, "parameters": sent.parameters_json_schema}
    return FoundTool("pydantic-ai", sent.name, lambda: definition, call, tool.args_validator.validate_python, function)
