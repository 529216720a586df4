"""Makes an observation of each action's frames."""

import json
import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from cairn._actions import arguments
from cairn.grids._bars import Bars
from cairn.grids._changes import Change, changes_between, extent, patches
from cairn.grids._figures import HIDDEN, Box, Figure, Frame, Layer, Picture, hide, picture
from cairn.grids._moves import Move, moves
from cairn.grids._numbers import Numbers
from cairn.grids._objects import objects
from cairn.grids._player import Player
from cairn.grids._words import Account, account, name
from cairn.v1 import turn_pb2 as wire

CLICK = "click"
"""The name of the action that takes a cell, as `x` and `y`."""
RESET = "reset"
"""The name of the action that begins a level again."""

# Of a longer animation, so many frames are kept, evenly.
_MOST_FRAMES = 6
# When more runs of cells than this change, as when the view scrolls, no counter is looked for.
_MOST_CHANGES = 256


class _Difference(NamedTuple):
    """How one picture differs from another. It has changes and patches only if they may be a counter's."""

    changes: list[Change]
    patches: list[list[Change]]
    moves: list[Move]
    account: Account


class Eyes:
    """Follows one game from its start. All that it knows, it has from the frames and the actions."""

    def __init__(self, colors: dict[str, str], actions: Sequence[str]) -> None:
        """`colors` gives each colour's name and its "#RRGGBB", in the order of their numbers."""
        self._names = tuple(colors)
        self._palette = b"".join(bytes.fromhex(color[1:7]) for color in colors.values())
        self._actions = actions
        self._bars, self._numbers, self._player = Bars(), Numbers(), Player()
        self._state: Picture | None = None
        self._level = 0

    def see(
        self, action: wire.Action | None, frames: Sequence[Frame], level: int, lost: bool = False
    ) -> wire.Observation:
        """Takes what an action showed, or with none the opening. `level` counts those completed."""
        frame, before, click = frames[-1], self._state, _cell(action)
        kind = self._kind(before, action.name, click) if action and before else ""
        if before and (before.height, before.width) != (len(frame), len(frame[0])):
            self._bars, self._numbers, before = Bars(), Numbers(), None
        fresh = action is None or action.name == RESET or level != self._level
        now = picture(hide(frame, self._counters()))
        if action is None or before is None or fresh:
            self._bars.restart()
            self._numbers.restart()
            self._player.find(now)
            told = self._opening(action, level, fresh)
        else:
            difference = _difference(before, now, self._names)
            if self._find_counters(now.frame, difference, action, click):
                before, now = (picture(hide(each.frame, self._counters())) for each in (before, now))
                difference = _difference(before, now, self._names)
            self._player.follow(now, difference.moves, None if click else action.name)
            told = difference.account
        self._state, self._level = now, level
        seen = self._observation(now, frames, lost)
        board = seen.board
        board.fresh, board.kind, board.change = fresh, kind, told.change
        seen.text = f"{told.text} The level is lost; only {RESET} will do anything." if lost else told.text
        if action:
            seen.effect = wire.EFFECT_CHANGED if told.change or lost else wire.EFFECT_NONE
        return seen

    def _counters(self) -> list[Box]:
        return self._bars.boxes + self._numbers.boxes

    def _opening(self, action: wire.Action | None, level: int, fresh: bool) -> Account:
        if action is None:
            return Account(f"Level {level + 1} begins.", "")
        if level > self._level:
            return Account(f"Level {level} is complete.", "completes the level")
        change = "begins the level again" if fresh else "changes the size of the grid"
        return Account(f"That {change}.", change)

    def _find_counters(
        self, frame: Frame, difference: _Difference, action: wire.Action, click: tuple[int, int] | None
    ) -> bool:
        """Says whether the changes have shown more cells to be a counter's."""
        known, line = self._counters(), action.name + action.arguments
        unclicked = [p for p in difference.patches if not click or not extent(p).touches(Box(*click, 1, 1))]
        self._bars.see(frame, difference.changes, unclicked, line)
        self._numbers.see(frame, unclicked, line)
        return self._counters() != known

    def _observation(self, now: Picture, frames: Sequence[Frame], lost: bool) -> wire.Observation:
        clicks, side = CLICK in self._actions and not lost, min(now.width, now.height)
        # Messages that are joined on the wire are merged, which is far quicker than making each anew.
        parts = [_with_grid(frame, self._palette) for frame in _sample(frames)]
        parts += [
            _with_objects(each, side, self._names, self._palette, clicks) for each in now.layers.values()
        ]
        parts.append(_with_boxes(tuple(self._counters()), self._player.box))
        for key in self._actions:
            if key == RESET or (key != CLICK and not lost):
                parts.append(_with_key(key, self._key_kind(now, key)))
        seen = wire.Observation.FromString(b"".join(parts))
        seen.score, seen.board.lost = self._level, lost
        scene = seen.scene
        scene.key = f"{self._level} {now.digest} {lost}"
        scene.level = self._level + 1
        scene.title = f"Level {self._level + 1} {'lost' if lost else 'state'} {now.digest[:6]}"
        return seen

    def _kind(self, state: Picture, key: str, click: tuple[int, int] | None) -> str:
        if click is None:
            return self._key_kind(state, key)
        x, y = click
        color = state.frame[y][x] if Box(0, 0, state.width, state.height).holds(x, y) else HIDDEN
        if color == HIDDEN:
            return f"{CLICK} on a counter"
        listed, texture = objects(state.layers[color], min(state.width, state.height))
        return _click_kind(next(f for f in listed + texture if f.holds(x, y)), self._names)

    def _key_kind(self, state: Picture, key: str) -> str:
        ahead = self._player.ahead(state, key)
        if ahead is None:
            return key
        return f"{key} into {' and '.join(self._names[color] for color in ahead) or 'the edge'}"


