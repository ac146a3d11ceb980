"""Rows of games or moves, as an Arrow stream."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ._native import Rows

if TYPE_CHECKING:
    import numpy
    import numpy.typing
    import pandas
    import pyarrow


class Table:
    """Rows that are read as they are wanted, and read again for each use.

    pyarrow, Polars and DuckDB take it as it is. Its own methods need pyarrow.
    """

    def __init__(self, rows: Rows) -> None:
        self._rows = rows

    @property
    def columns(self) -> list[str]:
        """The names of its columns."""
        return self._rows.columns

    def __arrow_c_schema__(self) -> object:
        return self._rows.schema()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._rows.stream()

    def __iter__(self) -> Iterator[pyarrow.RecordBatch]:
        """Its batches, of which only a few are in memory at once."""
        import pyarrow

        try:
            yield from pyarrow.RecordBatchReader.from_stream(self)
        except Exception:
            # Ctrl-C ends the stream with an error of Arrow's, and must reach the caller first.
            self._rows.check_signals()
            raise

    def to_arrow(self) -> pyarrow.Table:
        """All its rows, in pyarrow."""
        import pyarrow

        return pyarrow.Table.from_batches(self, pyarrow.schema(self))

    def to_pandas(self) -> pandas.DataFrame:
        """All its rows, in a frame whose columns keep Arrow's buffers and nulls."""
        return frame_of(self.to_arrow())

    def __repr__(self) -> str:
        return f"<Table of {', '.join(self.columns)}>"


def frame_of(rows: pyarrow.Table) -> pandas.DataFrame:
    """Bytes lose their fixed size, with which pandas could not read back a file that it wrote."""
    import pandas
    import pyarrow

    for at, field in enumerate(rows.schema):
        if pyarrow.types.is_fixed_size_binary(field.type):
            rows = rows.set_column(at, field.name, rows[at].cast(pyarrow.large_binary()))
    frame: pandas.DataFrame = rows.to_pandas(types_mapper=pandas.ArrowDtype)
    return frame


def _bytes(rows: Any, column: str, width: int) -> numpy.typing.NDArray[numpy.uint8]:
    import numpy
    import pyarrow

    parts = [
        numpy.frombuffer(part.buffers()[1], numpy.uint8, width * len(part), width * part.offset)
        for part in pyarrow.table(rows)[column].cast(pyarrow.binary(width)).chunks
        if len(part)
    ]
    cells = parts[0] if len(parts) == 1 else numpy.concatenate([numpy.empty(0, "u1"), *parts])
    return cells.reshape(-1, width)


def boards(rows: Any) -> numpy.typing.NDArray[numpy.uint8]:
    """The column `board` of a table or a batch, as an array of shape (n, 64).

    A square is 0 if it is empty, 1 to 6 for PNBRQK and 7 to 12 for pnbrqk; a1 is first, then b1.
    The array of a single batch shares its memory.
    """
    return _bytes(rows, "board", 64)


def legal_masks(rows: Any) -> numpy.typing.NDArray[numpy.bool_]:
    """The column `legal` of a table or a batch, as an array of shape (n, 64, 64): from and to."""
    import numpy

    bits = numpy.unpackbits(_bytes(rows, "legal", 512), axis=1, bitorder="little")
    return bits.view(numpy.bool_).reshape(-1, 64, 64)
