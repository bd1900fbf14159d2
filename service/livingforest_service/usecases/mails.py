"""The mail that a notice calls for, written from the game as it stands when the mail is sent."""

from email.message import EmailMessage
from functools import partial

from livingforest_engine.club import SeasonView
from livingforest_engine.events import Event
from livingforest_engine.language import speaking
from livingforest_service import tokens
from livingforest_service.channels.mail.compose import Headers, compose
from livingforest_service.letters import to_account, write
from livingforest_service.letters.reader import AccountReader, ListedGame, Reader, SeasonReader, season_shown
from livingforest_service.model.incoming_mail import AccountToken, ReplyToken
from livingforest_service.model.tables import chat, next_line
from livingforest_service.model.tables.member import Member, name_as_seen
from livingforest_service.model.tables.table import Table
from livingforest_service.model.tables.turn_ids import between_turns, round_of, turn_of
from livingforest_service.model.tables.views import recent_events, summary_for
from livingforest_service.model.user import User, explained
from livingforest_service.model.work import notices
from livingforest_service.model.work.account_notices import AccountNotice, Code, Welcome
from livingforest_service.model.work.names import Work
from livingforest_service.model.work.notice_bases import GameNotice, Occasion, Parent
from livingforest_service.model.work.season_notices import SeasonNotice
from livingforest_service.settings import domain_of
from livingforest_service.store.receipts import Receipt
from livingforest_service.usecases import games, links, reviews, seasons, sights
from livingforest_service.usecases.service import Service


def with_code(service: Service, work: Work, code: Code) -> EmailMessage:
    digits, url = tokens.login_code(service.store.secret(), code.email, work.subject), _public_url(service)
    headers = Headers(service.settings.mail_from, code.email, _message_id(service, work), service.now())
    with speaking(code.language):
        if code.mover:
            return compose(to_account.code_to_move(digits, url + code.then if url and code.then else None), headers)
        link = url and links.sign_in_url(service, code.holder, work.subject, code.then)
        invite = service.settings.base_url + code.then if code.vouched and code.then else None
        return compose(to_account.code(digits, code.email, url, link, invite), headers)


def with_welcome(service: Service, work: Work, welcome: Welcome, user: User | None) -> EmailMessage:
    secret = service.store.secret()
    token = AccountToken.issue(secret, user) if user else AccountToken.for_newcomer(secret, welcome.email)
    headers = _headers(service, work, welcome.email, token)._replace(is_answer=True, in_reply_to=welcome.in_reply_to)
    with speaking((user and user.language) or welcome.language or (user.speaks if user else "en")):
        if user and user.suspension:
            return compose(to_account.suspended(explained(user.suspension)), headers)
        return compose(to_account.welcome(_account_reader(service, user, headers), is_again=welcome.is_again), headers)


def about_account(service: Service, work: Work, notice: AccountNotice, user: User) -> EmailMessage:
    seen = sights.of(service, user, notice.looks())
    headers = _account_headers(service, work, user, season_shown(seen))._replace(
        unsubscribe_url=_public_url(service) and links.unsubscribe_url(service, user),
        is_answer=notice.is_answer,
        in_reply_to=notice.parent_id(),
    )
    with speaking(user.speaks):
        if user.suspension:  # only answers get this far, and all that they offer would be refused
            return compose(to_account.suspended(explained(user.suspension)), headers)
        return compose(notice.letter(_account_reader(service, user, headers)._replace(sights=seen)), headers)


def about_season(service: Service, work: Work, notice: SeasonNotice, user: User, season: SeasonView) -> EmailMessage:
    url = _public_url(service)
    headers = _account_headers(service, work, user, season["id"])._replace(
        unsubscribe_url=url and links.unsubscribe_url(service, user)
    )
    with speaking(user.speaks):
        reader = SeasonReader(
            _account_reader(service, user, headers),
            season,
            sights.season_url(service, user, season["id"]),
            user.email,
            partial(seasons.standings_csv, service, user, season["id"]),
        )
        return compose(notice.letter(reader), headers)


