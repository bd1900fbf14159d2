"""Doing one piece of owed work. Each is safe to repeat."""

import logging
from collections.abc import Callable
from functools import partial
from typing import assert_never

from livingforest_service.model.work.names import Task, Work
from livingforest_service.model.work.queues import is_task, queue_of
from livingforest_service.usecases import (
    account_mail,
    automatic_moves,
    following,
    forgetting,
    mailed_orders,
    notify,
    replies,
    reports,
    review_work,
    season_work,
    timeouts,
)
from livingforest_service.usecases.service import Service, Unavailable

log = logging.getLogger(__name__)


def do(service: Service, work: Work) -> None:
    queues, outcome = service.store.queues, "fault"
    try:
        if is_task(work):
            _doer_of(Task(work.kind))(service, work)
            outcome = "done"
        else:
            notify.deliver(service, work)
            outcome = "retry" if queues.has_failed(work) else "done"
    except Unavailable:
        raise
    except Exception:
        # The work stays owed, for a version that can do it, but must not crowd out the rest meanwhile.
        queues.retry_later(work, service.now())
        raise
    finally:
        service.store.stats.count("jobs", queue_of(work), work.kind, outcome)
        log.info("job", extra={"facts": {"work": str(work), "outcome": outcome}})


def _doer_of(task: Task) -> Callable[[Service, Work], None]:
    match task:
        case Task.RESOLVE:
            return automatic_moves.resolve
        case Task.STANDING:
            return automatic_moves.play_standing_orders
        case Task.BOT:
            return automatic_moves.move_bot
        case Task.REMIND:
            return timeouts.remind
        case Task.TIMEOUT:
            return timeouts.time_out
        case Task.EXPIRE:
            return timeouts.expire_lobby
        case Task.GIVE_BACK:
            return timeouts.give_back
        case Task.FOLLOW:
            return following.take_over
        case Task.FORGET:
            return forgetting.forget_invitations
        case Task.SWEEP:
            return forgetting.sweep
        case Task.COUNT:
            return automatic_moves.count
        case Task.SEASON:
            return season_work.move_on
        case Task.REVIEW:
            return review_work.do_slice
        case Task.REPLY:
            return partial(replies.handle, act=mailed_orders.handle)
        case Task.ACCOUNT_REPLY:
            return partial(replies.handle, act=account_mail.handle)
        case Task.REPORT:
            return reports.handle
        case _:
            assert_never(task)
