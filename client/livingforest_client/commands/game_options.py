"""The flags that set a game's options, for one game or for a season's."""

from typing import Annotated

import typer

Rules = Annotated[str | None, typer.Option(metavar="house|printed", help="The rule set.")]
Draws = Annotated[str | None, typer.Option(metavar="sealed|open", help="Whether others see you draw.")]
TurnLimit = Annotated[str | None, typer.Option(metavar="3d|TIME|none", help="The time for a turn.")]
OnTimeout = Annotated[str | None, typer.Option(metavar="autopilot|remind", help="When that runs out.")]
IsRated = Annotated[bool, typer.Option("--rated", help="Count for ratings, with no bots and no hints.")]


def chosen(**options: str | bool | None) -> dict[str, str | bool]:
    """Only those that were given, since an older server refuses one that it does not know."""
    return {name: value for name, value in options.items() if value is not None and value is not False}
