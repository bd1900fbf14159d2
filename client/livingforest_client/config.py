"""The config file: saved sign-ins, each a profile that ties a token to its server."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from livingforest_client.errors import ForestError
from livingforest_client.translation import _

FORMAT = 1
DEFAULT_PROFILE = "default"
_KEYS = ("url", "token", "game", "language")

Profile = dict[str, str]


def location() -> str:
    if path := os.environ.get("FOREST_CONFIG"):
        return path
    from platformdirs import user_config_dir

    return os.path.join(user_config_dir("living-forest", appauthor=False), "config.json")


def load() -> tuple[str, dict[str, Profile]]:
    """The name of the profile in use, and every profile: its `url`, `token`, `game` and `language`, or some."""
    document = _load(location())
    return document.get("current", DEFAULT_PROFILE), document["profiles"]


def save_profile(name: str, profile: Profile) -> None:
    """The first profile to be saved becomes the one in use."""
    with _editing() as document:
        if not document["profiles"]:
            document["current"] = name
        document["profiles"][name] = profile


def use_profile(name: str) -> None:
    with _editing() as document:
        document["current"] = name


def remove_profile(name: str) -> None:
    with _editing() as document:
        document["profiles"].pop(name, None)
        if document.get("current") == name:
            del document["current"]


def check_writable() -> None:
    path = os.path.realpath(location())
    _load(path)
    folder = os.path.dirname(path)
    while not os.path.exists(folder):
        folder = os.path.dirname(folder)
    if not os.access(folder, os.W_OK):
        raise ForestError("usage", _("Cannot write in {folder}. FOREST_CONFIG can name another file.", folder=folder))


@contextmanager
def _editing() -> Iterator[dict[str, Any]]:
    """Replace the file in one step, readable by its owner alone. All else in it is kept."""
    import tempfile

    path = os.path.realpath(location())
    document = _load(path)
    yield document
    try:
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=os.path.dirname(path), prefix=".config-")
        try:
            with open(descriptor, "w", encoding="utf-8") as file:
                file.write(json.dumps(document, indent=2) + "\n")
                file.flush()
                os.fsync(descriptor)
            os.replace(draft, path)
        finally:
            with suppress(FileNotFoundError):
                os.unlink(draft)
    except OSError as error:
        raise ForestError("usage", _("Cannot write {path}: {why}.", path=path, why=error.strerror)) from None


def _load(path: str) -> dict[str, Any]:
    try:
        with open(path, "rb") as file:
            document = json.loads(file.read().strip() or json.dumps(_empty()))
    except FileNotFoundError:
        return _empty()
    except OSError as error:
        raise ForestError("usage", _("Cannot read {path}: {why}.", path=path, why=error.strerror)) from None
    except (ValueError, RecursionError):
        document = None
    match document:
        case {"format": int(found)} if found > FORMAT:
            raise ForestError("usage", _("{path} is from a later version of forest. Upgrade to use it.", path=path))
        case {"format": int(), "profiles": dict(profiles)} if all(map(_is_profile, profiles.values())):
            if isinstance(document.get("current", ""), str):
                return dict(document)
    raise ForestError("usage", _("{path} is damaged. Mend it, or delete it and run: forest login", path=path))


def _empty() -> dict[str, Any]:
    return {"format": FORMAT, "profiles": {}}


def _is_profile(profile: object) -> bool:
    return isinstance(profile, dict) and all(isinstance(profile.get(key, ""), str) for key in _KEYS)
