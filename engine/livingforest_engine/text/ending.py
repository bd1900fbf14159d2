"""How a game was won, and what came of it for its players."""

from livingforest_engine import components as box
from livingforest_engine.language import _
from livingforest_engine.text import names
from livingforest_engine.text.table import players_of
from livingforest_engine.view import View


def how_it_was_won(view: View) -> list[str]:
    """Who reached 12 in what, and if that settled nothing, the sums that did."""
    if view["phase"] != "over":
        return []
    players, told, sums = players_of(view), [], []
    scores = [seat["score"] for seat in view["seats"]]
    reached = [{kind: n for kind, n in score.items() if n >= box.WINNING_SCORE} for score in scores]
    for index in sorted(range(len(scores)), key=lambda index: -sum(scores[index].values())):
        player, parts = names.player(players, index), [scores[index][kind] for kind in box.TILE_KINDS]
        if reached[index]:
            told.append(_("{player} reached {scores}.", player=player, scores=names.scores(reached[index])))
        if reached[index] or not any(reached):
            sums.append(f"{player} {' + '.join(map(str, parts)).replace('+ -', '- ')} = {sum(parts)}")
    if not told:
        told.append(_("Nobody reached {goal} in {rounds} rounds.", goal=box.WINNING_SCORE, rounds=view["round"]))
    if len(sums) > 1:
        told.append(_("So the sum of tree, fire and flower decided: {sums}.", sums="; ".join(sums)))
    return told + _results(view)


def _results(view: View) -> list[str]:
    players, told, ratings = players_of(view), [], []
    by_place = sorted(enumerate(view.get("results", [])), key=lambda each: each[1]["place"])
    for seat, result in by_place:
        player, before, after = names.player(players, seat), result["rating_before"], result["rating_after"]
        if result["forfeit"] == "left":
            told.append(_("{player} counts as last, since a bot had the seat at the end.", player=player))
        elif result["forfeit"]:
            told.append(_("{player} counts as last, since the autopilot played over three turns.", player=player))
        if before is not None and after is not None:
            ratings.append(f"{player} {after} ({after - before:+})")
    return told + ([_("New ratings: {ratings}.", ratings=names.listing(ratings))] if ratings else [])