@lru_cache(maxsize=2048)
def _difference(before: Picture, after: Picture, names: tuple[str, ...]) -> _Difference:
    """A player that explores goes the same ways again and again."""
    changes = changes_between(before.frame, after.frame)
    moved = moves(before, after) if changes else []
    few = changes if len(changes) <= _MOST_CHANGES else []
    return _Difference(few, patches(few), moved, account(changes, moved, names))


# Each of these gives a part of an observation, encoded.


@lru_cache(maxsize=512)
def _with_grid(frame: Frame, palette: bytes) -> bytes:
    cells = zlib.compress(b"".join(frame), level=3, wbits=12)
    part = wire.Observation()
    part.board.grids.add(width=len(frame[0]), height=len(frame), cells=cells, palette=palette)
    return part.SerializeToString()


@lru_cache(maxsize=2048)
def _with_objects(layer: Layer, side: int, names: tuple[str, ...], palette: bytes, clicks: bool) -> bytes:
    """A colour's objects, perhaps with a click on each and one on its texture."""
    listed, texture = objects(layer, side)
    parts = [_with_figure(figure) for figure in listed]
    if clicks:
        parts += [_with_click(figure, names, palette) for figure in listed + texture[:1]]
    return b"".join(parts)


@lru_cache(maxsize=4096)
def _with_figure(figure: Figure) -> bytes:
    part = wire.Observation()
    part.board.figures.add(color=figure.color, box=_within(figure.box), size=figure.size)
    return part.SerializeToString()


@lru_cache(maxsize=4096)
def _with_click(figure: Figure, names: tuple[str, ...], palette: bytes) -> bytes:
    x, y = figure.middle
    action = wire.Action(name=CLICK, arguments=json.dumps({"x": x, "y": y}, separators=(",", ":")))
    grey = len(set(palette[3 * figure.color : 3 * figure.color + 3])) == 1
    sides = figure.box.width, figure.box.height
    like_a_button = min(sides) >= 2 and max(sides) <= 24
    rank = (0.7 if like_a_button else 0.2) * (0.5 if grey else 1)
    offer = wire.Offer(action=action, rank=rank, kind=_click_kind(figure, names))
    return wire.Observation(offers=[offer]).SerializeToString()


@lru_cache(maxsize=512)
def _with_key(key: str, kind: str) -> bytes:
    action = wire.Action(name=key)
    if key == RESET:
        offer = wire.Offer(action=action, rank=0.05, restarts=True)
    else:
        offer = wire.Offer(action=action, rank=0.9, kind=kind)
    return wire.Observation(offers=[offer]).SerializeToString()


@lru_cache(maxsize=1024)
def _with_boxes(counters: tuple[Box, ...], player: Box | None) -> bytes:
    board = wire.Board(counters=map(_within, counters), player=_within(player) if player else None)
    return wire.Observation(board=board).SerializeToString()


def _click_kind(figure: Figure, names: Sequence[str]) -> str:
    return f"{CLICK} on {name(figure, names)}"


def _within(box: Box) -> wire.Box:
    x, y = max(box.x, 0), max(box.y, 0)
    return wire.Box(x=x, y=y, width=box.x + box.width - x, height=box.y + box.height - y)


def _cell(action: wire.Action | None) -> tuple[int, int] | None:
    if action is None or action.name != CLICK:
        return None
    given = arguments(action)
    return int(given["x"]), int(given["y"])


def _sample(frames: Sequence[Frame]) -> list[Frame]:
    distinct = [frame for at, frame in enumerate(frames) if at == 0 or frame != frames[at - 1]]
    if len(distinct) <= _MOST_FRAMES:
        return distinct
    return [distinct[at * (len(distinct) - 1) // (_MOST_FRAMES - 1)] for at in range(_MOST_FRAMES)]
