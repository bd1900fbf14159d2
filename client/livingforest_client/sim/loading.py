"""Finding a bot: a built-in one, `path/to/bot.py[:function]` or `module:function`."""

import os
import sys
import traceback
from functools import cache
from importlib import import_module
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from types import ModuleType
from typing import cast

from livingforest_client.errors import ForestError
from livingforest_client.translation import _
from livingforest_engine.bots import BOTS, DEFAULT_BOT, Bot
from livingforest_engine.shuffle import digest

DEFAULT_FUNCTION = "choose"


def load_bot(name: str) -> Bot:
    if name == "bot" or (name.startswith("bot:") and not _is_importable("bot")):  # as `forest new` spells them
        name = name.removeprefix("bot").removeprefix(":") or DEFAULT_BOT
    if name in BOTS:
        return BOTS[name]
    source, _colon, function = (name, "", DEFAULT_FUNCTION) if name.endswith(".py") else name.rpartition(":")
    if not (source and function):
        detail = _(
            '"{name}" is no bot. Name one of {known}, or your own as path/to/bot.py[:function] or module:function.',
            name=name,
            known=", ".join(BOTS),
        )
        raise ForestError("usage", detail)
    is_file = source.endswith(".py")
    if is_file and not os.path.isfile(source):
        raise ForestError("usage", _("There is no file {path}.", path=source))
    try:
        module = _run_file(os.path.abspath(source)) if is_file else _import(source)
    except (Exception, SystemExit) as error:
        raise ForestError("usage", _("Cannot load {name}: {why}", name=source, why=describe(error))) from None
    if not callable(bot := getattr(module, function, None)):
        detail = _(
            "{name} has no function {function}(view, moves, rng). Define it, or name another as {name}:FUNCTION.",
            name=source,
            function=function,
        )
        raise ForestError("usage", detail)
    return cast(Bot, bot)


def describe(error: BaseException) -> str:
    """An error in one line, with the last place in the bot's own file that it passed."""
    ours = ("<", os.path.dirname(__file__), *map(_source_of, ("importlib", "livingforest_engine.sim")))
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(ours)]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    what = ": ".join(filter(None, (type(error).__name__, " ".join(str(error).split())[:500])))
    return f"{what} ({own[-1].filename}:{own[-1].lineno})" if own else what


def _source_of(module: str) -> str:
    return str(import_module(module).__file__)


@cache
def _run_file(path: str) -> ModuleType:
    """As for a script, the files beside it can be imported. Its own name could shadow a module, so it gets another."""
    spec = spec_from_file_location(f"forest_bot_{digest(path)[:12]}", path)
    if not (spec and spec.loader):
        raise ImportError(path)
    _search_last(os.path.dirname(path))
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _import(name: str) -> ModuleType:
    _search_last(os.getcwd())
    return import_module(name)


def _is_importable(name: str) -> bool:
    _search_last(os.getcwd())
    return find_spec(name) is not None


def _search_last(folder: str) -> None:
    if folder not in sys.path:
        sys.path.append(folder)
