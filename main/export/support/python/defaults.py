"""Completes valid arguments for a tool's body."""

from copy import deepcopy
from functools import reduce
from typing import Any
from urllib.parse import unquote

from .values import ABSENT, get


def with_defaults(parameters: dict[str, Any], arguments: dict[str, Any]) -> Any:
    """Adds the schema's default for each key that was left out, in every object that was sent."""

    def layers_of(node: Any) -> list[dict[str, Any]]:
        layers = [node] if isinstance(node, dict) else []
        for layer in layers:
            for part in (_resolve(parameters, layer.get("$ref", "")), *layer.get("allOf", [])):
                if isinstance(part, dict) and part not in layers:
                    layers.append(part)
        return layers

    def complete(node: Any, value: Any) -> Any:
        layers = layers_of(node)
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
            for layer in layers_of(child):
                if "default" in layer:
                    filled.setdefault(key, deepcopy(layer["default"]))
        return filled

    return complete(parameters, arguments)


def rename_args(args: dict[str, Any], body_names: dict[str, str]) -> dict[str, Any]:
    """From the model's names to the body's. A body's name that was not offered is dropped."""
    hidden = set(body_names.values()) - set(body_names)
    return {body_names.get(key, key): value for key, value in args.items() if key not in hidden}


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
