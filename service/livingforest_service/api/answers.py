"""What an answer holds. These describe the API, under their names less `Schema`. Objects may gain keys."""

from typing import Any, get_args

from marshmallow import INCLUDE, Schema, fields, validate

from livingforest_engine.view import Forfeit, Habit, Phase, Unknown
from livingforest_service.api.requests import about
from livingforest_service.errors import STATUS_BY_CODE

_LEFT = "Why a bot has a person's seat: `replaced`, `resigned` or `removed`."
PHASES = get_args(Phase)


def list_of(item: Any, **more: Any) -> fields.List[Any]:
    return fields.List(fields.Nested(item) if issubclass(item, Schema) else item(), **more)


def counts(**more: Any) -> fields.Dict:
    return fields.Dict(keys=fields.String(), values=fields.Integer(), **more)


class Answer(Schema):
    class Meta:
        unknown = INCLUDE


class ProblemSchema(Answer):
    type = fields.String(required=True)
    title = fields.String(required=True)
    status = fields.Integer(required=True)
    code = fields.String(required=True, validate=validate.OneOf(list(STATUS_BY_CODE)))
    detail = fields.String(required=True)
    played = list_of(fields.String, metadata=about("With refused orders: the draws that stand all the same."))
    nearest = counts(metadata=about("With a season's numbers that cannot work: the nearest that can."))


class NoticeSchema(Answer):
    detail = fields.String(required=True)


class IssuedTokenSchema(Answer):
    token = fields.String(required=True)
    id = fields.String(required=True)
    name = fields.String(required=True, metadata=about("The account's name."))
    is_name_made_up = fields.Boolean(required=True, metadata=about("From the address, just now. Ask for a better one."))


class TokenSchema(Answer):
    id = fields.String(required=True)
    kind = fields.String(required=True, validate=validate.OneOf(("script", "browser")))
    created_at = fields.AwareDateTime(required=True)
    current = fields.Boolean(required=True, metadata=about("Whether this request was made with it."))


class TokensSchema(Answer):
    tokens = list_of(TokenSchema, required=True)


class AccountSchema(Answer):
    name = fields.String(required=True)
    email = fields.String(required=True)
    language = fields.String(required=True, allow_none=True)
    time_zone = fields.String(required=True)
    notices = fields.Dict(required=True, metadata=about("As they are set. A webhook also has its signing `secret`."))
    away_until = fields.AwareDateTime(required=True, allow_none=True)
    away_autopilot = fields.Boolean(required=True)
    away_days_left = fields.Integer(required=True, metadata=about("For how long you may still stop your clocks."))
    moving_to = fields.String(required=True, allow_none=True, metadata=about("A new address whose code still works."))
    blocked = list_of(fields.String, required=True, metadata=about("The present names of those whom you have blocked."))
    script = fields.Boolean(required=True)


class AccountNotesSchema(Answer):
    notes = list_of(fields.String, required=True)
    account = fields.Nested(AccountSchema, required=True)
    new_game = fields.String(required=True, allow_none=True, metadata=about("The id of the game that `new` has set."))


class SeatSchema(Answer):
    name = fields.String(required=True)
    number = fields.Integer(
        required=True, metadata=about("The place in the invitation, for `replace`. The host has 0.")
    )
    bot = fields.String(required=True, allow_none=True, metadata=about("The kind of bot that plays the seat."))
    script = fields.Boolean(required=True, metadata=about("Whether its account has declared itself one."))
    joined = fields.Boolean(required=True)
    deadline = fields.AwareDateTime(required=True, allow_none=True)
    left = fields.String(required=True, allow_none=True, metadata=about(_LEFT))
    line = list_of(fields.String, metadata=about("In draw order."))
    deck = fields.Integer()
    discard = list_of(fields.String)
    solitary = fields.Integer()
    elements = counts()
    fragments = fields.Integer()
    rock = fields.Integer()
    forest = fields.Dict(keys=fields.String(), values=fields.String())
    tiles = counts()
    score = counts()


class SupplySchema(Answer):
    fragments = fields.Integer(required=True)
    varans = fields.Integer(required=True)
    trees = counts(required=True)


class ActionSchema(Answer):
    left = fields.Integer(required=True)
    used = list_of(fields.String, required=True)
    bonus = counts(required=True)
    steals = list_of(fields.Integer, required=True)


class OddsSchema(Answer):
    bust = fields.Float(required=True, validate=validate.Range(0, 1))


class PlansSchema(Answer):
    draw = fields.String(required=True, allow_none=True)
    action = fields.String(required=True, allow_none=True)


class DroppedPlanSchema(Answer):
    verb = fields.String(required=True, validate=validate.OneOf(("auto", "plan")))
    orders = fields.String(required=True)
    why = fields.String(required=True)


