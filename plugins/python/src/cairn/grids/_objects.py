"""Chooses what is listed as an object, and so is worth a click."""

from functools import lru_cache
from typing import NamedTuple

from cairn.grids._figures import Figure, Layer, figure_of

# On a frame with a shorter side than this, a single cell is a thing like any other.
_FINE = 32
# A stroke is one cell thick, and at most so many long.
_LONGEST_STROKE = 3
# More lone specks of one colour than this are texture. A speck has at most so many cells.
_MOST_SPECKS = 12
_LARGEST_SPECK = 2


class Objects(NamedTuple):
    listed: tuple[Figure, ...]
    texture: tuple[Figure, ...]


@lru_cache(maxsize=2048)
def objects(layer: Layer, side: int) -> Objects:
    """`side` is the frame's shorter one."""
    strokes = [f for f in layer.figures if f.size <= _LONGEST_STROKE and 1 in (f.box.width, f.box.height)]
    if side < _FINE or len(strokes) < 2:
        return Objects(layer.figures, ())
    joined = _joined(strokes)
    specks = [figure for figure in joined if figure.size <= _LARGEST_SPECK]
    texture = specks if len(specks) > _MOST_SPECKS else []
    listed = {*layer.figures}.difference(strokes).union(joined).difference(texture)
    return Objects(tuple(sorted(listed, key=lambda figure: figure.runs[0])), tuple(texture))


def _joined(strokes: list[Figure]) -> list[Figure]:
    """Joins those that touch by their corners, as the parts of a thin ring, a slanted line or a mesh do."""
    corners: dict[tuple[int, int], list[Figure]] = {}
    for stroke in strokes:
        for corner in _corners(stroke):
            corners.setdefault(corner, []).append(stroke)
    left = set(strokes)
    found = []
    for first in strokes:
        if first not in left:
            continue
        left.remove(first)
        group = [first]
        for stroke in group:
            touching = [other for at in _corners(stroke) for other in corners[at] if other in left]
            left.difference_update(touching)
            group += touching
        found.append(figure_of(tuple(sorted(run for stroke in group for run in stroke.runs))))
    return found


def _corners(stroke: Figure) -> tuple[tuple[int, int], ...]:
    x, y, width, height = stroke.box
    return (x, y), (x + width, y), (x, y + height), (x + width, y + height)
