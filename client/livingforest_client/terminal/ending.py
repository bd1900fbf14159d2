"""What came of a game, and what to do after it."""

from livingforest_client.invocation import Invocation
from livingforest_client.terminal import layout, streams
from livingforest_client.terminal.translation import _
from livingforest_engine.text import names
from livingforest_engine.text.ending import how_it_was_won
from livingforest_engine.text.levels import next_game
from livingforest_engine.text.table import players_of
from livingforest_engine.view import View


def ending(view: View) -> list[str]:
    """The places if they count for something, how it was won, and any new ratings."""
    results = view.get("results")
    if not results or not (view["options"]["rated"] or view["season"]):
        return how_it_was_won(view)
    ranked = sorted(zip((result["place"] for result in results), players_of(view), strict=True))
    places = names.listing(f"{place}. {name}" for place, name in ranked)
    return [_("Places: {places}.", places=places), *how_it_was_won(view)]


def suggest_what_follows(run: Invocation, view: View) -> None:
    if view["phase"] == "over":
        suggest_another(run, view)
        streams.suggest(run.command("review", view["id"]))


def suggest_another(run: Invocation, view: View) -> None:
    """After a game against the levels."""
    if game := next_game(view):
        for line in layout.wrap(game.why):
            streams.say(line)
        streams.say(_("Another game: {command}", command=run.command(*game.order.split())))
