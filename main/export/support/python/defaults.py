"""Completes valid arguments for a tool's body."""

from copy import deepcopy
from functools import reduce
from typing import Any
from urllib.parse import unquote

from .values import ABSENT, as_text, get, is_number


def with_defaults(parameters: dict[str, Any], arguments: dict[str, Any]) -> Any:
    """Adds the schema's default for each key that was left out, in every object that was sent."""

    def complete(node: Any, value: Any) -> Any:
        layers = _layers(parameters, node)
        if isinstance(value, list):
            return [complete(_item_at(layers, index), item) for index, item in enumerate(value)]
        if not isinstance(value, dict):
            return value
        properties: dict[str, Any] = {}
        for layer in layers:
            for key, child in layer.get("properties", {}).items():
                properties.setdefault(key, child)
        filled = {key: complete(properties.get(key), item) for key, item in value.items()}
        for key, child in properties.items():
            rules = {
                k: v for layer in reversed(_layers(parameters, child)) for k, v in layer.items()
            }
            default, kind = deepcopy(rules.get("default")), rules.get("type", "null")
            # `name: str = None` says that the key may be left out, not that null may be sent.
            if "default" in rules and (
                default is not None or "null" in kind or rules.get("nullable")
            ):
                is_text = kind == "string" and is_number(default)
                filled.setdefault(key, as_text(default) if is_text else default)
        return filled

    return complete(parameters, arguments)


def rename_args(args: dict[str, Any], body_names: dict[str, str]) -> dict[str, Any]:
    """From the model's names to the body's. A body's name that was not offered is dropped."""
    hidden = set(body_names.values()) - set(body_names)
    return {body_names.get(key, key): value for key, value in args.items() if key not in hidden}


def without_optional_nulls(parameters: dict[str, Any], arguments: dict[str, Any]) -> Any:
    """Strict mode makes a model send every key, so null stands for one that it leaves out."""

    def clean(nodes: list[Any], value: Any) -> Any:
        layers = [layer for node in nodes for layer in _layers(parameters, node, "anyOf", "oneOf")]
        if isinstance(value, list):
            return [clean([_item_at(layers, index)], item) for index, item in enumerate(value)]
        if not isinstance(value, dict):
            return value
        required = {
            key
            for node in nodes
            for layer in _layers(parameters, node)
            for key in layer.get("required", [])
        }
        optional = {
            key
            for layer in layers
            for key in layer.get("properties", {})
            if key not in layer.get("required", [])
        }
        return {
            key: clean([get(layer.get("properties"), key) for layer in layers], item)
            for key, item in value.items()
            if item is not None or key not in optional - required
        }

    return clean([parameters], arguments)


def _layers(root: dict[str, Any], node: Any, *unions: str) -> list[dict[str, Any]]:
    """A schema, what its `$ref` names, and the members of its `allOf` and of these unions."""
    layers = [node] if isinstance(node, dict) else []
    for layer in layers:
        members = (member for keyword in ("allOf", *unions) for member in layer.get(keyword, []))
        for part in (_resolve(root, layer.get("$ref", "")), *members):
            if isinstance(part, dict) and part not in layers:
                layers.append(part)
    return layers


def _resolve(root: dict[str, Any], ref: str) -> Any:
    start, *keys = unquote(ref).split("/")
    keys = [key.replace("~1", "/").replace("~0", "~") for key in keys]
    return reduce(get, keys, root) if start == "#" else ABSENT


def _item_at(layers: list[dict[str, Any]], index: int) -> Any:
    for layer in layers:
        listed = get(layer.get("prefixItems", layer.get("items")), index)
        if isinstance(item := layer.get("items") if listed is ABSENT else listed, dict):
            return item
    return None