def about_game(service: Service, notice: GameNotice, occasion: Occasion, log: list[Event]) -> EmailMessage:
    table, member, user = occasion.table, occasion.member, occasion.user
    parent = notice.parent()
    token = ReplyToken.issue(service.store.secret(), user, table.id, member.number, _turn_for(table, member, parent))
    url = _public_url(service)
    headers = _headers(service, occasion.work, user.email, token)._replace(
        game=table.id,
        unsubscribe_url=url and links.unsubscribe_url(service, user),
        is_answer=notice.is_answer,
        in_reply_to=parent.message_id if parent else None,
    )
    with speaking(user.speaks):
        review, can_be_reviewed = reviews.for_mail(service, table, user, is_asked_for=notice.is_answer)
        reader = Reader(
            games.own_view(service, user, table),
            recent_events(table, member, log),
            user.email,
            name_as_seen(member, table.numbered(0).name),
            url,
            headers.reply_to,
            can_tap=_can_tap(service),
            address_url=partial(links.address_url, service, user) if url else None,
            time_zone=user.time_zone,
            seat_url=url and links.seat_link(service, user, table.id, member.number).url,
            has_name=user.name is not None,
            games=partial(_listed_games, service, user),
            now=service.now(),
            season_url=table.season and sights.season_url(service, user, table.season),
            sights=sights.of(service, user, notice.looks()),
            review=review,
            can_be_reviewed=can_be_reviewed,
        )
        unheard = chat.unheard(table, member, log)
        return compose(write.with_chat(notice.letter(reader), unheard.lines, has_more=unheard.has_more), headers)


def note_sent(service: Service, notice: GameNotice, occasion: Occasion, log: list[Event]) -> None:
    """Keep what later mails must know of this one, which is seldom anything."""
    table, member = occasion.table, occasion.member
    heard = chat.unheard(table, member, log).up_to
    may_be_undone = notice.shows_turn and table.is_asked(member) and table.other_who_may_undo(member) is not None

    def change(current: Table) -> None:
        if not current.has_number(member.number):
            return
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


def _account_reader(service: Service, user: User | None, headers: Headers) -> AccountReader:
    reader = AccountReader(None, _public_url(service), headers.reply_to, _can_tap(service), now=service.now())
    if not user:
        return reader
    still_open = [each for each in seasons.page(service, user)["seasons"] if each["phase"] in ("lobby", "running")]
    return reader._replace(
        name=user.name, games=_listed_games(service, user), time_zone=user.time_zone, seasons=still_open
    )


def _listed_games(service: Service, user: User) -> list[ListedGame]:
    secret, listed = service.store.secret(), []
    for table in games.in_brief(service, user):
        member = table.member_for(user.id)
        # The list shows no turn, so its addresses play none.
        token = ReplyToken.issue(secret, user, table.id, member.number, between_turns(table.round))
        url = _public_url(service) and links.seat_link(service, user, table.id, member.number).url
        listed.append(
            ListedGame(summary_for(table, member), url, _reply_to(service, token) if _can_tap(service) else None)
        )
    return listed


def _account_headers(service: Service, work: Work, user: User, season_id: str | None) -> Headers:
    secret = service.store.secret()
    if not (season := service.store.seasons.find(season_id) if season_id else None):
        return _headers(service, work, user.email, AccountToken.issue(secret, user))
    token = ReplyToken.issue(secret, user, season.id, season.number_of(user.id), between_turns(0))
    return _headers(service, work, user.email, token)._replace(game=season.id)


def _headers(service: Service, work: Work, to: str, token: ReplyToken | AccountToken) -> Headers:
    message_id = _message_id(service, work, token)
    return Headers(service.settings.mail_from, to, message_id, service.now(), _reply_to(service, token))


def _reply_to(service: Service, token: ReplyToken | AccountToken) -> str | None:
    return service.settings.reply_to and service.settings.reply_to.replace("{token}", str(token))


def _can_tap(service: Service) -> bool:
    return "{token}" in (service.settings.reply_to or "")


def _public_url(service: Service) -> str | None:
    return service.settings.base_url if service.settings.mails_can_link else None


def _message_id(service: Service, work: Work, token: ReplyToken | AccountToken | None = None) -> str:
    """The same for each try of one notice. It holds the token, for replies sent to an address without it."""
    unique = tokens.signature(service.store.secret(), "message-id", work).hex()[:12]
    domain = domain_of(service.settings.mail_from)
    return f"<{token}.{unique}@{domain}>" if token else f"<{unique}@{domain}>"
