"""Seeing, on frames drawn by hand."""

import zlib

import pytest

import cairn
from cairn import grids

COLORS = {"black": "#000000", "blue": "#0000FF", "red": "#FF0000", "grey": "#808080"}
SIDE = 32


def frame(*boxes: tuple[int, int, int, int, int]) -> grids.Frame:
    """Each box is a colour, x, y, a width and a height."""
    rows = [bytearray(SIDE) for _ in range(SIDE)]
    for color, x, y, width, height in boxes:
        for row in rows[y : y + height]:
            row[x : x + width] = bytes([color]) * width
    return tuple(bytes(row) for row in rows)


def click(x: int, y: int) -> cairn.Action:
    return cairn.Action(name="click", arguments=f'{{"x":{x},"y":{y}}}')


def watch(opening: grids.Frame, *turns: tuple[str | cairn.Action, grids.Frame]) -> cairn.Observation:
    eyes = grids.Eyes(COLORS, ["left", "right", "click", "reset"])
    seen = eyes.see(None, [opening], 0)
    for action, shown in turns:
        seen = eyes.see(cairn.Action(name=action) if isinstance(action, str) else action, [shown], 0)
    return seen


def test_each_object_gets_one_click_on_a_cell_of_its_own() -> None:
    shown = frame((1, 4, 4, 5, 5), (2, 5, 5, 3, 3), (1, 9, 9, 1, 1))
    seen = watch(shown)
    assert [(f.color, f.size) for f in seen.board.figures] == [(0, 998), (1, 16), (1, 1), (2, 9)]
    cells = [cairn.arguments(o.action) for o in seen.offers if o.action.name == "click"]
    assert [shown[c["y"]][c["x"]] for c in cells] == [0, 1, 1, 2]
    assert zlib.decompress(seen.board.grids[0].cells) == b"".join(shown)


def test_a_bar_at_the_edge_is_no_part_of_the_state() -> None:
    ticks = [("left", frame((2, 0, 31, left, 1))) for left in (19, 18, 17)]
    earlier, seen = watch(frame((2, 0, 31, 20, 1)), *ticks[:2]), watch(frame((2, 0, 31, 20, 1)), *ticks)
    assert list(seen.board.counters) == [cairn.Box(x=0, y=31, width=32, height=1)]
    assert (seen.scene.key, seen.text) == (earlier.scene.key, "Nothing changed.")


def test_a_bar_further_in_is_found_once_several_actions_have_moved_it() -> None:
    def bar(left: int) -> grids.Frame:
        return frame((3, 10, 4, 1, 20), (2, 10, 4, 1, left))

    seen = watch(bar(20), *[(("left", "right")[n % 2], bar(20 - n)) for n in range(1, 6)])
    assert list(seen.board.counters) == [cairn.Box(x=10, y=4, width=1, height=20)]


def test_a_walker_a_trail_and_switches_are_no_counters() -> None:
    walk = [("right", frame((1, x, 0, 1, 1))) for x in range(1, 9)]
    trail = [("right", frame((1, 0, 12, x, 1))) for x in range(1, 9)]
    switches = [(click(x - 1, 0), frame((1, 0, 0, x, 1))) for x in range(1, 9)]
    for opening, turns in (frame((1, 0, 0, 1, 1)), walk), (frame(), trail), (frame(), switches):
        assert not watch(opening, *turns).board.counters


def test_the_player_is_what_obeys_the_keys() -> None:
    def world(player: int, patrol: int) -> grids.Frame:
        return frame((1, player, 10, 2, 2), (2, patrol, 20, 3, 3), (3, 12, 10, 2, 2))

    seen = watch(world(4, 4), *[("right", world(4 + 2 * n, 4 + 3 * (n % 2))) for n in range(1, 4)])
    assert seen.board.player == cairn.Box(x=10, y=10, width=2, height=2)
    assert "blue 2x2 moved right by 2, to x 10-11, y 10-11" in seen.text
    assert "right into grey" in [offer.kind for offer in seen.offers]


def test_a_long_animation_keeps_its_first_frame_and_its_last() -> None:
    frames = [frame((1, x, 5, 1, 1)) for x in range(30)]
    kept = grids.Eyes(COLORS, []).see(None, frames, 0).board.grids
    assert len(kept) == 6
    assert [zlib.decompress(kept[at].cells) for at in (0, -1)] == [b"".join(frames[at]) for at in (0, -1)]


# Each digit is three cells wide and five high, row by row.
DIGITS = (
    *("111101101101111", "010110010010111", "111001111100111", "111001111001111", "101101111001001"),
    *("111100111001111", "111100111101111", "111001001001001", "111101111101111", "111101111001111"),
)


