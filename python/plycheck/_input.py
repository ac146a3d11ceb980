"""From what a caller passes to a request that the compiled half can run."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from typing import Any, Protocol, TypedDict, runtime_checkable

from ._native import Request


@runtime_checkable
class Readable(Protocol):
    """An open file, which is read whole."""

    def read(self) -> str | bytes: ...


Path = str | os.PathLike[str]
Paths = Path | Iterable[Path]
Source = Paths | Readable | bytes
# As on the command line. A list is met by any of its values.
Criterion = str | int | list[str] | list[int] | None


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
    position: Criterion
    material: Criterion
    eco: Criterion
    opening: Criterion
    syzygy: Path | None
    shard: str | tuple[int, int] | None
    threads: int | None
    language: str
    encoding: str | None


# The other keywords select games.
READING_OPTIONS = {"shard", "threads", "language", "encoding"}

# A line break, a tag or a first move: a string like that is PGN unless it names a file.
_PGN = re.compile(r'\n|^\s*\[\w+ +"|^\s*1\. ?(?:[a-h][34]|N[acfh]3)\b')


def listed(paths: Paths) -> list[str]:
    """One path or several, as a list."""
    several = [paths] if isinstance(paths, (str, os.PathLike)) else paths
    return [os.path.expanduser(path) for path in several]


def _criteria(keywords: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for name, given in keywords.items():
        if isinstance(given, (tuple, range, set, dict)):
            raise TypeError(f'`{name}` takes a text such as "1..9", a number, or a list of them')
        if given is not None and (name != "seed" or keywords.get("sample") is not None):
            values = given if isinstance(given, list) else [given]
            if not values:
                raise ValueError(f"`{name}` is an empty list")
            yield from ((name.replace("_", "-"), str(value)) for value in values)


def request(source: Source | None, where: str | None, options: Options) -> Request:
    """Checks the arguments, so that a mistake is raised by the call that made it."""
    keywords: dict[str, Any] = dict(options)
    text: str | bytes | None = keywords.pop("text", None)
    paths: list[str] = []
    if (source is None) == (text is None):
        raise TypeError("give either paths or text")
    if isinstance(source, Readable):
        text = source.read()
    elif (
        isinstance(source, bytes)
        or isinstance(source, str)
        and _PGN.search(source)
        and not os.path.exists(source)
    ):
        text = source
    elif source is not None:
        paths = listed(source)
    if isinstance(text, str):
        text, keywords["encoding"] = text.encode(), "utf-8"
    if isinstance(keywords.get("shard"), tuple):
        keywords["shard"] = "/".join(map(str, keywords["shard"]))
    reading = {name: keywords.pop(name) for name in keywords.keys() & READING_OPTIONS}
    return Request(paths, text, list(_criteria({"where": where, **keywords})), **reading)
