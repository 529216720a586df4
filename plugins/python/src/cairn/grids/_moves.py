"""Finds what has moved between two frames. What can't be told for sure is not found."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from cairn.grids._changes import Change
from cairn.grids._figures import Box, Figure, Picture, around

# A colour that covers more than this share of the frame is the floor's.
_FLOOR_SHARE = 1 / 4
# Of two colours that change places, one is the floor's if it is so many times as common.
_FLOOR_RATIO = 2
# When more figures than this are new, as when the view scrolls, none is followed.
_MOST_NEW = 64
# The nearest of several twins is the one that moved if all others are more than so many times as far.
_CLEARLY = 2
# A thing is whole if the other figures of its colour that changed within so many cells are, in all,
# smaller than this share of it.
_NEAR = 2
_MOST_LEFT_OVER = 0.5

Shape = tuple[tuple[int, int, int], ...]
"""A figure's runs, from the corner of its box."""
Cells = frozenset[tuple[int, int]]


class Move(NamedTuple):
    """Figures that touch, and went the same way."""

    parts: tuple[Figure, ...]
    """As they are now. The first is the one by which the move was found."""
    box: Box
    origin: Box
    turned: bool
    """It was turned or mirrored too."""

    @property
    def look(self) -> tuple[int, int]:
        return self.parts[0].look

    @property
    def size(self) -> int:
        return sum(part.size for part in self.parts)

    @property
    def step(self) -> tuple[int, int]:
        """How far it went. That has no meaning, and is nothing, if a turn has changed its outline."""
        if self.turned and self.box[2:] != self.origin[2:]:
            return 0, 0
        return self.box.x - self.origin.x, self.box.y - self.origin.y

    def explains(self, change: Change) -> bool:
        old, new = change.colors
        colors = [part.color for part in self.parts]
        came = new in colors and self.box.holds(change.start, change.y)
        return came or (old in colors and self.origin.holds(change.start, change.y))


def moves(before: Picture, after: Picture) -> list[Move]:
    """They come with the largest first."""
    return _Matching(before, after).moves()


