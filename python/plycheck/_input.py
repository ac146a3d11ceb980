"""From what a caller passes to a request that the compiled half can run."""

from __future__ import annotations

import datetime
import difflib
import numbers
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypedDict

from . import _streams
from ._native import Position, Request
from ._streams import Openable, Readable, Stream

Path = str | os.PathLike[str]
Paths = Path | Iterable[Path]
Source = Paths | Readable | Openable | Iterable[Readable | Openable] | bytes
Names = str | Iterable[str] | None
# As on the command line. A list is met by any of its values.
Criterion = str | int | Iterable[str] | Iterable[int] | None


class Options(TypedDict, total=False):
    """The keywords that every function takes."""

    text: str | bytes
    limit: int | None
    sample: float | str | None
    seed: int
    game: Criterion
    player: Criterion
    side: Criterion
    white: Criterion
    black: Criterion
    tag: Criterion
    rating: Criterion
    years: Criterion
    date: Criterion
    result: Criterion
    plies: Criterion
    time_control: Criterion
    ending: Criterion
    finding: Criterion
    position: Criterion | Position | Iterable[Position]
    material: Criterion
    eco: Criterion
    opening: Criterion
    variant: Criterion
    syzygy: Path | None
    shard: str | tuple[int, int] | None
    threads: int | None
    language: str
    encoding: str | None


class ExportOptions(Options, total=False):
    """The keywords of `read`, `games` and `moves`, which are named after the flags of `export`."""

    valid_only: bool
    dedupe: bool
    master: Paths | None
    strip: Names
    strip_tag: Names
    set_tag: Mapping[str, str | int] | None
    rename_tag: Mapping[str, str] | None
    ascii_tags: bool
    add_opening: bool
    add_ply_count: bool
    from_ply: int | Literal["match"] | None
    to_ply: int | Literal["match"] | None
    split_variations: bool
    mark_findings: bool
    mark_matches: bool | str | None
    add_fen: Literal["all", "last"] | None


class Cleaning(NamedTuple):
    """Those keywords as the compiled half takes them. `duplicates` are known copies, by number."""

    valid_only: bool = False
    dedupe: bool = False
    master: Sequence[str] = ()
    duplicates: Sequence[int] = ()
    strip: Sequence[str] = ()
    strip_tag: Sequence[str] = ()
    set_tag: Sequence[tuple[str, str]] = ()
    rename_tag: Sequence[tuple[str, str]] = ()
    ascii_tags: bool = False
    add_opening: bool = False
    add_ply_count: bool = False
    from_ply: str | None = None
    to_ply: str | None = None
    split_variations: bool = False
    mark_findings: bool = False
    mark_matches: str | None = None
    add_fen: str | None = None


# The other `Options` select games.
READING_OPTIONS = {"shard", "threads", "language", "encoding"}
TABLE_OPTIONS = {"columns", "row_where", "row_sample", "row_seed"}

_NO_LISTS = (str, bytes, tuple, range, dict)

# A line break, a tag or a first move: a string like that is PGN unless it names a file.
_PGN = re.compile(r'\n|^\s*\[\w+ +"|^\s*1\. ?(?:[a-h][34]|N[acfh]3)\b')


def listed(paths: Paths) -> list[str]:
    """One path or several, as a list."""
    several = [paths] if isinstance(paths, (str, os.PathLike)) else paths
    return [os.path.expanduser(path) for path in several]


def names(given: Names) -> list[str]:
    """A list, or a text with commas, as a list."""
    return given.split(",") if isinstance(given, str) else list(given or ())


def _pairs(tags: Mapping[str, object]) -> list[tuple[str, str]]:
    return [(name, str(value)) for name, value in dict(tags).items()]


_CLEANING_FORMS: dict[str, Callable[[Any], Any]] = {
    "master": listed,
    "strip": names,
    "strip_tag": names,
    "set_tag": _pairs,
    "rename_tag": _pairs,
    "from_ply": str,
    "to_ply": str,
    "mark_matches": lambda text: "MATCH" if text is True else text or None,
}


def cleaning(options: Mapping[str, Any]) -> tuple[Cleaning, dict[str, Any]]:
    """The keywords that leave games out or change them, and the others."""
    others, found = dict(options), {}
    for name in others.keys() & set(Cleaning._fields) - {"duplicates"}:
        if (given := others.pop(name)) is not None:
            found[name] = _CLEANING_FORMS.get(name, lambda it: it)(given)
    return Cleaning(duplicates=others.pop("_duplicates", ()), **found), others


def _spelled(name: str, value: object) -> str:
    """A value as it is written on the command line."""
    if isinstance(value, Position):
        return value.fen
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, os.PathLike):
        return os.path.expanduser(os.fsdecode(value))
    if isinstance(value, (str, numbers.Real, datetime.date)):
        return str(value)
    raise TypeError(f'`{name}` takes a text such as "1..9", a number, or a list of them')


def _criteria(keywords: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for name, given in keywords.items():
        if given is None or (name == "seed" and keywords.get("sample") is None):
            continue
        # A tuple or a range may be meant as the two ends.
        is_list = isinstance(given, Iterable) and not isinstance(given, _NO_LISTS)
        values = list(given) if is_list else [given]
        if not values:
            raise ValueError(f"`{name}` is an empty list")
        yield from ((name.replace("_", "-"), _spelled(name, value)) for value in values)


def _check_names(keywords: Iterable[str]) -> None:
    known = {*ExportOptions.__annotations__, *TABLE_OPTIONS, "where"}
    for name in keywords:
        if name not in Options.__annotations__:
            near = [] if name in known else difflib.get_close_matches(name, known, 1)
            hints = (f"; did you mean `{meant}`?" for meant in near)
            raise TypeError(f"there is no keyword `{name}`{''.join(hints)}")


def _stream(source: object) -> Stream | None:
    if isinstance(source, Readable):
        return _streams.of_file(source)
    return _streams.of_openable(source) if isinstance(source, Openable) else None


def _inputs(source: Any) -> tuple[list[str], list[Stream]]:
    """Either paths or streams."""
    is_pgn = isinstance(source, str) and _PGN.search(source) and not os.path.exists(source)
    if is_pgn or isinstance(source, bytes):
        return [], [_streams.of_text(source)]
    is_one = isinstance(source, (str, os.PathLike, Readable, Openable))
    several = [source] if is_one else list(source)
    streams = [stream for stream in map(_stream, several) if stream]
    if streams and len(streams) < len(several):
        raise TypeError("give either paths or open files, and not both")
    for path in [] if streams else several:
        if isinstance(path, str) and re.match(r"[a-z][a-z0-9]+://", path):
            raise ValueError(f"{path} is no path on this machine; pass fsspec.open({path!r})")
    return ([], streams) if streams else (listed(several), [])


def request(source: Source | None, where: str | None, options: Mapping[str, Any]) -> Request:
    """Checks the arguments, so that a mistake is raised by the call that made it."""
    _check_names(options)
    keywords: dict[str, Any] = dict(options)
    text: str | bytes | None = keywords.pop("text", None)
    if (source is None) == (text is None):
        raise TypeError("give either paths or text")
    paths, streams = _inputs(source) if text is None else ([], [_streams.of_text(text)])
    if streams and all(stream.is_text for stream in streams):
        keywords["encoding"] = "utf-8"
    if isinstance(keywords.get("shard"), (tuple, list)):
        keywords["shard"] = "/".join(map(str, keywords["shard"]))
    reading = {name: keywords.pop(name) for name in keywords.keys() & READING_OPTIONS}
    return Request(paths, streams, list(_criteria({"where": where, **keywords})), **reading)
