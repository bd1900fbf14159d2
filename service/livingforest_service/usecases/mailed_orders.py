"""Replies by mail: taking them in, playing them, and deciding which get an answer."""

from typing import NamedTuple

from livingforest_engine.language import speaking
from livingforest_engine.orders.commands import Join, Rematch, Say
from livingforest_engine.orders.kinds import Ahead, GameOrder
from livingforest_engine.text import names
from livingforest_service import tokens
from livingforest_service.errors import Problem
from livingforest_service.letters.reader import ReplyOutcome
from livingforest_service.model.incoming_mail import Effect, Incoming, ReplyToken
from livingforest_service.model.tables.member import Member
from livingforest_service.model.user import User, is_sent_by
from livingforest_service.model.work.names import Task, Work
from livingforest_service.model.work.notice_bases import GameNotice, Parent
from livingforest_service.model.work.notices import Answer, WrongSender
from livingforest_service.translation import _
from livingforest_service.usecases import (
    account_mail,
    accounts,
    addresses,
    automatic_moves,
    play,
    replies,
    reports,
    season_mail,
)
from livingforest_service.usecases.service import Service


class _Owner(NamedTuple):
    """The player to whom a reply token was mailed."""

    user: User
    member: Member | None  # None if they have left the lobby since
    token: ReplyToken


def accept(service: Service, incoming: Incoming) -> bool:
    """Store a mail for the workers, once however often it arrives. False if its token is not one of ours."""
    if not (token := ReplyToken.find(incoming.token)):
        return account_mail.accept(service, incoming)
    if not (_owner(service, incoming) or season_mail.owner(service, incoming)):
        return False
    game, member = token.game, token.member
    work = Work(Task.REPLY, game, member, tokens.hashed(f"{game} {member} {incoming.sender} {incoming.identity}")[:24])
    if incoming.kind != "automatic":
        service.store.queues.add_once(work, service.now(), list(incoming))
    elif incoming.cause:
        reports.accept(service, work, incoming)
    return True


def handle(service: Service, work: Work, incoming: Incoming) -> None:
    if not (owner := _owner(service, incoming)):
        season_mail.handle(service, work, incoming)
    elif incoming.kind == "bounce":
        addresses.pause(service, owner.user, incoming.words)
    elif owner.user.suspension:
        account_mail.carry_out(service, work, owner.user, incoming)  # which refuses it
    elif owner.member is None and not service.store.tables.has_receipt(
        _message(work, owner, incoming).receipt(owner.user)
    ):
        account_mail.carry_out(service, work, owner.user, incoming, had_seat=True)
    elif is_sent_by(incoming.sender, owner.user.email):
        _play(service, work, owner, incoming)
    else:
        _owe_answer(service, work, owner, WrongSender(incoming.sender))


def _owner(service: Service, incoming: Incoming) -> _Owner | None:
    token = ReplyToken.find(incoming.token)
    table = service.store.tables.find(token.game) if token else None
    user = service.store.users.get(table.user_numbered(token.member)) if token and table else None
    if not (token and table and user and token.is_for(service.store.secret(), user)):
        return None
    return _Owner(user, table.member_for(user.id) if table.seats(user.id) else None, token)


def _message(work: Work, owner: _Owner, incoming: Incoming) -> play.Message:
    game, turn = owner.token.game, owner.token.turn
    return play.Message(game, incoming.orders, key=f"mail:{work.step}", turn=turn, sender_name=incoming.sender_name)


def _play(service: Service, work: Work, owner: _Owner, incoming: Incoming) -> None:
    user, token = replies.heard_from(service, owner.user, incoming), owner.token
    if incoming.unclear:
        with speaking(user.speaks):
            outcome = replies.asking_about(incoming.unclear)
        _owe_answer(service, work, owner, Answer(outcome, Parent(token.turn, incoming.identity), Effect.NONE))
        return
    message = _message(work, owner, incoming)
    with speaking(user.speaks):
        try:
            played, outcome = _outcome_of(service, user, message, incoming)
        except Problem as problem:
            outcome = replies.refused(problem, incoming)
            effect = Effect.MOVED if outcome.played else Effect.NONE
        else:
            if _is_answered_elsewhere(service, work, message, played, outcome, incoming):
                return
            effect = _effect_of(message, played)
    # Simply ending a turn is confirmed once, so that the player knows that replies work, and then only on request.
    is_first_ending = effect is Effect.ENDED_TURN and not user.confirmed
    if effect is not Effect.ENDED_TURN or is_first_ending or user.notices.get("confirm"):
        _owe_answer(service, work, owner, Answer(outcome, Parent(token.turn, incoming.identity), effect))
    if is_first_ending:
        accounts.update(service, user, {"confirmed": True})


def _outcome_of(
    service: Service, user: User, message: play.Message, incoming: Incoming
) -> tuple[play.Played, ReplyOutcome]:
    replies.check_has_orders(incoming)
    orders = message.orders
    played = play.play(service, user, message)
    drew = [_("You drew {cards}.", cards=names.cards(played.risked))] if played.risked else []
    said = [_('You said: "{text}"', text=names.plain(order.text)) for order in orders.chat]
    outcome = ReplyOutcome(played.moves, [*drew, *played.notes, *said], None, played.guides, looks=played.looks)
    if played.hint:
        outcome = outcome._replace(hinted=played.hint.orders)
    if played.drew_ahead == "to_show":
        # The last to act should be shown the round that they have opened, and not get a second mail for it.
        automatic_moves.resolve_if_due(service, played.table)
    return played, replies.with_rules(user, outcome) if Join() in orders.commands else outcome


def _is_answered_elsewhere(
    service: Service, work: Work, message: play.Message, played: play.Played, outcome: ReplyOutcome, incoming: Incoming
) -> bool:
    """A new game gets a mail of its own, and someone who has left a table gets none from it."""
    is_rematch = Rematch() in message.orders.commands
    if (
        following := played.new_game
        or played.sat_at
        or (is_rematch and service.store.tables.load(str(played.table.rematch)))
    ):
        is_all = all(order == Rematch() for order in message.orders.needing_a_game)
        told = outcome if is_all else ReplyOutcome([], [], None, [])
        replies.answer_at_new_table(service, work, played.user, following, told, incoming)
        if is_all:
            return True
    if has_left := not played.table.seats(played.user.id):
        replies.answer_account(service, work, played.user, outcome, incoming, Effect.STORED)
    return has_left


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
    return Effect.STORED if played.notes or played.looks or orders.chat else Effect.NONE


def _owe_answer(service: Service, reply: Work, owner: _Owner, answer: GameNotice) -> None:
    if owner.member and service.has_room(answer.limit(owner.user, owner.member)):
        work = reply._replace(kind=answer.kind, member=owner.member.number)
        service.store.queues.add_once(work, service.now(), answer.stored())