def number(value: int, x: int, y: int, scale: int) -> list[tuple[int, int, int, int, int]]:
    return [
        (2, x + (4 * place + at % 3) * scale, y + at // 3 * scale, scale, scale)
        for place, digit in enumerate(str(value))
        for at, ink in enumerate(DIGITS[int(digit)])
        if ink == "1"
    ]


@pytest.mark.parametrize(("x", "y", "scale"), [(6, 6, 1), (0, 0, 1), (20, 27, 1), (4, 3, 2)])
@pytest.mark.parametrize("values", [range(125, 85, -1), range(40)])
def test_a_number_that_counts_actions_is_no_part_of_the_state(
    x: int, y: int, scale: int, values: range
) -> None:
    eyes = grids.Eyes(COLORS, ["left", "right"])
    eyes.see(None, [frame((1, 10, 18, 2, 2), *number(values[0], x, y, scale))], 0)
    keys = []
    for turn, value in enumerate(values[1:], 1):
        shown = frame((1, 10 + 2 * (turn % 2), 18, 2, 2), *number(value, x, y, scale))
        seen = eyes.see(cairn.Action(name=("left", "right")[turn % 2]), [shown], 0)
        keys.append(seen.scene.key)
    assert len(set(keys[20:])) == 2
    assert seen.text == "Blue 2x2 moved right by 2, to x 12-13, y 18-19."


def test_a_number_that_only_one_action_changes_is_state() -> None:
    turns = []
    for value in range(1, 20):
        turns.append(("left", frame((1, 10 + value, 18, 2, 2), *number(value - 1, 6, 6, 1))))
        turns.append(("right", frame((1, 10 + value, 18, 2, 2), *number(value, 6, 6, 1))))
    assert not watch(frame(), *turns).board.counters


def test_a_shape_that_wanders_in_a_small_space_is_no_number() -> None:
    def hook(x: int, y: int) -> grids.Frame:
        return frame((1, x, y, 2, 7), (1, x, y, 6, 2), (1, x + 4, y, 2, 5))

    spots = [(8, 8), (9, 8), (10, 8), (10, 9), (9, 9), (8, 9), (8, 10), (9, 10), (10, 10), (10, 11), (9, 11)]
    turns = [(("left", "right")[at % 2], hook(*spot)) for at, spot in enumerate(spots)]
    assert not watch(hook(7, 8), *turns).board.counters


def test_a_rod_that_slides_off_the_frame_near_its_edge_is_no_bar() -> None:
    def cross(x: int) -> grids.Frame:
        return frame((1, 0, 30, x, 1), (1, x - 1, 20, 1, 8))

    assert not watch(cross(2), *[("right", cross(x)) for x in range(3, 9)]).board.counters


@pytest.mark.parametrize(
    "floor",
    [
        pytest.param([(3, 4, 10, 20, 2)], id="a corridor"),
        pytest.param([(3, x, 10, 2, 2) for x in range(4, 28, 4)], id="tiles"),
    ],
)
def test_the_floor_is_not_said_to_move(floor: list[tuple[int, int, int, int, int]]) -> None:
    step = 4 if len(floor) > 1 else 18
    seen = watch(frame(*floor, (1, 4, 10, 2, 2)), ("right", frame(*floor, (1, 4 + step, 10, 2, 2))))
    assert seen.text == f"Blue 2x2 moved right by {step}, to x {4 + step}-{5 + step}, y 10-11."
    assert seen.board.player == cairn.Box(x=4 + step, y=10, width=2, height=2)


def test_the_floor_in_a_ring_does_not_name_it() -> None:
    def ring(x: int) -> grids.Frame:
        return frame((1, x, 10, 8, 8), (0, x + 1, 11, 6, 6))

    assert watch(ring(4), ("right", ring(6))).board.change == "moves blue 8x8 right by 2"


def test_a_thing_of_several_colours_moves_as_one_with_its_pattern() -> None:
    def dotted(y: int) -> grids.Frame:
        return frame((1, 4, y, 3, 9), *[(2, 5, y + at, 1, 1) for at in (1, 4, 7)], (3, 7, y, 3, 9))

    assert (
        watch(dotted(4), ("down", dotted(7))).text == "Grey and blue 6x9 moved down by 3, to x 4-9, y 7-15."
    )


def test_a_thing_that_is_partly_covered_moves_as_one() -> None:
    def cross(x: int) -> grids.Frame:
        return frame((1, x - 6, 10, 13, 1), (1, x, 4, 1, 13), (2, x, 10, 1, 1), (3, 17, 0, 1, 20))

    assert watch(cross(10), ("right", cross(13))).text.startswith(
        "Blue 13x13 moved right by 3, to x 7-19, y 4-16"
    )


def test_a_thing_that_turns_is_not_said_to_move_in_pieces() -> None:
    upright = frame((1, 4, 4, 2, 8), (1, 4, 4, 4, 2), (2, 6, 10, 2, 2))
    lying = frame((1, 4, 4, 8, 2), (1, 10, 4, 2, 4), (2, 4, 6, 2, 2))
    assert watch(upright, ("use", lying)).text == "Blue 8x4 turned, to x 4-11, y 4-7."


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param([(4, 4), (8, 4)], [(8, 4), (12, 4)], id="a row of twins"),
        pytest.param([(4, 4), (8, 4)], [(12, 4)], id="a jump over a twin"),
        pytest.param([(4, 4), (8, 4)], [(6, 8), (6, 12)], id="twins that turn about"),
    ],
)
def test_no_move_is_told_if_a_twin_may_have_made_it(
    before: list[tuple[int, int]], after: list[tuple[int, int]]
) -> None:
    old, new = (frame(*[(1, x, y, 2, 2) for x, y in spots]) for spots in (before, after))
    assert "moved" not in watch(old, (click(0, 0), new)).text


