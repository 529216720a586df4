"""What the SDK does for an author. The Go tests run its process against the real root."""

import json
from pathlib import Path

import pytest

import cairn
from cairn import testing
from cairn._services import DomainService, HelperService, OutOfOrder, SettlerService
from cairn.v1.domain_pb2 import ActRequest, GoalsRequest
from cairn.v1.plugin_pb2 import DescribeRequest, LoadRequest


class Counter(cairn.Domain):
    """Scores for each "up", looks for itself after "blink", and ends at "fall"."""

    settings_schema = {"properties": {"from": {"type": "integer"}}}  # noqa: RUF012

    def describe(self, settings):
        self.count = settings.get("from", 0)
        add = cairn.ActionSpec(
            name="add", schema='{"properties": {"by": {"maximum": 3}}, "required": ["by"]}'
        )
        return cairn.Ground(actions=[add, *({"name": name} for name in ("up", "blink", "fall", "crash"))])

    def start(self, request):
        return self.act(cairn.Action())

    def act(self, action):
        if action.name == "crash":
            raise ValueError("the floor gave way")
        self.count += cairn.arguments(action).get("by", action.name == "up")
        seen = cairn.Observation(score=self.count, offers=cairn.ways("up"), scene={"title": "Ladder"})
        seen.outcome = cairn.DIED if action.name == "fall" else cairn.GOES_ON
        return cairn.Reply(seen, then=cairn.Action(name="look") if action.name == "blink" else None)


@pytest.fixture
def service():
    service = DomainService(Counter())
    service.Describe(DescribeRequest())
    service.Start(cairn.StartRequest())
    return service


def request(turn, names, most=4):
    steps = [
        cairn.Step(action={"name": name.removesuffix("=0")}, score=0 if name.endswith("=0") else None)
        for name in names.split()
    ]
    return ActRequest(turn=turn, steps=steps, most_turns=most)


def test_a_sparing_step_goes_to_act_sparingly(service):
    service.plugin.act_sparingly = lambda action: cairn.Observation(text="spared")
    steps = [cairn.Step(action={"name": "blink"}, sparing=sparing) for sparing in (True, False)]
    played = service.Act(ActRequest(turn=1, steps=steps, most_turns=4)).played
    assert [p.turn.observation.text for p in played] == ["spared", "", ""]


@pytest.mark.parametrize(
    ("names", "taken"),
    [
        ("up up=0 up", "up up"),
        ("fall up", "fall"),
        ("up up up up up", "up up up up"),
        ("blink up", "blink look up"),
        ("up up up blink", "up up up blink"),
        ("unlisted=0 up", "unlisted up"),
    ],
)
def test_steps_stop_at_a_surprise_an_end_or_the_last_turn(service, names, taken):
    turns = [played.turn for played in service.Act(request(1, names)).played]
    assert [(turn.number, turn.action.name) for turn in turns] == list(enumerate(taken.split(), 1))
    for turn in turns:
        assert bool(turn.observation.offers) == (turn is turns[-1])
        assert turn.observation.way.reverse.name == ("down" if turn.action.name == "up" else "")


def test_a_repeated_turn_does_nothing_and_a_fault_ends_the_run(service):
    for turn in (1, 1, 5, 5):
        service.Act(request(turn, "up"))
    assert service.plugin.count == 2
    with pytest.raises(OutOfOrder, match="past"):
        service.Act(request(3, "up"))
    with pytest.raises(ValueError, match="floor"):
        service.Act(request(6, "crash"))
    with pytest.raises(OutOfOrder, match="no run"):
        service.Act(request(7, "up"))


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ('{"by": 9}', "by: 9 is greater"),
        ("", "'by' is a required"),
        ("[1]", "JSON object"),
        ("{", "JSON object"),
    ],
)
def test_arguments_that_do_not_fit_are_refused_and_the_cues_stay(arguments, says):
    _, _, seen = testing.play(Counter(), "up", cairn.Action(name="add", arguments=arguments))
    assert says in seen.text
    assert (seen.effect, seen.score, seen.scene.title) == (cairn.NO_EFFECT, 1, "Ladder")
    assert seen.offers
    assert not seen.HasField("way")


