"""The route that gives a game's links for a browser."""

from typing import Any

from livingforest_service.api import answers
from livingforest_service.api.routing import Call, Routes
from livingforest_service.model.times import rfc3339
from livingforest_service.usecases import links

routes = Routes("Games")


@routes.add("POST", "/v1/games/<game_id>/links", answer=answers.LinksSchema)
def create_links(call: Call, game_id: str) -> dict[str, Any]:
    """Get links to the table in a browser: one that plays your seat, and one that only watches.

    Whoever holds a link can use it until it expires. `DELETE /v1/me/links` revokes all of yours.
    """
    seat, watch = links.to_game(call.service, call.user, game_id)
    return {
        "seat": seat.url,
        "seat_expires": rfc3339(seat.expires),
        "watch": watch.url,
        "watch_expires": rfc3339(watch.expires),
    }
