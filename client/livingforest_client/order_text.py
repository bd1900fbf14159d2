"""What the client must know of orders before the server reads them."""

from collections.abc import Sequence
from contextlib import suppress

from livingforest_client.commands import OF_THE_CLUB
from livingforest_client.errors import ForestError
from livingforest_client.translation import _
from livingforest_engine.orders.commands import Decline, Invite, Name, Rematch, Replace, Title
from livingforest_engine.orders.kinds import Order
from livingforest_engine.orders.parse import LIMIT_REASONS, parse
from livingforest_engine.orders.phrased import OFF, WITH
from livingforest_engine.orders.statements import statements
from livingforest_engine.orders.verbs import NEED_ACCOUNT
from livingforest_engine.orders.vocabulary import fold
from livingforest_engine.rules.refusals import UnreadableOrder
from livingforest_engine.text.refusals import explain
from livingforest_engine.view import View


def orders_in(text: str) -> list[Order]:
    """Empty if it cannot be read. The server says why."""
    with suppress(UnreadableOrder):
        return parse(text)
    return []


def needs_no_game(text: str) -> bool:
    return _has_only(text, (*NEED_ACCOUNT, "cards"))


def is_beside_the_game(text: str) -> bool:
    """Whether its answer is whole without the position."""
    return _has_only(text, ("title", "games", "cards", *OF_THE_CLUB))


def _has_only(text: str, verbs: Sequence[str]) -> bool:
    orders = orders_in(text)
    return bool(orders) and all(getattr(order, "verb", None) in verbs for order in orders)


def asks_only_for_hint(text: str) -> bool:
    return _has_only(text, ["hint"])


def asks_for_rematch(text: str) -> bool:
    return Rematch() in orders_in(text)


def gave_up_seat(text: str, answer: View) -> bool:
    """At a table that goes on without them. The view alone is like that of someone invited."""
    is_outside = answer["phase"] == "lobby" and not answer["you"]["joined"]
    return is_outside and any(isinstance(order, Decline) for order in orders_in(text))


def one_order(verb: str, typed_verb: str, arguments: Sequence[str]) -> str:
    """An order that takes a player's own text, which is either sent whole or refused."""
    words = [word for argument in arguments if (word := " ".join(argument.split()))]
    _check_size(" ".join([typed_verb, *words]))
    meant = _meant(verb, words)
    text = str(meant) if meant else " ".join([typed_verb, *words])
    if [statement.lines for statement in statements(text)] != [[text]] or (meant and orders_in(text) != [meant]):
        detail = _(
            '"{text}" would not stay one text, so nothing was sent. Leave out any ";", " # " or "say:".',
            text=" ".join(words)[:80],
        )
        raise ForestError("unreadable", detail)
    return text


def _check_size(text: str) -> None:
    try:
        parse(text)
    except UnreadableOrder as refusal:
        if refusal.reason in LIMIT_REASONS:
            raise ForestError("too_large", explain(refusal)) from None


def _meant(verb: str, words: Sequence[str]) -> Order | None:
    """Where the shell has told us where each text ends."""
    text = " ".join(words)
    match verb, words:
        case "name", [_first, *_rest]:
            return Name(text)
        case "title", [_first, *_rest]:
            return Title("" if fold(text) in OFF else text)
        case "invite", [player]:
            return Invite(player)
        case "replace", [seated]:
            return Replace(seated, None)
        case "replace", [seated, joint, player] if fold(joint) in WITH:
            return Replace(seated, player)
    return None
