"""The prompt after a game: its review, and the next game."""

from collections.abc import Sequence

from livingforest_client import reviews
from livingforest_client.errors import ForestError
from livingforest_client.terminal.ink import Line
from livingforest_client.terminal.layout import columns
from livingforest_client.terminal.player import Player
from livingforest_client.terminal.prose import paragraphs
from livingforest_client.terminal.translation import _
from livingforest_engine.text import names
from livingforest_engine.text.levels import LEVELS, next_game
from livingforest_engine.view import View

_MOST_DIGITS = 9


def offer(view: View, *, review: str, leave: str) -> list[Line]:
    """`review` and `leave` are the prompt's words for those."""
    game = next_game(view)
    rows = [(review, _("chances, mistakes and luck, as forest review gives them"))]
    if game:
        rows.append((names.order(game.order), _("play that level here")))
    rows += [(names.word("rematch"), _("the same players again")), (leave, _("leave the prompt, as Ctrl-D does"))]
    return ["", *paragraphs([game.why] if game else []), *columns(rows, "  ")]


def orders() -> list[str]:
    """For Tab to complete."""
    return ["rematch", *(f"new bot:{level}" for level in LEVELS)]


def review(seat: Player, arguments: Sequence[str], command: str) -> list[Line]:
    """The whole of it, or with a number the table after that move."""
    from livingforest_client.terminal.review import first_to_look_at, position, whole_review  # loads the bots

    if not seat.has_ended:
        raise ForestError("not_over", _("A game is reviewed once it is over. Play on until then."))
    after = "".join(word for word in arguments if word not in ("--after", seat.game))
    if after and not (after.isdecimal() and len(after) <= _MOST_DIGITS):
        raise ForestError("usage", _('Type "{review}" alone, or with the number of a move.', review=command))
    found = reviews.of_game(seat.client, seat.view)
    if after:
        return position(found, seat.client.record(seat.game), int(after))
    lines = whole_review(found, seat.view)
    if mistake := first_to_look_at(found, seat.view):
        lines += paragraphs([_("To see the table at a decision: {command}", command=f"{command} {mistake['after']}")])
    return lines
