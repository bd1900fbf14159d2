"""Translation and safe text. The engine loads on first use, since commands with --json can do without it."""

from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from livingforest_engine.language import Catalog


@cache
def _catalog() -> "Catalog":
    from livingforest_engine.language import Catalog

    return Catalog(__file__)


def _(message: str, /, **facts: Any) -> str:
    return _catalog().gettext(message, **facts)


def ngettext(singular: str, plural: str, n: int, /, **facts: Any) -> str:
    return _catalog().ngettext(singular, plural, n, **facts)


def plain(text: str) -> str:
    from livingforest_engine.text import names

    return names.plain(text)
