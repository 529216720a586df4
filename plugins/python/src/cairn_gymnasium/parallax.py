"""Works out from two frames how the player moved between them, and how far off the walls are.

The ground is flat and walls are upright, so one distance for each column of the later frame says
where all of that column's pixels lay in the earlier one. The distances and the move that explain
the pixels best are taken for true.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

import cairn
from cairn_gymnasium.episode import Frame

Floats = NDArray[np.float32]

FARTHEST = 12.0
# A difference in brightness beyond this is a mismatch, however large.
MISMATCH = 12.0
# The cost of a pixel that the earlier frame didn't show.
OUT_OF_VIEW = 5.0
# A walk whose frames differ by less than this went nowhere.
STILL = 0.5
SIGHTLINES = 16


class Camera:
    def __init__(self, body: dict[str, Any]) -> None:
        self.half_width = math.tan(math.radians(body["fov"]) / 2)
        self.height, self.ceiling = body["height"], body.get("ceiling", math.inf)
        self.radius = body["radius"]

    def compare(
        self, before: Frame, after: Frame, meant: float
    ) -> tuple[float, float, list[cairn.Sightline]]:
        """The move ahead and to the right, for a walk meant to go so far ahead, and what it shows."""
        pair = _grey(before), _grey(after)
        if np.abs(pair[0] - pair[1]).mean() < STILL:
            return 0.0, 0.0, []
        rough = _Sweep(self, *pair, columns=20, rows=30, depths=40)
        ahead, right = self.search(rough, meant)
        return (
            ahead,
            right,
            _Sweep(self, *pair, columns=4 * SIGHTLINES, rows=60, depths=72).lines(ahead, right),
        )

    def search(self, sweep: "_Sweep", meant: float) -> tuple[float, float]:
        """A walk stopped by a wall slides along it, so it ends within the circle on the meant move."""
        straight = min((sweep.cost(meant * share, 0), meant * share) for share in (0.97, 1, 1.03))
        step = meant / 10
        moves = [
            (ahead * step, right * step)
            for ahead in range(11)
            for right in range(-5, 6)
            if math.hypot(ahead - 5, right) <= 5.4
        ]
        costs = {move: sweep.cost(*move) for move in moves}
        if straight[0] <= min(costs.values()):
            return meant, 0.0
        for keep in (6, 3, 1):
            step /= 2
            for ahead, right in sorted(costs, key=costs.__getitem__)[:keep]:
                near = [(ahead + i * step, right + j * step) for i in (-1, 0, 1) for j in (-1, 0, 1)]
                costs |= {move: sweep.cost(*move) for move in near if move not in costs and move[0] >= 0}
        ahead, right = min(costs, key=costs.__getitem__)
        return (meant, 0.0) if math.hypot(ahead - meant, right) < 0.05 * meant else (ahead, right)


def _grey(frame: Frame) -> Floats:
    """Brightness, a little blurred, as the same surface is drawn at two sizes."""
    grey = frame.astype(np.float32).mean(axis=2) if frame.ndim == 3 else frame.astype(np.float32)
    grey = np.pad(grey, 1, mode="edge")
    grey = grey[:-2] + 2 * grey[1:-1] + grey[2:]
    blurred: Floats = (grey[:, :-2] + 2 * grey[:, 1:-1] + grey[:, 2:]) / 16
    return blurred


class _Sweep:
    """Tries every distance for some columns of the later frame. Arrays go by distance, row and column."""

    def __init__(
        self, camera: Camera, before: Floats, after: Floats, columns: int, rows: int, depths: int
    ) -> None:
        height, width = after.shape
        self.before, self.camera = before, camera
        self.focal = width / 2 / camera.half_width
        xs = ((np.arange(columns) + 0.5) * width / columns).astype(int)
        ys = ((np.arange(rows) + 0.5) * height / rows).astype(int)
        self.pixels = after[np.ix_(ys, xs)]
        self.across = ((xs + 0.5 - width / 2) / self.focal).astype(np.float32)
        self.down = ((ys + 0.5 - height / 2) / self.focal).astype(np.float32)[:, None]
        self.depths = np.geomspace(0.7 * camera.radius, FARTHEST, depths, dtype=np.float32)
        flat = np.where(self.down > 0, camera.height, camera.ceiling) / np.maximum(np.abs(self.down), 1e-6)
        self.depth = np.minimum(self.depths[:, None, None], flat).astype(np.float32)
        # No wall comes nearer than the player's radius.
        self.too_near = self.depths[:, None] * np.hypot(1, self.across) < 0.95 * camera.radius

    def costs(self, ahead: float, right: float) -> Floats:
        """How badly each distance explains each column."""
        height, width = self.before.shape
        scale = self.focal / (self.depth + np.float32(ahead))
        x = (self.across * self.depth + np.float32(right)) * scale + width / 2
        y = self.down * self.depth * scale + height / 2
        was = self.before.take(y.astype(np.int32) * width + x.astype(np.int32), mode="clip")
        wrong = np.minimum(np.abs(was - self.pixels), MISMATCH)
        costs: Floats = np.where((x < 0) | (x >= width), np.float32(OUT_OF_VIEW), wrong).mean(axis=1)
        costs[self.too_near] = MISMATCH
        return costs

    def cost(self, ahead: float, right: float) -> float:
        return float(self.costs(ahead, right).min(axis=0).mean())

    def lines(self, ahead: float, right: float) -> list[cairn.Sightline]:
        """One for each group of columns that agrees on a distance."""
        costs = self.costs(ahead, right)
        best = self.depths[costs.argmin(axis=0)].reshape(SIGHTLINES, -1)
        plain = (costs.min(axis=0) < 0.7 * np.median(costs, axis=0)).reshape(SIGHTLINES, -1)
        lines = []
        for depths, sure, across in zip(best, plain, self.across.reshape(SIGHTLINES, -1), strict=True):
            depth = float(np.median(depths))
            agree = sure & (np.abs(depths / depth - 1) < 0.2)
            if agree.sum() > len(depths) / 2:
                side = float(across[agree].mean())
                end = "TERRAIN_WALL" if depth < 0.8 * FARTHEST else "TERRAIN_UNSPECIFIED"
                bearing = math.degrees(math.atan(side))
                lines.append(cairn.Sightline(bearing=bearing, clear=depth * math.hypot(1, side), end=end))
        return lines
