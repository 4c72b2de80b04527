"""Secrets from the environment."""

import os
import re

from langchain_core.tools import ToolException

from .masking import Secret, mask, mask_url_passwords, secrets_in

_handed_out: set[Secret] = set()


def require_env(name: str) -> str:
    value = os.environ.get(name, "").strip()
    if not value:
        raise ToolException(f"The variable {name} is not set.")
    _handed_out.update(
        one for one in secrets_in(name, value) if len(one.text) >= 8 or not one.is_words
    )
    return value


def fill_env(text: str) -> str:
    """Fills each {{env.NAME}}."""
    return re.sub(r"\{\{\s*env\.(\w+)\s*\}\}", lambda found: require_env(found[1]), text)


def mask_secrets(text: str) -> str:
    """Services echo keys in their replies, and the model must not get them."""
    return mask(text, sorted(_handed_out))


def mask_environment(text: str, *, is_error: bool) -> str:
    """Code may read any variable. A result loses what is surely a secret, an error what may be one."""
    secrets = [one for name, value in os.environ.items() for one in secrets_in(name, value.strip())]
    if is_error:
        return mask_url_passwords(
            mask(text, (one for one in secrets if one.is_declared or one.is_token))
        )
    return mask(text, (one for one in secrets if one.is_declared and not one.is_words))