class LastMovedSchema(Answer):
    """The latest turn in which you sent moves yourself."""

    round = fields.Integer(required=True)
    phase = fields.String(required=True, validate=validate.OneOf(("draw", "action")))


class AheadSchema(Answer):
    """Your Help Line of the next round, and your cards as it leaves them."""

    round = fields.Integer(required=True)
    line = list_of(fields.String, required=True)
    elements = counts(required=True)
    solitary = fields.Integer(required=True)
    odds = fields.Nested(OddsSchema, required=True, allow_none=True, metadata=about("Null while it is paused."))
    moves = list_of(fields.String, required=True, metadata=about("They are played when the round opens."))
    closed = fields.Boolean(required=True)
    paused = fields.Boolean(required=True)
    paused_for = fields.String(required=True, allow_none=True, validate=validate.OneOf(get_args(Unknown)))
    waiting = fields.String(required=True, allow_none=True, metadata=about("The orders left for the round."))
    deck = list_of(fields.String, required=True)
    top = list_of(fields.String, required=True)
    discard = list_of(fields.String, required=True)
    fragments = fields.Integer(required=True)
    can_dismiss = fields.Boolean(required=True)


class YouSchema(Answer):
    seat = fields.Integer(required=True, allow_none=True)
    position = fields.String(required=True)
    joined = fields.Boolean(required=True)
    is_host = fields.Boolean(required=True)
    deck = list_of(fields.String, metadata=about("Its contents, sorted."))
    top = list_of(fields.String, metadata=about("The cards that you put on top, the next first."))
    odds = fields.Nested(OddsSchema)
    can_dismiss = fields.Boolean()
    can_undo = fields.Boolean(required=True)
    can_draw_ahead = fields.Boolean(required=True)
    ahead = fields.Nested(AheadSchema, required=True, allow_none=True)
    draws_ahead = fields.String(required=True, allow_none=True, validate=validate.OneOf(get_args(Habit)))
    last_moved = fields.Nested(LastMovedSchema, required=True, allow_none=True)
    auto = fields.String(required=True, allow_none=True)
    plan = fields.Nested(PlansSchema, required=True)
    dropped_plan = fields.Nested(DroppedPlanSchema, required=True, allow_none=True)
    plan_notes = list_of(fields.String, required=True, metadata=about("Such as a bonus that your plan skipped."))
    language = fields.String(required=True, allow_none=True)


class OptionsSchema(Answer):
    rules = fields.String(required=True)
    draws = fields.String(required=True)
    turn_limit = fields.String(required=True)
    on_timeout = fields.String(required=True)
    on_decline = fields.String(required=True)
    rated = fields.Boolean(required=True)


class ResultSchema(Answer):
    place = fields.Integer(required=True)
    forfeit = fields.String(required=True, allow_none=True, validate=validate.OneOf(get_args(Forfeit)))
    rating_before = fields.Integer(required=True, allow_none=True)
    rating_after = fields.Integer(required=True, allow_none=True)


class ViewSchema(Answer):
    """The keys that are not required come with the first deal."""

    id = fields.String(required=True)
    options = fields.Nested(OptionsSchema, required=True)
    listed = fields.Boolean(required=True)
    season = fields.String(required=True, allow_none=True)
    results = list_of(ResultSchema, required=True, metadata=about("By seat, once the game is over."))
    title = fields.String(required=True, allow_none=True)
    open_seats = fields.Integer(required=True)
    invite_url = fields.String(required=True, allow_none=True, metadata=about("For the host, while a seat is open."))
    seed_hash = fields.String(required=True)
    phase = fields.String(required=True, validate=validate.OneOf(PHASES))
    round = fields.Integer(required=True)
    first = fields.Integer(required=True, allow_none=True)
    waiting_for = list_of(fields.Integer, required=True)
    your_turn = fields.Boolean(required=True)
    winners = list_of(fields.Integer, required=True)
    seats = list_of(SeatSchema, required=True)
    action = fields.Nested(ActionSchema, required=True, allow_none=True)
    you = fields.Nested(YouSchema, required=True)
    rematch = fields.String(required=True, allow_none=True, metadata=about("The id of the next game."))
    rules = fields.String()
    sealed = fields.Boolean(metadata=about("Whether other seats and the supply appear as the round began."))
    fires = list_of(fields.Integer)
    reserve = fields.List(list_of(fields.String))
    piles = list_of(fields.Integer, metadata=about("The cards left in each pile."))
    attracted = list_of(fields.Integer, metadata=about("The cards taken from each row this round."))
    supply = fields.Nested(SupplySchema)


