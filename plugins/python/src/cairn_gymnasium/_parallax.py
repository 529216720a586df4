"""Works out from the frames of a walk how the player moved, and how far off the walls are.

The ground is flat and walls are upright, so one distance for each column of a frame says where all
of that column's pixels lay in an earlier one. That shows the direction of a move, but its length
only if some ground is in sight. The length comes from the hand log: a player that meets a wall
keeps the part of its speed that lies along it.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import cairn
from cairn.v1.turn_pb2 import TERRAIN_UNSPECIFIED, TERRAIN_WALL
from cairn_gymnasium._episode import Frame

Floats = NDArray[np.float32]

FARTHEST = 12.0
# A difference in brightness beyond this is a mismatch, however large.
MISMATCH = 12.0
# Frames that differ by less than this show no move.
STILL = 0.05
# A walk is followed in legs of about so many metres, or so many steps.
LEG, LEG_STEPS = 0.3, 8
# How far the eye may bob up or down, for each metre.
BOBS = (0.0, -0.1, 0.1, -0.2, 0.2)
# The directions in which a wall may turn the player aside.
SLIDES = tuple(map(math.radians, range(-85, 86, 10)))
# A slide must explain the frames this much better than an unhindered move.
DOUBT = 0.9
# A wall that is touched is at most so many of the player's radii away.
TOUCHING = 1.15
SIGHTLINES = 16


class Move(NamedTuple):
    ahead: float = 0.0
    right: float = 0.0
    up: float = 0.0


class Camera:
    def __init__(self, body: dict[str, Any]) -> None:
        self.half_view = math.radians(body["fov"]) / 2
        self.height, self.ceiling = body["height"], body.get("ceiling", math.inf)
        self.radius, self.friction = body["radius"], body["friction"]

    def follow(self, frames: list[Frame], pushes: list[float]) -> tuple[Move, list[cairn.Sightline]]:
        """The move that these pushes made, and what it shows. There is a frame before and after each."""
        trail, speed, first = [(_grey(frames[0]), Move())], 0j, 0
        for last in range(1, len(frames)):
            leg = pushes[first:last]
            if abs(self.glide(speed, leg, None)[0]) < LEG and len(leg) < LEG_STEPS and last < len(pushes):
                continue
            (before, at), after = trail[-1], _grey(frames[last])
            move, speed = self.leg(before, after, speed, leg)
            trail.append((after, Move(at.ahead + move.ahead, at.right + move.right, at.up + move.up)))
            first = last
        return trail[-1][1], self.sightlines(trail)

    def glide(self, speed: complex, pushes: list[float], slide: float | None) -> tuple[complex, complex]:
        """How far pushes carry the player, freely or along a wall, and its speed afterwards.

        The real part of each is ahead, and the imaginary part to the right.
        """
        gone = 0j
        for push in pushes:
            speed += push
            if slide is not None:
                along = complex(math.cos(slide), math.sin(slide))
                speed = along * (speed / along).real
            gone, speed = gone + speed, speed * self.friction
        return gone, speed

    def leg(self, before: Floats, after: Floats, speed: complex, pushes: list[float]) -> tuple[Move, complex]:
        if np.abs(before - after).mean() < STILL:
            return Move(), 0j
        sweep = _Sweep(self, after, columns=16, rows=24, depths=32)

        def fit(slide: float | None, bob: float) -> tuple[float, Move, complex]:
            gone, left = self.glide(speed, pushes, slide)
            move = Move(gone.real, gone.imag, bob * abs(gone))
            return float(sweep.costs(before, move).min(axis=0).mean()), move, left

        bob = min(BOBS, key=lambda bob: fit(None, bob)[0])
        slide = min(SLIDES, key=lambda slide: fit(slide, bob)[0] + fit(slide, 0)[0])
        near = [(slide + math.radians(off), bob) for off in (-4, 0, 4) for bob in BOBS]
        free, slid = fit(None, bob), min((fit(*pair) for pair in near), key=lambda fitted: fitted[0])
        cost, move, left = slid if slid[0] < DOUBT * free[0] else free
        # Against a wall, the eye still bobs.
        if min(sweep.costs(before, Move(up=up)).min(axis=0).mean() for up in (-0.03, 0.03)) < cost:
            return Move(), 0j
        if move is slid[1] and abs(slide) > self.half_view:
            # The wall is in sight, and it is known to be touched. That fixes the scale.
            depths = sweep.depths[sweep.costs(before, move).argmin(axis=0)]
            gaps = depths * np.abs(math.sin(slide) - sweep.across * math.cos(slide))
            share = min(TOUCHING * self.radius / float(np.percentile(gaps, 25)), 1)
            return Move(*(share * part for part in move)), share * left
        return move, left

    def sightlines(self, trail: list[tuple[Floats, Move]]) -> list[cairn.Sightline]:
        """One for each group of the last frame's columns that agrees on a distance."""
        last, end = trail[-1]
        # The eye is level again by the end.
        moves = [(frame, Move(end.ahead - at.ahead, end.right - at.right, -at.up)) for frame, at in trail]
        moves = [(frame, move) for frame, move in moves if math.hypot(move.ahead, move.right) > LEG / 2][-3:]
        if not moves:
            return []
        sweep = _Sweep(self, last, columns=4 * SIGHTLINES, rows=48, depths=64)

        def least(frame: Floats, move: Move) -> Floats:
            tries = (sweep.costs(frame, move._replace(up=bob * LEG)) for bob in BOBS)
            return min(tries, key=lambda costs: float(costs.min(axis=0).mean()))

        costs = np.mean([least(*pair) for pair in moves], axis=0)
        best = sweep.depths[costs.argmin(axis=0)].reshape(SIGHTLINES, -1)
        plain = (costs.min(axis=0) < 0.7 * np.median(costs, axis=0)).reshape(SIGHTLINES, -1)
        lines = []
        for depths, sure, across in zip(best, plain, sweep.across.reshape(SIGHTLINES, -1), strict=True):
            depth = float(np.median(depths))
            agree = sure & (np.abs(depths / depth - 1) < 0.2)
            if agree.sum() > len(depths) / 2:
                side, reach = float(across[agree].mean()), min(depth, FARTHEST / 2)
                line = cairn.Sightline(
                    bearing=math.degrees(math.atan(side)), clear=reach * math.hypot(1, side)
                )
                line.end = TERRAIN_WALL if depth == reach else TERRAIN_UNSPECIFIED
                lines.append(line)
        return lines


