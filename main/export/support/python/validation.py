"""Checks arguments against a JSON Schema. LangChain sends one, but never applies it."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from jsonschema import Draft7Validator, Draft201909Validator, Draft202012Validator, validators
from jsonschema.exceptions import ValidationError as Mistake
from pydantic_core import PydanticCustomError, ValidationError

from .defaults import with_defaults
from .formats import FORMATS
from .patterns import compile_pattern
from .values import composed, is_number


def check_arguments(parameters: dict[str, Any], arguments: dict[str, Any]) -> Any:
    """Returns the arguments with their defaults, or raises the error that LangChain expects."""
    # A `$schema` would bring in a stock validator, without the keywords below.
    schema = {key: value for key, value in parameters.items() if key != "$schema"}
    errors: list[Any] = [
        {
            "type": PydanticCustomError("json_schema", "{text}", {"text": mistake.message}),
            "loc": tuple(mistake.absolute_path) or ("arguments",),
            "input": mistake.instance,
        }
        for mistake in _Validator(composed(schema)).iter_errors(composed(arguments))
    ]
    if errors:
        raise ValidationError.from_exception_data("the tool's arguments", errors)
    return with_defaults(parameters, arguments)


def _pattern(validator: Any, pattern: str, value: Any, schema: Any) -> Iterator[Mistake]:
    if isinstance(value, str) and not compile_pattern(pattern).search(value):
        yield Mistake(f"{value!r} must match {pattern}")


def _format(validator: Any, name: str, value: Any, schema: Any) -> Iterator[Mistake]:
    if isinstance(value, str) and name in FORMATS and not FORMATS[name](value):
        yield Mistake(f"{value!r} must have the format {name}")


def _multiple_of(validator: Any, step: float, value: Any, schema: Any) -> Iterator[Mistake]:
    """In decimal, so that 0.3 is a multiple of 0.1."""
    if is_number(value) and Fraction(str(value)) % Fraction(str(step)):
        yield Mistake(f"{value!r} must be a multiple of {step}")


def _items(validator: Any, items: Any, value: Any, schema: Any) -> Iterator[Mistake]:
    draft = Draft201909Validator if isinstance(items, list) else Draft202012Validator
    yield from draft.VALIDATORS["items"](validator, items, value, schema)


_Validator = validators.extend(
    Draft202012Validator,
    {
        "pattern": _pattern,
        "format": _format,
        "multipleOf": _multiple_of,
        "items": _items,
        "additionalItems": Draft201909Validator.VALIDATORS["additionalItems"],
        "dependencies": Draft7Validator.VALIDATORS["dependencies"],
    },
)
