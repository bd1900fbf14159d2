"""The queue that each kind of work goes to. A queue has processes of its own, so slow work holds up no other."""

from collections.abc import Sequence
from typing import assert_never

from livingforest_service.model.work import notices
from livingforest_service.model.work.account_notices import Code, Welcome
from livingforest_service.model.work.names import Task, Work
from livingforest_service.model.work.notice_bases import Notice

# Reviews wait in a lane of their own, from which a worker of that queue takes a job only when the queue is empty.
# So no number of them delays a bot's turn, or counts as a backlog.
REVIEWS, REVIEWS_ARE_BEHIND = "reviews", "bots"


def _queue_for(task: Task) -> str:
    match task:
        case Task.RESOLVE | Task.STANDING | Task.REPLY | Task.REPORT | Task.REMIND | Task.TIMEOUT | Task.EXPIRE:
            return "resolve"
        case Task.ACCOUNT_REPLY:
            return _queue_for(Task.REPLY)
        case Task.BOT | Task.GIVE_BACK | Task.FOLLOW | Task.FORGET | Task.SWEEP | Task.COUNT | Task.SEASON:
            return "bots"
        case Task.REVIEW:
            return REVIEWS
        case _:
            assert_never(task)


_OF_TASKS: dict[str, str] = {task: _queue_for(task) for task in Task}
_BY_KIND = _OF_TASKS | {kind: notice.queue for kind, notice in notices.BY_KIND.items()}
_AWAITED = {Code.kind, Welcome.kind} | {
    kind for kind, each in notices.BY_KIND.items() if getattr(each, "is_answer", False)
}
QUEUES = tuple(name for name in dict.fromkeys(_BY_KIND.values()) if name != REVIEWS)


def with_lanes(queues: Sequence[str]) -> list[str]:
    """All that a worker of these queues takes jobs from, the most urgent first."""
    return [*queues, REVIEWS] if REVIEWS_ARE_BEHIND in queues else [*queues]


def queue_of(work: Work) -> str:
    """A kind from a later release is taken for a notice, and stays owed until an upgraded worker gets it."""
    return _BY_KIND.get(work.kind, Notice.queue)


def is_task(work: Work) -> bool:
    return work.kind in _OF_TASKS


def goes_first(work: Work) -> bool:
    """Someone is waiting for it with their mail open."""
    return work.kind in _AWAITED


def cause_when_due(work: Work) -> str:
    """Of a task that the clock queues. However many deadlines pass at once, they and all that follows take one turn."""
    return "deadlines" if work.kind in (Task.REMIND, Task.TIMEOUT, Task.EXPIRE) else work.kind
