"""Routes for setting up, seeing and playing games."""

from hashlib import sha256
from typing import Any

from flask import Response

from livingforest_engine.view import View
from livingforest_service import fast_json
from livingforest_service.api import answers, requests
from livingforest_service.api.application import JsonResponse
from livingforest_service.api.routing import Call, Routes, json_response
from livingforest_service.errors import Problem
from livingforest_service.model.tables.lobby import Plan, checked_title
from livingforest_service.model.tables.options import Options
from livingforest_service.usecases import account_orders, games, lobby, play, reviews

ASK_AGAIN_SECONDS = 1

routes = Routes("Games")


@routes.add(
    "POST",
    "/v1/games",
    body=requests.NewGame(),
    example={"players": ["bot:easy"], "options": {"turn_limit": "3d"}},
    answer=answers.ViewSchema,
    status=201,
    idempotent=True,
)
def create_game(call: Call) -> Response:
    """Set a table and invite the others. The game starts when all have joined.

    Until then its host can send the orders `invite`, `replace`, `start` and `cancel`, and at any time `title`.
    """
    body = call.body
    options, title = Options(**body.get("options", {})), checked_title(body.get("title"))
    plan = Plan(options, body.get("open_seats", 0), title, body.get("listed", False))
    table = lobby.create(call.service, call.user, body.get("players", []), plan, body.get("entropy"), call.key)
    response = json_response(games.own_view(call.service, call.user, table), 201)
    response.headers["Location"] = f"/v1/games/{table.id}"
    return response


@routes.add("GET", "/v1/games", query=requests.GamesQuery(), answer=answers.GamesSchema)
def list_games(call: Call) -> games.Page:
    """List your games: those waiting for you, invitations, other open games, then ended ones.

    With `wait`, holds until a game is waiting for you or none is left open.
    """
    return games.page(call.service, call.user, call.query.get("cursor"), call.query.get("wait", 0))


@routes.add("GET", "/v1/games/<game_id>", query=requests.WaitQuery(), answer=answers.ViewSchema, reads_table=True)
def show_game(call: Call, game_id: str) -> Response:
    """Your view of a game, with an ETag.

    With `wait`, holds until it is your move or the game has ended, and gives 200 either way.
    """
    body = fast_json.dumps(games.view(call.service, call.user, call.caller.table(), call.query.get("wait", 0)))
    tag = sha256(body).hexdigest()[:24]  # so it depends on nothing but what this player sees
    conditional = "HTTP_IF_NONE_MATCH" in call.request.environ and "wait" not in call.query
    is_known = conditional and call.request.if_none_match.contains_weak(tag)
    response = Response(status=304) if is_known else JsonResponse(body, 200)
    response.headers.add("ETag", f'"{tag}"')
    return response


@routes.add(
    "POST", "/v1/games/<game_id>/join", body=requests.Joining(), example={}, answer=answers.ViewSchema, idempotent=True
)
def join_game(call: Call, game_id: str) -> View:
    """Accept an invitation, or take an open seat: with `invite`, or at a listed table."""
    entropy, invite = call.body.get("entropy"), call.body.get("invite") or ""
    return games.own_view(
        call.service, call.user, lobby.join(call.service, call.user, game_id, entropy, call.key, invite)
    )


@routes.add("POST", "/v1/games/<game_id>/decline", answer=answers.ViewSchema, idempotent=True)
def decline_game(call: Call, game_id: str) -> View:
    """Decline or leave a game that has not begun. That cancels it, or with `on_decline: reopen` frees the seat."""
    return games.own_view(call.service, call.user, lobby.decline(call.service, call.user, game_id, call.key))


@routes.add("POST", "/v1/games/<game_id>/cancel", answer=answers.ViewSchema, idempotent=True)
def cancel_game(call: Call, game_id: str) -> View:
    """Cancel a lobby that you host, or a game in which all the others are bots."""
    return games.own_view(call.service, call.user, lobby.cancel(call.service, call.user, game_id, call.key))


@routes.add("GET", "/v1/games/<game_id>/moves", answer=answers.MovesSchema, reads_table=True)
def list_moves(call: Call, game_id: str) -> dict[str, Any]:
    """Every legal move of yours, each set of cards or Fires once. Empty out of turn."""
    return {"moves": games.moves(call.user, call.caller.table())}


@routes.add(
    "POST",
    "/v1/games/<game_id>/orders",
    body=requests.Orders(),
    example={"orders": "draw safe; stop"},
    answer=answers.PlayedSchema,
    idempotent=True,
)
def send_orders(call: Call, game_id: str) -> dict[str, Any]:
    """Play a message of orders, or try its actions out."""
    is_dry = call.body.get("dry_run")
    try:
        message = play.Message(game_id, call.body["orders"], call.body.get("position"), None if is_dry else call.key)
        played = (play.dry_run if is_dry else play.play)(call.service, call.user, message)
    except Problem as problem:
        problem.extra.setdefault("played", [])
        raise
    table, user = played.table, played.user
    notes = account_orders.notes_with_guides(call.service, played)
    answer = {"played": played.moves, "notes": notes, "view": games.own_view(call.service, user, table)}
    if played.new_game:
        answer["new_game"] = played.new_game.id
    if played.hint:
        answer["hint"] = played.hint._asdict()
    return answer | {"moves": games.moves(user, table)} if is_dry else answer


@routes.add("GET", "/v1/games/<game_id>/events", query=requests.EventsQuery(), answer=answers.EventsSchema)
def list_events(call: Call, game_id: str) -> dict[str, Any]:
    """What has happened, in the order in which you could learn of it."""
    return {"events": games.events(call.service, call.user, game_id, call.query.get("after", 0))}


@routes.add("GET", "/v1/games/<game_id>/record", answer=answers.RecordSchema)
def show_record(call: Call, game_id: str) -> dict[str, Any]:
    """The game's record. It has `deal`, `seed` and `entropy` only once the game is over."""
    return games.record(call.service, call.user, game_id)


@routes.add(
    "GET",
    "/v1/games/<game_id>/review",
    query=requests.ReviewQuery(),
    answer=answers.ReviewSchema,
    not_yet=answers.ProgressSchema,
    reads_table=True,
)
def show_review(call: Call, game_id: str) -> Response:
    """A bot's opinion of a finished game: each seat's chance to win, its costliest decisions, and its luck.

    Asking has it made, which takes some seconds, and until then gives 202. With `wait`, holds until it is made.
    A game that is not over gives `not_over`.
    """
    table = call.caller.table()
    games.check_may_see(call.service, call.user, table)
    seen = reviews.wait_and_look(call.service, table, call.user, call.query.get("wait", 0))
    if not isinstance(seen, reviews.Progress):
        return json_response(seen, 200)
    response = json_response(seen._asdict(), 202)
    response.headers["Retry-After"] = str(ASK_AGAIN_SECONDS)
    return response
