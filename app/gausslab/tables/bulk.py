"""The quick way through long text: pandas' C parser, on a few threads, one piece at a time."""

import io
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gausslab.tables.blocks import Block, Plan, State, read_cells
from gausslab.tables.marks import no_forms
from gausslab.tables.splitting import Dialect
from gausslab.tables.text import count_bytes, subdivide
from gausslab.tables.words import MISSING

_THREADS = min(os.cpu_count() or 1, 4)
_SMALLEST_PIECE = 16_384
_NA_VALUES = sorted(MISSING)


@dataclass(frozen=True)
class Bulk:
    dialect: Dialect
    decimal: str
    dtypes: dict[int, str]  # of the columns to be handed over as text
    by_cell: Callable[[bytes, Plan], Block]  # reads what pandas cannot

    def blocks(self, pieces: Iterable[bytes], plan: Callable[[], Plan]) -> Iterator[Block]:
        """The blocks in order. Only a few pieces are in memory at once."""
        waiting: deque[Future[list[Block]]] = deque()
        stopped = False

        def read(piece: bytes, current: Plan) -> list[Block]:
            blocks = []
            for block in self._read(piece, current):
                if stopped:
                    break
                blocks.append(block)
            return blocks

        with ThreadPoolExecutor(_THREADS, "gausslab-read") as pool:
            try:
                for piece in pieces:
                    waiting.append(pool.submit(read, piece, plan()))
                    if len(waiting) > _THREADS:
                        yield from waiting.popleft().result()
                while waiting:
                    yield from waiting.popleft().result()
            finally:
                stopped = True
                pool.shutdown(cancel_futures=True)

    def _read(self, piece: bytes, plan: Plan) -> Iterator[Block]:
        """Closes in on the lines that pandas cannot read rightly, so that one odd line costs little."""
        if block := self._parse(piece, plan):
            yield block
            return
        parts = list(subdivide(piece, 8)) if len(piece) > max(_SMALLEST_PIECE, 500 * plan.width) else []
        if len(parts) < 2:
            yield self.by_cell(piece, plan)
            return
        for part in parts:
            yield from self._read(part, plan)

    def _parse(self, piece: bytes, plan: Plan) -> Block | None:
        if b"\n" not in piece:
            piece = piece.replace(b"\r", b"\n")
        dtypes: dict[Any, Any] = self.dtypes | dict.fromkeys(plan.dropped, "S1")
        try:
            frame = pd.read_csv(
                io.BytesIO(piece),
                sep=r"\s+" if plan.spaced else self.dialect.delimiter,
                decimal=self.decimal,
                header=None,
                names=range(plan.width),
                dtype=dtypes or None,
                skipinitialspace=True,
                skip_blank_lines=False,
                keep_default_na=False,
                na_values=_NA_VALUES,
                low_memory=False,
            )
        except (ValueError, OverflowError):
            return None
        rows = len(frame)
        # pandas turns the first cells of rows that are too long into an index, and joins quoted lines.
        if rows != count_bytes(piece, "\n") + (not piece.endswith(b"\n")) or self._starts_long(piece, plan):
            return None
        values, texts, forms, numeric = self._columns(frame, plan)
        has_number = np.ones(rows, np.bool_)
        states = np.zeros(rows, np.uint8)
        incomplete = plan.spaced and (plan.width - 1 in plan.dropped or frame.iloc[:, -1].isna().any())
        if incomplete or not numeric or np.isnan(values[numeric[0]]).any():
            has_number[:] = ~np.isnan(values).all(axis=0)
            if incomplete or not has_number.all():
                cells, filled = self._count_cells(piece)
                if len(cells) != rows or (plan.spaced and (filled & (cells != plan.width)).any()):
                    return None
                states[~has_number & (cells < plan.width)] = State.NOTE
                states[~filled] = State.EMPTY
        return Block(np.arange(rows, dtype=np.int32), rows, states, values, has_number, texts, forms, numeric)

    def _starts_long(self, piece: bytes, plan: Plan) -> bool:
        line = piece[: piece.find(b"\n") + 1 or None].decode().rstrip("\r\n")
        return len(next(Dialect(self.dialect.separator).split([line], 0))[1]) > plan.width

    def _columns(
        self, frame: pd.DataFrame, plan: Plan
    ) -> tuple[
        NDArray[np.float64], dict[int, tuple[NDArray[np.int32], list[str]]], NDArray[np.int64], list[int]
    ]:
        numeric = [column for column, dtype in enumerate(frame.dtypes) if dtype.kind in "fiu"]
        texts, forms = {}, no_forms(plan.width)
        if len(numeric) == plan.width:
            values = frame.to_numpy(np.float64).T
        else:
            values = np.full((plan.width, len(frame)), np.nan)
            values[numeric] = frame.iloc[:, numeric].to_numpy(np.float64).T
        wordy = set(range(plan.width)) - set(numeric) - plan.dropped
        if np.isinf(values).any():
            values = values.copy()
            wordy.update(np.flatnonzero(np.isinf(values).any(axis=1)).tolist())
        for column in wordy:
            places, distinct = pd.factorize(frame.iloc[:, column])
            cells = [cell if isinstance(cell, str | float) else str(cell) for cell in distinct.tolist()]
            found, codes, words, forms[column] = read_cells(cells, column, plan)
            values[column] = np.array([*found, np.nan])[places]
            if any(codes):
                texts[column] = np.array([*codes, 0], np.int32)[places], words
        return values, texts, forms, numeric

    def _count_cells(self, piece: bytes) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
        """For each line, the number of its cells and whether any holds something."""
        data = np.frombuffer(piece, np.uint8)
        starts = np.concatenate(([0], np.flatnonzero(data[:-1] == ord("\n")) + 1))
        marks = data == ord(self.dialect.delimiter)
        ink = (data > ord(" ")) & ~marks
        if self.dialect.separator == " ":
            marks = ink & ~np.concatenate(([False], ink[:-1]))
        cells = np.add.reduceat(marks, starts, dtype=np.int32) + (self.dialect.separator != " ")
        return cells, np.logical_or.reduceat(ink & (data != ord('"')), starts)
