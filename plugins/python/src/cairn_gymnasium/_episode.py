"""An environment, as far as a player may know it."""

import contextlib
import math
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

import cairn

Frame = NDArray[np.uint8]

# Anything smaller is a grid of codes, and no picture.
SMALLEST_FRAME = 32


class Episode:
    """Readers get this and not the environment, so `info` and the true state stay unseen."""

    def __init__(self, env: gym.Env[Any, Any], settings: cairn.Settings, folder: Path) -> None:
        self._env = env
        self._settings = settings
        self._folder = folder
        self._renders = env.render_mode == "rgb_array"
        self._total = 0.0
        self.action_space = env.action_space
        self.observation_space = env.observation_space
        self.observation: Any = None
        self.reward = 0.0
        self.steps = 0
        self.outcome = cairn.GOES_ON
        self.reason = ""

    @property
    def score(self) -> int:
        points = self._total * float(self._settings.get("points", 1))
        return round(points) if math.isfinite(points) else 0

    def reset(self, seed: int) -> None:
        # Some engines leave files where they start.
        with contextlib.chdir(self._folder) if self._settings.get("litters") else contextlib.nullcontext():
            self.observation, _ = self._env.reset(seed=seed)
        self._total, self.reward, self.steps, self.outcome, self.reason = 0.0, 0.0, 0, cairn.GOES_ON, ""

    def step(self, action: Any) -> None:
        before = self.reward
        self.observation, reward, terminated, truncated, _ = self._env.step(action)
        self.reward = float(reward)
        self._total += self.reward
        self.steps += 1
        if truncated and not (terminated and self.reward > max(before, 0)):
            self.outcome, self.reason = cairn.STUCK, f"the episode ran out of time at step {self.steps}"
        elif terminated:
            ending = self._settings.get("ending")
            won = ending == "done" if ending else self.reward > max(before, 0)
            self.outcome = cairn.DONE if won else cairn.DIED
            self.reason = f"the episode ended at step {self.steps}, with a reward of {self.reward:.3g}"

    def frame(self) -> Frame | None:
        """The picture in the observation or, if it has none, what the environment draws."""
        if (picture := picture_in(self.observation)) is not None or not self._renders:
            return picture
        try:
            return picture_in(self._env.render())
        except gym.error.DependencyNotInstalled as error:
            print("There will be no frames:", error)
            self._renders = False
            return None


def picture_in(value: Any) -> Frame | None:
    if isinstance(value, dict):
        return next((picture for part in value.values() if (picture := picture_in(part)) is not None), None)
    if (
        isinstance(value, np.ndarray)
        and value.dtype == np.uint8
        and value.shape[2:] in ((), (1,), (3,))
        and value.ndim >= 2
        and min(value.shape[:2]) >= SMALLEST_FRAME
    ):
        return value[..., 0] if value.shape[2:] == (1,) else value
    return None
