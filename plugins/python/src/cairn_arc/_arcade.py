"""Finds the game that the settings name, with the official toolkit."""

import logging
import os
from http import HTTPStatus
from pathlib import Path

import requests
from arc_agi import Arcade, EnvironmentInfo, OperationMode

import cairn

BUNDLED = Path(__file__).parent / "games"


def open_arcade(settings: cairn.Settings) -> Arcade:
    online = settings.get("online", False)
    mode = OperationMode.ONLINE if online else OperationMode.OFFLINE
    # The toolkit lets this variable, which it also reads from .env, overrule its caller and go online.
    os.environ["OPERATION_MODE"] = mode.value
    # Otherwise a reset at a level's start would begin the whole game again.
    os.environ["ONLY_RESET_LEVELS"] = "true"
    folder = settings.path("games") if "games" in settings else BUNDLED
    if online and "games" in settings:
        raise cairn.SettingError("games", "online play uses no folder; remove this or online")
    if not folder.is_dir():
        raise cairn.SettingError("games", f"{folder} is no folder; name the one that holds the games")
    try:
        return Arcade(
            operation_mode=mode,
            environments_dir=os.devnull if online else str(folder),
            logger=logging.getLogger("arc"),
        )
    except OSError as error:
        raise cairn.SettingError("online", f"the API can't be reached: {error}") from error


def find_game(arcade: Arcade, settings: cairn.Settings) -> EnvironmentInfo:
    games, wanted = arcade.get_environments(), settings.get("game")
    if not games and settings.get("online"):
        raise cairn.SettingError("online", "the API listed no games; check ARC_API_KEY and ARC_BASE_URL")
    if not games:
        raise cairn.SettingError("games", "it holds no game: a folder with a metadata.json and its source")
    found = [game for game in games if wanted in (None, game.game_id, game.game_id.partition("-")[0])]
    if len(found) == 1:
        return found[0]
    ids = ", ".join(sorted(game.game_id for game in found or games))
    if found:
        raise cairn.SettingError("game", f"choose one with --set game=ID: {ids}")
    where = "" if "games" in settings or settings.get("online") else "; for others, give --set games=DIR"
    raise cairn.SettingError("game", f"there is no game {wanted!r}, only {ids}{where}")


def allows_one_play(arcade: Arcade) -> bool:
    """A server in competition mode refuses a second play, and says so by keeping its scorecard secret."""
    try:
        arcade.get_scorecard()
    except requests.HTTPError as error:
        return error.response is not None and error.response.status_code == HTTPStatus.FORBIDDEN
    except ValueError:
        pass  # The server gave its scorecard, though the toolkit can't read it.
    return False
