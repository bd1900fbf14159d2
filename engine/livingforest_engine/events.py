"""What happened, as plain dicts that their `type` tells apart. docs/api.md explains each.

No event holds the order of a shuffle, so the only secret among them is a sealed draw.
"""

from typing import Literal, NotRequired, TypedDict, TypeGuard


class _Event(TypedDict):
    n: NotRequired[int]  # the service numbers the events that a viewer sees
    round: int
    at: NotRequired[str | None]  # when this viewer could first see it
    logged: NotRequired[int]  # in place of `at` in the service's own log, in Unix seconds
    by_bot: NotRequired[bool]  # of a bot's move in a person's seat


# What the rules log.


class SeatEvent(_Event):
    type: Literal["round_began", "stopped", "finished", "took_fragment", "skipped", "passed"]
    seat: int


class CardEvent(_Event):
    type: Literal["drew", "dismissed"]
    seat: int
    card: str
    bust: NotRequired[bool]  # on a draw of the third solitary


class CardsEvent(_Event):
    type: Literal["shuffled", "attracted"]
    seat: int
    cards: list[str]


class CountEvent(_Event):
    type: Literal["gained_fragments", "took_varans"]
    seat: int
    count: int


class Extinguished(_Event):
    type: Literal["extinguished"]
    seat: int
    fires: list[int]


class Planted(_Event):
    type: Literal["planted"]
    seat: int
    tree: str
    cell: str


class Moved(_Event):
    type: Literal["moved"]
    seat: int
    steps: int
    rock: int


class Stole(_Event):
    type: Literal["stole"]
    seat: int
    kind: str
    victim: int


class Revealed(_Event):
    type: Literal["revealed"]
    seat: None


class FiresKindled(_Event):
    type: Literal["fires_kindled"]
    seat: None
    fires: list[int]


class Won(_Event):
    type: Literal["game_over"]
    seat: None
    winners: list[int]


RulesEvent = (
    SeatEvent
    | CardEvent
    | CardsEvent
    | CountEvent
    | Extinguished
    | Planted
    | Moved
    | Stole
    | Revealed
    | FiresKindled
    | Won
)


# What the service logs.


class TableEvent(_Event):
    type: Literal["cancelled", "expired"]
    seat: None


class Person(_Event):
    """Named, since the lobby has no seats, and numbered, so that the name can be erased."""

    seat: int | None
    name: str
    member: int


PersonEventType = Literal[
    "created",
    "joined",
    "declined",
    "left",
    "unseated",
    "mail_bounced",
    "timed_out",
    "overdue",
    "replaced",
    "resigned",
    "removed",
    "back",
    "nudged",
]


class PersonEvent(Person):
    type: PersonEventType
    misses: NotRequired[int]  # of a timeout: how many in a row


class Said(Person):
    type: Literal["said"]
    text: str


class WentAway(Person):
    type: Literal["away"]
    until: str
    autopilot: bool


class Undid(Person):
    type: Literal["undid"]
    moves: list[str]


class AskedForRematch(Person):
    type: Literal["rematch"]
    game: str


AboutPerson = PersonEvent | Said | WentAway | Undid | AskedForRematch
Event = RulesEvent | TableEvent | AboutPerson


def is_about_person(event: Event) -> TypeGuard[AboutPerson]:
    return "member" in event
