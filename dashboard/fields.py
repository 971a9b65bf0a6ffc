"""Columns that hold any text. PostgreSQL's `text` and `jsonb` both refuse the NUL character."""

from typing import TYPE_CHECKING, Any

from django.db import models

from memory_core.jsonio import dumps, loads

if TYPE_CHECKING:
    _Text = models.TextField[str, str]
    _Field = models.Field[Any, Any]
else:
    _Text = models.TextField
    _Field = models.Field

# A noncharacter, which real text does not hold.
_ESCAPE = "\uffff"


class AnyText(_Text):
    def get_prep_value(self, value: Any) -> Any:
        return value and str(value).replace(_ESCAPE, f"{_ESCAPE}1").replace("\0", f"{_ESCAPE}0")

    def from_db_value(self, value: str | None, *_: object) -> str | None:
        return value and value.replace(f"{_ESCAPE}0", "\0").replace(f"{_ESCAPE}1", _ESCAPE)


class AnyJson(_Field):
    """JSON kept as bytes. It takes msgspec structs too, and gives back plain values."""

    def get_internal_type(self) -> str:
        return "BinaryField"

    def get_prep_value(self, value: Any) -> bytes | None:
        return None if value is None else dumps(value)

    def from_db_value(self, value: bytes | None, *_: object) -> Any:
        return None if value is None else loads(value)
