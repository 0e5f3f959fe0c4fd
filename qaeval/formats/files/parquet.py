"""Parquet. pyarrow is slow to import, so this module is imported only for such a file."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import pyarrow.compute
import pyarrow.parquet

from qaeval.errors import FileError
from qaeval.formats import limits
from qaeval.formats.files.streams import File
from qaeval.formats.rows import Layout, Place, Row

_BATCH = 256
_LIST_ITEM = 50
"""About how many bytes Python needs for an item, besides its text."""


def count_rows(file: File) -> int:
    with _opened(file) as table:
        return int(table.metadata.num_rows)


def rows(file: File, layout: Layout) -> Iterator[Row]:
    with _opened(file) as table:
        found = layout.match(table.schema_arrow.names, file.name, None)
        groups = map(table.metadata.row_group, range(table.metadata.num_row_groups))
        sizes = [group.total_byte_size for group in groups]
        file.allowance.check_rows(table.metadata.num_rows)
        file.allowance.check_size(sum(sizes))
        if file.allowance.rows:
            _check_lists(file, table, set(found.values()))
        # A value that repeats is stored once, so each row may unpack to as much as its whole group declares.
        batch_size = min(_BATCH, max(1, limits.LARGEST_UNPACKED // 2 // max([1, *sizes])))
        size = number = 0
        for batch in table.iter_batches(batch_size, columns=list(dict.fromkeys(found.values())), use_threads=False):
            size += batch.nbytes
            file.allowance.check_size(size)
            for value in batch.to_pylist():
                number += 1
                yield Row(Place(file.name, number), {ours: value.get(theirs) for ours, theirs in found.items()})


def _check_lists(file: File, table: Any, names: set[str]) -> None:
    """One row's list may repeat a long text without end, so lists are measured while their texts are still shared."""
    size = 0
    for leaf in table.schema:
        if not leaf.max_repetition_level or not any(leaf.path.startswith(f"{name}.") for name in names):
            continue
        shared = pyarrow.parquet.ParquetFile(file.stream, metadata=table.metadata, read_dictionary=[leaf.path])
        for group in range(table.num_row_groups):
            # The chunk's own metadata would tell sooner, but pyarrow aborts the process if that is damaged.
            with suppress(OSError, NotImplementedError):  # Not every encoding shares texts. Damage shows later.
                size += sum(map(_size, shared.read_row_group(group, [leaf.path], use_threads=False)[0].chunks))
            file.allowance.check_size(size)


def _size(array: Any) -> int:
    if isinstance(array, pyarrow.StructArray):
        return sum(map(_size, array.flatten()))
    if hasattr(array, "values"):
        return _size(array.values)
    size = _LIST_ITEM * len(array)
    if isinstance(array, pyarrow.DictionaryArray):
        size += pyarrow.compute.binary_length(array.dictionary).take(array.indices).sum().as_py() or 0
    return size


@contextmanager
def _opened(file: File) -> Iterator[Any]:
    try:
        yield pyarrow.parquet.ParquetFile(file.stream, buffer_size=1 << 20, pre_buffer=False)
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise FileError(file.name, f"not a readable parquet file ({str(error).strip()}).") from error
