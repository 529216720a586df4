"""Short ways to spell actions, offers, choices and questions."""

import json
from typing import Any

from cairn.v1.model_pb2 import Message, Question
from cairn.v1.player_pb2 import ChooseResponse
from cairn.v1.turn_pb2 import Action, Offer, Step, Way

_PAIRS = [
    ("north", "south"),
    ("east", "west"),
    ("northeast", "southwest"),
    ("northwest", "southeast"),
    ("up", "down"),
    ("in", "out"),
]
_OPPOSITE = dict(_PAIRS) | {back: forth for forth, back in _PAIRS}


def line(action: Action) -> str:
    """Spells an action on one line. Equal lines are the same action."""
    return f"{action.name} {action.arguments}" if action.arguments else action.name


def arguments(action: Action) -> dict[str, Any]:
    """An action's arguments."""
    decoded: dict[str, Any] = json.loads(action.arguments or "{}")
    return decoded


def offers(*names: str) -> list[Offer]:
    """Offers actions that take no arguments."""
    return [Offer(action=Action(name=name)) for name in names]


def ways(*names: str) -> list[Offer]:
    """Offers attempts to go somewhere. One named for a bearing gets it, and the opposite as its reverse."""
    made = offers(*names)
    for name, offer in zip(names, made, strict=True):
        back = _OPPOSITE.get(name)
        offer.way.CopyFrom(Way(bearing=name, reverse=Action(name=back)) if back else Way())
    return made


def take(*actions: Action) -> ChooseResponse:
    """A player's choice of actions, to be taken in order."""
    return ChooseResponse(steps=[Step(action=action) for action in actions])


def ask(instructions: str, text: str) -> Question:
    """A question of one message. The root calls the plugin again with the answer."""
    return Question(instructions=instructions, messages=[Message(text=text)])
