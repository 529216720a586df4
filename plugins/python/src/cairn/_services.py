"""Answers the contract's calls with a plugin's methods. A method here has its call's name."""

import json
from collections.abc import MutableSequence
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import grpc
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from referencing import Registry

from cairn._actions import arguments, line
from cairn._plugin import (
    Domain,
    Helper,
    Player,
    Plugin,
    Refusal,
    Reply,
    SettingError,
    Settings,
    Settler,
    Setup,
)
from cairn._state import State
from cairn.v1 import domain_pb2, helper_pb2, player_pb2, plugin_pb2, turn_pb2
from cairn.v1.state_pb2 import Edit
from cairn.v1.turn_pb2 import Action, Observation, Step, Turn

# Stops a domain whose own actions never end.
MOST_OWN_TURNS = 16

T = TypeVar("T")


class OutOfOrder(Exception):
    """A call that the contract doesn't allow now."""

    def __init__(self, code: grpc.StatusCode, problem: str) -> None:
        super().__init__(problem)
        self.code = code


class Service:
    """The calls that every kind of plugin gets."""

    kind: plugin_pb2.Kind

    def __init__(self, plugin: Plugin) -> None:
        self.plugin = plugin
        self.state = State()

    def overrides(self, base: type, method: str) -> bool:
        return getattr(type(self.plugin), method) is not getattr(base, method)

    def Describe(self, request: plugin_pb2.DescribeRequest) -> plugin_pb2.DescribeResponse:
        response = plugin_pb2.DescribeResponse(kind=self.kind, loads=self.overrides(Plugin, "load"))
        response.streams = True
        settings = Settings(json.loads(request.settings.json or "{}"), dict(request.settings.folders))
        try:
            self.plugin.configure(Setup(settings, request.name, Path(request.folder)))
            self.describe(settings, response)
        except SettingError as error:
            response.bad_setting.key, response.bad_setting.problem = error.key, error.problem
        if request.diagnose:
            response.needs.extend(self.plugin.diagnose())
        return response

    def describe(self, settings: Settings, response: plugin_pb2.DescribeResponse) -> None:
        """Adds what is particular to the kind."""

    def Load(self, request: plugin_pb2.LoadRequest) -> plugin_pb2.LoadResponse:
        if request.first:
            self.state = State()
        self.state.apply(request.edits)
        if request.last:
            self.plugin.load(self.state)
        return plugin_pb2.LoadResponse()

    def add_unsent(self, listed: MutableSequence[Edit]) -> None:
        """Puts the changes made through the state before those that a response lists itself."""
        self.state.apply(listed)
        for at, edit in enumerate(self.state.unsent()):
            listed.insert(at, edit)


def expect(value: object, kind: type[T], method: str) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{method} returned {type(value).__name__}; return a cairn.{kind.__name__}")
    return value


class PlayerService(Service):
    kind = plugin_pb2.KIND_PLAYER
    plugin: Player

    def Choose(self, request: player_pb2.ChooseRequest) -> player_pb2.ChooseResponse:
        self.state.apply(request.news)
        response = expect(self.plugin.choose(request), player_pb2.ChooseResponse, "choose")
        self.add_unsent(response.edits)
        return response


class HelperService(Service):
    kind = plugin_pb2.KIND_HELPER
    plugin: Helper

    def describe(self, settings: Settings, response: plugin_pb2.DescribeResponse) -> None:
        response.observes = self.overrides(Helper, "observe")

    def Help(self, request: helper_pb2.HelpRequest) -> helper_pb2.HelpResponse:
        self.state.apply(request.news)
        response = expect(self.plugin.help(request), helper_pb2.HelpResponse, "help")
        self.add_unsent(response.edits)
        return response

    def Observe(self, request: helper_pb2.ObserveRequest) -> helper_pb2.ObserveResponse:
        self.state.apply(request.news)
        response = expect(self.plugin.observe(request), helper_pb2.ObserveResponse, "observe")
        self.add_unsent(response.edits)
        return response


