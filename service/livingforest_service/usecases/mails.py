"""The mail that a notice calls for, written from the game as it stands when the mail is sent."""

from email.message import EmailMessage
from typing import Any, NamedTuple

from livingforest_engine.events import Event
from livingforest_engine.language import speaking
from livingforest_service import tokens
from livingforest_service.channels.mail.compose import Headers, compose
from livingforest_service.letters import write
from livingforest_service.letters.reader import Answer, Reader
from livingforest_service.model.incoming_mail import ReplyToken
from livingforest_service.model.tables.attendance import LOSS
from livingforest_service.model.tables.table import Table
from livingforest_service.model.tables.views import recent_events, view_for
from livingforest_service.model.user import User
from livingforest_service.model.work.names import Work
from livingforest_service.settings import domain_of
from livingforest_service.usecases import links
from livingforest_service.usecases.accounts import may_sign_in
from livingforest_service.usecases.service import Service

# These answer a mail, so they go even to someone who has turned notices off.
ANSWER_KINDS = ("answer", "wrong_sender")


class Mail(NamedTuple):
    message: EmailMessage
    user: User | None = None
    stands_for: Work | None = None  # a turn mail that this one makes needless


def code(service: Service, work: Work, details: dict[str, Any]) -> Mail | None:
    email = details["email"]
    if service.store.logins.live_nonce(email, tries=0) != work.subject:
        return None
    if not (details.get("vouched") or may_sign_in(service, email)):
        return None
    with speaking(details["language"]):
        digits = tokens.login_code(service.store.secret(), email, work.subject)
        headers = Headers(service.settings.mail_from, email, _message_id(service, work), service.now())
        return Mail(compose(write.code(digits, email, service.settings.base_url), headers))


def about_game(service: Service, work: Work, details: Any, table: Table, history: list[Event], user: User) -> Mail:
    settings = service.settings
    member = table.numbered(work.member)
    shows_turn = work.kind in ("turn", "reminder", "answer") and table.is_asked(member)
    # With no turn open, an answer keeps the turn that it confirms, so that `undo` works in reply to it.
    turn = member.turn if table.is_asked(member) else details["turn"] if work.kind == "answer" else None
    token = ReplyToken.issue(service.store.secret(), user, table.id, member.number, turn)
    reply_to = settings.reply_to and settings.reply_to.replace("{token}", str(token))
    headers = Headers(
        settings.mail_from,
        user.email,
        _message_id(service, work, token),
        service.now(),
        reply_to,
        table.id,
        links.unsubscribe_url(service, user),
        is_answer=work.kind in ANSWER_KINDS,
        in_reply_to=details["in_reply_to"] if work.kind == "answer" else None,
    )
    with speaking(user.speaks):
        reader = Reader(
            view_for(table, member),
            recent_events(table, member, history),
            user.email,
            table.numbered(0).name,
            settings.base_url,
            reply_to,
            can_tap=reply_to != settings.reply_to,
            time_zone=user.time_zone,
            seat_url=links.seat_link(service, user, table.id, member.number).url,
        )
        message = compose(_letter(service, work.kind, user, reader, details), headers)
    return Mail(message, user, table.turn_work("turn", member) if shows_turn else None)


def _letter(service: Service, kind: str, user: User, reader: Reader, details: Any) -> write.Letter:
    view = reader.view
    is_first = view["round"] == 1 and view["phase"] == "draw" and not view["you"]["auto"]
    if kind == "turn":
        return write.turn(reader, first=is_first)
    if kind == "answer":
        is_first = is_first and not view["seats"][view["you"]["seat"]]["line"]
        return write.answer(reader, Answer(*details["answer"]), first=is_first)
    if kind == "reminder":
        return write.reminder(reader, after_loss=details == LOSS) if view["your_turn"] else write.invitation(reader)
    if kind == "wrong_sender":
        return write.wrong_sender(reader, details, links.address_url(service, user, details))
    if kind == "news":
        return write.news(reader, details)
    return {"invitation": write.invitation, "reveal": write.reveal, "ending": write.ending}[kind](reader)


def _message_id(service: Service, work: Work, token: ReplyToken | None = None) -> str:
    """The same for each try of one notice. It holds the token, for replies sent to an address without it."""
    unique = tokens.signature(service.store.secret(), "message-id", work).hex()[:12]
    domain = domain_of(service.settings.mail_from)
    return f"<{token}.{unique}@{domain}>" if token else f"<{unique}@{domain}>"
