"""What all orders that are no moves have in common."""

import re
from dataclasses import dataclass
from typing import ClassVar, Self

from livingforest_engine.orders.reader import Reader

GAME_ID = re.compile(r"[a-z0-9]{8}")


@dataclass(frozen=True)
class BaseCommand:
    """As it stands, an order that is its verb alone."""

    verb: ClassVar[str]

    @classmethod
    def read(cls, reader: Reader) -> Self:
        return cls()

    def __str__(self) -> str:
        return self.verb
