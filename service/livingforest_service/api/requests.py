"""What a request may hold."""

from typing import Any

from marshmallow import EXCLUDE, Schema, ValidationError, fields, post_load, validate

from livingforest_engine.components import RULE_SET_NAMES
from livingforest_engine.language import LANGUAGES
from livingforest_service.model import preferences, times
from livingforest_service.model.club.schedule import MOST_PLAYERS
from livingforest_service.model.tables import options
from livingforest_service.model.tables.lobby import LONGEST_TITLE
from livingforest_service.usecases.waiting import LONGEST_WAIT_SECONDS


def about(description: str, **more: Any) -> dict[str, Any]:
    return {"description": description, **more}


class StrictBoolean(fields.Boolean):
    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> bool:
        if not isinstance(value, bool):
            raise self.make_error("invalid")
        return value


def _check_turn_limit(text: str) -> None:
    if not options.is_turn_limit(text):
        raise ValidationError('Must be a number and a unit (s, m, h, d or w), such as "3d", or "none".')


def _check_time_zone(name: str) -> None:
    if name not in preferences.time_zones():
        raise ValidationError('Must be an IANA time zone, such as "Europe/Madrid".')


def _check_quiet_hours(span: str) -> None:
    if not times.is_quiet_span(span):
        raise ValidationError('Must be two different times, such as "22:00-08:00".')


def _check_webhook_url(url: str) -> None:
    if not preferences.is_webhook_url(url):
        raise ValidationError("Must be an http or https URL, with no user or password.")


def _invite(what: str) -> fields.String:
    return fields.String(
        validate=validate.Length(max=500), allow_none=True, metadata=about(f"A game's `invite_url`, {what}.")
    )


class NewAddress(Schema):
    email = fields.String(required=True)


class AddressCode(Schema):
    code = fields.String(required=True)


class Login(NewAddress):
    invite = _invite("which counts as an invitation to the service")


class NewToken(Login):
    code = fields.String(required=True)
    name = fields.String(allow_none=True, metadata=about("Names a new account. By default, its address does."))


class Webhook(Schema):
    url = fields.String(
        required=True, validate=[validate.Length(max=preferences.LONGEST_WEBHOOK_URL), _check_webhook_url]
    )
    format = fields.String(
        validate=validate.OneOf(preferences.WEBHOOK_FORMATS), metadata=about("By default, as the URL suggests.")
    )

    @post_load
    def _with_format(self, hook: dict[str, str], **_: Any) -> dict[str, str]:
        return {"format": preferences.usual_format(hook["url"])} | hook


class Notices(Schema):
    mail = fields.String(validate=validate.OneOf(("turn", "none")), metadata=about("A mail for each turn, or none."))
    reveal = StrictBoolean(metadata=about("Also a mail at each reveal, which shows your line and invites a plan."))
    confirm = StrictBoolean(metadata=about("An answer even to a reply that simply ends your turn."))
    quiet = fields.String(
        validate=_check_quiet_hours,
        allow_none=True,
        metadata=about("Hours of your time zone in which notices wait.", pattern=times.QUIET_PATTERN),
    )
    webhook = fields.Nested(Webhook, allow_none=True)


class AccountChange(Schema):
    name = fields.String()
    language = fields.String(validate=validate.OneOf(LANGUAGES), allow_none=True)
    time_zone = fields.String(validate=_check_time_zone)
    notices = fields.Nested(Notices)
    script = StrictBoolean(metadata=about("A script is marked as one, and ranked apart from people."))


class GameOptions(Schema):
    rules = fields.String(validate=validate.OneOf(RULE_SET_NAMES))
    draws = fields.String(validate=validate.OneOf(options.DRAWS))
    turn_limit = fields.String(validate=_check_turn_limit, metadata={"pattern": options.TURN_LIMIT_PATTERN})
    on_timeout = fields.String(validate=validate.OneOf(options.ON_TIMEOUT))
    on_decline = fields.String(validate=validate.OneOf(options.ON_DECLINE))
    rated = StrictBoolean(metadata=about("It changes its players' ratings, and has no built-in bot and no `hint`."))


class _WithEntropy(Schema):
    entropy = fields.String(
        validate=validate.Length(max=256), allow_none=True, metadata=about("Any text, mixed into the shuffles.")
    )


class Joining(_WithEntropy):
    invite = _invite("to take an open seat")


class NewGame(_WithEntropy):
    players = fields.List(
        fields.String(validate=validate.Length(1, 254)),
        validate=validate.Length(max=3, error="Name 1 to 3 other players."),
        metadata=about(
            "The others: names, mail addresses or bots. The levels are `bot:easy`, `bot:medium`, `bot:hard` and "
            "`bot:expert`, which is also `bot`. `bot:greedy` and `bot:random` are for testing."
        ),
    )
    open_seats = fields.Integer(
        strict=True, validate=validate.Range(0, 3), metadata=about("For whoever has the game's `invite_url`.")
    )
    listed = StrictBoolean(metadata=about("Show it in the lobby, where any member can take an open seat."))
    title = fields.String(allow_none=True, metadata={"maxLength": LONGEST_TITLE})
    options = fields.Nested(GameOptions)


class NewSeason(Schema):
    title = fields.String(allow_none=True, metadata={"maxLength": LONGEST_TITLE})
    players = fields.List(
        fields.String(validate=validate.Length(1, 254)),
        required=True,
        metadata=about(f"2 to {MOST_PLAYERS} names or mail addresses. You play only if you are among them."),
    )
    table_size = fields.Integer(strict=True, metadata=about("2 to 4, and by default 2."))
    games_each = fields.Integer(strict=True, metadata=about("By default, about enough for all to meet once."))
    options = fields.Nested(GameOptions)


class AccountOrders(Schema):
    orders = fields.String(required=True)


class Orders(Schema):
    orders = fields.String(required=True)
    position = fields.String(allow_none=True, metadata=about("Play only if this is still your position."))
    dry_run = StrictBoolean(metadata=about("Show what these action orders would do, and play nothing."))


class Query(Schema):
    class Meta:
        unknown = EXCLUDE


class ReviewQuery(Query):
    wait = fields.Float(
        validate=validate.Range(min=0),
        metadata=about(
            f"Seconds to hold the request until it is made. More than {LONGEST_WAIT_SECONDS} counts as that."
        ),
    )


class WaitQuery(Query):
    wait = fields.Float(
        validate=validate.Range(min=0),
        metadata=about(
            f"Seconds to hold the request until it is your move. More than {LONGEST_WAIT_SECONDS} counts as that."
        ),
    )


class PageQuery(Query):
    cursor = fields.String(validate=validate.Length(max=64), metadata=about("The `next` of the page before."))


class GamesQuery(WaitQuery, PageQuery):
    pass


class RatingsQuery(PageQuery):
    scripts = fields.Boolean(metadata=about("The ranking of scripts, in place of that of people."))


class PlayerQuery(Query):
    name = fields.String()


class EventsQuery(Query):
    after = fields.Integer(validate=validate.Range(min=0), metadata=about("Give the events whose `n` is higher."))
