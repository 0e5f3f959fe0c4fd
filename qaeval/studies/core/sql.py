"""Plain SQL, for what is done while workers wait for their turn: each task's statements, and changes to many rows.

Django takes several times as long to write such a statement as the database takes to run it. Each one must work on both
SQLite and PostgreSQL. Anywhere else, use querysets.
"""

from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django.db import DEFAULT_DB_ALIAS, transaction
from django.db.models import DateTimeField

from qaeval.models.pending import with_hidden

_TIME: "DateTimeField[datetime, datetime]" = DateTimeField()


def run(statement: str, *parameters: object) -> list[tuple[Any, ...]]:
    """Returns the rows as the driver gives them, so use `objects` to read times or JSON."""
    values: list[Any] = [time(p) if isinstance(p, datetime) else p for p in parameters]
    with transaction.get_connection().cursor() as cursor:
        cursor.execute(statement, values)
        return cursor.fetchall() if cursor.description else []


def time(moment: datetime) -> Any:
    """As a parameter of `each`."""
    return _TIME.get_db_prep_value(moment, transaction.get_connection())


def each(statement: str, rows: Iterable[Iterable[Any]]) -> None:
    """Run a statement once for each row of parameters."""
    with transaction.get_connection().cursor() as cursor:
        cursor.executemany(statement, [tuple(row) for row in rows])


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read inside sees the same moment, and no writer waits."""
    connection = transaction.get_connection()
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic():
            run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    else:
        run("BEGIN DEFERRED")  # atomic() would take the write lock.
        try:
            yield
        finally:
            run("ROLLBACK")


def objects(model: Any, where: str, *parameters: object, columns: str = "*") -> list[Any]:
    """Any column that is left out is fetched when it is first used."""
    return list(with_hidden(model).raw(f"SELECT {columns} FROM {model._meta.db_table} WHERE {where}", parameters))


def known(model: Any, **values: object) -> Any:
    """A stored row of which some columns are known. Name them in the model's order. Others are fetched when used."""
    return model.from_db(DEFAULT_DB_ALIAS, list(values), list(values.values()))


def places(values: Sized, each: str = "%s") -> str:
    return ", ".join([each] * len(values))


def row_lock() -> str:
    """The end of a SELECT that locks its rows. SQLite has none, since its transactions lock the whole database."""
    return "FOR NO KEY UPDATE" if transaction.get_connection().vendor == "postgresql" else ""
