"""A member's record, as counts to which each finished game adds. So reading it costs the same after any number."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple, get_args

from livingforest_engine.club import Meetings, Way
from livingforest_service.model.club.ratings import alias_of
from livingforest_service.model.club.results import results_of, way_of_winning
from livingforest_service.model.names import FORMER_PLAYER
from livingforest_service.model.tables.table import Table

_PACE = "pace:"
_STEPS_A_DOUBLING = 4  # of the times to move, which are thus counted to within a tenth


class Tally(NamedTuple):
    own: Counter[str]
    meetings: Counter[str]


def added_by(table: Table) -> Iterator[tuple[str, Tally]]:
    """For each account at a table that has been counted."""
    results = results_of(table)
    has_one_person = sum(bool(each.user) or each.name == FORMER_PLAYER for each in table.members) == 1
    for seat, (member, result) in enumerate(zip(table.members, results, strict=True)):
        if not member.user:
            continue
        counted = ["games", "wins"] if result.place == 1 else ["games"]
        counted += [f"bots:{name}" for name in counted if has_one_person]
        if result.place == 1:
            counted.append(f"won:{way_of_winning(table, seat)}")
        if result.seconds_to_move is not None:
            counted.append(f"{_PACE}{round(_STEPS_A_DOUBLING * math.log2(result.seconds_to_move + 1))}")
        met = [
            meeting_names(other.user)[(result.place > theirs.place) + 2 * (result.place == theirs.place)]
            for other, theirs in zip(table.members, results, strict=True)
            if other.user and other is not member
        ]
        yield member.user, Tally(Counter(counted), Counter(met))


def meeting_names(other_id: str) -> list[str]:
    """Of the counts of games finished ahead of another player, behind them, and level."""
    alias = alias_of(other_id)
    return [f"{alias}{sign}" for sign in "+-="]


def meetings(ahead: int, behind: int, level: int) -> Meetings:
    return {"games": ahead + behind + level, "ahead": ahead, "behind": behind, "level": level}


def won_by(own: Mapping[str, int]) -> dict[Way, int]:
    return {way: own.get(f"won:{way}", 0) for way in get_args(Way)}


def seconds_to_move(own: Mapping[str, int]) -> int | None:
    """The median of the games' own."""
    steps = sorted((int(name.removeprefix(_PACE)), count) for name, count in own.items() if name.startswith(_PACE))
    half = sum(count for _step, count in steps) / 2
    for step, count in steps:
        if (half := half - count) <= 0:
            return round(math.exp2(step / _STEPS_A_DOUBLING)) - 1
    return None
