"""Feeds a learner from a packed file: `python examples/loader.py lichess.pgn.zst [WORKERS]`.

Each worker reads a shard of its own, so an epoch has each game once. It holds one buffer of rows
at a time, so memory does not grow with the file. It needs plycheck, pyarrow and NumPy.

`load` stands in for PyTorch's loader, with which `batches` is used like this:

    class Positions(torch.utils.data.IterableDataset):
        def __iter__(self):
            worker = torch.utils.data.get_worker_info()
            if worker is None:
                return batches("lichess.pgn.zst", 0, 1, int(torch.randint(1 << 31, ())))
            return batches("lichess.pgn.zst", worker.id, worker.num_workers, worker.seed)

    loader = torch.utils.data.DataLoader(Positions(), batch_size=None, num_workers=4)

PyTorch gives another seed in each epoch, and the same ones after `torch.manual_seed`.
"""

from __future__ import annotations

import multiprocessing
import sys
from collections.abc import Iterator
from queue import Empty
from typing import Any

import numpy
import pyarrow

import plycheck

BATCH_ROWS = 256
# A game's positions are alike, so this many rows are shuffled together.
BUFFER_ROWS = 128 * BATCH_ROWS

Batch = dict[str, Any]


def buffers(rows: plycheck.Table) -> Iterator[pyarrow.Table]:
    held: list[pyarrow.RecordBatch] = []
    for part in rows:
        held.append(part)
        if sum(map(len, held)) >= BUFFER_ROWS:
            yield pyarrow.Table.from_batches(held)
            held = []
    if held:
        yield pyarrow.Table.from_batches(held)


def move_index(uci: str) -> int:
    """64 x from + to, which is the move's place in a flat mask."""
    origin, target = ("abcdefgh".index(uci[at]) + 8 * int(uci[at + 1]) - 8 for at in (0, 2))
    return 64 * origin + target


def batches(path: str, worker: int, workers: int, seed: int = 0) -> Iterator[Batch]:
    """The training positions of one worker, counted from 0. `sample="0.9.."` has the test set."""
    rows = plycheck.moves(
        path,
        ["board", "legal", "uci", "mover_rating", "mover_result"],
        valid_only=True,
        variant="standard",
        sample="..0.9",
        row_where='move_number > 10 and not check and san != "--"',
        shard=(worker + 1, workers),
        threads=1,
    )
    random = numpy.random.default_rng([seed, worker])
    for buffer in buffers(rows):
        shuffled = buffer.take(random.permutation(len(buffer)))
        for start in range(0, len(shuffled), BATCH_ROWS):
            batch = shuffled.slice(start, BATCH_ROWS)
            yield {
                "board": plycheck.boards(batch).copy(),
                "legal": plycheck.legal_masks(batch).reshape(-1, 64 * 64),
                "move": numpy.array([move_index(uci) for uci in batch["uci"].to_pylist()]),
                # What is not known becomes NaN.
                "rating": batch["mover_rating"].to_numpy().astype("float32"),
                "result": batch["mover_result"].to_numpy().astype("float32"),
            }


def work(path: str, worker: int, workers: int, queue: multiprocessing.Queue[Batch | None]) -> None:
    for batch in batches(path, worker, workers):
        queue.put(batch)
    queue.put(None)


def load(path: str, workers: int) -> Iterator[Batch]:
    """The batches of all the workers, as they come."""
    queue: multiprocessing.Queue[Batch | None] = multiprocessing.Queue(2 * workers)
    processes = [
        multiprocessing.Process(target=work, args=(path, worker, workers, queue), daemon=True)
        for worker in range(workers)
    ]
    for process in processes:
        process.start()
    while workers:
        if any(process.exitcode for process in processes):
            raise RuntimeError("a worker has failed or was killed")
        try:
            batch = queue.get(timeout=1)
        except Empty:
            continue
        if batch is None:
            workers -= 1
        else:
            yield batch


def main(path: str, workers: int) -> None:
    positions = legal = 0
    for batch in load(path, workers):
        positions += len(batch["move"])
        legal += batch["legal"][numpy.arange(len(batch["move"])), batch["move"]].sum()
    print(f"{positions} positions from {workers} workers, and {legal} moves are in their masks")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 2)
