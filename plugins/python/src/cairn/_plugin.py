"""What an author writes: a domain, a player or a helper."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cairn._state import State
from cairn.v1.domain_pb2 import (
    CheckRequest,
    CheckResponse,
    GoalsResponse,
    SettleRequest,
    SettleResponse,
    StartRequest,
)
from cairn.v1.goal_pb2 import Workspace
from cairn.v1.helper_pb2 import HelpRequest, HelpResponse, ObserveRequest, ObserveResponse
from cairn.v1.player_pb2 import ChooseRequest, ChooseResponse
from cairn.v1.plugin_pb2 import Ground, Need
from cairn.v1.turn_pb2 import Action, Glimpse, Observation, Outcome, Unseen


class SettingError(Exception):
    """A setting can't be used. The user is shown the problem with the setting's file and line.

    Nested keys are joined with dots. The problem says what is wrong, and how to mend it.
    """

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"{key}: {problem}")
        self.key = key
        self.problem = problem


class Refusal(Exception):
    """Raised by `Domain.act`: the player is told why, and every cue stays as it was."""


class Settings(dict[str, Any]):
    """The playbook's settings for a domain, and those of the ledger's slot for any other plugin."""

    def __init__(self, values: dict[str, Any] | None = None, folders: dict[str, str] | None = None) -> None:
        super().__init__(values or {})
        self._folders = folders or {}

    def path(self, key: str) -> Path:
        """A setting as an absolute path. It may be relative to the file that gave it, or to "~/"."""
        value: Any = self
        for part in key.split("."):
            value = value[part]
        if value.startswith("~/"):
            return Path(value).expanduser()
        return Path(self._folders.get(key, ""), value).absolute()


@dataclass(frozen=True)
class Setup:
    """What the root says to a plugin as it starts."""

    settings: Settings
    name: str
    """What the session's records are kept under."""
    folder: Path
    """The plugin's to make and keep files in, from session to session."""


@dataclass
class Reply:
    """An observation, with what only the root gets."""

    observation: Observation
    unseen: Unseen | None = None
    """The truth, for grading. No plugin gets it."""
    then: Action | None = None
    """An action that the domain takes for itself. This very object comes back through `act`, as a
    turn of its own, if the run has one left. The last reply of such a chain has the cues that hold
    for the player's action."""
    carried_on: bool = False
    """From `start`: the player stands where the last run left off."""
    facts: str = ""
    """From `start`: goes into every briefing of the run."""
    workspace: Workspace | None = None
    """From `start`: for a player that takes its own steps."""


class Plugin:
    """What any plugin may override. Methods are called one at a time, on the main thread."""

    def configure(self, setup: Setup) -> None:
        """Called first, and once. It may raise `SettingError`."""

    def load(self, state: State) -> None:
        """Called before any run, and whenever the plugin must work from this state instead of all
        that it knew. The SDK keeps the state current. A domain gets only its own memory."""

    def diagnose(self) -> Sequence[Need]:
        """Looks for what it needs of the machine, for `cairn doctor`, and changes nothing. It comes
        after `configure` and `describe`, even when they have refused the settings."""
        return ()

    def close(self) -> None:
        """Called at the end. If the root has died, it has one second, on another thread."""


class Domain(Plugin, ABC):
    """The ground. Any exception but `Refusal` and `SettingError` is a fault, and ends the run."""

    settings_schema: dict[str, Any] | None = None
    """A JSON Schema. `describe` is called only with settings that fit it."""

    @abstractmethod
    def describe(self, settings: Settings) -> Ground:
        """Takes the playbook's settings, once."""

    @abstractmethod
    def start(self, request: StartRequest) -> Observation | Reply:
        """Begins a run, and returns what the player first sees."""

    @abstractmethod
    def act(self, action: Action) -> Observation | Reply:
        """Takes one action. If the ground lists it, its arguments fit its schema."""

    def act_sparingly(self, action: Action) -> Observation | Reply:
        """Is act for an agent or a person, who counts the world's time: ask for fewer turns of your own."""
        return self.act(action)

    def finish(self, outcome: Outcome) -> None:
        """Follows every run, however it ended."""

    def watch(self) -> Sequence[Glimpse]:
        """Returns at once what was seen since the last call of any method."""
        return ()


class Settler(Domain):
    """A domain that has goals of its own, and work that lands.

    The contract's DomainService says when each method is called.
    """

    @abstractmethod
    def goals(self) -> GoalsResponse:
        """Reads the domain's goals. It may raise `SettingError`."""

    @abstractmethod
    def check(self, request: CheckRequest) -> CheckResponse:
        """Runs the gates, and changes nothing."""

    @abstractmethod
    def settle(self, request: SettleRequest) -> SettleResponse:
        """Lands a run's work, or keeps it aside; perhaps in a later process, and perhaps twice."""

    def lost(self, landed: list[str]) -> dict[str, str]:
        """Gives the places where work landed and is now gone, each with the reason.

        It is called after `goals`, and their goals are pending again.
        """
        return {}


class Player(Plugin, ABC):
    """Chooses actions."""

    @abstractmethod
    def choose(self, request: ChooseRequest) -> ChooseResponse:
        """Answers with steps, a question for the model, an ending or a forfeit."""


class Helper(Plugin, ABC):
    """Supplies one faculty. An exception is recorded as the reason why it was unavailable."""

    @abstractmethod
    def help(self, request: HelpRequest) -> HelpResponse:
        """Answers at the wrap-up with its result, or with one question for the model."""

    def observe(self, request: ObserveRequest) -> ObserveResponse:
        """Follows turns as they happen."""
        return ObserveResponse()
