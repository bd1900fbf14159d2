"""What came of a message, or of standing orders, at a table."""

from dataclasses import dataclass, field
from typing import Literal

from livingforest_engine.rules.refusals import Refusal

# What drawing ahead has left: a line that needs nothing more of its player, or one that they are waiting to see.
DrewAhead = Literal["finished", "to_show"]


@dataclass(slots=True)
class Result:
    played: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # What did not go as ordered and refuses nothing, as data, since a worker keeps it for a player who is not there.
    remarks: list[Refusal] = field(default_factory=list)
    refused: tuple[str, str] | None = None  # a problem's code and detail, where cards were drawn before it
    drew_ahead: DrewAhead | None = None
