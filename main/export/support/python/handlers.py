"""Runs your own code as a tool's body."""

import asyncio
import inspect
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from typing import Any

from langchain_core.tools import ToolException

from .env import mask_environment
from .values import as_text


def run_handler(handle: Callable[[Any], Any], args: Any) -> str:
    """Gives the text that the model gets. Neither it nor an error holds a secret."""
    with masked_errors():
        result = finish(handle(args))
    return mask_environment(as_text(result), is_error=False)


def finish(result: Any) -> Any:
    """Awaits a coroutine on a thread of its own, since this one may have a loop running."""
    if not inspect.iscoroutine(result):
        return result
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(copy_context().run, asyncio.run, result).result()


@contextmanager
def masked_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        masked = mask_environment(str(error), is_error=True)
        # An error that is left as it is keeps its class, by which LangGraph knows an interrupt.
        if masked == str(error):
            raise
        raise ToolException(masked) from None
