"""The commands, by their heading in the help. `NAME_command` in the module given runs each.

A command imports the engine, and `terminal.screens` which needs it, only on the paths that use it.
"""

from typing import Annotated

import typer

COMMANDS = {
    "Account": ("account", ("login", "logout", "tokens", "account")),
    "Settings": ("settings", ("me", "language", "profiles")),
    "Tables": ("tables", ("new", "join", "decline", "cancel", "games")),
    "Following a game": ("follow", ("status", "moves", "wait", "log", "export")),
    "In a browser": ("browser", ("open",)),
    "Playing": (
        "play",
        (
            "play",
            "draw",
            "dismiss",
            "stop",
            "fragment",
            "attract",
            "extinguish",
            "plant",
            "move",
            "steal",
            "skip",
            "pass",
            "auto",
            "plan",
            "undo",
            "say",
            "hint",
            "nudge",
        ),
    ),
    "Coming and going": ("after_a_game", ("away", "back", "notify", "resign", "rematch")),
    "At one keyboard": ("interactive", ("hotseat",)),
    "Learning (no server needed)": ("learn", ("rules", "cards")),
    "Records (no server needed)": ("records", ("replay", "verify")),
    "Bots (no server needed)": ("sim", ("sim",)),
    "Help": ("helping", ("help", "completion")),
}
NAMES = [name for _module, names in COMMANDS.values() for name in names]
VERBATIM = ("say",)  # Their words may begin with a dash.
COMPLETE = "__complete"  # What the completion scripts call, with the line typed so far.


def command_named(typed: str) -> str | None:
    """The command that a word means. One that is also an order answers to its Spanish verb too."""
    if typed.lower() in NAMES:
        return typed.lower()
    from livingforest_engine.orders.vocabulary import MEANINGS, fold

    return meaning if (meaning := MEANINGS.get(fold(typed))) in NAMES else None


def order_help(summary: str, examples: tuple[str, ...]) -> str:
    """The help of a command that only sends an order, laid out as the others' docstrings are."""
    return "\n".join([summary, "", "Examples:", *(f"  forest {example}" for example in examples)])


RestOfOrder = Annotated[list[str] | None, typer.Argument(metavar="[WORD]...", help="The rest of the order.")]
GameArgument = Annotated[str | None, typer.Argument(metavar="[GAME]", help="The game's id; the same as --game.")]
