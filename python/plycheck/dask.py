"""The tables and `verify` on a Dask cluster. It needs `pip install "plycheck[dask]"`.

A partition is one shard of one file, and reading it has no other effect, so Dask can simply run it
again when a worker dies. Every worker must find the files under the same paths.
"""

from __future__ import annotations

import math
import os
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar, cast

import dask.dataframe
import distributed
import pandas
import pyarrow
from dask.delayed import delayed

import plycheck

from . import _warnings
from ._input import READING_OPTIONS, Options, Paths, listed, request
from ._native import inputs

__all__ = ["games", "moves", "verify"]

# How many bytes on disk make a partition: about 50,000 Lichess games when packed with zstd.
_PARTITION_BYTES = 16 << 20

_T = TypeVar("_T")
_Versions = list[tuple[int, int]]


class _Input(NamedTuple):
    """Files whose games are numbered together, and into how many partitions they are cut."""

    paths: list[str]
    shards: int


def _inputs(paths: Paths, shards: int | None, options: dict[str, Any]) -> list[_Input]:
    """By default a file in which a shard cannot seek stays whole: each would unpack all of it."""
    files = []
    for path, can_seek in inputs(listed(paths)):
        by_size = math.ceil(os.path.getsize(path) / _PARTITION_BYTES) if can_seek else 1
        files.append(_Input([os.path.abspath(path)], max(1, shards or by_size)))
    selecting = {name: value for name, value in options.items() if name in Options.__annotations__}
    if files and request([], options["where"], cast(Options, selecting)).needs_numbers:
        # A query about `game` has to count through all the files itself.
        return [_Input([file.paths[0] for file in files], sum(file.shards for file in files))]
    return files


def _for_workers(options: dict[str, Any]) -> dict[str, Any]:
    for name in options.keys() & {"limit", "shard", "text"}:
        raise TypeError(f"`{name}` does not apply to a run on a cluster")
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


def _rows(paths: list[str], table: Callable[..., plycheck.Table], **options: Any) -> Any:
    return table(paths, **options).to_pandas()


def _count(paths: list[str], **options: Any) -> int:
    return plycheck.verify(paths, **options)["games"]


def _renumbered(rows: pandas.DataFrame, games_before: int) -> pandas.DataFrame:
    return rows.assign(game=rows["game"] + games_before)


def _frame(
    table: Callable[..., plycheck.Table], paths: Paths, shards: int | None, options: dict[str, Any]
) -> dask.dataframe.DataFrame:
    options = _for_workers(options)
    schema = pyarrow.schema(table(text="", **options))
    meta = schema.empty_table().to_pandas(types_mapper=pandas.ArrowDtype)
    reading = {name: options[name] for name in options.keys() & READING_OPTIONS}
    partitions, games_before = [], 0
    for source in _inputs(paths, shards, options):
        versions = delayed(_versions, pure=False)(source.paths)
        tasks = _tasks(_rows, source, versions, table=table, **options)
        if "game" in meta:
            tasks = [delayed(_renumbered)(rows, games_before) for rows in tasks]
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
    options |= {"columns": plycheck._names(columns), "where": where}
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
    options |= {"columns": plycheck._names(columns), "where": where}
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
