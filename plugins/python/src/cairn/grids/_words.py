"""Puts the difference between two frames into words."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from cairn.grids._changes import Change, extent, regions
from cairn.grids._figures import Box, Figure
from cairn.grids._moves import Move

_MOST_TOLD = 3
# A colour is in a thing's name if it has this share of the thing's cells.
_LEAST_NAMED = 1 / 4

Recolorings = Counter[tuple[int, int]]


class Account(NamedTuple):
    text: str
    change: str
    """The chief change, in words that would fit it anywhere. Empty if there is none."""


def account(changes: Sequence[Change], moves: Sequence[Move], names: Sequence[str]) -> Account:
    if not changes:
        return Account("Nothing changed.", "")
    told = [_move(move, names) for move in moves[:_MOST_TOLD]]
    if len(moves) > _MOST_TOLD:
        told.append(f"{len(moves) - _MOST_TOLD} more moved")
    for move in moves:
        changes = [change for change in changes if not move.explains(change)]
    places = [(extent(region), _count(region)) for region in regions(changes)]
    places.sort(key=lambda place: -place[1].total())
    told += [_recoloring(box, counts, names) for box, counts in places[:_MOST_TOLD]]
    if len(places) > _MOST_TOLD:
        told.append(
            f"{sum(counts.total() for _, counts in places[_MOST_TOLD:])} more cells changed elsewhere"
        )
    text = "; ".join(told)
    return Account(f"{text[0].upper()}{text[1:]}.", _chief(moves, places, names))


def name(figure: Figure, names: Sequence[str]) -> str:
    return f"{names[figure.color]} {figure.box.width}x{figure.box.height}"


def _chief(moves: Sequence[Move], places: Sequence[tuple[Box, Recolorings]], names: Sequence[str]) -> str:
    if moves:
        return f"{_verb(moves[0], 'turns', 'moves')} {_thing(moves[0], names)} {_way(moves[0])}".rstrip()
    (old, new), _ = _commonest(places[0][1])[0]
    return f"turns {names[old]} to {names[new]}"


def _move(move: Move, names: Sequence[str]) -> str:
    deed = f"{_verb(move, 'turned', 'moved')} {_way(move)}".rstrip()
    return f"{_thing(move, names)} {deed}, to {_span(move.box)}"


def _verb(move: Move, turn: str, go: str) -> str:
    if not move.turned:
        return go
    return turn if move.step == (0, 0) else f"{turn} and {go}"


def _thing(move: Move, names: Sequence[str]) -> str:
    amounts: Counter[int] = Counter()
    for part in move.parts:
        amounts[part.color] += part.size
    first, *others = amounts.most_common()
    colors = [first[0], *(color for color, amount in others if amount >= _LEAST_NAMED * move.size)]
    return f"{' and '.join(names[color] for color in colors)} {move.box.width}x{move.box.height}"


def _way(move: Move) -> str:
    dx, dy = move.step
    steps = ("left" if dx < 0 else "right", dx), ("up" if dy < 0 else "down", dy)
    return " and ".join(f"{way} by {abs(by)}" for way, by in steps if by)


def _count(changes: Sequence[Change]) -> Recolorings:
    counts: Recolorings = Counter()
    for change in changes:
        counts[change.colors] += change.end - change.start
    return counts


def _commonest(counts: Recolorings) -> list[tuple[tuple[int, int], int]]:
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:_MOST_TOLD]


def _recoloring(box: Box, counts: Recolorings, names: Sequence[str]) -> str:
    parts = [f"{n} {names[old]} to {names[new]}" for (old, new), n in _commonest(counts)]
    more = ", and more" if len(counts) > _MOST_TOLD else ""
    return f"cells changed in {_span(box)} ({', '.join(parts)}{more})"


def _span(box: Box) -> str:
    return f"x {_range(box.x, box.width)}, y {_range(box.y, box.height)}"


def _range(start: int, length: int) -> str:
    return f"{start}-{start + length - 1}" if length > 1 else str(start)
