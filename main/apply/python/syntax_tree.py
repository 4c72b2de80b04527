"""Turns a JSON list of Python sources into their syntax trees. It runs none of them."""

from __future__ import annotations

import ast
import itertools
import json
import re
import sys
from typing import Any


def length(text: str) -> int:
    """As JavaScript counts it."""
    return len(text.encode("utf-16-le")) // 2


def tree_of(source: str) -> Any:
    text = source.lstrip("\ufeff")
    lines = re.split(r"(?<=\n)|(?<=\r)(?!\n)", text)
    starts = list(itertools.accumulate(map(length, lines), initial=len(source) - len(text)))

    def offset(line: int, column: int) -> int:
        return starts[line - 1] + length(lines[line - 1].encode()[:column].decode())

    def plain(node: Any) -> Any:
        if isinstance(node, list):
            return [plain(item) for item in node]
        if not isinstance(node, ast.AST):
            return node if isinstance(node, str) else None
        if isinstance(node, ast.Constant):
            fields = {"text": plain(node.value)}
        else:
            is_opaque = isinstance(node, ast.JoinedStr)
            fields = {key: plain(value) for key, value in ast.iter_fields(node) if key != "ctx" and not is_opaque}
        if hasattr(node, "lineno"):
            fields.update(start=offset(node.lineno, node.col_offset), end=offset(node.end_lineno, node.end_col_offset))
        return {**{key: value for key, value in fields.items() if value is not None}, "type": type(node).__name__}

    try:
        return plain(ast.parse(text))
    except (SyntaxError, ValueError, RecursionError):
        return None


json.dump([tree_of(source) for source in json.load(sys.stdin.buffer)], sys.stdout)
