"""Pydantic models that say and check exactly what a JSON Schema does.

Given a model itself, LangChain would send an optional field as nullable, and convert "10" to 10.
So a tool sends `Args.parameters()`, and validates its own arguments.
"""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, Optional, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import core_schema

from .defaults import with_defaults
from .formats import FORMATS
from .patterns import compile_pattern
from .values import composed


class Arguments(BaseModel):
    """Takes keys that it does not know, and converts no value to another type."""

    model_config = ConfigDict(strict=True, extra="allow", protected_namespaces=())

    @classmethod
    @cache
    def parameters(cls) -> dict[str, Any]:
        """The JSON Schema that the model gets."""
        return cls.model_json_schema(schema_generator=_ExactSchema)

    @classmethod
    def checked(cls, arguments: dict[str, Any]) -> dict[str, Any]:
        """Validates arguments, and returns them as plain data with their defaults."""
        cls.model_validate(arguments)
        return with_defaults(cls.parameters(), arguments)

    @model_validator(mode="wrap")
    @classmethod
    def _read(cls, value: Any, validate: Any) -> Any:
        try:
            return validate(_with_integers(value))
        except ValidationError:
            return validate(_with_integers(composed(value)))


def _with_integers(value: Any) -> Any:
    """In JSON, 3.0 is an integer."""
    if isinstance(value, dict):
        return {key: _with_integers(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_integers(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


@dataclass(eq=False)
class Text:
    """A string's `pattern` and `format`. Pydantic's own patterns are of another dialect."""

    pattern: str | None = None
    format: str | None = None

    def _check(self, text: str) -> str:
        if self.pattern and not compile_pattern(self.pattern).search(composed(text)):
            raise ValueError(f"must match {self.pattern}")
        if self.format in FORMATS and not FORMATS[self.format](text):
            raise ValueError(f"must have the format {self.format}")
        return text

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return core_schema.no_info_after_validator_function(self._check, handler(source))

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> Any:
        given = {key: value for key, value in vars(self).items() if value is not None}
        return handler(schema) | given


if TYPE_CHECKING:
    T = TypeVar("T")
    Omittable = Optional[T]
    Nullable = Optional[T]
else:

    class Omittable:
        """A field that may be left out, and is then None, but may not be sent as null."""

        def __class_getitem__(cls, item):
            return Annotated[item, cls()]

    class Nullable:
        """As `item | None`, but sent as a list of types."""

        def __class_getitem__(cls, item):
            return Annotated[item | None, cls()]

        def __get_pydantic_json_schema__(self, schema, handler):
            outer = handler(schema)
            inner, _ = outer.pop("anyOf")
            return inner | outer | {"type": [inner["type"], "null"]}


class _ExactSchema(GenerateJsonSchema):
    """Leaves out what Pydantic adds of its own: titles, references and sorted keys."""

    def sort(self, value: Any, parent_key: str | None = None) -> Any:
        return value

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def dict_schema(self, schema: Any) -> Any:
        values = self.generate_inner(schema["values_schema"]) if "values_schema" in schema else {}
        return {"type": "object", "additionalProperties": values} if values else {"type": "object"}

    def generate_inner(self, schema: Any) -> Any:
        generated = super().generate_inner(schema)
        ref = generated.pop("$ref", None)
        return self.get_schema_from_definitions(ref) | generated if ref else generated

    def model_schema(self, schema: Any) -> Any:
        generated = super().model_schema(schema)
        model = schema["cls"]
        del generated["title"]
        if generated.get("additionalProperties") is True:
            del generated["additionalProperties"]
        for name, field in model.model_fields.items():
            if any(isinstance(item, Omittable) for item in field.metadata):
                del generated["properties"][field.alias or name]["default"]
        return generated | model.model_config.get("json_schema_extra", {})
