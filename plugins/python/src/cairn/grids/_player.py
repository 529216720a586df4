"""Works out which thing the player moves, and what lies in its way."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from cairn.grids._figures import HIDDEN, Box, Picture
from cairn.grids._moves import Move

Look = tuple[int, int]
Step = tuple[int, int]

# A key with one of these names is expected to do as it says, until it is seen not to.
_NAMED = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
# Only so many moves count for a thing or against it, so that a change of rules is soon followed.
_MOST_OBEDIENCE = 4
# Of several things that obey alike, none is the player until they have done so this often.
_SURE = 3


class Player:
    """The player is what the keys steer: each sends it a way of its own."""

    def __init__(self) -> None:
        self.box: Box | None = None
        """None while it isn't known, or can't be made out."""
        self._move: Move | None = None
        self._ways: dict[Look, dict[str, Counter[Step]]] = defaultdict(dict)
        self._steps: dict[tuple[Look, str], Counter[Step]] = defaultdict(Counter)
        self._latest: dict[str, Step] = {}
        self._obedience: Counter[Look] = Counter()

    def follow(self, now: Picture, moves: Sequence[Move], key: str | None) -> None:
        """Takes in what an action moved. A click has no key."""
        own = next((move for move in moves if self._is_own(move)), None)
        obeying = self._obeying(key, moves) if key else []
        if own and self._obedience[own.look] <= 0:
            own = self._move = self.box = None
            self._latest.clear()
        move = (self._steered(key, obeying, own) if key else None) or own
        if move is None:
            self._look_again(now)
            return
        self._move, self.box = move, move.box
        if key and move in obeying:
            self._steps[move.look, key][move.step] += 1
            self._latest[key] = move.step

    def find(self, now: Picture) -> None:
        """Looks for it all over a frame. Of several that look alike, none is taken."""
        self.box = None
        if self._move is None:
            return
        parts = self._move.parts
        shifts = {
            (twin.box.x - part.box.x, twin.box.y - part.box.y)
            for part in parts
            for twin in now.of_color(part.color)
            if twin.size == part.size and twin.box[2:] == part.box[2:]
        }
        fitting = [shift for shift in shifts if all(part.shows_in(now.frame, *shift) for part in parts)]
        if len(fitting) == 1:
            self.box = self._move.box.shifted(*fitting[0])

    def _look_again(self, now: Picture) -> None:
        if self.box and self._move:
            dx, dy = self.box.x - self._move.box.x, self.box.y - self._move.box.y
            if all(part.shows_in(now.frame, dx, dy) for part in self._move.parts):
                return
        self.find(now)

    def _steered(self, key: str, obeying: Sequence[Move], own: Move | None) -> Move | None:
        """Chooses among the moves that obeyed a key. Those that went as its name says come first."""
        fit = [move for move in obeying if move is own or self._takes_over(move, key, own)]
        fit = [move for move in fit if _way(move) == _NAMED.get(key)] or fit
        if own in fit or not fit:
            return own
        most = max(self._obedience[move.look] for move in fit)
        fit = [move for move in fit if self._obedience[move.look] == most]
        return fit[0] if most >= _SURE or len({move.look for move in fit}) == 1 else None

    def _takes_over(self, move: Move, key: str, own: Move | None) -> bool:
        """Another thing that has obeyed a key may have been pushed, or have gone that way by chance."""
        obedience = self._obedience[move.look]
        stands = self.box is not None and own is None
        if stands or self._latest.get(key, move.step) != move.step:
            return obedience > 1 and len(self._ways[move.look]) > 1
        return obedience > 0

    def _is_own(self, move: Move) -> bool:
        if self.box is None or self._move is None:
            return False
        return move.look == self._move.look and move.origin.overlaps(self.box)

    def _obeying(self, key: str, moves: Sequence[Move]) -> list[Move]:
        """Learns from the moves that followed a key, and gives those that went the way expected of it."""
        moved = [move for move in moves if move.step != (0, 0)]
        obeying = []
        for look in dict.fromkeys(move.look for move in moved):
            twins = [move for move in moved if move.look == look]
            expected = self._expected(look, key)
            went = [
                move for move in twins if _way(move) == expected and not self._is_shared(look, key, expected)
            ]
            if expected:
                obedience = self._obedience[look] + (1 if went else -1)
                self._obedience[look] = max(min(obedience, _MOST_OBEDIENCE), -_MOST_OBEDIENCE)
            self._ways[look].setdefault(key, Counter())[_way((went or twins)[0])] += 1
            obeying += went
        return obeying

    def _expected(self, look: Look, key: str) -> Step | None:
        """The way that a key has mostly sent a thing. That says little if no other key has moved it."""
        ways = self._ways[look]
        if key in ways and len(ways) > 1 and ways[key].total() > 1:
            return ways[key].most_common(1)[0][0]
        return _NAMED.get(key)

    def _is_shared(self, look: Look, key: str, way: Step) -> bool:
        """Whether other keys send it that way about as often, as they do a thing that goes by itself."""
        ways = self._ways[look]
        own = ways[key][way] if key in ways else 0
        return 2 * sum(counts[way] for other, counts in ways.items() if other != key) > own + 2

    def ahead(self, now: Picture, key: str) -> tuple[int, ...] | None:
        """The colours that a key would move it onto, or None if that isn't known."""
        if self.box is None or self._move is None:
            return None
        steps = self._steps.get((self._move.look, key))
        if not steps:
            return None
        return _covered(now, self.box, max(steps, key=steps.__getitem__))


@lru_cache(maxsize=4096)
def _covered(now: Picture, own: Box, step: Step) -> tuple[int, ...]:
    """The colours that a box would cover after a step, and doesn't now."""
    to = own.shifted(*step)
    left, right = max(to.x, 0), max(to.x + to.width, 0)
    before, behind = max(min(right, own.x), 0), max(left, own.x + own.width)
    cells = b""
    for y in range(max(to.y, 0), min(to.y + to.height, now.height)):
        row = now.frame[y]
        cells += row[left:before] + row[behind:right] if own.y <= y < own.y + own.height else row[left:right]
    return tuple(sorted(set(cells) - {HIDDEN}))


def _way(move: Move) -> Step:
    dx, dy = move.step
    return (dx > 0) - (dx < 0), (dy > 0) - (dy < 0)
