"""What a review finds, as JSON data with no words and no names. The service stores it as it is."""

from typing import Any, NamedTuple, TypedDict

from livingforest_engine.advice.reasons import Reason


class Point(NamedTuple):
    after: int  # moves of the record
    round: int
    percents: list[int]  # each seat's chance to win


class Mistake(NamedTuple):
    after: int
    round: int
    seat: int
    played: str  # moves, joined by ;
    better: str
    loss: float
    reasons: list[Reason]

    @classmethod
    def read(cls, row: Any) -> "Mistake":
        """From itself, or from the lists that JSON makes of it."""
        mistake = cls(*row)
        return mistake._replace(reasons=[Reason(*reason) for reason in mistake.reasons])


class Draft(TypedDict):
    """A review that is under way."""

    done: int  # decisions judged
    total: int
    points: list[Point]
    mistakes: list[Mistake]
    lost: list[float]  # by seat, to all its mistakes
    lost_drawing: list[float]


class Findings(TypedDict):
    points: list[Point]
    mistakes: list[Mistake]
    lost: list[float]
    luck: list[float]
