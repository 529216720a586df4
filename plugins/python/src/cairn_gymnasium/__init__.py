"""The Gymnasium domain: any environment id becomes a playbook."""

import sys

import cairn

__all__ = ["main"]


def main() -> None:
    """The command `cairn-gymnasium`."""
    try:
        from cairn_gymnasium._domain import Gymnasium
    except ModuleNotFoundError as error:
        sys.exit(f"{error}; in a clone of Cairn, run: pip install './plugins/python[gymnasium]'")
    cairn.serve(Gymnasium())
