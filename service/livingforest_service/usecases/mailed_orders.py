"""Replies by mail: taking them in, playing them, and deciding which get an answer."""

from contextlib import suppress
from typing import NamedTuple

from livingforest_engine.language import speaking
from livingforest_engine.orders.commands import Join, Say
from livingforest_engine.orders.kinds import Ahead, GameOrder
from livingforest_engine.orders.statements import statements
from livingforest_engine.rules.refusals import UnreadableOrder
from livingforest_engine.text import names
from livingforest_engine.text.refusals import explain, quotes
from livingforest_service import tokens
from livingforest_service.errors import Problem
from livingforest_service.letters.reader import ReplyOutcome
from livingforest_service.model.incoming_mail import Effect, Incoming, ReplyToken, Unclear
from livingforest_service.model.tables.member import Member
from livingforest_service.model.user import User, is_sent_by
from livingforest_service.model.work.names import Task, Work
from livingforest_service.model.work.notice_bases import GameNotice, Parent
from livingforest_service.model.work.notices import Answer, WrongSender
from livingforest_service.translation import _
from livingforest_service.usecases import accounts, addresses, automatic_moves, play, reports
from livingforest_service.usecases.service import Service


class _Owner(NamedTuple):
    """The player to whom a reply token was mailed."""

    user: User
    member: Member
    token: ReplyToken


def accept(service: Service, incoming: Incoming) -> bool:
    """Store a mail for the workers, once however often it arrives. False if its token is not one of ours."""
    if (owner := _owner(service, incoming)) is None:
        return False
    game, member = owner.token.game, owner.token.member
    work = Work(Task.REPLY, game, member, tokens.hashed(f"{game} {member} {incoming.sender} {incoming.identity}")[:24])
    if incoming.kind != "automatic":
        service.store.queues.add_once(work, service.now(), list(incoming))
    elif incoming.cause:
        reports.accept(service, work, incoming)
    return True


def handle(service: Service, work: Work) -> None:
    queues = service.store.queues
    with queues.claim(work) as ours:
        if not ours:
            return
        incoming = Incoming.from_stored(queues.details(work))
        if owner := _owner(service, incoming):
            if incoming.kind == "bounce":
                addresses.pause(service, owner.user, incoming.words)
            elif is_sent_by(incoming.sender, owner.user.email):
                _play(service, work, owner, incoming)
            else:
                _owe_answer(service, work, owner, WrongSender(incoming.sender))
        queues.finish(work)


def _owner(service: Service, incoming: Incoming) -> _Owner | None:
    token = ReplyToken.find(incoming.token)
    table = service.store.tables.find(token.game) if token else None
    if token is None or table is None or token.member >= len(table.members):
        return None
    member = table.numbered(token.member)
    user = service.store.users.get(member.user)
    return _Owner(user, member, token) if user and token.is_for(service.store.secret(), user) else None


def _play(service: Service, work: Work, owner: _Owner, incoming: Incoming) -> None:
    user, token = addresses.resume(service, owner.user), owner.token
    if incoming.language and not (user.name or user.language):  # until now they had their inviter's
        user = accounts.update(service, user, {"language": incoming.language})
    message = play.Message(token.game, incoming.orders, key=f"mail:{work.step}", turn=token.turn)
    with speaking(user.speaks):
        try:
            outcome, effect = _outcome_of(service, user, message, incoming)
        except Problem as problem:
            if problem.code == "unavailable":
                raise
            has_chat = any(statement.said for statement in statements(message.text))
            notes = [_("What you said to the table was not passed on. Send it again.")] if has_chat else []
            outcome = ReplyOutcome(problem.extra.get("played", []), notes, problem.detail, [])
            effect = Effect.MOVED if outcome.played else Effect.NONE
    # Simply ending a turn is confirmed once, so that the player knows that replies work, and then only on request.
    is_first_ending = effect is Effect.ENDED_TURN and not user.confirmed
    if effect is not Effect.ENDED_TURN or is_first_ending or user.notices.get("confirm"):
        _owe_answer(service, work, owner, Answer(outcome, Parent(token.turn, incoming.identity), effect))
    if is_first_ending:
        accounts.update(service, user, {"confirmed": True})


def _outcome_of(service: Service, user: User, message: play.Message, incoming: Incoming) -> tuple[ReplyOutcome, Effect]:
    if incoming.unclear:
        return _asking_about(incoming.unclear), Effect.NONE
    if not message.text.strip():
        raise Problem(
            "unreadable", _("Your reply held no orders. Write them above the quoted mail, each on a line of its own.")
        )
    orders = message.orders
    is_joining = Join() in orders.commands
    if is_joining and user.name is None:
        user = _named(service, user, incoming.sender_name)
    played = play.play(service, user, message)
    if is_joining and not user.confirmed and "rules" not in played.guides:
        played.guides.append("rules")
    drew = [_("You drew {cards}.", cards=names.cards(played.risked))] if played.risked else []
    said = [_('You said: "{text}"', text=names.plain(order.text)) for order in orders.chat]
    outcome = ReplyOutcome(played.moves, [*drew, *played.notes, *said], None, played.guides)
    if played.drew_ahead == "to_show":
        # The last to act should be shown the round that they have opened, and not get a second mail for it.
        automatic_moves.resolve_if_due(service, played.table)
    return outcome, _effect_of(message, played)


def _effect_of(message: play.Message, played: play.Played) -> Effect:
    orders, turn = message.orders, played.table.member_for(played.user.id).turn
    has_moved = bool(played.moves or played.drew_ahead)
    is_only_moves_and_chat = all(isinstance(order, GameOrder | Ahead | Say) for order in orders.all)
    # An `ahead` is answered, so that its line is seen or its note read, unless it has simply closed the line.
    has_line_to_show = played.drew_ahead != "finished" if orders.ahead else played.drew_ahead == "to_show"
    if has_moved and turn is None and is_only_moves_and_chat and not (played.risked or has_line_to_show):
        return Effect.ENDED_TURN
    if has_moved or played.opens_turn:
        return Effect.MOVED
    return Effect.STORED if played.notes or orders.chat else Effect.NONE


def _asking_about(unclear: Unclear) -> ReplyOutcome:
    why, word = explain(UnreadableOrder.from_data(unclear["refusal"])), names.plain(unclear["word"])
    if not quotes(why, word):
        why += " " + _('The word in doubt is "{word}".', word=word)
    return ReplyOutcome([], [_("Nothing in your reply was played.")], why, [], unclear["likely"], unclear["rest"])


def _owe_answer(service: Service, reply: Work, owner: _Owner, answer: GameNotice) -> None:
    if service.has_room(answer.limit(owner.user, owner.member)):
        service.store.queues.add_once(reply._replace(kind=answer.kind), service.now(), answer.stored())


def _named(service: Service, user: User, display_name: str) -> User:
    with suppress(Problem):  # the name in From is taken, or will not do
        return accounts.with_name(service, user, display_name)
    return accounts.with_name(service, user, None)
