"""The tools and the records, through the real program."""

import dataclasses
import subprocess
import sys
from pathlib import Path

import pytest

import cairn
from cairn.tools import Reply

pytestmark = pytest.mark.usefixtures("home")


def test_a_session_is_played_and_then_read() -> None:
    with cairn.Session("caves", name="mine", settings={"rooms": 12}) as session:
        first = session.look()
        acted = session.act("inventory", "look => no such words", "inventory")
        found = session.search(run=1, turns=str(acted.turns[0].turn))
        scouted = session.scout(300)
        # Wherever the scout has stopped, a way leads there from the start, though none may be known back.
        route = session.map(first.place, to=scouted.place)
        gone = session.go("before")
        noted = session.note("Mind the café's “step”.", kind="clue")
        read = session.notebook("café")
        ended = session.end_run("stuck", restart=True)
    assert [turn.action for turn in acted.turns] == ["inventory", "look"]
    assert "no such words" in acted.stopped
    assert [(hit.action, hit.text) for hit in found.hits] == [("inventory", acted.turns[0].text)]
    assert 0 < scouted.turns <= 300
    assert scouted.digest in scouted.message
    assert bool(route.actions) == (scouted.place != first.place)
    assert (gone.place, gone.stopped) == (first.place, "")
    assert [lesson.id for lesson in read.lessons] == [noted.id]
    assert noted.text in ended.briefing

    records = cairn.Records("mine")
    runs, turns, world = records.runs(), records.turns(1), records.map()
    assert [run.number for run in runs] == list(range(1, ended.run + 1))
    assert (runs[0].turns, runs[0].player.plugin, runs[-1].end) == (len(turns), "toolbox", "stopped")
    assert runs[0].began.tzinfo is not None
    assert {"toolbox", "scout"} <= {turn.chooser for turn in turns}
    assert [place.name for place in world.places if place.spawn] == [first.place]
    assert {edge.source for edge in world.edges} <= {place.id for place in world.places}
    assert any(edge.target for edge in world.edges)
    mine = [lesson for lesson in records.notebook().lessons if lesson.author == "player"]
    assert [(lesson.text, lesson.kind) for lesson in mine] == [("Mind the café's “step”.", "clue")]


def test_replies_have_a_field_for_all_that_the_tools_give() -> None:
    with cairn.Session("caves") as session:
        replies: list[Reply] = [session.look(), session.act("look"), session.scout(20), session.map()]
        replies += [
            session.note("A note."),
            session.notebook(),
            session.search("you"),
            session.end_run("stuck"),
        ]
    for reply in replies:
        known = {part.metadata.get("key", part.name) for part in dataclasses.fields(reply)}
        assert set(reply.data) <= known, type(reply)


def test_a_bad_call_says_what_to_do_and_costs_no_turn() -> None:
    with cairn.Session("caves") as session:
        before = session.look().turn
        with pytest.raises(cairn.CairnError, match="the tools are look"):
            session.call("fly")
        with pytest.raises(cairn.CairnError, match="scout takes turns, here"):
            session.scout(far=True)
        with pytest.raises(cairn.CairnError, match="give 1 to 256 actions"):
            session.act(*["north"] * 10_000)
        with pytest.raises(cairn.CairnError, match="at most 4 MiB"):
            session.note("x" * 9_000_000)
        assert session.look().turn == before
    with pytest.raises(cairn.SessionOver):
        session.look()


def test_what_cannot_be_opened_or_read_is_refused_in_cairns_words() -> None:
    with pytest.raises(cairn.CairnError, match="cavez"):
        cairn.Session("cavez")
    with pytest.raises(cairn.CairnError, match="--turnz"):
        cairn.Session("caves", turnz=5)
    with pytest.raises(cairn.CairnError, match="nothing"):
        cairn.Records("nothing").runs()
    with pytest.raises(cairn.CairnError, match="open one"):
        cairn.Toolbox()


def test_a_limit_ends_the_session() -> None:
    with cairn.Session("caves", turns=5) as session:
        assert session.act(*["look"] * 9).over
        with pytest.raises(cairn.SessionOver):
            session.act("look")


def test_an_interrupted_call_is_cancelled() -> None:
    def interrupt(done: int, total: int) -> None:
        raise KeyboardInterrupt

    # The scout wins a small world before it has any progress to report.
    with cairn.Session("caves", settings={"rooms": 5000}) as session:
        session.on_progress = interrupt
        with pytest.raises(KeyboardInterrupt):
            session.scout(1_000_000)
        session.on_progress = None
        assert "the call was cancelled" in session.look().message


def test_a_program_that_forgets_to_close_leaves_no_session(home: Path) -> None:
    subprocess.run(
        [sys.executable, "-c", "import cairn; s = cairn.Session('caves'); s.act('look')"], check=True
    )
    assert [run.end for run in cairn.Records("caves", home).runs()] == ["stopped"]
