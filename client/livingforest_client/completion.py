"""Completion in a shell. Typer's own splits a line as if no word were inside quotes, where most orders are typed."""

import re
import shlex
from collections.abc import Iterable
from contextlib import suppress

import typer

from livingforest_client.commands import COMPLETE, NAMES, SEASON_VERBS, command_named
from livingforest_client.errors import ForestError
from livingforest_client.typer_internals import flags_of
from livingforest_engine.language import LANGUAGES
from livingforest_engine.orders.verbs import ACTION_VERBS, DRAWING_VERBS, GAME_VERBS, ORDERS
from livingforest_engine.orders.vocabulary import MEANINGS_IN_PLACE, SPANISH_IN_PLACE, fold
from livingforest_engine.text.levels import LEVELS

# Each sends the line up to the cursor, and falls back on file names if nothing comes back.
SCRIPTS = {
    "bash": f"""_forest() {{
    local IFS=$'\\n' line=${{COMP_LINE:0:COMP_POINT}}
    local word=${{line##* }}
    COMPREPLY=($("$1" {COMPLETE} "$line" 2>/dev/null))
    # Bash replaces only what follows a colon, as in bot:easy.
    if [[ $word == *:* && $2 != *:* ]]; then COMPREPLY=("${{COMPREPLY[@]#"${{word%:*}}:"}}"); fi
}}
complete -o default -F _forest forest
""",
    "zsh": f"""_forest() {{
    local found=$(${{~words[1]}} {COMPLETE} "${{words[1,CURRENT-1]}} $QIPREFIX$PREFIX" 2>/dev/null)
    if [[ -n $found ]]; then compadd -- "${{(@f)found}}"; else _files; fi
}}
compdef _forest forest
""",
    "fish": f"""function __forest_complete
    set -l found (forest {COMPLETE} (commandline -cp) 2>/dev/null)
    if set -q found[1]; printf '%s\\n' $found; else; __fish_complete_path (commandline -ct); end
end
complete -c forest -f -a '(__forest_complete)'
""",
}

_WORDS_AFTER = {
    **{word: following for entry in ORDERS.values() for word, following in entry.after.items()},
    # These are followed by whole orders.
    "or": ACTION_VERBS,
    "auto": (*DRAWING_VERBS, "off"),
    "plan": (*GAME_VERBS, "off"),
}
_BOTS = ("bot", *(f"bot:{level}" for level in LEVELS))
_BOTS_TO_SIMULATE = ("random", "greedy", *LEVELS)  # Their own table would load them all.
_ARGUMENTS = {
    "completion": tuple(SCRIPTS),
    "language": (*LANGUAGES, "auto"),
    "invite": _BOTS,
    "new": _BOTS,
    "profiles": ("list", "use", "remove"),
    "ratings": ("scripts",),
    "script": ("on", "off"),
    "season": SEASON_VERBS,
    "tokens": ("list", "revoke"),
}


def complete(ctx: typer.Context, line: str) -> list[str]:
    """What the last argument of a line could become. The server is not asked, so Tab never hangs."""
    *before, current = _split(line)
    ctx.obj.speak_as_remembered()
    spanish = ctx.obj.language == "es"
    flags, words, option = flags_of(ctx, None), list[str](), None
    for word in before[1:]:
        if option is None and not word.startswith("-"):
            if not words:
                if command_named(word) is None:
                    return []
                flags = flags_of(ctx, word)
            words.append(word)
        option = next((flag for flag in flags if word in flag.names and flag.value is not None), None)
    name = command_named(words[0]) if words else None

    if (option and "--profile" in option.names) or (name == "profiles" and words[1:]):
        with suppress(ForestError):
            return _matching(ctx.obj.profiles, current)
        return []
    if option and "--bots" in option.names:
        chosen, comma, begun = current.rpartition(",")
        return [chosen + comma + bot for bot in _matching(_BOTS_TO_SIMULATE, begun)]
    if option:
        choices = (option.value or "").split("|")
        return _matching([choice for choice in choices if choice and not choice.isupper()], current)
    if current.startswith("-"):
        return _matching([each for flag in flags for each in flag.names if each.startswith("--")], current)
    if name in (None, "help"):
        others = [name for name in NAMES if name not in ORDERS] if spanish else []
        return sorted({*_spoken(NAMES, current, spanish), *_matching(others, current)})
    if name in _ARGUMENTS:
        return _matching(_ARGUMENTS[name], current) if name == "new" or not words[1:] else []
    if name == "play" or name in _WORDS_AFTER:
        return _complete_order(words[1:] if name == "play" else words, current, spanish)
    return []


def _complete_order(words: list[str], current: str, spanish: bool) -> list[str]:
    last = re.split(r"[\s;]", current)[-1]
    head = current.removesuffix(last)
    typed = fold(" ".join([*words, head])).rpartition(";")[2].split()
    meant = [MEANINGS_IN_PLACE.get(word, word) for word in typed]
    if "until" in meant:
        meant = [word for word in meant if word != "or"]  # There it joins conditions, and not actions.
    if "say" in meant:
        return []
    if typed and typed[0] != meant[0]:
        spanish = True
    following = next((_WORDS_AFTER[word] for word in reversed(meant) if word in _WORDS_AFTER), ()) if meant else ORDERS
    return [head + word for word in _spoken(following, last, spanish)]


def _spoken(words: Iterable[str], begun: str, spanish: bool) -> list[str]:
    """The matches in the player's language, or if there are none, in the other."""
    english = _matching(words, begun)
    translated = _matching([SPANISH_IN_PLACE.get(word, word) for word in words], begun)
    return (translated or english) if spanish else (english or translated)


def _matching(words: Iterable[str], begun: str) -> list[str]:
    # A shell drops a word that does not begin as typed, and an order needs no accents.
    spellings = (word if word.startswith(begun) else fold(word) for word in words)
    return sorted({word for word in spellings if word.startswith(begun)})


def _split(line: str) -> list[str]:
    """The arguments of an unfinished line. The last is empty after a space."""
    for closing in ("", '"', "'"):
        with suppress(ValueError):
            *before, last = shlex.split(f"{line}\0{closing}")
            return [*before, last.removesuffix("\0")]
    return [""]
