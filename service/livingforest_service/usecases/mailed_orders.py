"""Replies by mail: taking them in, playing them, and deciding which get an answer."""

from contextlib import suppress
from enum import Enum, auto

from livingforest_engine.language import speaking
from livingforest_engine.orders.kinds import Command, Standing
from livingforest_service import tokens
from livingforest_service.errors import Problem
from livingforest_service.letters.reader import Answer
from livingforest_service.model import limits
from livingforest_service.model.incoming_mail import Incoming, ReplyToken
from livingforest_service.model.user import User
from livingforest_service.model.work.names import Work
from livingforest_service.translation import _
from livingforest_service.usecases import accounts, addresses, play
from livingforest_service.usecases.service import Service


class Effect(Enum):
    """What a reply did, which decides whether it is answered."""

    NONE = auto()  # it was refused, or only asked
    STORED = auto()
    MOVED = auto()
    ENDED_TURN = auto()  # and did nothing else


def accept(service: Service, incoming: Incoming) -> bool:
    """Store a mail for the workers, once however often it arrives. False if its token is not one of ours."""
    token = ReplyToken.find(incoming.token)
    if token is None or _owner(service, token) is None:
        return False
    if incoming.kind != "automatic":
        identity = tokens.hashed(f"{token.game} {token.member} {incoming.sender} {incoming.identity}")[:24]
        service.store.queues.add_once(Work("reply", token.game, token.member, identity), service.now(), list(incoming))
    return True


def handle(service: Service, work: Work) -> None:
    queues = service.store.queues
    with queues.claim(work) as ours:
        if not ours:
            return
        incoming = Incoming(*queues.details(work))
        token = ReplyToken.find(incoming.token)
        user = token and _owner(service, token)
        if token and user and incoming.kind == "bounce":
            addresses.pause(service, user)
        elif token and user:
            if incoming.sender == user.email:
                _play(service, work, user, token, incoming)
            elif _is_answered(service, user, Effect.NONE):
                queues.add_once(work._replace(kind="wrong_sender"), service.now(), incoming.sender)
        queues.finish(work)


def _owner(service: Service, token: ReplyToken) -> User | None:
    table = service.store.tables.find(token.game)
    if table is None or token.member >= len(table.members):
        return None
    user = service.store.users.get(table.numbered(token.member).user)
    return user if user and token.is_for(service.store.secret(), user) else None


def _play(service: Service, work: Work, user: User, token: ReplyToken, incoming: Incoming) -> None:
    if user.bouncing:
        user = accounts.update(service, user, {"bouncing": False})
    with speaking(user.speaks):
        try:
            answer, effect = _answer_to(service, work, user, token, incoming)
        except Problem as problem:
            if problem.code == "unavailable":
                raise
            answer = Answer(problem.extra.get("played", []), [], problem.detail, [])
            effect = Effect.MOVED if answer.played else Effect.NONE
    if _is_answered(service, user, effect):
        details = {"answer": list(answer), "turn": token.turn, "in_reply_to": incoming.identity}
        service.store.queues.add_once(work._replace(kind="answer"), service.now(), details)
    if effect is Effect.ENDED_TURN and not user.confirmed:
        accounts.update(service, user, {"confirmed": True})


def _answer_to(
    service: Service, work: Work, user: User, token: ReplyToken, incoming: Incoming
) -> tuple[Answer, Effect]:
    if not incoming.orders.strip():
        raise Problem(
            "unreadable", _("Your reply held no orders. Write each on a line of its own, with nothing else on it.")
        )
    verbs = {order.verb for order in play.read(incoming.orders) if isinstance(order, Command | Standing)}
    if "join" in verbs and user.name is None:
        user = _named(service, user, incoming.sender_name)
    played = play.play(service, user, token.game, incoming.orders, None, f"mail:{work.step}", turn=token.turn)
    guides = [*played.guides, *(["rules"] if "join" in verbs and not user.confirmed else [])]
    answer = Answer(played.moves, played.notes, None, list(dict.fromkeys(guides)))
    if played.moves and verbs <= {"say"} and played.table.member_for(user.id).turn != token.turn:
        return answer, Effect.ENDED_TURN
    if played.moves or played.opens_turn:
        return answer, Effect.MOVED
    return answer, Effect.STORED if played.notes or "say" in verbs else Effect.NONE


def _is_answered(service: Service, user: User, effect: Effect) -> bool:
    """A loop with an unrecognised auto-responder moves no game on, and dies at the first answer withheld."""
    if effect is Effect.ENDED_TURN:
        return not user.confirmed or bool(user.notices.get("confirm"))
    if effect is Effect.STORED:
        return service.has_room(f"echoes:{user.id}", limits.ECHOES)
    return effect is Effect.MOVED or service.has_room(f"answers:{user.id}", limits.IDLE_ANSWERS)


def _named(service: Service, user: User, display_name: str) -> User:
    with suppress(Problem):  # the name in From is taken, or will not do
        return accounts.with_name(service, user, display_name)
    return accounts.with_name(service, user, None)
