"""Routes for setting up, seeing and playing games."""

from functools import partial
from hashlib import sha256
from typing import Any

from flask import Response

from livingforest_engine.view import View
from livingforest_service import fast_json
from livingforest_service.api import answers, requests
from livingforest_service.api.routing import Call, Routes, json_response
from livingforest_service.errors import Problem
from livingforest_service.model.tables import views
from livingforest_service.model.tables.options import Options
from livingforest_service.model.tables.table import Table
from livingforest_service.usecases import lobby, play
from livingforest_service.usecases.waiting import wait_for

VIEW_ROUTE = "/v1/games/<game_id>"

routes = Routes("Games")


@routes.add("POST", "/v1/games", body=requests.NewGame(), answer=answers.View, status=201, idempotent=True)
def create_game(call: Call) -> Response:
    """Set a table and invite the others. The game starts when all have joined."""
    options = Options(**call.body.get("options", {}))
    table = lobby.create(call.service, call.user, call.body["players"], options, call.body.get("entropy"), call.key)
    response = json_response(views.own_view(table, call.user), 201)
    response.headers["Location"] = f"/v1/games/{table.id}"
    return response


@routes.add("GET", "/v1/games", query=requests.GamesQuery(), answer=answers.Games)
def list_games(call: Call) -> dict[str, Any]:
    """List your games: those waiting for you, invitations, other open games, then ended ones.

    With `wait`, holds until a game is waiting for you or none is left open.
    """

    def read() -> dict[str, Any]:
        tables, following = call.service.store.tables.page(call.user.id, call.query.get("cursor"))
        return {
            "games": [views.summary_for(table, table.member_for(call.user.id)) for table in tables],
            "next": following,
        }

    def ready(page: dict[str, Any]) -> bool:
        return all(game["your_turn"] or game["phase"] in ("over", "cancelled") for game in page["games"][:1])

    return wait_for(call.service, call.user.id, call.query["wait"], read, ready) if call.query.get("wait") else read()


@routes.add("GET", VIEW_ROUTE, query=requests.WaitQuery(), answer=answers.View)
def show_game(call: Call, game_id: str) -> Response:
    """Your view of a game, with an ETag.

    With `wait`, holds until it is your move or the game has ended, and gives 200 either way.
    """

    def ready(table: Table) -> bool:
        return table.is_asked(table.member_for(call.user.id)) or table.ended is not None

    table = call.table()
    if (seconds := call.query.get("wait")) and not ready(table):
        table = wait_for(call.service, call.user.id, seconds, partial(call.service.store.tables.load, game_id), ready)
    body, tag = tagged(views.own_view(table, call.user))
    headers = [("ETag", f'"{tag}"')]
    conditional = "HTTP_IF_NONE_MATCH" in call.request.environ and "wait" not in call.query
    if conditional and call.request.if_none_match.contains_weak(tag):
        return Response(status=304, headers=headers)
    return Response(body, headers=headers, content_type="application/json")


@routes.add("POST", "/v1/games/<game_id>/join", body=requests.Joining(), answer=answers.View, idempotent=True)
def join_game(call: Call, game_id: str) -> View:
    """Accept an invitation."""
    return views.own_view(lobby.join(call.service, call.user, game_id, call.body.get("entropy"), call.key), call.user)


@routes.add("POST", "/v1/games/<game_id>/decline", answer=answers.View, idempotent=True)
def decline_game(call: Call, game_id: str) -> View:
    """Decline a game that has not begun, which cancels it."""
    return views.own_view(lobby.decline(call.service, call.user, game_id, call.key), call.user)


@routes.add("POST", "/v1/games/<game_id>/cancel", answer=answers.View, idempotent=True)
def cancel_game(call: Call, game_id: str) -> View:
    """Cancel a lobby that you host, or a game in which all the others are bots."""
    return views.own_view(lobby.cancel(call.service, call.user, game_id, call.key), call.user)


@routes.add("GET", "/v1/games/<game_id>/moves", answer=answers.Moves)
def list_moves(call: Call, game_id: str) -> dict[str, Any]:
    """Every legal move of yours, each set of cards or Fires once. Empty out of turn."""
    table = call.table()
    return {"moves": views.moves_for(table, table.member_for(call.user.id))}


@routes.add("POST", "/v1/games/<game_id>/orders", body=requests.Orders(), answer=answers.Played, idempotent=True)
def send_orders(call: Call, game_id: str) -> dict[str, Any]:
    """Play a message of orders, or try its actions out."""
    message = (call.service, call.user, game_id, call.body["orders"], call.body.get("position"))
    is_dry = call.body.get("dry_run")
    try:
        played = play.dry_run(*message) if is_dry else play.play(*message, call.key)
    except Problem as problem:
        problem.extra.setdefault("played", [])
        raise
    table, call.caller = played.table, played.user
    answer = {"played": played.moves, "notes": play.notes_with_guides(played), "view": views.own_view(table, call.user)}
    return answer | {"moves": views.moves_for(table, table.member_for(call.user.id))} if is_dry else answer


@routes.add("GET", "/v1/games/<game_id>/events", query=requests.EventsQuery(), answer=answers.Events)
def list_events(call: Call, game_id: str) -> dict[str, Any]:
    """What has happened, in the order in which you could learn of it."""
    table, log = call.service.store.tables.load_with_log(game_id)
    return {"events": views.events_for(table, table.member_for(call.user.id), log)[call.query.get("after", 0) :]}


@routes.add("GET", "/v1/games/<game_id>/record", answer=answers.Record)
def show_record(call: Call, game_id: str) -> dict[str, Any]:
    """The game's record. It has `deal`, `seed` and `entropy` only once the game is over."""
    table, log = call.service.store.tables.load_with_log(game_id)
    return views.record_for(table, table.member_for(call.user.id), log)


def tagged(view: View) -> tuple[bytes, str]:
    """The body and its ETag, which depends on nothing but what this player sees."""
    body = fast_json.dumps(view)
    return body, sha256(body).hexdigest()[:24]