def _grey(frame: Frame) -> Floats:
    """Brightness, a little blurred, as the same surface is drawn at two sizes."""
    channels = np.moveaxis(np.atleast_3d(frame), 2, 0)
    grey = np.pad(np.sum(list(channels), axis=0, dtype=np.uint16), 1, mode="edge")
    grey = grey[:-2] + 2 * grey[1:-1] + grey[2:]
    return ((grey[:, :-2] + 2 * grey[:, 1:-1] + grey[:, 2:]) / (16 * len(channels))).astype(np.float32)


class _Sweep:
    """Tries every distance for some columns of a frame. Arrays go by distance, row and column."""

    def __init__(self, camera: Camera, frame: Floats, columns: int, rows: int, depths: int) -> None:
        height, width = frame.shape
        self.focal = width / 2 / math.tan(camera.half_view)
        xs = ((np.arange(columns) + 0.5) * width / columns).astype(int)
        ys = ((np.arange(rows) + 0.5) * height / rows).astype(int)
        self.pixels = frame[np.ix_(ys, xs)]
        self.across = ((xs + 0.5 - width / 2) / self.focal).astype(np.float32)
        self.down = ((ys + 0.5 - height / 2) / self.focal).astype(np.float32)[:, None]
        self.depths = np.geomspace(0.7 * camera.radius, FARTHEST, depths, dtype=np.float32)
        flat = np.where(self.down > 0, camera.height, camera.ceiling) / np.maximum(np.abs(self.down), 1e-6)
        self.depth = np.minimum(self.depths[:, None, None], flat).astype(np.float32)
        # No wall comes nearer than the player's radius.
        self.too_near = self.depths[:, None] * np.hypot(1, self.across) < 0.95 * camera.radius

    def costs(self, before: Floats, move: Move) -> Floats:
        """How badly each distance explains each column, given the frame before a move."""
        height, width = before.shape
        scale = self.focal / np.maximum(self.depth + move.ahead, 0.01)
        x = (self.across * self.depth + move.right) * scale + width / 2
        y = (self.down * self.depth - move.up) * scale + height / 2
        was = before.take(y.astype(np.int32) * width + x.astype(np.int32), mode="clip")
        wrong = np.minimum(np.abs(was - self.pixels), MISMATCH)
        costs: Floats = np.where((x < 0) | (x >= width), np.float32(MISMATCH / 2), wrong).mean(axis=1)
        costs[self.too_near] = MISMATCH
        return costs
