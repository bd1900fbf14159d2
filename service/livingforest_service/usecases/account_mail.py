"""Mail that is about no game: to the help address, and in reply to its answer."""

from livingforest_engine.language import speaking
from livingforest_service import tokens
from livingforest_service.errors import Problem
from livingforest_service.letters.reader import Look, ReplyOutcome
from livingforest_service.model import limits
from livingforest_service.model.incoming_mail import HELP, NEWCOMER, AccountToken, Effect, Incoming
from livingforest_service.model.limits import Limit
from livingforest_service.model.orders.sorting import SortedOrders, read_orders
from livingforest_service.model.tables.table import no_longer_seated
from livingforest_service.model.user import User, checked_email, is_sent_by
from livingforest_service.model.work.account_notices import Welcome
from livingforest_service.model.work.names import Task, Work
from livingforest_service.translation import _
from livingforest_service.usecases import account_orders, addresses, replies
from livingforest_service.usecases.service import Service

REMEMBERED_SECONDS = 7 * limits.DAY  # longer than a mail server goes on trying


def accept(service: Service, incoming: Incoming) -> bool:
    """False if its token is not one of ours. Whether its sender has an account makes no difference here."""
    if incoming.token == HELP:
        _owe_welcome(service, incoming)
        return True
    if not (_owner(service, incoming) or _is_newcomer(service, incoming)):
        return False
    if incoming.kind != "automatic":
        name = _name_of(incoming)
        service.store.queues.add_once(Work(Task.ACCOUNT_REPLY, name, step=name), service.now(), list(incoming))
    return True


def handle(service: Service, work: Work, incoming: Incoming) -> None:
    if not (user := _owner(service, incoming) or _admitted(service, incoming)):
        _owe_welcome(service, incoming)
    elif incoming.kind == "bounce":
        addresses.pause(service, user, incoming.words)
    else:
        carry_out(service, work, user, incoming)


def carry_out(
    service: Service,
    work: Work,
    user: User,
    incoming: Incoming,
    *,
    had_seat: bool = False,
    season: str | None = None,
) -> None:
    """And answer. Also for a reply to the mail of a `season`, or of a table at which its sender once `had_seat`."""

    def answer(outcome: ReplyOutcome, effect: Effect = Effect.NONE) -> None:
        if season and not outcome.looks:  # so that the answer can be replied to as that mail could
            outcome = outcome._replace(looks=[Look("season", season)])
        replies.answer_account(service, work, user, outcome, incoming, effect)

    is_theirs = is_sent_by(incoming.sender, user.email)
    user = replies.heard_from(service, user, incoming) if is_theirs else user
    with speaking(user.speaks):
        try:
            user.refuse_if_suspended()
            if not is_theirs:
                detail = _("It came from {other}. Reply from {email} instead.", other=incoming.sender, email=user.email)
                raise Problem("forbidden", detail)
            if _orders_meant(incoming).for_season(season).needing_a_game:
                raise no_longer_seated() if had_seat else _sent_to_no_game(season)
            if incoming.unclear:
                answer(replies.asking_about(incoming.unclear))
                return
            replies.check_has_orders(incoming)
            orders = read_orders(incoming.orders).for_season(season)
            done = account_orders.carry_out(service, user, orders, f"mail:{work.step}", incoming)
        except Problem as problem:
            answer(replies.refused(problem, incoming))
            return
    outcome = ReplyOutcome([], done.notes, None, done.guides, looks=done.looks)
    if orders.join_play:
        outcome = replies.with_rules(user, outcome)
    if table := done.new_game or done.sat_at:
        replies.answer_at_new_table(service, work, user, table, outcome, incoming)
    else:
        answer(outcome, Effect.STORED if done.notes or done.looks else Effect.NONE)


def _owe_welcome(service: Service, incoming: Incoming) -> None:
    try:
        email = checked_email(incoming.sender)
    except Problem:
        return
    # Each counts only what the one before let through, so a burst uses up nobody's month or hour.
    own = [Limit(f"help:{limits.mailbox_of(email)}", (rate,)) for rate in limits.WELCOMES]
    if incoming.kind == "reply" and all(map(service.has_room, [*own, Limit("help", limits.MAILS_FOR_HELP)])):
        welcome = Welcome(email, incoming.language, incoming.identity, is_again=incoming.token != HELP)
        work = Work(welcome.kind, _name_of(incoming))
        service.store.queues.add_once(work, service.now(), welcome.stored(), REMEMBERED_SECONDS)


def _name_of(incoming: Incoming) -> str:
    return tokens.hashed(f"{incoming.token} {incoming.sender} {incoming.identity}")[:24]


def _owner(service: Service, incoming: Incoming) -> User | None:
    token, users = AccountToken.find(incoming.token), service.store.users
    if token is None or token.holder == NEWCOMER:
        # A newcomer's address is signed with no count, so it lasts only until their first revocation.
        user = users.by_email(incoming.sender) if _is_newcomer(service, incoming) else None
        return user if user and not user.revocations else None
    user = users.get(token.holder)
    return user if user and token.equals(AccountToken.issue(service.store.secret(), user)) else None


def _is_newcomer(service: Service, incoming: Incoming) -> bool:
    token = AccountToken.find(incoming.token)
    return token is not None and token.equals(AccountToken.for_newcomer(service.store.secret(), incoming.sender))


def _admitted(service: Service, incoming: Incoming) -> User | None:
    """Someone who writes back `stop` or `no` wants no account."""
    users = service.store.users
    is_new = _is_newcomer(service, incoming) and not users.by_email(incoming.sender)
    if not (is_new and service.settings.open_signup):
        return None
    orders = _orders_meant(incoming)
    if orders.all and not orders.needing_a_game:
        return users.at_address(incoming.sender, incoming.language or "en")
    return None


def _orders_meant(incoming: Incoming) -> SortedOrders:
    """Or those that an unclear reply would be offered."""
    try:
        return read_orders("\n".join(incoming.unclear["likely"][:1]) if incoming.unclear else incoming.orders)
    except Problem:
        return SortedOrders([])


def _sent_to_no_game(season: str | None) -> Problem:
    if season:
        detail = _(
            "That needs a game, and this mail is about a season, so nothing was done. Send moves in reply to their "
            "game's own mail. To get no more mail, send `notify off`."
        )
        return Problem("invalid", detail)
    detail = _(
        "That needs a game, and this mail belongs to none, so nothing was done. Send it in reply to that game's own "
        "mail. The list below has a way to each of your games."
    )
    return Problem("invalid", detail)
