"""Making a review in short slices, between which a worker does all else that waits for it."""

import logging
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from livingforest_engine.record import Record
from livingforest_engine.reviewing import Reviewer
from livingforest_engine.rules.refusals import Refusal
from livingforest_service.model.tables.review import StoredReview
from livingforest_service.model.tables.views import record_for
from livingforest_service.model.work.names import Work
from livingforest_service.model.work.notices import Ending
from livingforest_service.model.work.queues import REVIEWS_ARE_BEHIND
from livingforest_service.usecases.service import Service, Unavailable

SLICE_SECONDS = 0.5
BUSY_SLICE_SECONDS = 0.2  # while other jobs wait. Each slice replays the record, so a shorter one would be mostly that

log = logging.getLogger(__name__)


def do_slice(service: Service, work: Work) -> None:
    store = service.store
    with store.queues.claim(work) as ours:
        if not ours:
            return
        review = store.reviews.find(work.subject)
        if not (review and review.next_slice(work.subject) == work and store.tables.find(work.subject)):
            store.reviews.end_slice(work, None)
            return
        table, history = store.tables.load_with_log(work.subject)
        try:
            is_needed = partial(store.queues.has_jobs, REVIEWS_ARE_BEHIND)
            review = _taken_further(review, record_for(table, None, history), is_needed)
        except Unavailable:
            raise
        except Exception as error:  # the engine is deterministic, so another try would end alike
            log.error("Game %s cannot be reviewed: %s", table.id, error, exc_info=not isinstance(error, Refusal))
            review = replace(review, draft=None, has_failed=True)
        store.reviews.end_slice(work, review)
    if not review.is_under_way:
        store.queues.hurry([Work(Ending.kind, table.id, member.number) for member in table.members], service.now())


def _taken_further(review: StoredReview, record: Record, is_needed_elsewhere: Callable[[], bool]) -> StoredReview:
    """By one decision at least, so that it ends however busy the worker is."""
    began = time.monotonic()
    reviewer = Reviewer(record, review.draft)
    while reviewer.done < reviewer.total:
        reviewer.step()
        spent = time.monotonic() - began
        is_time_up = spent >= SLICE_SECONDS or (spent >= BUSY_SLICE_SECONDS and is_needed_elsewhere())
        if is_time_up and reviewer.done < reviewer.total:
            return replace(review, draft=reviewer.draft())
    return replace(review, draft=None, findings=reviewer.findings())
