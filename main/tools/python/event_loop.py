"""One event loop for the process, since packages keep connections that belong to it.

It runs only while something is awaited, so plain code may start a loop of its own.
"""

from __future__ import annotations

import asyncio
import inspect
from contextlib import AbstractAsyncContextManager
from typing import Any

_loop: asyncio.AbstractEventLoop | None = None
_held: list[tuple[asyncio.Event, asyncio.Task[None]]] = []


def wait_for(value: Any) -> Any:
    global _loop
    if not inspect.isawaitable(value):
        return value
    if not _loop or _loop.is_closed():
        _loop = asyncio.new_event_loop()
    asyncio.set_event_loop(_loop)
    return _loop.run_until_complete(value)


def enter(manager: AbstractAsyncContextManager[Any]) -> Any:
    """Keeps it open until the session ends. One task must both enter and leave it."""

    async def start() -> Any:
        entered, done = asyncio.get_running_loop().create_future(), asyncio.Event()

        async def hold() -> None:
            async with manager as value:
                entered.set_result(value)
                await done.wait()

        task = asyncio.create_task(hold())
        await asyncio.wait([entered, task], return_when=asyncio.FIRST_COMPLETED)
        _held.append((done, task))
        return entered.result() if entered.done() else task.result()

    return wait_for(start())


def end_tasks() -> None:
    async def finish() -> None:
        while _held:
            done, task = _held.pop()
            done.set()
            await asyncio.wait([task])
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    if _loop:
        wait_for(finish())
