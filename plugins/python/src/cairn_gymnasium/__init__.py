"""The Gymnasium domain: any environment id becomes a playbook."""

import sys

import cairn


def main() -> None:
    try:
        from cairn_gymnasium.domain import Gymnasium
    except ModuleNotFoundError as error:
        sys.exit(f"{error}; in a clone of Cairn, run: pip install './plugins/python[gymnasium]'")
    cairn.serve(Gymnasium())
