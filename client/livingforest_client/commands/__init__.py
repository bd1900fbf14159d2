"""The commands, by their heading in the help.

A command that only sends its order is made from the table of orders. `NAME_command` in the module given runs any other.
A command imports the rules, and `terminal.screens` which needs them, only on the paths that use them.
"""

from typing import Annotated

import typer

from livingforest_engine.orders.verbs import ORDERS, SETTING_UP, Scope

SENT_AS_TYPED = [verb for verb, entry in ORDERS.items() if entry.summary]
_FOR_THE_ACCOUNT = [verb for verb in SENT_AS_TYPED if ORDERS[verb].scope is Scope.ACCOUNT]
_SETTINGS = [verb for verb in _FOR_THE_ACCOUNT if ORDERS[verb].openings]
_ABSENCES = [verb for verb in _FOR_THE_ACCOUNT if verb not in _SETTINGS]
_HOSTING = [verb for verb in SENT_AS_TYPED if ORDERS[verb].heading == SETTING_UP]
_FOR_A_GAME = [verb for verb in SENT_AS_TYPED if verb not in (*_FOR_THE_ACCOUNT, *_HOSTING)]

COMMANDS = {
    "Account": ("account", ("login", "logout", "tokens", "account")),
    "Your mail address": ("address", ("address",)),
    "Settings": ("settings", ("me", *_SETTINGS, "language", "profiles")),
    "Tables": ("tables", ("new", "join", "decline", "games")),
    "As the host": ("tables", (*_HOSTING, "start", "cancel")),
    "The club": ("club", ("lobby", "sit", "ratings", "player", "script")),
    "Seasons": ("seasons", ("season",)),
    "Following a game": ("follow", ("status", "moves", "wait", "log", "export")),
    "After a game": ("review", ("review",)),
    "In a browser": ("browser", ("open",)),
    "Playing": ("play", ("play", *_FOR_A_GAME)),
    "Coming and going": ("resign_rematch", (*_ABSENCES, "resign", "rematch")),
    "At one keyboard": ("interactive", ("hotseat",)),
    "Learning (no server needed)": ("learn", ("rules", "cards")),
    "Records (no server needed)": ("records", ("replay", "verify")),
    "Bots (no server needed)": ("sim", ("sim",)),
    "Help": ("helping", ("help", "completion")),
}
NAMES = [name for _module, names in COMMANDS.values() for name in names]
OF_THE_CLUB = (*COMMANDS["The club"][1], *COMMANDS["Seasons"][1])
SEASON_VERBS = ("list", "new", "join", "decline", "leave", "start", "cancel")
VERBATIM = ("say",)  # Their words may begin with a dash.
COMPLETE = "__complete"  # What the completion scripts call, with the line typed so far.


def command_named(typed: str) -> str | None:
    """The command that a word means. One that is also an order answers to its Spanish verb too."""
    if typed.lower() in NAMES:
        return typed.lower()
    if typed.lower() == "time":  # As in "time zone", which is how mails spell it.
        return "timezone"
    from livingforest_engine.orders.vocabulary import MEANINGS_IN_PLACE, fold

    return meaning if (meaning := MEANINGS_IN_PLACE.get(fold(typed))) in NAMES else None


GameArgument = Annotated[str | None, typer.Argument(metavar="[GAME]", help="The game's id; the same as --game.")]
