"""Finds the cells in which a frame differs from the one before."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from cairn.grids._figures import Box, Frame

_DIFFERENT = re.compile(rb"[^\0]+")


class Change(NamedTuple):
    """Cells in a row, from `start` up to `end`, that had one colour and have another."""

    y: int
    start: int
    end: int
    colors: tuple[int, int]


def changes_between(before: Frame, after: Frame) -> list[Change]:
    """They come in reading order."""
    return [
        Change(y, *part)
        for y, (old, new) in enumerate(zip(before, after, strict=True))
        if old != new
        for part in _changes_in_row(old, new)
    ]


@lru_cache(maxsize=8192)
def _changes_in_row(old: bytes, new: bytes) -> list[tuple[int, int, tuple[int, int]]]:
    parts = []
    for span in _DIFFERENT.finditer((int.from_bytes(old) ^ int.from_bytes(new)).to_bytes(len(old))):
        start, last = span.span()
        for colors, cells in groupby(zip(old[start:last], new[start:last], strict=True)):
            end = start + len(list(cells))
            parts.append((start, end, colors))
            start = end
    return parts


def extent(changes: Sequence[Change]) -> Box:
    ys, starts, ends, _ = zip(*changes, strict=True)
    return Box(min(starts), min(ys), max(ends) - min(starts), max(ys) - min(ys) + 1)


def patches(changes: Sequence[Change]) -> list[list[Change]]:
    """Groups the changes that touch by their sides."""
    return _groups(changes, {-1: 0, 0: 1, 1: 0})


def regions(changes: Sequence[Change]) -> list[list[Change]]:
    """Groups the changes that have at most one cell between them."""
    return _groups(changes, dict.fromkeys(range(-2, 3), 2))


def _groups(changes: Sequence[Change], reaches: dict[int, int]) -> list[list[Change]]:
    """`reaches` says how far past its ends a change takes in others, by their row's distance from its own."""
    rows: dict[int, set[Change]] = defaultdict(set)
    for change in changes:
        rows[change.y].add(change)
    found = []
    for first in changes:
        if first not in rows[first.y]:
            continue
        rows[first.y].remove(first)
        group = [first]
        for y, start, end, _ in group:
            for dy, reach in reaches.items():
                row = rows.get(y + dy)
                if row:
                    near = [c for c in row if c.start < end + reach and start - reach < c.end]
                    row.difference_update(near)
                    group += near
        found.append(group)
    return found
