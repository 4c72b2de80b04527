"""Regular expressions with the meaning that they have in JSON Schema, which is JavaScript's."""

import re
from functools import cache
from unicodedata import normalize

_TOKEN = re.compile(r"\\[pPu]\{[^}]*\}|\\k<\w+>|\\c[A-Za-z]|\\.|\(\?<(?![=!])|\[\^?\]|.", re.DOTALL)
_LINE_BREAKS = r"\n\r\u2028\u2029"
# In Python, these would take the digits and letters of every script.
_SETS = {
    r"\d": "0-9",
    r"\D": r"\x00-/:-\U0010ffff",
    r"\w": "0-9A-Za-z_",
    r"\W": r"\x00-/:-@\[-^`{-\U0010ffff",
}
_OUTSIDE_SETS = {
    r"\b": r"(?a:\b)",
    r"\B": r"(?a:\B)",
    r"\z": r"\Z",
    "(?<": "(?P<",
    "[]": "(?!)",
    "[^]": r"[\s\S]",
}


@cache
def compile_pattern(pattern: str, flags: str = "") -> re.Pattern[str]:
    """Python's own syntax is taken too, such as flags at the start."""
    if inline := re.match(r"\(\?([aimsux]+)\)", pattern):
        flags, pattern = flags + inline[1], pattern[inline.end() :]
    outside = _OUTSIDE_SETS | {
        ".": r"[\s\S]" if "s" in flags else f"[^{_LINE_BREAKS}]",
        "^": f"(?<![^{_LINE_BREAKS}])" if "m" in flags else "^",
        "$": f"(?![^{_LINE_BREAKS}])" if "m" in flags else r"\Z",
    }
    source = ""
    in_set = False
    for token in _TOKEN.findall(normalize("NFC", pattern)):
        if token in _SETS:
            source += _SETS[token] if in_set else f"[{_SETS[token]}]"
        elif token.startswith(r"\u{"):
            source += re.escape(chr(int(token[3:-1], 16)))
        elif token.startswith(r"\k<"):
            source += f"(?P={token[3:-1]})"
        elif token.startswith(r"\c"):
            source += re.escape(chr(ord(token[2]) % 32))
        elif in_set:
            source += "\\" + token if token[0] in "[&|~" else token
            in_set = token not in ("]", "[]", "[^]")
        else:
            source += outside.get(token, token)
            in_set = token == "["
    options = re.IGNORECASE * ("i" in flags) | re.VERBOSE * ("x" in flags)
    try:
        return re.compile(source, options)
    except re.error:
        # Only this package knows \p{...}, and a lookbehind of varying length.
        import regex

        return regex.compile(source, options)
