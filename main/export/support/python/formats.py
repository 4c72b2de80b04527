"""The `format` values that arguments are checked against. Any other passes."""

import calendar
import ipaddress
import re
from collections.abc import Callable

_LETTER = r"(?:[a-z0-9]|[^\0-\x7f\s])"
_LABEL = rf"{_LETTER}(?:(?:{_LETTER}|-){{0,61}}{_LETTER})?"
_HOSTNAME = rf"(?=.{{1,253}}\Z){_LABEL}(?:\.{_LABEL})*"
_ATOM = r"(?:[a-z0-9!#$%&'*+/=?^_`{|}~-]|[^\0-\x7f\s])+"
_OCTET = r"(?:25[0-5]|2[0-4]\d|[01]?\d\d?)"
_AMOUNT = r"\d+(?:[.,]\d+)?"


def _fitting(pattern: str, flags: int = re.IGNORECASE) -> Callable[[str], bool]:
    return lambda text: re.fullmatch(pattern, text, flags | re.ASCII) is not None


def _is_date(text: str) -> bool:
    if not _fitting(r"\d{4}-(0[1-9]|1[0-2])-\d\d")(text):
        return False
    year, month, day = map(int, text.split("-"))
    return 1 <= day <= calendar.monthrange(year, month)[1]


_is_time = _fitting(
    r"([01]\d|2[0-3]):[0-5]\d(:([0-5]\d|60)(\.\d+)?)?(Z|[+-]([01]\d|2[0-3]):?([0-5]\d)?)?"
)


def _is_date_time(text: str) -> bool:
    has_zone = _fitting(r"[T\s].*[Z+-].*")(text[10:])
    return _is_date(text[:10]) and has_zone and _is_time(text[11:])


def _is_ipv6(text: str) -> bool:
    try:
        return ipaddress.IPv6Address(text).scope_id is None
    except ValueError:
        return False


FORMATS: dict[str, Callable[[str], bool]] = {
    "date": _is_date,
    "time": _is_time,
    "date-time": _is_date_time,
    "duration": _fitting(rf"-?P(?=.)({_AMOUNT}[YMWD]){{0,4}}(T({_AMOUNT}[HMS]){{1,3}})?", 0),
    "email": _fitting(rf'(?=.{{1,64}}@)(?:{_ATOM}(?:\.{_ATOM})*|"[ -~]*")@{_HOSTNAME}'),
    "hostname": lambda text: _fitting(_HOSTNAME)(text.replace("_", "x").removesuffix(".")),
    "ipv4": _fitting(rf"{_OCTET}(?:\.{_OCTET}){{3}}"),
    "ipv6": _is_ipv6,
    "uri": _fitting(r"[a-z][a-z\d+.-]*:\S*"),
    "uri-reference": _fitting(r"\S*"),
    "url": _fitting(r"[a-z][a-z\d+.-]*://[^\s/?#]\S*"),
    "uuid": _fitting(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"),
}
