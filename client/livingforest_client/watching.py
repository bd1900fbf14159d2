"""Looking on at a season's game, in which one has no seat."""

from livingforest_client.errors import ForestError
from livingforest_client.translation import _
from livingforest_engine.view import View, your_seat


class NoSeat(ForestError):
    def __init__(self, game: str) -> None:
        detail = _("You have no seat in game {id}. You can watch it, but not play in it or wait for a move.", id=game)
        super().__init__("forbidden", detail)
        self.game = game


def is_watching(view: View) -> bool:
    return bool(view.get("season")) and your_seat(view) is None


def seated(view: View) -> View:
    """The view, unless it is an onlooker's."""
    if is_watching(view):
        raise NoSeat(view["id"])
    return view
