"""What all replies by mail share, whether they answer a mail about a game or about an account."""

from collections.abc import Callable

from livingforest_engine.orders.statements import statements
from livingforest_engine.rules.refusals import UnreadableOrder
from livingforest_engine.text import names
from livingforest_engine.text.refusals import explain, quotes
from livingforest_service.errors import Problem
from livingforest_service.letters.reader import ReplyOutcome
from livingforest_service.model.incoming_mail import Effect, Incoming, Unclear
from livingforest_service.model.tables.table import Table
from livingforest_service.model.tables.turn_ids import between_turns
from livingforest_service.model.user import User
from livingforest_service.model.work.account_notices import AccountAnswer, for_answers
from livingforest_service.model.work.names import Work
from livingforest_service.model.work.notice_bases import Parent
from livingforest_service.model.work.notices import Answer
from livingforest_service.translation import _
from livingforest_service.usecases import accounts, addresses
from livingforest_service.usecases.service import Service


def handle(service: Service, work: Work, act: Callable[[Service, Work, Incoming], None]) -> None:
    """A stored mail is done only once it has been acted on, so acting must be safe to repeat."""
    queues = service.store.queues
    with queues.claim(work) as ours:
        if ours:
            act(service, work, Incoming.from_stored(queues.details(work)))
            queues.finish(work)


def heard_from(service: Service, user: User, incoming: Incoming) -> User:
    user = addresses.resume(service, user)
    if incoming.language and not (user.name or user.language):  # until now they had their inviter's
        return accounts.update(service, user, {"language": incoming.language})
    return user


def check_has_orders(incoming: Incoming) -> None:
    if not incoming.orders.strip():
        detail = _(
            "Your reply held no orders that the game knows. Send one of those below, on a line of its own above the "
            "quoted mail."
        )
        raise Problem("unreadable", detail)


def with_rules(user: User, outcome: ReplyOutcome) -> ReplyOutcome:
    """For someone who sits down to their first game."""
    is_needless = user.confirmed or "rules" in outcome.guides
    return outcome if is_needless else outcome._replace(guides=[*outcome.guides, "rules"])


def asking_about(unclear: Unclear) -> ReplyOutcome:
    why, word = explain(UnreadableOrder.from_data(unclear["refusal"])), names.plain(unclear["word"])
    if not quotes(why, word):
        why += " " + _('The word in doubt is "{word}".', word=word)
    return ReplyOutcome([], [_("Nothing in your reply was played.")], why, [], unclear["likely"], unclear["rest"])


def refused(problem: Problem, incoming: Incoming) -> ReplyOutcome:
    if problem.code == "unavailable":
        raise problem
    has_chat = any(statement.said for statement in statements(incoming.orders))
    notes = [_("What you said to the table was not passed on. Send it again.")] if has_chat else []
    return ReplyOutcome(problem.extra.get("played", []), notes, problem.detail, [])


def answer_at_new_table(
    service: Service, reply: Work, user: User, table: Table, outcome: ReplyOutcome, incoming: Incoming
) -> None:
    """So that a reply to the answer goes to the game that its reader has just set or joined."""
    answer = Answer(outcome, Parent(between_turns(0), incoming.identity))
    service.store.queues.add_once(
        Work(answer.kind, table.id, table.member_for(user.id).number, reply.step), service.now(), answer.stored()
    )


def answer_account(
    service: Service, reply: Work, user: User, outcome: ReplyOutcome, incoming: Incoming, effect: Effect
) -> None:
    if service.has_room(for_answers(user, effect)):
        answer = AccountAnswer(user.id, outcome, incoming.identity)
        service.store.queues.add_once(Work(answer.kind, user.id, step=reply.step), service.now(), answer.stored())