def misfit(schema: Any, value: Any) -> tuple[str, str] | None:
    """Where a value breaks a schema, and how. A schema can't refer to a file or an address."""
    error = best_match(Draft202012Validator(schema, registry=Registry()).iter_errors(value))
    return (".".join(map(str, error.absolute_path)), error.message) if error else None


@lru_cache(maxsize=4096)
def misfit_of_json(schema: str, value: str) -> tuple[str, str] | None:
    return misfit(json.loads(schema), json.loads(value))


def surprised(step: Step, seen: Observation) -> bool:
    return (
        (step.HasField("title") and step.title != seen.scene.title)
        or (step.HasField("score") and step.score != seen.score)
        or (len(step.effects) > 0 and seen.effect not in step.effects)
    )


class DomainService(Service):
    """Turns the wire's numbered lists of steps into single calls of a domain."""

    kind = plugin_pb2.KIND_DOMAIN
    plugin: Domain

    def __init__(self, plugin: Domain) -> None:
        super().__init__(plugin)
        self.ground = plugin_pb2.Ground()
        self.running = False
        self.latest = Observation()
        # The lowest turn number not yet used.
        self.next = 0
        self.repeat: tuple[int, domain_pb2.ActResponse] | None = None

    def describe(self, settings: Settings, response: plugin_pb2.DescribeResponse) -> None:
        response.finishes = self.overrides(Domain, "finish")
        response.watches = self.overrides(Domain, "watch")
        if schema := self.plugin.settings_schema:
            response.ground.settings_schema = json.dumps(schema)
            if wrong := misfit(schema, settings):
                raise SettingError(*wrong)
        self.ground = expect(self.plugin.describe(settings), plugin_pb2.Ground, "describe")
        response.ground.MergeFrom(self.ground)

    def Start(self, request: domain_pb2.StartRequest) -> domain_pb2.StartResponse:
        self.running, self.repeat, self.latest, self.next = False, None, Observation(), 0
        reply = as_reply(self.plugin.start(request))
        response = domain_pb2.StartResponse(
            carried_on=reply.carried_on, facts=reply.facts, workspace=reply.workspace
        )
        self.group(response.played, Turn(), reply, request.most_turns)
        self.add_unsent(response.edits)
        return response

    def Act(self, request: domain_pb2.ActRequest) -> domain_pb2.ActResponse:
        if self.repeat and self.repeat[0] == request.turn:
            return self.repeat[1]
        if not self.running:
            raise OutOfOrder(grpc.StatusCode.FAILED_PRECONDITION, "no run is going on: call Start first")
        if request.turn < self.next:
            problem = f"turn {request.turn} is past: the next is {self.next}"
            raise OutOfOrder(grpc.StatusCode.INVALID_ARGUMENT, problem)
        if not request.steps:
            raise OutOfOrder(grpc.StatusCode.INVALID_ARGUMENT, "the request has no steps")
        self.next, last = request.turn, request.turn + max(request.most_turns, 1) - 1
        response = domain_pb2.ActResponse()
        for step in request.steps:
            turn = Turn(actor=turn_pb2.ACTOR_PLAYER, action=step.action)
            self.group(response.played, turn, self.act(step.action, check=True, sparing=step.sparing), last)
            if not self.running or self.next > last or surprised(step, self.latest):
                break
        self.add_unsent(response.edits)
        self.repeat = (request.turn, response)
        return response

    def Finish(self, request: domain_pb2.FinishRequest) -> domain_pb2.FinishResponse:
        self.running = False
        self.plugin.finish(request.outcome)
        return domain_pb2.FinishResponse(edits=self.state.unsent())

    def Watch(self, request: domain_pb2.WatchRequest) -> domain_pb2.WatchResponse:
        return domain_pb2.WatchResponse(glimpses=self.plugin.watch())

    def act(self, action: Action, check: bool, sparing: bool = False) -> Reply:
        # A fault ends the run; a reply sets this again.
        self.running = False
        try:
            if check:
                self.check(action)
            return as_reply(self.plugin.act_sparingly(action) if sparing else self.plugin.act(action))
        except Refusal as refusal:
            same = Observation()
            same.CopyFrom(self.latest)
            same.text, same.effect = str(refusal), turn_pb2.EFFECT_NONE
            same.ClearField("way")
            if same.HasField("field"):
                same.field.Clear()
            if same.HasField("board"):
                same.board.kind = same.board.change = ""
                del same.board.grids[:-1]
            return Reply(same)

    def check(self, action: Action) -> None:
        spec = next((spec for spec in self.ground.actions if spec.name == action.name), None)
        if spec is None and self.ground.actions and not self.ground.free_text:
            names = ", ".join(spec.name for spec in self.ground.actions)
            raise Refusal(f'There is no action "{action.name}". The actions are: {names}.')
        if spec is None or not spec.schema:
            return
        try:
            given: object = arguments(action)
        except ValueError:
            given = None
        if not isinstance(given, dict):
            raise Refusal(f"The arguments of {action.name} must be a JSON object.")
        if wrong := misfit_of_json(spec.schema, action.arguments or "{}"):
            raise Refusal(f"The arguments of {action.name} don't fit: {': '.join(filter(None, wrong))}.")

    def group(self, played: MutableSequence[domain_pb2.Played], turn: Turn, reply: Reply, last: int) -> None:
        """Appends a reply as the next turn, and then the domain's own turns up to the number last."""
        for own in range(MOST_OWN_TURNS + 1):
            # The turn is filled in where it lies, since each copy of a large observation takes time.
            played.append(domain_pb2.Played(turn=turn, unseen=reply.unseen))
            turn = played[-1].turn
            turn.number = self.next
            turn.observation.CopyFrom(reply.observation)
            if turn.actor == turn_pb2.ACTOR_PLAYER and not turn.observation.HasField("way"):
                for offer in self.latest.offers:
                    if offer.HasField("way") and line(offer.action) == line(turn.action):
                        turn.observation.way.CopyFrom(offer.way)
            if len(played) > 1:
                earlier = played[-2].turn.observation
                earlier.ClearField("offers")
                if earlier.HasField("board"):
                    earlier.board.ClearField("figures")
            self.latest, self.next = turn.observation, self.next + 1
            self.running = self.latest.outcome == turn_pb2.OUTCOME_UNSPECIFIED
            if reply.then is None or not self.running or self.next > last or own == MOST_OWN_TURNS:
                return
            turn = Turn(actor=turn_pb2.ACTOR_DOMAIN, action=reply.then)
            reply = self.act(reply.then, check=False)


