"""Imports the user's modules, and forgets them again. Packages stay loaded."""

from __future__ import annotations

import functools
import importlib
import importlib.machinery
import importlib.util
import os
import sys
from types import CodeType, ModuleType
from typing import Any

from .mcp_tools import keep_servers_from_running
from .tool import is_users_file, users_modules

_SEARCH_PATH = list(sys.path)
_read_code = importlib.machinery.SourceFileLoader.get_code


@functools.lru_cache(maxsize=2000)
def _compile(source: bytes, path: str) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True)


def _get_code(loader: importlib.machinery.SourceFileLoader, name: str) -> CodeType | None:
    """The user's folders get no `__pycache__`, which would also miss an edit made within the same second."""
    if not is_users_file(loader.path):
        return _read_code(loader, name)
    source = loader.get_data(loader.path)
    keep_servers_from_running(source)
    return _compile(source, loader.path)


importlib.machinery.SourceFileLoader.get_code = _get_code


def import_module(path: str, python: dict[str, Any]) -> ModuleType:
    name, (root, *others) = python["name"], python["roots"]
    if "copy" in python:
        # An editable install names the original's folders.
        original, copy = python["copy"]["original"], python["copy"]["root"]
        sys.path[:] = [
            copy + entry[len(original) :]
            if (entry + os.sep).startswith(original + os.sep) and is_users_file(entry + os.sep)
            else entry
            for entry in sys.path
        ]
    # Only its own root may hide an installed package, as when Python runs a script.
    sys.path[:] = dict.fromkeys([root, *sys.path, *others, os.path.dirname(path)])
    importlib.invalidate_caches()
    if "." not in name and not path.endswith("__init__.py"):
        return _import_file(path, name)
    module = importlib.import_module(name)
    if not _is_at(module, path):
        raise ImportError(f"`{name}` is already the name of {module.__file__}")
    return module


def _is_at(module: ModuleType, path: str) -> bool:
    return os.path.realpath(getattr(module, "__file__", None) or "") == path


def _import_file(path: str, name: str) -> ModuleType:
    """Under its own name where that is free, so that another module which imports it shares its state."""
    while name in sys.modules and not _is_at(sys.modules[name], path):
        name += "_"
    if name not in sys.modules:
        spec = importlib.util.spec_from_loader(name, importlib.machinery.SourceFileLoader(name, path))
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def forget_users_modules() -> None:
    for name in users_modules():
        # A package may still hold one of its functions, which would keep its connections open.
        vars(sys.modules.pop(name)).clear()
    sys.path[:] = _SEARCH_PATH
