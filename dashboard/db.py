"""Write transactions, locks, and bulk statements for the paths where the ORM's cost per row would dominate."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from enum import IntEnum
from functools import cache
from typing import Any, TypeVar

from django.db import InterfaceError, OperationalError, connection, connections, models, transaction

from dashboard.fields import AnyJson, AnyText

logger = logging.getLogger(__name__)

T = TypeVar("T")
Row = Sequence[Any]

# The database is away, locked for too long, or out of disk: the same request can succeed later.
UNAVAILABLE = (OperationalError, InterfaceError)
MAX_PARAMETERS = 900

# SQLite makes a second writer poll. Threads of one process queue here instead.
_sqlite_turn = threading.RLock()
_outages = 0


class Lock(IntEnum):
    MIGRATION = 1
    PROJECT = 2
    ANALYSIS = 3
    CLEAN_UP = 4


def is_sqlite() -> bool:
    return connection.vendor == "sqlite"


@contextmanager
def writing() -> Iterator[None]:
    """A write transaction. Do nothing slow inside it: on SQLite it holds up every other writer."""
    with _taking_turns() if is_sqlite() else nullcontext(), transaction.atomic():
        yield


@contextmanager
def _taking_turns() -> Iterator[None]:
    """When one writer gives up on the database, those that queued behind it do too, rather than each wait as long."""
    global _outages
    known = _outages
    with _sqlite_turn:
        if _outages != known:
            raise OperationalError("the database has just refused another writer")
        try:
            yield
        except UNAVAILABLE:
            _outages += 1
            raise


@contextmanager
def reconnecting() -> Iterator[None]:
    """For long-lived threads: after an outage, the next use opens a new connection."""
    try:
        yield
    except UNAVAILABLE:
        connection.close()
        raise


@contextmanager
def riding_out_outages() -> Iterator[None]:
    """For tasks, which the sweep starts again once the database is back."""
    try:
        with reconnecting():
            yield
    except UNAVAILABLE as error:
        logger.warning("The database is away (%s).", type(error).__name__)


def empty_journal() -> None:
    """SQLite's journal holds earlier versions of pages, deleted text included."""
    with _sqlite_turn:
        query("PRAGMA wal_checkpoint(TRUNCATE)")


def row_lock(strength: str = "NO KEY UPDATE") -> str:
    """The clause that locks selected rows until the transaction ends. SQLite has one writer at a time anyway."""
    return "" if is_sqlite() else f" FOR {strength}"


def lock_projects(project_ids: Iterable[int]) -> None:
    """Until the transaction ends, nobody else adds or deletes these projects' messages."""
    if not is_sqlite():
        for project_id in sorted(set(project_ids)):
            query("SELECT pg_advisory_xact_lock(%s)", [_lock_key(Lock.PROJECT, project_id)])


@contextmanager
def holding(kind: Lock, number: int = 0, *, wait: bool = False) -> Iterator[bool]:
    """A lock across machines, which a killed process gives up at once. On SQLite it is always granted."""
    if is_sqlite():
        yield True
        return
    key = [_lock_key(kind, number)]
    held = query("SELECT pg_advisory_lock(%s)" if wait else "SELECT pg_try_advisory_lock(%s)", key)[0][0] is not False
    try:
        yield held
    finally:
        if held:
            query("SELECT pg_advisory_unlock(%s)", key)


def query(sql: str, parameters: Row = ()) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return list(cursor.fetchall()) if cursor.description else []


def chunks(items: Sequence[T], size: int = MAX_PARAMETERS) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


class Columns:
    """Some columns of a model's table, read and written as tuples."""

    def __init__(self, model: type[models.Model], names: str) -> None:
        self._model, self._names = model, names
        self._table = model._meta.db_table
        self._quoted = [f'"{name}"' for name in names.split()]

    def select(self, where: str, parameters: Row) -> list[Row]:
        rows = query(f"SELECT {', '.join(self._quoted)} FROM {self._table} WHERE {where}", parameters)
        return _convert(rows, _converters(self._model, self._names, reading=True))

    def select_in(self, column: str, values: Sequence[Any], where: str = "TRUE", parameters: Row = ()) -> list[Row]:
        return [
            row
            for chunk in chunks(values)
            for row in self.select(f"{where} AND {column} IN ({_marks(len(chunk))})", [*parameters, *chunk])
        ]

    def insert(self, rows: Sequence[Row], suffix: str = "") -> list[tuple[Any, ...]]:
        """`suffix` is an ON CONFLICT or RETURNING clause."""
        returned = []
        for chunk in chunks(self._prepared(rows), MAX_PARAMETERS // len(self._quoted)):
            values = ", ".join([f"({_marks(len(self._quoted))})"] * len(chunk))
            sql = f"INSERT INTO {self._table} ({', '.join(self._quoted)}) VALUES {values} {suffix}"
            returned += query(sql, [value for row in chunk for value in row])
        return returned

    def upsert(self, rows: Sequence[Row], keys: int) -> None:
        """The first `keys` columns identify a row."""
        changes = ", ".join(f"{name} = excluded.{name}" for name in self._quoted[keys:])
        self.insert(rows, f"ON CONFLICT ({', '.join(self._quoted[:keys])}) DO UPDATE SET {changes}")

    def update(self, rows: Sequence[Row], keys: int = 1) -> None:
        """The first `keys` columns identify a row."""
        if rows:
            terms = [f"{name} = %s" for name in self._quoted]
            sql = f"UPDATE {self._table} SET {', '.join(terms[keys:])} WHERE {' AND '.join(terms[:keys])}"
            with connection.cursor() as cursor:
                cursor.executemany(sql, [(*row[keys:], *row[:keys]) for row in self._prepared(rows)])

    def _prepared(self, rows: Sequence[Row]) -> list[Row]:
        return _convert(rows, _converters(self._model, self._names, reading=False))


@cache
def _converters(model: type[models.Model], names: str, reading: bool) -> dict[int, Callable[[Any], Any]]:
    converters: dict[int, Callable[[Any], Any]] = {}
    database = connections["default"]
    for index, field in enumerate(map(model._meta.get_field, names.split())):
        if isinstance(field, AnyText | AnyJson):
            converters[index] = field.from_db_value if reading else field.get_prep_value
        elif isinstance(field, models.DateTimeField) and is_sqlite():
            ops: Any = database.ops
            converters[index] = (
                (lambda value, ops=ops: ops.convert_datetimefield_value(value, None, database))  # type: ignore[misc]
                if reading
                else ops.adapt_datetimefield_value
            )
    return converters


def _convert(rows: Sequence[Row], converters: dict[int, Callable[[Any], Any]]) -> list[Row]:
    converted = [list(row) for row in rows]
    for index, convert in converters.items():
        for row in converted:
            row[index] = convert(row[index])
    return list(converted)


def _marks(count: int) -> str:
    return ", ".join(["%s"] * count)


def _lock_key(kind: Lock, number: int) -> int:
    return kind << 56 | number