class GameSummarySchema(Answer):
    id = fields.String(required=True)
    phase = fields.String(required=True, validate=validate.OneOf(PHASES))
    round = fields.Integer(required=True)
    your_turn = fields.Boolean(required=True)
    invited = fields.Boolean(required=True, metadata=about("Whether you have yet to join or decline."))
    position = fields.String(required=True)
    deadline = fields.AwareDateTime(required=True, allow_none=True)
    title = fields.String(required=True, allow_none=True)
    open_seats = fields.Integer(required=True)
    players = list_of(fields.String, required=True)
    left = fields.String(required=True, allow_none=True, metadata=about(_LEFT))
    seat = fields.Integer(required=True, allow_none=True, metadata=about("Yours."))
    rated = fields.Boolean(required=True)
    season = fields.String(required=True, allow_none=True)
    began_at = fields.AwareDateTime(required=True, allow_none=True)
    ended_at = fields.AwareDateTime(required=True, allow_none=True)
    winners = list_of(fields.Integer, required=True, metadata=about("Seats, so indexes of `players`."))
    scores = fields.List(counts(), required=True, metadata=about("By seat, once the game is over."))
    places = list_of(fields.Integer, required=True, metadata=about("By seat, once the game is over."))
    forfeits = list_of(fields.Integer, required=True, metadata=about("The seats that are last whatever they scored."))


class GamesSchema(Answer):
    games = list_of(GameSummarySchema, required=True)
    next = fields.String(required=True, allow_none=True)


class LinksSchema(Answer):
    seat = fields.String(required=True, metadata=about("Whoever holds this URL can play your seat."))
    seat_expires = fields.AwareDateTime(required=True)
    watch = fields.String(required=True, metadata=about("This URL shows only what is public."))
    watch_expires = fields.AwareDateTime(required=True)


class MovesSchema(Answer):
    moves = list_of(fields.String, required=True)


class HintSchema(Answer):
    orders = fields.String(required=True, metadata=about("The rest of your turn, in English, ready to send."))
    why = fields.String(required=True)


class PlayedSchema(Answer):
    played = list_of(fields.String, required=True)
    notes = list_of(
        fields.String, required=True, metadata=about("Sentences for the player: echoes, warnings, answers.")
    )
    view = fields.Nested(ViewSchema, required=True)
    new_game = fields.String(metadata=about("The id of the game that `new` has set."))
    hint = fields.Nested(HintSchema, metadata=about("After `hint`, if there is something to decide."))
    moves = list_of(fields.String, metadata=about("After a dry run: the moves that would then be legal."))


class EventSchema(Answer):
    n = fields.Integer(required=True)
    type = fields.String(required=True)
    round = fields.Integer(required=True)
    seat = fields.Integer(required=True, allow_none=True)
    at = fields.AwareDateTime(required=True, allow_none=True, metadata=about("When you could first see it."))


class EventsSchema(Answer):
    events = list_of(EventSchema, required=True)


class RecordSchema(Answer):
    format = fields.Integer(required=True)
    options = fields.Dict(required=True)
    players = list_of(fields.String, required=True)
    moves = fields.List(list_of(fields.Raw), required=True, metadata=about("Pairs of a seat and a move."))
    seed_hash = fields.String(required=True)
    deal = fields.Dict(metadata=about("Once the game is over."))
    seed = fields.String(metadata=about("Once the game is over."))
    entropy = list_of(fields.Dict, metadata=about("Once the game is over."))


_AFTER = "How many of the record's moves had been played."


class ChancesSchema(Answer):
    after = fields.Integer(required=True, metadata=about(_AFTER))
    round = fields.Integer(required=True)
    chances = list_of(fields.Float, required=True, metadata=about("By seat: its chance to win, from 0 to 1."))


class MistakeSchema(Answer):
    after = fields.Integer(required=True, metadata=about(_AFTER))
    round = fields.Integer(required=True)
    seat = fields.Integer(required=True)
    played = list_of(fields.String, required=True, metadata=about("One draw move, or a whole action turn."))
    better = list_of(fields.String, required=True, metadata=about("Moves that were legal in their place."))
    loss = fields.Float(required=True, metadata=about("The chance to win that it cost, from 0 to 1."))
    why = fields.String(required=True)


class ReviewSchema(Answer):
    players = list_of(fields.String, required=True)
    chances = list_of(ChancesSchema, required=True)
    mistakes = list_of(MistakeSchema, required=True, metadata=about("The costliest first, and three a seat at most."))
    lost = list_of(fields.Float, required=True, metadata=about("By seat: what all its mistakes cost, listed or not."))
    luck = list_of(fields.Float, required=True, metadata=about("By seat: what the cards added to its chance, or took."))
    opinion = fields.String(required=True, metadata=about("A sentence to show with the review."))


class ProgressSchema(Answer):
    done = fields.Integer(required=True, metadata=about("Decisions judged."))
    total = fields.Integer(required=True, metadata=about("0 until a worker has begun."))
