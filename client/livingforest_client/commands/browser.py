"""The table in a browser."""

import sys
from typing import Annotated

import typer

from livingforest_client.commands import GameArgument
from livingforest_client.invocation import Invocation
from livingforest_client.terminal import streams
from livingforest_client.translation import _, plain


def open_command(
    ctx: typer.Context,
    game: GameArgument = None,
    watch: Annotated[bool, typer.Option("--watch", help="A link to share, which shows only what is public.")] = False,
) -> None:
    """Print a link to the table, and on a terminal open it in your browser.

    Examples:
      forest open
      forest open --watch
    """
    run: Invocation = ctx.obj
    links = run.client.links(run.game(game))
    kind = "watch" if watch else "seat"
    url = plain(links[kind])
    if run.json:
        streams.show_json({"url": url, "expires": links[f"{kind}_expires"]})
        return
    streams.show([url])
    if not watch:
        streams.say(_("Whoever has this link can play your seat. For one to share, add --watch."))
    # The system would hand any other kind of address to some other program.
    if streams.is_interactive() and sys.stdout.isatty() and url.startswith(("http://", "https://")):
        import webbrowser

        webbrowser.open(url)
