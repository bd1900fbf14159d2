"""Routes for the club: open tables, ratings, members and seasons."""

from flask import Response

from livingforest_engine.club import Profile, SeasonView
from livingforest_service.api import club_answers as answers
from livingforest_service.api import requests
from livingforest_service.api.routing import Call, Routes, json_response
from livingforest_service.model.club.entering import SeasonPlan
from livingforest_service.model.tables.lobby import checked_title
from livingforest_service.model.tables.options import Options
from livingforest_service.usecases import club, seasons

routes = Routes("Club")


@routes.add("GET", "/v1/lobby", query=requests.PageQuery(), answer=answers.LobbySchema)
def list_open_tables(call: Call) -> club.Lobby:
    """List the tables at which any member can take a seat, the newest first.

    `POST /v1/games/ID/join` takes one. A page can be short, or empty, and still have a `next`.
    """
    return club.lobby(call.service, call.user, call.query.get("cursor"))


@routes.add("GET", "/v1/ratings", query=requests.RatingsQuery(), answer=answers.RatingsSchema)
def list_ratings(call: Call) -> club.Ratings:
    """List the people who have finished a rated game, the best first, or else the scripts."""
    return club.ratings(call.service, call.query.get("cursor"), scripts=call.query.get("scripts", False))


@routes.add("GET", "/v1/players/<path:name>", answer=answers.ProfileSchema)
def show_player(call: Call, name: str) -> Profile:
    """A member's record, how they have won, their usual time to move, and how they stand against you."""
    return club.player(call.service, call.user, name)


@routes.add("GET", "/v1/players", query=requests.PlayerQuery(), answer=answers.ProfileSchema)
def find_player(call: Call) -> Profile:
    """The same, for a name that no path can hold, such as `..`. With no name, your own."""
    return club.player(call.service, call.user, call.query.get("name"))


@routes.add(
    "POST",
    "/v1/seasons",
    body=requests.NewSeason(),
    example={"title": "Winter league", "players": ["ana@example.org", "luis@example.org"], "games_each": 3},
    answer=answers.SeasonSchema,
    status=201,
    idempotent=True,
)
def create_season(call: Call) -> Response:
    """Set a season and invite its players. It begins when all have answered.

    Numbers that cannot work are refused, and the problem's `nearest` has a `table_size` and a `games_each` that can.
    """
    body = call.body
    options, title = Options(**body.get("options", {})), checked_title(body.get("title"))
    plan = SeasonPlan(title, body["players"], options, body.get("table_size", 2), body.get("games_each"))
    season = seasons.create(call.service, call.user, plan, call.key)
    response = json_response(season, 201)
    response.headers["Location"] = f"/v1/seasons/{season['id']}"
    return response


@routes.add("GET", "/v1/seasons", query=requests.PageQuery(), answer=answers.SeasonsSchema)
def list_seasons(call: Call) -> seasons.Page:
    """List the seasons that you organise or play in: invitations, other open ones, then ended ones."""
    return seasons.page(call.service, call.user, call.query.get("cursor"))


@routes.add("GET", "/v1/seasons/<season_id>", answer=answers.SeasonSchema)
def show_season(call: Call, season_id: str) -> SeasonView:
    """A season's games, who is awaited, and its standings.

    Its organiser and players can also read the view, events and record of each game, as onlookers.
    """
    return seasons.show(call.service, call.user, season_id)


@routes.add("GET", "/v1/seasons/<season_id>/standings.csv", media_type="text/csv")
def export_standings(call: Call, season_id: str) -> Response:
    """The standings as CSV. A name that a spreadsheet would take for a formula has a `'` before it."""
    return Response(seasons.standings_csv(call.service, call.user, season_id), mimetype="text/csv")


@routes.add("POST", "/v1/seasons/<season_id>/join", answer=answers.SeasonSchema)
def join_season(call: Call, season_id: str) -> SeasonView:
    """Accept the invitation, for all the season's games."""
    return seasons.join(call.service, call.user, season_id)


@routes.add("POST", "/v1/seasons/<season_id>/decline", answer=answers.SeasonSchema)
def decline_season(call: Call, season_id: str) -> SeasonView:
    """Decline the invitation, or leave. Once it has begun, that resigns your games in it, and the rest go on."""
    return seasons.leave(call.service, call.user, season_id)


@routes.add("POST", "/v1/seasons/<season_id>/start", answer=answers.SeasonSchema)
def start_season(call: Call, season_id: str) -> SeasonView:
    """Begin a season that you organise with those who have joined, and the nearest numbers that work for them."""
    return seasons.start(call.service, call.user, season_id)


@routes.add("POST", "/v1/seasons/<season_id>/cancel", answer=answers.SeasonSchema)
def cancel_season(call: Call, season_id: str) -> SeasonView:
    """Call off a season that you organise. Games under way go on, and no more are set up."""
    return seasons.cancel(call.service, call.user, season_id)