class _Matching:
    """Pairs the figures that have come with those that have gone, the largest first."""

    def __init__(self, before: Picture, after: Picture) -> None:
        self._before = before
        self._after = after
        self._gone: list[Figure] = []
        self._come: list[Figure] = []
        for color, layer in after.layers.items():
            if layer is before.layers.get(color) or layer.amount > _FLOOR_SHARE * after.width * after.height:
                continue
            old = {figure.runs: figure for figure in before.of_color(color)}
            self._come += [figure for figure in layer.figures if not old.pop(figure.runs, None)]
            self._gone += old.values()

    def moves(self) -> list[Move]:
        if len(self._come) > _MOST_NEW:
            return []
        found = []
        for figure in sorted(self._come, key=lambda figure: -figure.size):
            match = self._match(figure) if figure in self._come else None
            if match:
                move, sources = match
                self._come = [f for f in self._come if f not in move.parts]
                self._gone = [f for f in self._gone if f not in sources]
                found.append(move)
        return sorted(filter(self._is_whole, found), key=lambda move: -move.size)

    def _match(self, figure: Figure) -> tuple[Move, list[Figure]] | None:
        """A new figure's move, and the figures that it was before."""
        twins = [f for f in self._gone if f.size == figure.size and f.color == figure.color]
        source = min(twins, key=lambda twin: _apart(twin, figure), default=None)
        if source is None or not self._is_sure(source, figure) or self._is_floor(source, figure):
            return None
        if _shape(source) == _shape(figure):
            return self._shifted(source, figure)
        if not _is_turn(_shape(source), _shape(figure)):
            return None
        move, sources = self._turned(source, figure)
        # A bare rectangle may well be what shows of something that is partly covered.
        bare = len(move.parts) == 1 and figure.size == figure.box.width * figure.box.height
        return None if bare else (move, sources)

    def _is_sure(self, source: Figure, figure: Figure) -> bool:
        """Whether no twin may have moved instead. One that lies between may have, and been replaced."""
        way = _apart(source, figure)
        for twin in self._before.of_color(figure.color):
            if twin.size != figure.size or twin is source:
                continue
            if twin in self._gone and _apart(twin, figure) <= _CLEARLY * way:
                return False
            if max(_apart(twin, source), _apart(twin, figure)) < way:
                return False
        rivals = [f for f in self._come if f.look == figure.look and f is not figure]
        return all(_apart(source, rival) > _CLEARLY * way for rival in rivals)

    def _is_floor(self, source: Figure, figure: Figure) -> bool:
        """Whether it has only been covered in one place, and uncovered in another, by something rarer."""
        others = {*figure.cells_in(self._before.frame), *source.cells_in(self._after.frame)} - {figure.color}
        amount = self._after.amount(figure.color)
        return all(amount >= _FLOOR_RATIO * self._after.amount(color) for color in others)

    def _shifted(self, source: Figure, figure: Figure) -> tuple[Move, list[Figure]]:
        """Takes along what went the same way. A part of the figure's own colour may be partly covered."""
        dx, dy = source.box.x - figure.box.x, source.box.y - figure.box.y

        def goes_along(part: Figure) -> bool:
            if part.color == figure.color:
                return part.shows_in(self._before.frame, dx, dy)
            was = part.box.shifted(dx, dy)
            return any(f.box == was and f.size == part.size for f in self._before.of_color(part.color))

        parts = _attached(figure, [f for f in self._come if f is not figure and goes_along(f)])
        box = around([part.box for part in parts])
        origin = box.shifted(dx, dy)
        colors = {part.color for part in parts}
        near = [f for f in self._gone if f.color in colors and f.box.overlaps(origin)]
        sources = [f for f in near if f.shows_in(self._after.frame, -dx, -dy)]
        return Move(tuple(parts), box, origin, turned=False), sources

    def _turned(self, source: Figure, figure: Figure) -> tuple[Move, list[Figure]]:
        """Takes along the smaller figures that touch it both before and after."""
        old = [f for f in self._gone if f.size < source.size and f.box.touches(source.box)]
        new = [f for f in self._come if f.size < figure.size and f.box.touches(figure.box)]
        looks = {f.look for f in old} & {f.look for f in new}
        sources = [source, *(f for f in old if f.look in looks)]
        parts = (figure, *(f for f in new if f.look in looks))
        box, origin = around([f.box for f in parts]), around([f.box for f in sources])
        return Move(parts, box, origin, turned=True), sources

    def _is_whole(self, move: Move) -> bool:
        """A piece of something that has changed its shape may look like another piece by chance.

        A thing that is one cell thick does so easily, and so all of its colour must be accounted for.
        """
        color = move.parts[0].color
        left_over = [f for f in self._come + self._gone if f.color == color]
        if min(move.box.width, move.box.height) == 1:
            return not left_over
        here, there = move.box.grown(_NEAR), move.origin.grown(_NEAR)
        near = [f for f in left_over if f.box.overlaps(here) or f.box.overlaps(there)]
        return sum(f.size for f in near) < _MOST_LEFT_OVER * move.size


def _attached(figure: Figure, others: Iterable[Figure]) -> list[Figure]:
    """A figure, and those that touch it or one another in a chain from it.

    Parts of one colour may have a cell between them, where something thin lies over them.
    """
    parts, left = [figure], list(others)
    for part in parts:
        reach = part.box.grown(1)
        parts += [f for f in left if f.box.touches(reach if f.color == part.color else part.box)]
        left = [f for f in left if f not in parts]
    return parts


def _apart(a: Figure, b: Figure) -> int:
    return abs(a.box.x - b.box.x) + abs(a.box.y - b.box.y)


@lru_cache(maxsize=1024)
def _shape(figure: Figure) -> Shape:
    left, top = figure.box.x, figure.box.y
    return tuple((y - top, start - left, end - left) for y, start, end, _ in figure.runs)


@lru_cache(maxsize=1024)
def _is_turn(old: Shape, new: Shape) -> bool:
    """Whether a shape is another after some quarter turns, or the mirror image of that."""
    cells, wanted = _cells(old), _cells(new)
    for _ in range(4):
        bottom = max(y for _, y in cells)
        cells = frozenset((bottom - y, x) for x, y in cells)
        if wanted in (cells, frozenset((y, x) for x, y in cells)):
            return True
    return False


def _cells(shape: Shape) -> Cells:
    return frozenset((x, y) for y, start, end in shape for x in range(start, end))
