"""How many connections to Redis each process may open. A rented Redis may allow as few as 20."""

from collections.abc import Iterable
from typing import NamedTuple

from livingforest_service.settings import Settings


class Budget(NamedTuple):
    connections: int
    listening: int = 0  # of those, how many are kept waiting for a job or a message while others work

    @property
    def transactions(self) -> int:
        """At once. A connection stays free, since a transaction may need a second before it gives up its own."""
        return max(self.connections - self.listening - 1, 1)


FOR_A_COMMAND = Budget(2)
_BY_ROLE = {"clock": Budget(1), "notify": Budget(3, listening=1)}


def budget_for(settings: Settings, roles: Iterable[str]) -> Budget:
    """A role is `web`, `clock`, `inbox` or the name of a queue."""
    budgets = _BY_ROLE | {"web": Budget(settings.web_connections, listening=1)}
    return max((budgets.get(role, FOR_A_COMMAND) for role in roles), default=FOR_A_COMMAND)
