"""Writes src/cairn/v1 from the contract in proto/cairn/v1. Run it after changing a .proto file."""

import sys
from pathlib import Path

from grpc_tools import protoc

HERE = Path(__file__).resolve().parent
PROTO = HERE.parents[1] / "proto"


def generate(into: Path) -> int:
    files = sorted(str(path) for path in PROTO.glob("cairn/v1/*.proto"))
    return protoc.main(["protoc", f"-I{PROTO}", f"--python_out={into}", f"--pyi_out={into}", *files])


if __name__ == "__main__":
    sys.exit(generate(HERE / "src"))