def test_bad_settings_come_back_with_the_schema():
    about = DomainService(Counter()).Describe(DescribeRequest(settings={"json": '{"from": "two"}'}))
    assert about.bad_setting.key == "from"
    assert json.loads(about.ground.settings_schema) == Counter.settings_schema
    assert testing.play(Counter(), settings={"from": 2})[0].score == 2


def test_needs_come_when_asked_for_and_even_beside_a_bad_setting():
    class Needy(Counter):
        def diagnose(self):
            return [cairn.Need(name="a ladder")]

    about = DomainService(Needy()).Describe(DescribeRequest(settings={"json": '{"from": ""}'}, diagnose=True))
    assert (about.bad_setting.key, about.needs[0].name) == ("from", "a ladder")
    assert not DomainService(Needy()).Describe(DescribeRequest()).needs


def test_a_relative_path_starts_from_the_file_that_gave_it():
    settings = cairn.Settings({"a": {"b": "x.txt"}, "c": "/y.txt"}, {"a.b": "/books", "c": "/books"})
    assert (str(settings.path("a.b")), str(settings.path("c"))) == ("/books/x.txt", "/y.txt")
    assert cairn.Settings({"d": "~/z"}, {"d": "/books"}).path("d") == Path.home() / "z"


class Scribe(cairn.Helper):
    def load(self, state):
        self.state = state

    def help(self, request):
        self.state.edit(cairn.Edit(lesson={"id": "first"}))
        self.state.memory["new"] = b"1"
        del self.state.memory["old"]
        return cairn.HelpResponse(edits=[cairn.Edit(lesson={"id": "listed"})])


def test_the_state_follows_pages_news_and_merges_and_sends_only_its_own_edits():
    scribe = Scribe()
    service = HelperService(scribe)
    about = service.Describe(DescribeRequest())
    assert (about.loads, about.observes) == (True, False)
    service.Load(LoadRequest(first=True, edits=[{"place": {"id": name}} for name in "abc"]))
    edges = [{"edge": {"from": "a", "action": {"name": name}, "to": "b"}} for name in ("east", "west")]
    service.Load(LoadRequest(last=True, edits=[*edges, {"memo": {"key": "old", "value": b"0"}}]))
    news = [{"merge": {"place": "b", "into": "c"}}, {"drop_edge": edges[1]["edge"]}]
    edits = service.Help(cairn.HelpRequest(news=news)).edits

    assert [place.id for place in scribe.state.map.places()] == ["a", "c"]
    assert [(edge.action.name, edge.to) for edge in scribe.state.map.edges("a")] == [("east", "c")]
    assert [edit.lesson.id for edit in edits if edit.HasField("lesson")] == ["first", "listed"]
    assert {e.memo.key: e.memo.value for e in edits if e.HasField("memo")} == {"new": b"1", "old": b""}
    assert list(scribe.state.lessons) == ["first", "listed"]


def test_serve_says_what_is_wrong(monkeypatch, capsys):
    monkeypatch.delenv("CAIRN_PLUGIN", raising=False)
    with pytest.raises(TypeError, match="no instance"):
        cairn.serve(Counter)
    with pytest.raises(SystemExit):
        cairn.serve(Counter())
    assert "cairn will start it" in capsys.readouterr().err


class Shelf(Counter, cairn.Settler):
    """Has lost all that landed on the floor."""

    def goals(self) -> cairn.GoalsResponse:
        return cairn.GoalsResponse(facts="level")

    def check(self, request: cairn.CheckRequest) -> cairn.CheckResponse:
        return cairn.CheckResponse()

    def settle(self, request: cairn.SettleRequest) -> cairn.SettleResponse:
        return cairn.SettleResponse()

    def lost(self, landed: list[str]) -> dict[str, str]:
        return {where: "it fell" for where in landed if where == "floor"}


def test_a_settler_says_which_landed_work_is_lost() -> None:
    response = SettlerService(Shelf()).Goals(GoalsRequest(landed=["shelf", "floor"]))
    assert (response.facts, dict(response.lost)) == ("level", {"floor": "it fell"})
