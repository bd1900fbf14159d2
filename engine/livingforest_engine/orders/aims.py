"""Actions named by their aim, so that they outlive others' moves. Each becomes a move once the position is known."""

from dataclasses import dataclass
from typing import ClassVar

from livingforest_engine import components as box
from livingforest_engine.rules import reach
from livingforest_engine.rules.moves import Move
from livingforest_engine.rules.refusals import IllegalMove
from livingforest_engine.rules.state import State


@dataclass(frozen=True)
class ExtinguishMax:
    verb: ClassVar[str] = "extinguish"

    def move_in(self, state: State) -> Move:
        if not state.fires:
            raise IllegalMove("no_fires")
        return Move(self.verb, reach.most_fires(state) or (state.fires[0],))  # the rules say why that is too much

    def __str__(self) -> str:
        return "extinguish max"


@dataclass(frozen=True)
class MoveTo:
    verb: ClassVar[str] = "move"
    goal: int | str  # a rock, or the bonus that it gives

    def move_in(self, state: State) -> Move:
        lap = (reach.journey(state, steps).rock for steps in range(1, box.ROCKS + 1))
        steps = next((n for n, rock in enumerate(lap, 1) if self.goal in (rock, box.ROCK_BONUSES[rock])), None)
        if steps is None:
            raise IllegalMove("rock_taken")
        if steps > (wind := reach.budget(state, self.verb)):
            raise IllegalMove("rock_too_far", cost=steps, have=wind)
        return Move(self.verb, (steps,))

    def __str__(self) -> str:
        return f"move to {self.goal}"


@dataclass(frozen=True)
class AttractFrom:
    verb: ClassVar[str] = "attract"
    cards: tuple[str, ...]

    def move_in(self, state: State) -> Move:
        sun, within, chosen = reach.budget(state, self.verb), reach.cards_within(state), []
        for name in dict.fromkeys(self.cards):
            if name in within and box.CARDS[name].cost <= sun:
                sun -= box.CARDS[name].cost
                chosen.append(name)
        if not chosen:
            raise IllegalMove("none_to_attract", have=sun, within=within)
        return Move(self.verb, tuple(chosen))

    def __str__(self) -> str:
        return " ".join(("attract from", *self.cards))


@dataclass(frozen=True)
class StealOne:
    verb: ClassVar[str] = "steal"
    kinds: tuple[str, ...]  # in order of preference

    def move_in(self, state: State) -> Move:
        held = reach.stealable(state) if state.turn.steals else []
        return Move(self.verb, (next((kind for kind in self.kinds if kind in held), self.kinds[0]),))

    def __str__(self) -> str:
        return " or ".join(f"steal {kind}" for kind in self.kinds)


class StealAny(StealOne):
    """Repeated for each steal that is owed."""

    def __str__(self) -> str:
        return "steal any" if self.kinds == box.TILE_KINDS else "steal any " + " or ".join(self.kinds)


Aim = ExtinguishMax | MoveTo | AttractFrom | StealOne
