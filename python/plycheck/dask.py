"""The tables and `verify` on a Dask cluster. It needs `pip install "plycheck[dask]"`.

A partition is one shard of one file, and reading it has no other effect, so Dask can simply run it
again when a worker dies. Every worker must find the files under the same paths.
"""

from __future__ import annotations

import math
import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar, cast

import dask.dataframe
import distributed
import pandas
import pyarrow
import pyarrow.compute
from dask.delayed import delayed

import plycheck

from . import _warnings
from ._input import READING_OPTIONS, TABLE_OPTIONS, Options, Paths, cleaning, listed, names, request
from ._native import inputs
from ._table import frame_of

__all__ = ["games", "moves", "verify"]

# How many bytes on disk make a partition: about 50,000 Lichess games when packed with zstd.
_PARTITION_BYTES = 16 << 20
# A partition of wide rows is smaller, so that it takes about this much memory at most.
_PARTITION_MEMORY = 512 << 20
# Bare moves, packed with zstd, take the least room on disk.
_LEAST_BYTES_A_MOVE = 2
_BYTES_A_TEXT = 40
# Where a shard cannot seek, each unpacks the whole file.
_MOST_SHARDS_WITHOUT_SEEKING = 64

_T = TypeVar("_T")
_Versions = list[tuple[int, int]]


class _Input(NamedTuple):
    """Files whose games are numbered together, and into how many partitions they are cut."""

    paths: list[str]
    shards: int
    # What a single run calls each, since a worker needs its absolute path.
    names: list[str]


