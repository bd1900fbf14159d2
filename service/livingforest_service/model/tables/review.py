"""A finished game's review, as it is stored. It holds no names, so it never has to follow an account."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from livingforest_service.model.stored import Stored
from livingforest_service.model.work.names import Task, Work

if TYPE_CHECKING:
    from livingforest_engine.advice.findings import Draft, Findings


@dataclass(slots=True)
class StoredReview(Stored):
    """With no field set, it has been asked for and not begun."""

    draft: "Draft | None" = None
    findings: "Findings | None" = None
    has_failed: bool = False

    @property
    def is_under_way(self) -> bool:
        return not (self.findings or self.has_failed)

    def next_slice(self, game_id: str) -> Work | None:
        """It is named by where it begins, so a repeated job finds nothing to do."""
        done = self.draft["done"] if self.draft else 0
        return Work(Task.REVIEW, game_id, step=str(done)) if self.is_under_way else None
