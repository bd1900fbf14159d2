"""The mail that a notice calls for, written from the game as it stands when the mail is sent."""

from email.message import EmailMessage
from functools import partial

from livingforest_engine.events import Event
from livingforest_engine.language import speaking
from livingforest_service import tokens
from livingforest_service.channels.mail.compose import Headers, compose
from livingforest_service.letters.reader import Reader
from livingforest_service.model.incoming_mail import ReplyToken
from livingforest_service.model.tables.views import recent_events, view_for
from livingforest_service.model.work.names import Work
from livingforest_service.model.work.notice_bases import GameNotice, Occasion
from livingforest_service.model.work.notices import Code
from livingforest_service.settings import domain_of
from livingforest_service.usecases import links
from livingforest_service.usecases.service import Service


def with_code(service: Service, work: Work, code: Code) -> EmailMessage:
    digits = tokens.login_code(service.store.secret(), code.email, work.subject)
    headers = Headers(service.settings.mail_from, code.email, _message_id(service, work), service.now())
    with speaking(code.language):
        return compose(code.letter(digits, service.settings.base_url), headers)


def about_game(service: Service, notice: GameNotice, occasion: Occasion, log: list[Event]) -> EmailMessage:
    settings, table, member, user = service.settings, occasion.table, occasion.member, occasion.user
    parent = notice.parent()
    # With no turn open, an answer keeps the turn that it confirms, so that `undo` works in reply to it.
    turn = parent.turn if parent else None
    if table.is_asked(member):
        turn = member.turn
    token = ReplyToken.issue(service.store.secret(), user, table.id, member.number, turn)
    reply_to = settings.reply_to and settings.reply_to.replace("{token}", str(token))
    headers = Headers(
        settings.mail_from,
        user.email,
        _message_id(service, occasion.work, token),
        service.now(),
        reply_to,
        table.id,
        links.unsubscribe_url(service, user),
        is_answer=notice.is_answer,
        in_reply_to=parent.message_id if parent else None,
    )
    with speaking(user.speaks):
        reader = Reader(
            view_for(table, member),
            recent_events(table, member, log),
            user.email,
            table.numbered(0).name,
            settings.base_url,
            reply_to,
            can_tap=reply_to != settings.reply_to,
            address_url=partial(links.address_url, service, user),
            time_zone=user.time_zone,
            seat_url=links.seat_link(service, user, table.id, member.number).url,
        )
        return compose(notice.letter(reader), headers)


def _message_id(service: Service, work: Work, token: ReplyToken | None = None) -> str:
    """The same for each try of one notice. It holds the token, for replies sent to an address without it."""
    unique = tokens.signature(service.store.secret(), "message-id", work).hex()[:12]
    domain = domain_of(service.settings.mail_from)
    return f"<{token}.{unique}@{domain}>" if token else f"<{unique}@{domain}>"
