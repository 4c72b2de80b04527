"""Keeps LangChain from changing what a tool sends or receives."""

from typing import Any

from langchain_core.tools import BaseTool, StructuredTool


class _Keyword(str):
    """Is written as its text, but equals only itself, so a search for that text misses it."""

    def __eq__(self, other: object) -> bool:
        return self is other

    def __ne__(self, other: object) -> bool:
        return self is not other

    def __hash__(self) -> int:
        return id(self)


def verbatim(parameters: dict[str, Any]) -> dict[str, Any]:
    """Hides the keywords that LangChain would drop or inline on the way to the model."""

    def hide(node: Any, keywords: tuple[str, ...] = ()) -> Any:
        if isinstance(node, list):
            return [hide(item) for item in node]
        if not isinstance(node, dict):
            return node
        hidden = ("title", "$ref", *keywords)
        return {_Keyword(key) if key in hidden else key: hide(item) for key, item in node.items()}

    return hide(parameters, ("description", "$defs", "definitions"))


class _ToolOfOneDict(StructuredTool):
    def _to_args_and_kwargs(self, tool_input: Any, tool_call_id: str | None) -> Any:
        return (tool_input,), {}


def takes_one_dict(original: BaseTool) -> BaseTool:
    """For arguments such as `config` and `self`, which LangChain's own keywords would displace."""
    return _ToolOfOneDict(**{name: getattr(original, name) for name in original.model_fields_set})
