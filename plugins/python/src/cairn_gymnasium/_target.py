"""Finds in a frame the thing that the player is to walk to."""

import math

import numpy as np

import cairn
from cairn_gymnasium._episode import Frame
from cairn_gymnasium._parallax import Camera

# A pixel has a colour if it is bright enough to tell, and its channels are in about that proportion.
DIMMEST, ALIKE = 40, 0.98
FEWEST_PIXELS = 30


def find(frame: Frame, camera: Camera, name: str, colour: str) -> list[cairn.Landmark]:
    """The thing of this colour that stands on the ground and below the eye, if it is in sight.

    A wall may have the same colour, but it also rises above the eye.
    """
    if frame.ndim < 3:
        return []
    wanted = np.array(list(bytes.fromhex(colour[1:])), np.float32)
    pixels = frame.astype(np.float32)
    brightness = np.sqrt(np.einsum("yxc,yxc->yx", pixels, pixels))
    along = np.einsum("yxc,c->yx", pixels, wanted / np.linalg.norm(wanted))
    coloured = (brightness > DIMMEST) & (along > ALIKE * brightness)
    height, width = coloured.shape
    rows, columns = np.nonzero(coloured[height // 2 :] & ~coloured[: height // 2].any(axis=0))
    if len(rows) < FEWEST_PIXELS:
        return []
    focal = width / 2 / math.tan(camera.half_view)
    across = (float(np.median(columns)) + 0.5 - width / 2) / focal
    depth = camera.height * focal / (float(rows.max()) + 1)
    bearing, distance = math.degrees(math.atan(across)), depth * math.hypot(1, across)
    return [cairn.Landmark(name=name, feature="FEATURE_REST", bearing=bearing, distance=distance)]