class SettlerService(DomainService):
    plugin: Settler

    def describe(self, settings: Settings, response: plugin_pb2.DescribeResponse) -> None:
        response.settles = True
        super().describe(settings, response)

    def Goals(self, request: domain_pb2.GoalsRequest) -> domain_pb2.GoalsResponse:
        try:
            response = expect(self.plugin.goals(), domain_pb2.GoalsResponse, "goals")
        except SettingError as error:
            return domain_pb2.GoalsResponse(bad_setting={"key": error.key, "problem": error.problem})
        if request.landed:
            response.lost.update(self.plugin.lost(list(request.landed)))
        return response

    def Check(self, request: domain_pb2.CheckRequest) -> domain_pb2.CheckResponse:
        return expect(self.plugin.check(request), domain_pb2.CheckResponse, "check")

    def Settle(self, request: domain_pb2.SettleRequest) -> domain_pb2.SettleResponse:
        return expect(self.plugin.settle(request), domain_pb2.SettleResponse, "settle")


def as_reply(value: object) -> Reply:
    return value if isinstance(value, Reply) else Reply(expect(value, Observation, "the domain"))


def service_for(plugin: Plugin) -> Service:
    if isinstance(plugin, Settler):
        return SettlerService(plugin)
    if isinstance(plugin, Domain):
        return DomainService(plugin)
    if isinstance(plugin, Player):
        return PlayerService(plugin)
    if isinstance(plugin, Helper):
        return HelperService(plugin)
    raise TypeError(f"{plugin!r} is no instance of a cairn.Domain, cairn.Player or cairn.Helper")
