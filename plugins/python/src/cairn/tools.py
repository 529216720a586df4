"""The tools, called from Python. `cairn tool NAME TOOL --help` lists each one's options."""

import base64
import json
import os
import socket
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from cairn import records
from cairn._program import CairnError, typed

__all__ = [
    "Acted",
    "ActionSpec",
    "Ended",
    "Found",
    "Hit",
    "Image",
    "Looked",
    "Mapped",
    "Noted",
    "Read",
    "Reply",
    "Scouted",
    "SessionOver",
    "Standing",
    "Taken",
    "Toolbox",
]


class SessionOver(CairnError):
    """The session has met a limit, or has been stopped."""


@dataclass(frozen=True)
class Image:
    media_type: str
    data: bytes = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Reply:
    """What any call returns."""

    message: str
    """All of it in words, as an agent would be told."""
    images: list[Image]
    over: bool
    """The session takes no more calls."""
    data: dict[str, Any] = field(repr=False)
    """All of it, as `cairn tool --json` prints it."""


@dataclass(frozen=True, kw_only=True)
class Standing(Reply):
    """How things stand after a call."""

    run: int
    turn: int
    place: str
    score: int | None = None
    score_unsure: bool = False
    """True when it is the last that the world told, and may have moved since."""
    carried: list[str] | None = None
    """None when it isn't known."""
    offers: list[str] = field(default_factory=list)
    """The actions that the domain thinks worth trying, the likeliest first."""
    outcome: str
    """Empty while the run goes on."""


@dataclass(frozen=True, kw_only=True)
class ActionSpec:
    name: str
    description: str = ""
    schema: str = ""
    """A JSON Schema for its arguments, or empty if it takes none."""
    irreversible: bool = False


@dataclass(frozen=True, kw_only=True)
class Looked(Standing):
    text: str
    briefing: str
    about: str
    actions: list[ActionSpec]
    free_text: bool
    repeatable: bool
    """The same seed and actions give the same replies."""


@dataclass(frozen=True, kw_only=True)
class Taken:
    turn: int
    action: str
    text: str
    reward: float | None = None


@dataclass(frozen=True, kw_only=True)
class Acted(Standing):
    turns: list[Taken]
    stopped: str
    """Empty, or why not all was done."""


@dataclass(frozen=True, kw_only=True)
class Scouted(Standing):
    turns: int
    best_score: int | None = None
    digest: str


@dataclass(frozen=True, kw_only=True)
class Ended(Standing):
    summary: str
    text: str
    """The next run's opening."""
    briefing: str


@dataclass(frozen=True, kw_only=True)
class Hit:
    run: int
    turn: int
    action: str
    text: str
    place: str = ""
    count: int = 1
    """How many turns said the same. This is the latest."""


@dataclass(frozen=True, kw_only=True)
class Found(Reply):
    hits: list[Hit] = field(default_factory=list)
    more: int = 0
    turns: int = 0
    """How many turns all the hits stand for."""


@dataclass(frozen=True, kw_only=True)
class Mapped(Reply, records.Map):
    actions: list[str] = field(default_factory=list)
    """The route, if one was asked for."""


@dataclass(frozen=True, kw_only=True)
class Read(Reply, records.Notebook):
    pass


@dataclass(frozen=True, kw_only=True)
class Noted(Reply, records.Lesson):
    pass


R = TypeVar("R", bound=Reply)


class Toolbox:
    """Calls the tools of a session that is open. A bad call raises `CairnError`, and costs no turn.

    Ctrl-C cancels the call in hand. Calls from several threads are served in turn.
    """

    def __init__(self, path: str | None = None) -> None:
        """The path is the session's socket. A program that `cairn run --player` has started needs none."""
        self._path = path or os.environ.get("CAIRN_TOOLBOX", "")
        if not self._path:
            raise CairnError("there is no session to call: open one with cairn.Session(TARGET)")
        self.on_progress: Callable[[int, int], None] | None = None
        """Called during a long call with the turns that it has taken, and those that it may take."""

    def look(self) -> Looked:
        return self._call(Looked, "look", {})

    def act(self, *actions: str | Mapping[str, Any], stop_on: Sequence[str] = (), why: str = "") -> Acted:
        """Each is a line, perhaps with "=> words" to expect; or a dict of action, expect, place and score."""
        planned = [a if isinstance(a, str) else dict(a) for a in actions]
        return self._call(Acted, "act", {"actions": planned, "stop_on": stop_on, "why": why})

    def go(self, place: str, *, why: str = "") -> Acted:
        return self._call(Acted, "go", {"place": place, "why": why})

    def map(self, place: str = "", **options: Any) -> Mapped:
        return self._call(Mapped, "map", {"place": place, **options})

    def search(self, words: str = "", **options: Any) -> Found:
        return self._call(Found, "search", {"words": words, **options})

    def notebook(self, words: str = "", **options: Any) -> Read:
        return self._call(Read, "notebook", {"words": words, **options})

    def note(self, text: str = "", **options: Any) -> Noted:
        return self._call(Noted, "note", {"text": text, **options})

    def scout(self, turns: int | None = None, **options: Any) -> Scouted:
        return self._call(Scouted, "scout", {"turns": turns, **options})

    def end_run(self, outcome: str, *, seed: int | None = None, **options: Any) -> Ended:
        """In a session with fresh seeds, the next run has this seed."""
        return self._call(Ended, "end_run", {"outcome": outcome, **options}, seed)

    def call(self, tool: str, /, **arguments: Any) -> Reply:
        """Calls any tool by its name, as for a model that has chosen one."""
        return self._call(Reply, tool, arguments)

    def _call(self, kind: type[R], tool: str, arguments: dict[str, Any], seed: int | None = None) -> R:
        reply = self._exchange({"tool": tool, "arguments": arguments, "seed": seed})
        message, over, data = reply.get("text", ""), reply.get("over", False), reply.get("data") or {}
        if reply.get("error"):
            raise (SessionOver if over else CairnError)(f"{message}\n{reply['error']}".strip())
        images = [image | {"data": base64.b64decode(image["data"])} for image in reply.get("images", [])]
        return typed(kind, data | {"message": message, "images": images, "over": over, "data": data})

    def _exchange(self, request: dict[str, Any]) -> dict[str, Any]:
        with closing(self._lines(json.dumps(request).encode() + b"\n")) as lines:
            for line in lines:
                reply: dict[str, Any] = json.loads(line)
                if "progress" not in reply:
                    return reply
                if self.on_progress is not None:
                    self.on_progress(reply["progress"]["done"], reply["progress"]["total"])
        raise SessionOver("the session has ended, or was killed; `cairn status` says how it went")

    def _lines(self, request: bytes) -> Generator[bytes, None, None]:
        """Sends a request on a connection of its own, and gives the whole lines that come back."""
        with socket.socket(socket.AF_UNIX) as connection, suppress(ConnectionError, FileNotFoundError):
            connection.connect(self._path)
            # If the session has refused it half sent, its reply says why.
            with suppress(ConnectionError):
                connection.sendall(request)
            with connection.makefile("rb") as lines:
                yield from (line for line in lines if line.endswith(b"\n"))
