"""What counts as a secret, and how one is taken out of a text."""

import json
import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote

from .values import encode

_PASSWORD_NAME = (
    r"PASSWORD|PASSWD|PASSPHRASE|SECRET|CREDENTIAL|_(PASS|PWD|PW|PIN|SALT)\d*$|^(PG|DB)?PASS$"
)
_KEY_NAME = r"(KEY|TOKEN)S?(_|\d*$)|(^|_)AUTH(ORIZATION)?$"
_PUBLIC_NAME = (
    r"(^|_)(ID|NAME|USER|USERNAME|HOST|PORT|REGION|ZONE|MODEL|VERSION|SHA|COMMIT|FILE|PATH|DIR"
    r"|BUCKET|TABLE|INDEX|PREFIX|HEADER|FIELD|TYPE|LENGTH|TTL|LIMIT)$"
)
_DATA_KEY_NAME = (
    r"(^|_)(SORT|ORDER|GROUP|PARTITION|PRIMARY|FOREIGN|RANGE|CACHE|INDEX|ID|LOOKUP|ROUTING"
    r"|PROJECT|STORAGE|OBJECT|S3|PAGE)_?(KEY|TOKEN)$"
)
_KNOWN_DEFAULT = (
    r"(?i)postgres(ql)?|mysql|mariadb|mongo(db)?|redis|rabbitmq|minioadmin|elastic|neo4j|ollama"
    r"|lm-studio|root|admin|guest|user|pass(word)?|secret|example|default|test(ing)?"
    r"|dev(elopment)?|local(host)?|dummy|empty|changeme|not[-_ ]?needed|none|null|true|false"
)
_WORDS = r"(?i)(?:(?:[^\W\d_]{1,15}|[a-z]{0,2}\d{1,4}[a-z]?)(?:[\s_.,:@/\\-]+|$))+"
_PLAIN_VALUE = (
    r"(?i)[a-z][\w+.-]*://|[.~]{0,2}[/\\]|[a-z]:[/\\]|\d{4}-\d\d-\d\d|-?[\d.]{1,15}$|.*\s"
)
_URL_PASSWORD = re.compile(r"(://[^\s:/@]*:)(?!\d+[/?])(\S+)(?=@)")
_SECRET_FIELD = re.compile(
    r"""(?i)(?:password|pwd|pass|secret|key|token|sig|signature)["']?\s*[=:]\s*"""
    r"""(?:"([^"]+)"|'([^']+)'|([^\s&;,]+))"""
)


class Secret(NamedTuple):
    name: str
    text: str
    is_declared: bool  # Its name or its place says that it is a secret.

    @property
    def is_token(self) -> bool:
        return _is_token(self.text)

    @property
    def is_words(self) -> bool:
        """Whether it could turn up in ordinary text by chance."""
        if (
            self.is_token
            or len(self.text) >= 20
            or re.search("(?i)secret|passw|token|key", self.text)
        ):
            return False
        return re.fullmatch(_WORDS, self.text) is not None


def secrets_in(name: str, value: str) -> list[Secret]:
    """Nothing where the value is plainly no secret, such as SORT_KEY=created_at."""
    upper = re.sub("([a-z])([A-Z])", r"\1_\2", name).upper()
    gives_access = re.search("AUTH|SECRET|SESSION|TOKEN|APP_ID", upper) and _is_token(value)
    passwords, tokens = _secret_parts(value)
    if re.search(_PUBLIC_NAME, upper) and not gives_access and not _URL_PASSWORD.search(value):
        found = []
    elif passwords or tokens:
        is_declared = bool(passwords or re.search(f"{_PASSWORD_NAME}|{_KEY_NAME}", upper))
        found = [Secret(name, text, is_declared) for text in (value, *passwords, *tokens)]
    elif re.match("https?://", value):
        found = []
    elif re.search(_PASSWORD_NAME, upper):
        found = [Secret(name, value, True)]
    elif re.search(_DATA_KEY_NAME, upper):
        found = [Secret(name, value, True)] if _is_token(value) else []
    elif re.search(_KEY_NAME, upper):
        found = [] if re.fullmatch(r"\d{0,7}", value) else [Secret(name, value, True)]
    else:
        unsure = Secret(name, value, False)
        found = (
            [] if len(value) < 8 or unsure.is_words or re.match(_PLAIN_VALUE, value) else [unsure]
        )
    return [
        one for one in found if len(one.text) >= 4 and not re.fullmatch(_KNOWN_DEFAULT, one.text)
    ]


def mask(text: str, secrets: Iterable[Secret]) -> str:
    """Puts [NAME] for each secret: as written, percent-encoded or escaped for JSON."""
    names: dict[str, str] = {}
    for name, secret, _ in secrets:
        in_json = json.dumps(secret, ensure_ascii=False)[1:-1]
        for spelling in (secret, encode(secret), in_json, in_json.replace("/", r"\/")):
            names.setdefault(spelling, name)
    # The longest come first, since one may hold another. A short one inside a word is a coincidence.
    patterns = [
        re.escape(one) if len(one) >= 8 else rf"(?<![A-Za-z\d]){re.escape(one)}(?![A-Za-z\d])"
        for one in sorted(names, key=len, reverse=True)
    ]
    return re.sub("|".join(patterns), lambda found: f"[{names[found[0]]}]", text) if names else text


def mask_url_passwords(text: str) -> str:
    return _URL_PASSWORD.sub(
        lambda found: found[0] if re.fullmatch(r"\[\w+\]", found[2]) else f"{found[1]}[password]",
        text,
    )


def _is_token(text: str) -> bool:
    """A long run of letters and digits that no person made up."""
    runs = re.findall(r"[A-Za-z\d]{12,}", text)
    if any(
        re.search(r"\d\D+\d|\D\d{8}", run) or len(re.findall("[a-z][A-Z]", run)) > 4 for run in runs
    ):
        return True
    opening = r"(sk|pk|rk|gh[pousr]|xox[a-z]|glpat|hf)[-_]|[\da-f]{8}(-[\da-f]{4}){3}-"
    return len(text) >= 16 and re.match(opening, text) is not None


def _secret_parts(value: str) -> tuple[list[str], list[str]]:
    """The password in a URL, a connection string or a JSON text, and the tokens in a longer text."""
    passwords = [password for _, password in _URL_PASSWORD.findall(value)]
    fields = ["".join(groups) for groups in _SECRET_FIELD.findall(value)]
    if "://" in value:
        without_host = re.sub(r"(://|@)[\w.-]+(?=(:\d+)?([/?]|$))", r"\1", value, count=1)
        pieces = re.split("[/?&=:@]", without_host)
    else:
        pieces = re.split(r"\s+|\\n", value)
    tokens = [piece for piece in pieces if piece != value and _is_token(piece)]
    return [*passwords, *map(unquote, passwords), *fields], tokens
