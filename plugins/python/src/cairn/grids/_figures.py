"""Finds the figures in a frame."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

Frame = tuple[bytes, ...]
"""Rows from the top, with a colour's number for each cell."""

HIDDEN = 255
"""Stands for a cell that is no part of the state."""

_RUN = re.compile(rb"([^\xff])\1*")
# For each colour that the contract allows, a table that hides all the others.
_ONLY = [bytes(cell if cell == color else HIDDEN for cell in range(256)) for color in range(36)]
# A figure is still known if this share of it shows.
_LEAST_SHOWN = 0.75


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def holds(self, x: int, y: int) -> bool:
        return self.x <= x < self.x + self.width and self.y <= y < self.y + self.height

    def touches(self, other: "Box") -> bool:
        across = self.x <= other.x + other.width and other.x <= self.x + self.width
        return across and self.y <= other.y + other.height and other.y <= self.y + self.height

    def overlaps(self, other: "Box") -> bool:
        across = self.x < other.x + other.width and other.x < self.x + self.width
        return across and self.y < other.y + other.height and other.y < self.y + self.height

    def grown(self, by: int) -> "Box":
        return Box(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)

    def shifted(self, dx: int, dy: int) -> "Box":
        return Box(self.x + dx, self.y + dy, self.width, self.height)


def around(boxes: Sequence[Box]) -> Box:
    if len(boxes) == 1:
        return boxes[0]
    x, y = min(b.x for b in boxes), min(b.y for b in boxes)
    return Box(x, y, max(b.x + b.width for b in boxes) - x, max(b.y + b.height for b in boxes) - y)


class Run(NamedTuple):
    """Cells of one colour in a row, from `start` up to `end`."""

    y: int
    start: int
    end: int
    color: int


@dataclass(slots=True, eq=False)
class Figure:
    """Cells of one colour that touch by their sides. Frames that show the same one mostly share it."""

    color: int
    size: int
    box: Box
    runs: tuple[Run, ...]

    @property
    def look(self) -> tuple[int, int]:
        """What stays the same when it moves or turns."""
        return self.color, self.size

    @property
    def middle(self) -> tuple[int, int]:
        """One of its own cells, near its middle."""
        run = self.runs[len(self.runs) // 2]
        return (run.start + run.end) // 2, run.y

    def holds(self, x: int, y: int) -> bool:
        return self.box.holds(x, y) and any(r.y == y and r.start <= x < r.end for r in self.runs)

    def cells_in(self, frame: Frame, dx: int = 0, dy: int = 0) -> bytes:
        """What a frame has at its cells, shifted so far. Those that fall off the frame are left out."""
        return b"".join(
            frame[y + dy][max(start + dx, 0) : max(end + dx, 0)]
            for y, start, end, _ in self.runs
            if 0 <= y + dy < len(frame)
        )

    def shows_in(self, frame: Frame, dx: int, dy: int) -> bool:
        """Whether a frame has it there, if partly covered."""
        return self.cells_in(frame, dx, dy).count(self.color) >= _LEAST_SHOWN * self.size


@dataclass(slots=True, eq=False)
class Layer:
    """The figures of one colour, in reading order, and how many cells they have in all."""

    figures: tuple[Figure, ...]
    amount: int


class Picture:
    """A frame, taken apart. Use `picture`, which gives the same one for a frame that is seen again."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.width = len(frame[0])
        self.height = len(frame)
        cells = b"".join(frame)
        self.digest = hashlib.blake2b(cells, digest_size=8).hexdigest()
        # An action leaves most colours as they were, so each is looked up by itself.
        self.layers = {
            color: _layer(cells.translate(only), self.width, color)
            for color, only in enumerate(_ONLY)
            if color in cells
        }

    def amount(self, color: int) -> int:
        return self.layers[color].amount if color in self.layers else 0

    def of_color(self, color: int) -> tuple[Figure, ...]:
        return self.layers[color].figures if color in self.layers else ()


picture = lru_cache(maxsize=2048)(Picture)


@lru_cache(maxsize=8192)
def _runs(y: int, row: bytes) -> tuple[Run, ...]:
    return tuple(Run(y, m.start(), m.end(), row[m.start()]) for m in _RUN.finditer(row))


@lru_cache(maxsize=8192)
def _joins(above: bytes, below: bytes) -> tuple[tuple[int, int], ...]:
    """Pairs the runs of two rows that touch and are of one colour, by their places in the rows."""
    return tuple(
        (i, j)
        for i, a in enumerate(_runs(0, above))
        for j, b in enumerate(_runs(0, below))
        if a.color == b.color and a.start < b.end and b.start < a.end
    )


@lru_cache(maxsize=4096)
def figure_of(runs: tuple[Run, ...]) -> Figure:
    """The runs are of one colour, and in reading order."""
    ys, starts, ends, colors = zip(*runs, strict=True)
    box = Box(min(starts), ys[0], max(ends) - min(starts), ys[-1] - ys[0] + 1)
    return Figure(colors[0], sum(ends) - sum(starts), box, runs)


@lru_cache(maxsize=2048)
def _layer(cells: bytes, width: int, color: int) -> Layer:
    runs: list[Run] = []
    parent: list[int] = []
    above, row_above = 0, b""
    for y in range(cells.find(color) // width, cells.rfind(color) // width + 1):
        row, below = cells[y * width : (y + 1) * width], len(runs)
        runs += _runs(y, row)
        if row == row_above:
            parent += parent[above:below]
        else:
            parent += range(below, len(runs))
            for i, j in _joins(row_above, row):
                _unite(parent, above + i, below + j)
        above, row_above = below, row
    groups: dict[int, list[Run]] = defaultdict(list)
    for at, run in enumerate(runs):
        # A parent comes before its child, and so points at its root by now.
        parent[at] = parent[parent[at]]
        groups[parent[at]].append(run)
    found = tuple(figure_of(tuple(group)) for group in groups.values())
    return Layer(found, sum(figure.size for figure in found))


def _unite(parent: list[int], a: int, b: int) -> None:
    while parent[a] != a:
        a = parent[a]
    while parent[b] != b:
        b = parent[b]
    if a < b:
        parent[b] = a
    else:
        parent[a] = b


def hide(frame: Frame, boxes: Iterable[Box]) -> Frame:
    rows = list(frame)
    for box in boxes:
        for y in range(box.y, box.y + box.height):
            rows[y] = rows[y][: box.x] + bytes([HIDDEN]) * box.width + rows[y][box.x + box.width :]
    return tuple(rows)
