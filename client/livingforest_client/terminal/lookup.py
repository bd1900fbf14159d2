"""Animals and trees by the names that people type."""

from collections.abc import Sequence

from livingforest_client.errors import ForestError
from livingforest_client.terminal.translation import _
from livingforest_engine import components as box
from livingforest_engine.orders.vocabulary import MEANINGS, fold, near_misses
from livingforest_engine.text import names


def cards_named(words: Sequence[str]) -> list[str]:
    """Their English names; with no words, all of them."""
    known = [*box.CARDS, *box.TREES]
    found = []
    for word in " ".join(words).replace(",", " ").split():
        typed = fold(word).rstrip("!+")
        if (name := MEANINGS.get(typed)) not in known:
            near = near_misses(typed, known)
            advice = _("Did you mean {names}?", names=names.either(near)) if near else _("Name none to see them all.")
            raise ForestError("usage", _("{word}: no such animal or tree. {advice}", word=word, advice=advice))
        found.append(name)
    return list(dict.fromkeys(found)) or known
