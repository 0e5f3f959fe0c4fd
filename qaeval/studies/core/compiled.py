"""Queries that are turned into SQL once, for the path that every task takes.

Django spends several times as long on writing a query's SQL as SQLite does on running it. A function that returns a
queryset is therefore called once, with placeholders for its arguments, and its SQL is kept:

    @compiled.query
    def _questions(document: int) -> QuerySet[Question]:
        return Question.objects.filter(document=document)

Whatever varies must be a positional argument, the time included. The function may branch on booleans and on None,
since each such case, like each length of a list, is compiled by itself. Other arguments can only be handed to lookups.
For a list of ids, write `question__id__in`: `question__in` takes no placeholders.
"""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import wraps
from itertools import count
from typing import Any, TypeVar, TypeVarTuple

from django.db import DEFAULT_DB_ALIAS, DatabaseError, connections, transaction
from django.db.models import Model, QuerySet, Value
from django.db.models.query import ModelIterable, ValuesListIterable, get_related_populators

Arguments = TypeVarTuple("Arguments")
Row = TypeVar("Row")
Saved = TypeVar("Saved", bound=Model)

FEW = 32
"""Longer lists go through Django in the usual way, where many rows share its overhead."""


class _Placeholder(Value):
    def __init__(self, example: object, position: int) -> None:
        super().__init__(example)
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


class _Select:
    def __init__(self, queryset: Any) -> None:
        if queryset._iterable_class not in (ModelIterable, ValuesListIterable):
            raise TypeError("A compiled query gives objects, or the tuples of values_list.")
        self.compiler = compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.parameters = compiler.as_sql()
        if not all(isinstance(parameter, _Placeholder | int) for parameter in self.parameters):
            raise TypeError("Texts and times must be arguments of a compiled query, or they would never change.")
        columns = [column for column, *_ in compiler.select]
        self.converters = compiler.get_converters(columns)
        self.model: Any = queryset.model if queryset._iterable_class is ModelIterable else None
        if self.model:
            self.own = compiler.klass_info["select_fields"]
            self.names = [columns[position].target.attname for position in self.own]
            # The stubs describe Django 6.1, where this takes one more argument.
            self.related = get_related_populators(compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS)  # type: ignore[call-arg]

    def run(self, values: Sequence[object]) -> list[Any]:
        connection = connections[DEFAULT_DB_ALIAS]
        values = [connection.ops.adapt_datetimefield_value(v) if isinstance(v, datetime) else v for v in values]
        with connection.cursor() as cursor:
            cursor.execute(self.sql, [p if isinstance(p, int) else values[p.position] for p in self.parameters])
            rows = cursor.fetchall()
        if self.converters:
            rows = list(map(tuple, self.compiler.apply_converters(rows, self.converters)))
        return list(map(self._object, rows)) if self.model else rows

    def _object(self, row: Sequence[object]) -> Model:
        made: Model = self.model.from_db(DEFAULT_DB_ALIAS, self.names, [row[position] for position in self.own])
        for related in self.related:
            related.populate(row, made)
        return made


def query(build: Callable[[*Arguments], QuerySet[Any, Row]]) -> Callable[[*Arguments], list[Row]]:
    selects: dict[tuple[object, ...], _Select] = {}

    @wraps(build)
    def run(*arguments: *Arguments) -> list[Row]:
        if any(isinstance(argument, list) and not 0 < len(argument) <= FEW for argument in arguments):
            return list(build(*arguments))
        case = tuple(map(_case, arguments))
        if case not in selects:
            positions = count()
            selects[case] = _Select(build(*(_stand_in(argument, positions) for argument in arguments)))
        lists = (argument if isinstance(argument, list) else [argument] for argument in arguments)
        return selects[case].run([value for values in lists for value in values])

    return run


def insert(rows: list[Saved]) -> list[Saved]:
    """`bulk_create`, for a model whose id the database gives."""
    if not rows:
        return rows
    model = type(rows[0])
    if len(rows) > FEW:
        return model._default_manager.bulk_create(rows)
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    places = ", ".join([f"({', '.join(['%s'] * len(fields))})"] * len(rows))
    columns = ", ".join(f'"{field.column}"' for field in fields)
    ids = _write(f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES {places} RETURNING "id"', rows, fields)
    for row, pk in zip(rows, ids, strict=True):
        row.pk, row._state.adding, row._state.db = pk, False, DEFAULT_DB_ALIAS
    return rows


def insert_many(rows: Sequence[Model]) -> int:
    """`bulk_create` with one prepared statement, for rows whose ids aren't needed. Returns their number."""
    if rows:
        connection, meta = connections[DEFAULT_DB_ALIAS], rows[0]._meta
        fields = [field for field in meta.concrete_fields if not field.primary_key]
        columns, places = ", ".join(f'"{field.column}"' for field in fields), ", ".join(["%s"] * len(fields))
        values = [[f.get_db_prep_save(getattr(row, f.attname), connection) for f in fields] for row in rows]
        with transaction.mark_for_rollback_on_error(), connection.cursor() as cursor:
            cursor.executemany(f'INSERT INTO "{meta.db_table}" ({columns}) VALUES ({places})', values)
    return len(rows)


def update(rows: Sequence[Saved], *names: str) -> None:
    """`bulk_update`."""
    if len(rows) > FEW:
        type(rows[0])._default_manager.bulk_update(rows, names, batch_size=500)
        return
    for row in rows:
        fields: list[Any] = [row._meta.get_field(name) for name in names]
        changes = ", ".join(f'"{field.column}" = %s' for field in fields)
        sql = f'UPDATE "{row._meta.db_table}" SET {changes} WHERE "id" = %s RETURNING "id"'
        if not _write(sql, [row], [*fields, row._meta.pk]):
            raise DatabaseError(f"{row._meta.label} {row.pk} has been deleted.")


def refresh(row: Saved, found: Sequence[Saved]) -> None:
    """`refresh_from_db`, from what a query found. The objects that `row` still points to are kept."""
    if not found:
        raise type(row).DoesNotExist(f"{row._meta.label} {row.pk} has been deleted.")  # type: ignore[attr-defined]
    for field in row._meta.concrete_fields:
        setattr(row, field.attname, getattr(found[0], field.attname))
    row._state.fields_cache.update(found[0]._state.fields_cache)


def _write(sql: str, rows: Sequence[Model], fields: Sequence[Any]) -> list[int]:
    connection = connections[DEFAULT_DB_ALIAS]
    values = [f.get_db_prep_save(f.pre_save(row, row._state.adding), connection) for row in rows for f in fields]
    with transaction.mark_for_rollback_on_error(), connection.cursor() as cursor:
        cursor.execute(sql, values)
        return sorted(pk for (pk,) in cursor.fetchall())


def _case(argument: object) -> object:
    if isinstance(argument, list):
        return list, len(argument)
    return argument if argument is None or isinstance(argument, bool) else type(argument)


def _stand_in(argument: Any, positions: Iterator[int]) -> Any:
    if isinstance(argument, list):
        return [_Placeholder(value, next(positions)) for value in argument]
    position = next(positions)
    return argument if argument is None or isinstance(argument, bool) else _Placeholder(argument, position)