def _bytes_for_moves(schema: pyarrow.Schema) -> int:
    """How many bytes on disk make a partition of moves with these columns."""
    widths = (
        _BYTES_A_TEXT if it == pyarrow.large_string() else it.byte_width for it in schema.types
    )
    return min(_PARTITION_BYTES, _PARTITION_MEMORY * _LEAST_BYTES_A_MOVE // sum(widths))


def _shards(path: str, can_seek: bool, partition_bytes: int | None) -> int:
    """`partition_bytes` is None for a job without rows, which gains only where a shard can seek."""
    if partition_bytes is None and not can_seek:
        return 1
    shards = math.ceil(os.path.getsize(path) / (partition_bytes or _PARTITION_BYTES))
    if can_seek or shards <= _MOST_SHARDS_WITHOUT_SEEKING:
        return shards
    advice = "repack it with pzstd, split it, or pass `shards`"
    message = f"a shard cannot seek in {path}, so its partitions may not fit in memory; {advice}"
    warnings.warn(message, plycheck.InputWarning, stacklevel=5)
    return _MOST_SHARDS_WITHOUT_SEEKING


def _inputs(
    paths: Paths, shards: int | None, options: dict[str, Any], partition_bytes: int | None = None
) -> list[_Input]:
    files = []
    for path, can_seek in inputs(listed(paths)):
        count = shards or _shards(path, can_seek, partition_bytes)
        files.append(_Input([os.path.abspath(path)], max(1, count), [path]))
    selecting = {name: value for name, value in options.items() if name in Options.__annotations__}
    if files and request([], options["where"], selecting).needs_numbers:
        # A query about `game` has to count through all the files itself.
        whole, named = [it.paths[0] for it in files], [it.names[0] for it in files]
        return [_Input(whole, sum(file.shards for file in files), named)]
    return files


def _for_workers(options: dict[str, Any]) -> dict[str, Any]:
    for name in options.keys() & {"limit", "shard", "text"}:
        raise TypeError(f"`{name}` does not apply to a run on a cluster")
    if options.get("syzygy") is not None:
        folders = os.fspath(options["syzygy"]).split(os.pathsep)
        options = options | {"syzygy": os.pathsep.join(map(os.path.abspath, folders))}
    if options.get("master") is not None:
        options = options | {"master": list(map(os.path.abspath, listed(options["master"])))}
    # Dask already runs a task on each core.
    return {"threads": 1, **options}


def _versions(paths: list[str]) -> _Versions:
    return [(status.st_size, status.st_mtime_ns) for status in map(os.stat, paths)]


def _run_shard(
    job: Callable[..., _T], paths: list[str], versions: _Versions, shard: str, **options: Any
) -> _T:
    token = _warnings.emit.set(distributed.warn)
    try:
        result = job(paths, shard=shard, **options)
    finally:
        _warnings.emit.reset(token)
    # Shards of two versions of a file would miss games, or have them twice.
    if _versions(paths) != versions:
        raise plycheck.InputError(f"{', '.join(paths)} changed while it was being read")
    return result


def _tasks(job: Callable[..., Any], source: _Input, versions: Any, **options: Any) -> list[Any]:
    """They have new keys each time, so that Dask reuses nothing from an earlier file."""
    run = delayed(_run_shard, name="plycheck", pure=False)
    shards = (f"{k}/{source.shards}" for k in range(1, source.shards + 1))
    return [run(job, source.paths, versions, shard, **options) for shard in shards]


def _renamed(file: str, names: dict[str, str]) -> str:
    """The name of a file, or of a member of an archive, as a single run has it."""
    path = next(path for path in names if file == path or file.startswith(f"{path}/"))
    return names[path] + file.removeprefix(path)


def _rows(
    paths: list[str], table: Callable[..., plycheck.Table], named: list[str], **options: Any
) -> pandas.DataFrame:
    rows = table(paths, **options).to_arrow()
    if "file" in rows.column_names:
        files, names = rows["file"].unique(), dict(zip(paths, named, strict=True))
        renamed = [_renamed(file, names) for file in files.to_pylist()]
        cells = pyarrow.array(renamed, files.type).take(
            pyarrow.compute.index_in(rows["file"], files)
        )
        rows = rows.set_column(rows.column_names.index("file"), "file", cells)
    return frame_of(rows)


def _duplicates(paths: list[str], where: str | None, **options: Any) -> list[int]:
    changes, others = cleaning(options)
    return request(paths, where, others).duplicates(changes)


def _after(numbers: list[int], games_before: int) -> list[int]:
    return [number - games_before for number in numbers if number > games_before]


def _count(paths: list[str], **options: Any) -> int:
    return plycheck.verify(paths, **options)["games"]


def _renumbered(rows: pandas.DataFrame, games_before: int) -> pandas.DataFrame:
    return rows.assign(game=rows["game"] + games_before)


def _frame(
    table: Callable[..., plycheck.Table], paths: Paths, shards: int | None, options: dict[str, Any]
) -> dask.dataframe.DataFrame:
    options = _for_workers(options)
    schema = pyarrow.schema(table(text="", **options))
    meta = frame_of(schema.empty_table())
    partition_bytes = _bytes_for_moves(schema) if table is plycheck.moves else _PARTITION_BYTES
    reading = {name: options[name] for name in options.keys() & READING_OPTIONS}
    sources, duplicates = _inputs(paths, shards, options, partition_bytes), None
    if options.get("dedupe") or options.get("master"):
        # A copy may be in any file, so one task seeks them all.
        selecting = {name: options[name] for name in options.keys() - TABLE_OPTIONS}
        every_path = [path for source in sources for path in source.paths]
        duplicates = delayed(_duplicates, pure=False)(every_path, **selecting)
        options |= {"dedupe": False, "master": None}
    partitions, games_before = [], 0
    for source in sources:
        versions = delayed(_versions, pure=False)(source.paths)
        if duplicates is not None:
            options["_duplicates"] = delayed(_after)(duplicates, games_before)
        tasks = _tasks(_rows, source, versions, table=table, named=source.names, **options)
        if "game" in meta:
            tasks = [delayed(_renumbered)(rows, games_before) for rows in tasks]
        if "game" in meta or duplicates is not None:
            games_before = delayed(sum)(_tasks(_count, source, versions, **reading), games_before)
        partitions += tasks
    frame: dask.dataframe.DataFrame = dask.dataframe.from_delayed(
        partitions or [delayed(meta)], meta, prefix="plycheck"
    )
    return frame


def games(
    paths: Paths,
    columns: str | Iterable[str] | None = None,
    where: str | None = None,
    *,
    shards: int | None = None,
    **options: Any,
) -> dask.dataframe.DataFrame:
    """`plycheck.games` as a lazy frame. `shards` sets the partitions of each file."""
    options |= {"columns": names(columns), "where": where}
    return _frame(plycheck.games, paths, shards, options)


def moves(
    paths: Paths,
    columns: str | Iterable[str] | None = None,
    where: str | None = None,
    *,
    shards: int | None = None,
    **options: Any,
) -> dask.dataframe.DataFrame:
    """`plycheck.moves` as a lazy frame, partitioned like `games`."""
    options |= {"columns": names(columns), "where": where}
    return _frame(plycheck.moves, paths, shards, options)


def _total(summaries: list[dict[str, Any]]) -> dict[str, Any]:
    total = dict(plycheck.verify([]))
    for key, nothing in total.items():
        if isinstance(nothing, int):
            total[key] = sum(summary[key] for summary in summaries)
        elif isinstance(nothing, dict):
            total[key] = dict(sum((Counter(summary[key]) for summary in summaries), Counter()))
    return total


def verify(
    paths: Paths, where: str | None = None, *, shards: int | None = None, **options: Any
) -> plycheck.Summary:
    """`plycheck.verify` on the current cluster, with the same summary."""
    options = _for_workers(options) | {"where": where}
    plycheck.verify([], **options)  # A mistake is raised here, and not on a worker.
    summaries = [
        task
        for source in _inputs(paths, shards, options)
        for task in _tasks(plycheck.verify, source, _versions(source.paths), **options)
    ]
    return cast(plycheck.Summary, delayed(_total)(summaries).compute())