def test_a_piece_of_a_line_that_is_drawn_anew_is_not_said_to_move() -> None:
    before, after = frame((1, 4, 4, 1, 3), (1, 5, 7, 1, 2)), frame((1, 20, 4, 1, 3), (1, 21, 7, 1, 5))
    assert "moved" not in watch(before, (click(0, 0), after)).text


def test_changes_that_lie_apart_are_told_apart() -> None:
    assert watch(frame(), (click(4, 4), frame((1, 4, 4, 3, 3), (2, 20, 5, 1, 1)))).text == (
        "Cells changed in x 4-6, y 4-6 (9 black to blue); cells changed in x 20, y 5 (1 black to red)."
    )


def test_texture_is_not_listed_and_a_thin_ring_is_one_object() -> None:
    texture = [(3, x, y, 1, 1) for x in range(0, 32, 4) for y in (20, 24)]
    ring = [(2, x, y, 1, 1) for x, y in ((5, 4), (4, 5), (6, 5), (5, 6))]
    seen = watch(frame(*texture, *ring, (1, 9, 9, 1, 1)))
    assert [(f.color, f.box.width, f.size) for f in seen.board.figures if f.color] == [(1, 1, 1), (2, 3, 4)]
    assert [offer.kind for offer in seen.offers].count("click on grey 1x1") == 1


def test_single_cells_are_objects_on_a_small_grid() -> None:
    checks = tuple(bytes((x + y) % 2 for x in range(8)) for y in range(8))
    assert len(watch(checks).board.figures) == 64


def test_a_marker_that_one_key_moves_is_not_the_player() -> None:
    turns = [("use", frame((2, 4 * n, 2, 3, 3))) for n in range(1, 6)]
    assert not watch(frame((2, 0, 2, 3, 3)), *turns).board.HasField("player")


def test_a_thing_that_goes_by_itself_is_not_the_player() -> None:
    turns = [(("left", "right")[n % 2], frame((2, 2 * n, 9, 3, 3))) for n in range(1, 10)]
    assert not watch(frame((2, 0, 9, 3, 3)), *turns).board.HasField("player")


def test_the_player_is_found_under_keys_of_any_name() -> None:
    turns = [("ad"[n % 2], frame((1, 4 + 2 * (n % 2), 9, 2, 2))) for n in range(1, 7)]
    assert watch(frame((1, 4, 9, 2, 2)), *turns).board.player == cairn.Box(x=4, y=9, width=2, height=2)


def test_the_player_is_not_its_mirror_image_nor_what_passes_while_it_stands() -> None:
    def world(x: int, stray: int) -> grids.Frame:
        return frame((1, x, 4, 2, 2), (2, 28 - x, 4, 4, 4), (3, stray, 20, 3, 3))

    seen = watch(world(4, 4), ("right", world(6, 4)), ("right", world(8, 4)), ("right", world(8, 6)))
    assert seen.board.player == cairn.Box(x=8, y=4, width=2, height=2)


def test_the_player_goes_with_the_mark_of_what_is_chosen() -> None:
    def world(x: int, marks: tuple[int, int]) -> grids.Frame:
        return frame((1, x, 4, 3, 3), (marks[0], x + 1, 5, 1, 1), (1, 20, 4, 3, 3), (marks[1], 21, 5, 1, 1))

    turns = ("right", world(7, (2, 3))), (click(21, 5), world(7, (3, 2)))
    assert watch(world(4, (2, 3)), *turns).board.player == cairn.Box(x=20, y=4, width=3, height=3)
    assert not watch(world(4, (2, 3)), turns[0], ("use", world(7, (3, 3)))).board.HasField("player")
