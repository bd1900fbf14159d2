"""What the club's answers hold, and the export, which holds some of everything."""

from typing import get_args

from marshmallow import fields, validate

from livingforest_engine import club
from livingforest_service.api.answers import (
    PHASES,
    AccountSchema,
    Answer,
    EventSchema,
    OptionsSchema,
    RecordSchema,
    TokensSchema,
    ViewSchema,
    counts,
    list_of,
)
from livingforest_service.api.requests import about

_ANSWERS = validate.OneOf(get_args(club.Answer))


class OpenSeatSchema(Answer):
    name = fields.String(required=True)
    bot = fields.Boolean(required=True)
    script = fields.Boolean(required=True)
    rating = fields.Integer(required=True, allow_none=True)
    provisional = fields.Boolean(required=True)


class OpenTableSchema(Answer):
    id = fields.String(required=True)
    title = fields.String(required=True, allow_none=True)
    players = list_of(fields.String, required=True, metadata=about("The host first."))
    seats = list_of(OpenSeatSchema, required=True, metadata=about("Those players."))
    open_seats = fields.Integer(required=True)
    options = fields.Nested(OptionsSchema, required=True)
    created_at = fields.AwareDateTime(required=True)
    joined = fields.Boolean(required=True, metadata=about("Whether you have."))


class LobbySchema(Answer):
    games = list_of(OpenTableSchema, required=True)
    next = fields.String(required=True, allow_none=True)


class WinsSchema(Answer):
    games = fields.Integer(required=True)
    wins = fields.Integer(required=True)


class RatedSchema(WinsSchema):
    """`games` and `wins` count rated games."""

    rank = fields.Integer(required=True)
    name = fields.String(required=True)
    rating = fields.Integer(required=True)
    provisional = fields.Boolean(required=True, metadata=about("It rests on fewer than 10 games."))
    script = fields.Boolean(required=True)


class RatingsSchema(Answer):
    players = list_of(RatedSchema, required=True)
    next = fields.String(required=True, allow_none=True)


class MeetingsSchema(Answer):
    """In how many games with you they have finished ahead of you, behind you, and level."""

    games = fields.Integer(required=True)
    ahead = fields.Integer(required=True)
    behind = fields.Integer(required=True)
    level = fields.Integer(required=True)


class ProfileSchema(WinsSchema):
    name = fields.String(required=True)
    script = fields.Boolean(required=True)
    against_bots = fields.Nested(WinsSchema, required=True, metadata=about("The games with no other person."))
    won_by = counts(required=True, metadata=about("By `tree`, `fire`, `flower`, `sum` and `forfeit`."))
    seconds_to_move = fields.Integer(required=True, allow_none=True, metadata=about("A median."))
    rated = fields.Nested(RatedSchema, required=True, allow_none=True)
    against_you = fields.Nested(MeetingsSchema, required=True, allow_none=True)


class EntrantSchema(Answer):
    name = fields.String(required=True)
    answer = fields.String(required=True, validate=_ANSWERS)
    script = fields.Boolean(required=True)


class SeasonGameSchema(Answer):
    id = fields.String(required=True)
    phase = fields.String(required=True, validate=validate.OneOf(PHASES))
    round = fields.Integer(required=True)
    players = list_of(fields.String, required=True, metadata=about("In seat order, as are `scores` and `places`."))
    waiting_for = list_of(fields.String, required=True)
    deadline = fields.AwareDateTime(required=True, allow_none=True, metadata=about("The first of theirs."))
    scores = fields.List(counts(), required=True)
    places = list_of(fields.Integer, required=True)
    forfeits = list_of(fields.Integer, required=True, metadata=about("The seats that are last whatever they scored."))
    is_yours = fields.Boolean(required=True)


class StandingSchema(WinsSchema):
    place = fields.Integer(required=True)
    name = fields.String(required=True)
    walkovers = fields.Integer(required=True, metadata=about("The wins for which nobody else was left to play."))
    points = fields.Float(required=True, metadata=about("One for each player beaten, and half for each tie."))
    script = fields.Boolean(required=True)
    left = fields.Boolean(required=True)


class SeasonSummarySchema(Answer):
    id = fields.String(required=True)
    title = fields.String(required=True, allow_none=True)
    phase = fields.String(required=True, validate=validate.OneOf(get_args(club.SeasonPhase)))
    is_organiser = fields.Boolean(required=True)
    answer = fields.String(required=True, allow_none=True, validate=_ANSWERS, metadata=about("Yours, if you play."))


class SeasonsSchema(Answer):
    seasons = list_of(SeasonSummarySchema, required=True)
    next = fields.String(required=True, allow_none=True)


class SeasonSchema(SeasonSummarySchema):
    organiser = fields.String(required=True, allow_none=True)
    table_size = fields.Integer(required=True)
    games_each = fields.Integer(required=True)
    options = fields.Nested(OptionsSchema, required=True)
    created_at = fields.AwareDateTime(required=True)
    begins_by = fields.AwareDateTime(required=True, allow_none=True, metadata=about("With those who have joined."))
    began_at = fields.AwareDateTime(required=True, allow_none=True)
    ended_at = fields.AwareDateTime(required=True, allow_none=True)
    players = list_of(EntrantSchema, required=True)
    waiting_for = list_of(fields.String, required=True, metadata=about("Whose answer or move is awaited."))
    games = list_of(SeasonGameSchema, required=True, metadata=about("Those that have been set up."))
    games_to_come = fields.Integer(required=True)
    standings = list_of(StandingSchema, required=True)


class ExportedGameSchema(Answer):
    view = fields.Nested(ViewSchema, required=True)
    events = list_of(EventSchema, required=True)
    record = fields.Nested(RecordSchema, required=True)


class ExportSchema(TokensSchema):
    account = fields.Nested(AccountSchema, required=True)
    said_in_lobbies_left = list_of(fields.Dict, required=True, metadata=about("Each has `game` and `text`."))
    games = list_of(ExportedGameSchema, required=True)
    player = fields.Nested(ProfileSchema, required=True)
    seasons = list_of(SeasonSchema, required=True)
