"""Secrets from the environment."""

import os
import re
from urllib.parse import quote

from langchain_core.tools import ToolException

# Shorter values are no secrets, and masking them would garble ordinary text.
_SHORTEST_SECRET = 8
_secrets: dict[str, str] = {}


def require_env(name: str) -> str:
    value = os.environ.get(name)
    if not value:
        raise ToolException(f"The variable {name} is not set.")
    if len(value) >= _SHORTEST_SECRET:
        _secrets.update({value: name, encode(value): name})
    return value


def fill_env_in(values: dict[str, str]) -> dict[str, str]:
    """Fills each {{env.NAME}}."""
    placeholder = re.compile(r"\{\{\s*env\.(\w+)\s*\}\}")
    return {
        key: placeholder.sub(lambda found: require_env(found[1]), value)
        for key, value in values.items()
    }


def mask_secrets(text: str) -> str:
    """Services echo keys in their replies, and the model must not get them."""
    for value, name in list(_secrets.items()):
        text = text.replace(value, f"[{name}]")
    return text


def encode(text: str) -> str:
    """Percent-encodes one part of a URL."""
    return quote(text, safe="!*'()")
