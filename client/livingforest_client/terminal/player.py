"""One player's place at the prompt: their view, and what they have not been told yet."""

from livingforest_client.api import Client
from livingforest_client.errors import ForestError
from livingforest_client.order_text import gave_up_seat, orders_in
from livingforest_client.shapes import Outcome
from livingforest_client.watching import seated
from livingforest_engine.events import Event
from livingforest_engine.orders.kinds import DrawOrder
from livingforest_engine.rules.history import latest_news, move_of
from livingforest_engine.rules.next_round import has_acted
from livingforest_engine.text import table
from livingforest_engine.view import has_begun, has_ended, is_offered_ahead, line_ahead, your_seat
from livingforest_engine.viewing import state_seen


class Player:
    def __init__(self, client: Client, game: str, link: str | None = None) -> None:
        """`link` opens their seat in a browser, and is kept in sight."""
        self.client, self.game, self.link = client, game, link
        self.has_left = False
        self.view = seated(client.view(game))
        happened = client.events(game)
        self._heard = happened[-1]["n"] if happened else 0
        # Someone who comes back to a game is told what followed their last move.
        self._untold = latest_news(happened, self.view) if has_begun(self.view) else []
        self._echoed = 0
        self._hinted: tuple[str, str] | None = None  # a position, and the orders suggested in it

    @property
    def name(self) -> str:
        you = your_seat(self.view)
        return "" if you is None else table.players_of(self.view)[you]

    @property
    def has_ended(self) -> bool:
        return has_ended(self.view)

    @property
    def is_asked(self) -> bool:
        return bool(self.view["your_turn"]) or (self.view["phase"] == "lobby" and not self.view["you"]["joined"])

    @property
    def draws_go_ahead(self) -> bool:
        return is_offered_ahead(self.view) or line_ahead(self.view) is not None

    @property
    def people_to_act(self) -> set[int]:
        """The seats of those who have yet to end their action turn in this round, bots left out."""
        if self.view["phase"] != "action":
            return set()
        state = state_seen(self.view)
        return {at for at, seat in enumerate(self.view["seats"]) if not (seat["bot"] or has_acted(state, at))}

    @property
    def turn(self) -> tuple[int, str]:
        return self.view["round"], self.view["phase"]

    @property
    def hint(self) -> str | None:
        """The orders of a hint that answered their last message, while its position stands."""
        return self._hinted[1] if self._hinted and self._hinted[0] == self.view["you"]["position"] else None

    def at(self, game: str) -> "Player | None":
        """The same person at another game, if they have a seat there. An invitation to it is accepted."""
        try:
            if not seated(self.client.view(game))["you"]["joined"]:
                self.client.join(game)
        except ForestError as error:
            if error.code not in ("not_found", "forbidden"):
                raise
            return None
        return Player(self.client, game, self.link and self.client.links(game)["seat"])

    def look(self, wait: int = 0) -> None:
        self.view = self.client.view(self.game, wait)

    def has_moved_elsewhere(self) -> bool:
        """As in a browser, since the last look. This is another look."""
        seen = self.view["you"]["position"], self.turn
        self.look()
        return seen != (self.view["you"]["position"], self.turn)

    def play(self, orders: str) -> Outcome:
        """Orders hold only for the position on the screen."""
        if self.draws_go_ahead and _begins_with_a_draw(orders):
            orders = f"ahead; {orders}"
        outcome = self.client.play(self.game, orders, self.view["you"]["position"])
        self.view = outcome["view"]
        self.has_left = gave_up_seat(orders, self.view)
        self._echoed += len(outcome["played"])
        self._hinted = (self.view["you"]["position"], outcome["hint"]["orders"]) if "hint" in outcome else None
        return outcome

    def news(self) -> list[Event]:
        """The events not told yet, less the moves that were echoed as they were played."""
        for event in self.client.events(self.game, self._heard):
            self._heard = event["n"]
            if self._echoed and self._is_own_move(event):
                self._echoed -= 1
            else:
                self._untold.append(event)
        news, self._untold = self._untold, []
        return news

    def _is_own_move(self, event: Event) -> bool:
        return event["seat"] == your_seat(self.view) and move_of(event) is not None


def _begins_with_a_draw(orders: str) -> bool:
    return any(isinstance(order, DrawOrder) for order in orders_in(orders)[:1])
