"""For the tests of a plugin."""

import json
import subprocess
from os import PathLike
from typing import Any

from cairn._plugin import Domain, SettingError
from cairn._services import DomainService
from cairn.v1 import domain_pb2, plugin_pb2
from cairn.v1.turn_pb2 import Action, Observation, Step

__all__ = ["check", "play"]


def play(
    domain: Domain, *actions: str | Action, settings: dict[str, Any] | None = None, seed: int = 1
) -> list[Observation]:
    """Plays one run in this process, and returns the opening and what stood after each action."""
    service = DomainService(domain)
    about = service.Describe(plugin_pb2.DescribeRequest(settings={"json": json.dumps(settings or {})}))
    if about.HasField("bad_setting"):
        raise SettingError(about.bad_setting.key, about.bad_setting.problem)
    service.Load(plugin_pb2.LoadRequest(first=True, last=True))
    service.Start(domain_pb2.StartRequest(run=1, seed=seed, most_turns=100))
    seen = [service.latest]
    for action in actions:
        step = Step(action=Action(name=action) if isinstance(action, str) else action)
        service.Act(domain_pb2.ActRequest(turn=service.next, steps=[step], most_turns=100))
        seen.append(service.latest)
    return seen


def check(plugin: str | PathLike[str], *flags: str) -> None:
    """Runs `cairn plugin check` on an executable or a playbook, and fails with what it printed."""
    done = subprocess.run(["cairn", "plugin", "check", plugin, *flags], capture_output=True, text=True)
    if done.returncode != 0:
        raise AssertionError(done.stdout + done.stderr)
