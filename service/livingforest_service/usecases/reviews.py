"""Looking at a finished game's review. The first look has it made, by review_work.py."""

from typing import NamedTuple

from livingforest_engine.review import Review
from livingforest_service.errors import Problem
from livingforest_service.model.tables import views
from livingforest_service.model.tables.review import StoredReview
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import User
from livingforest_service.translation import _
from livingforest_service.usecases.service import Service
from livingforest_service.usecases.waiting import wait_for


class Progress(NamedTuple):
    done: int  # decisions judged
    total: int  # 0 until a worker has begun


def look(service: Service, table: Table, user: User | None = None) -> Review | Progress:
    """As that user, or with None as an onlooker. The caller has checked that they may see the table."""
    _refuse_unless_over(table)
    by = user.id if user else next((member.user for member in table.members if member.user), table.id)
    stored = service.store.reviews.ask_for(table.id, by)
    if stored.has_failed:
        raise _cannot_be_made(table)
    progress = Progress(stored.draft["done"], stored.draft["total"]) if stored.draft else Progress(0, 0)
    return _shown(stored, table, user) or progress


def wait_and_look(service: Service, table: Table, user: User, seconds: float) -> Review | Progress:
    """Holds that long until the review is made."""
    seen = look(service, table, user)
    if not (seconds and isinstance(seen, Progress)):
        return seen

    def read() -> Review | Progress:
        return look(service, service.store.tables.load(table.id), user)

    return wait_for(service, table.id, seconds, read, lambda seen: not isinstance(seen, Progress), account=user.id)


def prepare_for_mail(service: Service, table: Table, user: User) -> float:
    """Have it made if a person is to read the ending. Returns until when their mail waits for it, or 0."""
    wait = service.settings.review_wait
    is_read = user.wants_mail and not (user.script or user.is_paused(service.now()))
    if not (wait and is_read and table.ended and table.phase == "over"):
        return 0
    return table.ended + wait if service.store.reviews.ask_for(table.id, user.id).is_under_way else 0


def for_mail(service: Service, table: Table, user: User, *, is_asked_for: bool) -> tuple[Review | None, bool]:
    """The review if it is made, and whether it can be."""
    if table.phase != "over":
        return None, False
    reviews = service.store.reviews
    stored = reviews.ask_for(table.id, user.id) if is_asked_for else reviews.find(table.id) or StoredReview()
    return _shown(stored, table, user), not stored.has_failed


def if_made(service: Service, table: Table, user: User) -> Review | None:
    """This has none made."""
    stored = service.store.reviews.find(table.id) if table.phase == "over" else None
    return _shown(stored, table, user) if stored else None


def _shown(stored: StoredReview, table: Table, user: User | None) -> Review | None:
    if not stored.findings:
        return None
    from livingforest_engine.text.review import explained  # loads the bots, which most requests do without

    member = table.member_for(user.id) if user and table.seats(user.id) else None
    return explained(stored.findings, views.names_for(table, member))


def _refuse_unless_over(table: Table) -> None:
    if table.cancelled:
        detail = _("This game was cancelled, so it has no review. Finish another: forest new bot:easy")
        raise Problem("game_over", detail)
    if table.phase != "over":
        detail = _(
            "A game is reviewed only once it is over. Ask again then. To see how it stands: forest status {id}",
            id=table.id,
        )
        raise Problem("not_over", detail)


def _cannot_be_made(table: Table) -> Problem:
    detail = _(
        "This game has no review, since the service can no longer replay and judge its moves. "
        "You can still read them: forest log --game {id}",
        id=table.id,
    )
    return Problem("illegal", detail)
