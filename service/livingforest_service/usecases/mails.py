"""The mail that a notice calls for, written from the game as it stands when the mail is sent."""

from email.message import EmailMessage
from functools import partial

from livingforest_engine.events import Event
from livingforest_engine.language import speaking
from livingforest_service import tokens
from livingforest_service.channels.mail.compose import Headers, compose
from livingforest_service.letters import write
from livingforest_service.letters.reader import Reader
from livingforest_service.model.incoming_mail import ReplyToken
from livingforest_service.model.tables import chat, next_line
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.table import Table
from livingforest_service.model.tables.turn_ids import between_turns, round_of, turn_of
from livingforest_service.model.tables.views import recent_events, view_for
from livingforest_service.model.work import notices
from livingforest_service.model.work.names import Work
from livingforest_service.model.work.notice_bases import GameNotice, Occasion, Parent
from livingforest_service.model.work.notices import Code
from livingforest_service.settings import domain_of
from livingforest_service.store.tables import Receipt
from livingforest_service.usecases import links
from livingforest_service.usecases.service import Service


def with_code(service: Service, work: Work, code: Code) -> EmailMessage:
    digits = tokens.login_code(service.store.secret(), code.email, work.subject)
    headers = Headers(service.settings.mail_from, code.email, _message_id(service, work), service.now())
    with speaking(code.language):
        return compose(code.letter(digits, _public_url(service)), headers)


def about_game(service: Service, notice: GameNotice, occasion: Occasion, log: list[Event]) -> EmailMessage:
    settings, table, member, user = service.settings, occasion.table, occasion.member, occasion.user
    parent = notice.parent()
    token = ReplyToken.issue(service.store.secret(), user, table.id, member.number, _turn_for(table, member, parent))
    url = _public_url(service)
    reply_to = settings.reply_to and settings.reply_to.replace("{token}", str(token))
    headers = Headers(
        settings.mail_from,
        user.email,
        _message_id(service, occasion.work, token),
        service.now(),
        reply_to,
        table.id,
        url and links.unsubscribe_url(service, user),
        is_answer=notice.is_answer,
        in_reply_to=parent.message_id if parent else None,
    )
    with speaking(user.speaks):
        reader = Reader(
            view_for(table, member),
            recent_events(table, member, log),
            user.email,
            table.numbered(0).name,
            url,
            reply_to,
            can_tap=reply_to != settings.reply_to,
            address_url=partial(links.address_url, service, user) if url else None,
            time_zone=user.time_zone,
            seat_url=url and links.seat_link(service, user, table.id, member.number).url,
        )
        unheard = chat.unheard(table, member, log)
        return compose(write.with_chat(notice.letter(reader), unheard.lines, has_more=unheard.has_more), headers)


def note_sent(service: Service, notice: GameNotice, occasion: Occasion, log: list[Event]) -> None:
    """Keep what later mails must know of this one, which is seldom anything."""
    table, member = occasion.table, occasion.member
    heard = chat.unheard(table, member, log).up_to
    may_be_undone = notice.shows_turn and table.is_asked(member) and table.other_who_may_undo(member) is not None

    def change(current: Table) -> None:
        mailed = current.numbered(member.number)
        chat.note_heard(mailed, heard)
        if may_be_undone:
            mailed.mailed_at_step = member.opened_at_step
            if mailed.turn is None and mailed.steps == member.steps:  # it was undone while the mail was on its way
                notices.owe(current, mailed, notices.TakenBack())

    if heard > member.heard or (may_be_undone and member.mailed_at_step != member.opened_at_step):
        service.store.tables.commit(table.id, Receipt.for_request(occasion.user.id, None), change)


def _turn_for(table: Table, member: Member, parent: Parent | None) -> str:
    if member.turn and table.is_asked(member):
        return member.turn
    if parent and member.ahead and table.ended is None:  # an answer shows that line
        return next_line.id_now(table, member)
    # With no turn open, an answer keeps the turn that it confirms, so that `undo` works in reply to it.
    return turn_of(parent.turn) if parent and round_of(parent.turn) == table.round > 0 else between_turns(table.round)


def _public_url(service: Service) -> str | None:
    return service.settings.base_url if service.settings.mails_can_link else None


def _message_id(service: Service, work: Work, token: ReplyToken | None = None) -> str:
    """The same for each try of one notice. It holds the token, for replies sent to an address without it."""
    unique = tokens.signature(service.store.secret(), "message-id", work).hex()[:12]
    domain = domain_of(service.settings.mail_from)
    return f"<{token}.{unique}@{domain}>" if token else f"<{unique}@{domain}>"
