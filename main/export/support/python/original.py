"""Gives a tool of your own program the wording that was tested. The original still does the work."""

import inspect
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool, StructuredTool, ToolException, tool

from .defaults import rename_args
from .env import mask_environment
from .event_loop import wait_for
from .find_tools import tool_at
from .handlers import finish, masked_errors
from .tool import FoundTool
from .values import as_text
from .verbatim import takes_one_dict

# Other frameworks' tools share one event loop, which lives on this thread.
_thread = ThreadPoolExecutor(1)


def import_original(name: str, *roots: str) -> ModuleType:
    """`roots` lead from the export to where the module's imports start. Your own path comes first."""
    for root in roots:
        if (folder := str((Path(__file__).parents[1] / root).resolve())) not in sys.path:
            sys.path.append(folder)
    return import_module(name, __name__.rsplit(".", 2)[0])


class Reworded(BaseTool):
    """Passes on the caller's config and what LangGraph injects, and returns the artifact."""

    original: BaseTool
    parameters: dict[str, Any]
    body_names: dict[str, str] = {}  # From the model's names for arguments to the original's.
    check: Callable[[dict[str, Any]], Any] | None = None  # Where the tested rules are not its own.

    @property
    def tool_call_schema(self) -> Any:
        return self.parameters

    @property
    def args(self) -> dict[str, Any]:
        return self.parameters.get("properties", {})

    # LangGraph reads from these three what to inject.
    def get_input_schema(self, config: Any = None) -> Any:
        return self.original.get_input_schema(config)

    @property
    def func(self) -> Any:
        return getattr(self.original, "func", None)

    @property
    def coroutine(self) -> Any:
        return getattr(self.original, "coroutine", None)

    def invoke(self, input: Any, config: Any = None, **kwargs: Any) -> Any:
        if self.coroutine and not self.func:
            return finish(self.ainvoke(input, config, **kwargs))
        passed = self._passed(input)
        with masked_errors():
            return self._masked(self.original.invoke(passed, config, **kwargs))

    async def ainvoke(self, input: Any, config: Any = None, **kwargs: Any) -> Any:
        passed = self._passed(input)
        with masked_errors():
            return self._masked(await self.original.ainvoke(passed, config, **kwargs))

    def _run(self, **arguments: Any) -> Any:
        return self.invoke(arguments)

    def _passed(self, input: Any) -> Any:
        if not isinstance(input, dict):
            return input
        if input.get("type") == "tool_call":
            return input | {"args": self._arguments(input["args"])}
        return self._arguments(input)

    def _arguments(self, sent: dict[str, Any]) -> dict[str, Any]:
        if self.check:
            injected = {*self.get_input_schema().model_fields, "runtime"} - {
                *self.original.args,
                *self.args,
            }
            sent = sent | self.check({key: sent[key] for key in sent if key not in injected})
        return rename_args(sent, self.body_names)

    def _masked(self, output: Any) -> Any:
        if isinstance(output, ToolMessage):
            output.name = self.name
            if isinstance(output.content, str):
                output.content = mask_environment(output.content, is_error=output.status == "error")
        return output


def reworded(module: ModuleType, place: str, **fields: Any) -> BaseTool:
    """`place` is a variable, `VARIABLE.NAME` in a collection, or `FUNCTION().NAME`."""
    found = _thread.submit(tool_at, module, place, _maker(module)).result()
    return Reworded(original=_as_langchain(found), **fields)


@cache
def _maker(module: ModuleType) -> Callable[[str], Any]:
    """Each factory runs once, so that its tools share their state."""
    return cache(lambda name: wait_for(getattr(module, name)()))


def _as_langchain(found: FoundTool) -> BaseTool:
    if isinstance(found.tool, BaseTool):
        return found.tool
    function: Any = found.source
    if found.framework == "langchain" and not inspect.getfullargspec(function).varkw:
        return tool(function, description=found.name)

    def call(arguments: dict[str, Any]) -> str:
        reply = _thread.submit(found.call, arguments).result()
        if "result" in reply:
            return as_text(reply["result"])
        text = "\n".join(part.get("text", f"[{part['type']}]") for part in reply["mcp"]["content"])
        if reply["mcp"].get("isError"):
            raise ToolException(text)
        return text or as_text(reply["mcp"].get("structuredContent"))

    schema = {"type": "object", "properties": {}}
    return takes_one_dict(
        StructuredTool(name=found.name, func=call, args_schema=schema, handle_tool_error=True)
    )
