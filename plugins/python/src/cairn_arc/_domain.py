"""Plays one game of the official toolkit's. A life is a play of it from the first level."""

import json
import struct
from importlib import resources

from arc_agi import Arcade, EnvironmentWrapper
from arc_agi.rendering import COLOR_MAP
from arcengine import FrameDataRaw, GameAction, GameState

import cairn
from cairn import grids
from cairn_arc._arcade import allows_one_play, find_game, open_arcade
from cairn_arc._score import Score

COLOR_NAMES = (
    *("white", "silver", "grey", "slate", "charcoal", "black", "magenta", "pink"),
    *("red", "blue", "sky", "yellow", "orange", "maroon", "green", "purple"),
)
COLORS = {name: COLOR_MAP[number] for number, name in enumerate(COLOR_NAMES)}
KNOWN_COLORS = bytes(n if n in COLOR_MAP else COLOR_NAMES.index("black") for n in range(256))
# Where this leads depends on the past and not on the state, so it is never offered as a try.
UNDO = "undo"
ACTIONS = {
    "up": GameAction.ACTION1,
    "down": GameAction.ACTION2,
    "left": GameAction.ACTION3,
    "right": GameAction.ACTION4,
    "use": GameAction.ACTION5,
    grids.CLICK: GameAction.ACTION6,
    UNDO: GameAction.ACTION7,
    grids.RESET: GameAction.RESET,
}
COORDINATE = {"type": "integer", "minimum": 0, "maximum": 63}
CELL = {
    "type": "object",
    "required": ["x", "y"],
    "additionalProperties": False,
    "properties": {"x": COORDINATE, "y": COORDINATE},
}
ABOUT = (
    "This is a game of {levels} levels on a grid of 64 by 64 cells. Its rules and its goal are yours to "
    "find. The actions are named for what they usually do. The score is the levels completed, and the "
    "fewer actions they take, resets too, the better. The colours are {colors}."
)


class Arc(cairn.Domain):
    settings_schema = json.loads(resources.files(__package__).joinpath("settings.schema.json").read_text())

    def __init__(self) -> None:
        self.arcade: Arcade | None = None
        self.latest: cairn.Observation | None = None

    def describe(self, settings: cairn.Settings) -> cairn.Ground:
        self.arcade = open_arcade(settings)
        self.game = find_game(self.arcade, settings)
        self.score = Score(self.game)
        self.env, self.opening = self.make()
        taken = {*self.opening.available_actions, GameAction.RESET.value}
        self.names = [name for name, action in ACTIONS.items() if action.value in taken]
        colors = ", ".join(f"{number:x} {name}" for number, name in enumerate(COLOR_NAMES))
        live = settings.get("online", False) and allows_one_play(self.arcade)
        return cairn.Ground(
            about=ABOUT.format(levels=self.opening.win_levels, colors=colors),
            world=self.game.game_id,
            repeatable=not live,
            live=live,
            exhaustible=True,
            actions=[spec(name) for name in self.names],
        )

    def make(self) -> tuple[EnvironmentWrapper, FrameDataRaw]:
        assert self.arcade is not None
        env = self.arcade.make(self.game.game_id)
        if env is None or env.observation_space is None:
            problem = f"the toolkit could not start {self.game.game_id}; `cairn plugin log` says why"
            raise cairn.SettingError("game", problem)
        return env, env.observation_space

    def start(self, request: cairn.StartRequest) -> cairn.Reply:
        if self.latest is not None and request.carry_on and self.latest.outcome == cairn.GOES_ON:
            self.latest.text = f"Level {self.latest.score + 1} goes on."
            self.latest.ClearField("effect")
            return self.reply(carried_on=True)
        if self.latest is not None:
            self.env, self.opening = self.make()
        self.score.begin_play()
        self.eyes = grids.Eyes(COLORS, [name for name in self.names if name != UNDO])
        self.latest = self.eyes.see(None, frames(self.opening), 0)
        return self.reply()

    def act(self, action: cairn.Action) -> cairn.Reply:
        assert self.latest is not None
        if self.latest.board.lost and action.name != grids.RESET:
            raise cairn.Refusal(f"The level is lost; only {grids.RESET} will do anything.")
        if self.latest.board.fresh and not self.latest.board.lost and action.name == grids.RESET:
            # The online API would begin the whole game again.
            raise cairn.Refusal("The level is at its start already.")
        cell = (
            {axis: int(at) for axis, at in cairn.arguments(action).items()}
            if action.name == grids.CLICK
            else {}
        )
        shown = self.env.step(ACTIONS[action.name], cell)
        if shown is None or not shown.frame:
            raise RuntimeError(f"the game failed at {cairn.line(action)}; `cairn plugin log` says why")
        self.score.count(shown.levels_completed)
        lost = shown.state == GameState.GAME_OVER
        self.latest = self.eyes.see(action, frames(shown), shown.levels_completed, lost)
        if shown.state == GameState.WIN:
            self.latest.outcome, self.latest.reason = cairn.DONE, "the game is won"
            self.latest.scene.title = "The end"
            self.latest.scene.level = max(self.latest.score, 1)
        return self.reply()

    def reply(self, carried_on: bool = False) -> cairn.Reply:
        assert self.latest is not None
        unseen = cairn.Unseen(official_score=self.score.best, first_play_score=self.score.first)
        return cairn.Reply(self.latest, unseen, carried_on=carried_on)

    def close(self) -> None:
        if self.arcade is not None:
            self.arcade.close_scorecard()


def spec(name: str) -> cairn.ActionSpec:
    if name == grids.CLICK:
        about = "ACTION6, as in `click 12 40`. x counts from the left, and y from the top."
        return cairn.ActionSpec(name=name, description=about, schema=json.dumps(CELL))
    about = "RESET, which begins the level again." if name == grids.RESET else ACTIONS[name].name
    return cairn.ActionSpec(name=name, description=about)


def frames(shown: FrameDataRaw) -> list[grids.Frame]:
    """A number that is no colour is shown as black, as the toolkit does."""
    made = []
    for layer in shown.frame:
        cells, width = layer.astype("uint8").tobytes().translate(KNOWN_COLORS), layer.shape[1]
        made.append(struct.unpack(f"{width}s" * len(layer), cells))
    return made
