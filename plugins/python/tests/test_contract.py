"""The generated code is that of the .proto files as they now stand."""

import runpy
from pathlib import Path

ROOT = Path(__file__).parents[1]


def generated(folder: Path) -> dict[str, str]:
    return {path.name: path.read_text() for path in folder.glob("cairn/v1/*_pb2.py*")}


def test_the_generated_code_is_current(tmp_path):
    assert runpy.run_path(str(ROOT / "generate.py"))["generate"](tmp_path) == 0
    fresh, kept = generated(tmp_path), generated(ROOT / "src")
    stale = sorted(name for name in fresh | kept if fresh.get(name) != kept.get(name))
    assert fresh
    assert not stale, "run python plugins/python/generate.py"
