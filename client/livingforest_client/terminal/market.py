"""Cards and trees in aligned tables."""

from collections.abc import Collection, Sequence

from livingforest_client.terminal.ink import Ink, Line
from livingforest_client.terminal.layout import beside, columns, fits, grid
from livingforest_client.terminal.prose import heading, lit, paragraphs
from livingforest_client.terminal.translation import _
from livingforest_engine import components as box
from livingforest_engine.text import names, table
from livingforest_engine.view import View


def reserve(view: View, within_reach: Collection[str]) -> list[Line]:
    cards = card_table([name for row in view["reserve"] for name in names.by_cost(row)], within_reach)
    left = {name: count for name in box.TREES if (count := view["supply"]["trees"][name])}
    rows: list[list[Line]] = [
        [_cost(box.TREES[n].cost, n in within_reach), lit(names.word(n)), f"x{left[n]}"] for n in left
    ]
    trees = grid([[Ink(_("cost"), "sprout"), Ink(_("tree"), "faint"), Ink(_("left"), "faint")], *rows], right=(0, 2))
    stock = ", ".join(f"{names.priced([name])} x{count}" for name, count in left.items()) or "-"
    lines = beside(cards, trees) or [*cards, *paragraphs([_("Trees: {trees}", trees=stock)], "  ")]
    marks = [_("! solitary"), _("+ gregarious"), *([_("> within reach")] if within_reach else [])]
    notes = [
        "  ".join([*marks, _("Supply: {supply}", supply=table.supply(view))]),
        _("Animals cost sun. Trees cost sprout, and give what their name says."),
    ]
    return [heading(_("Reserve")), *lines, *paragraphs(notes, "  ", "faint")]


def card_table(cards: Sequence[str], within_reach: Collection[str] = ()) -> list[Line]:
    """A column for each element, or in a narrow window a phrase for each card."""
    elements = [Ink(names.word(element), element) for element in box.ELEMENTS]
    rows: list[list[Line]] = [["  " + Ink(_("cost"), "sun"), Ink(_("animal"), "faint"), *elements]]
    phrases = []
    for card in (box.CARDS[name] for name in cards):
        cost = _cost(card.cost, card.name in within_reach) if card.cost else Ink("-")
        gives = zip(box.ELEMENTS, card.elements, strict=True)
        amounts = [Ink(str(amount), element) if amount else Ink("·", "faint") for element, amount in gives]
        rows.append([cost, lit(names.marked(card.name)), *amounts])
        phrases.append((f"{cost!s:>4} {names.marked(card.name)}", names.gives(card.elements)))
        if fire := kindles(card):
            rows[-1].append(Ink(str(fire), "fire"))
    if any(kindles(box.CARDS[name]) for name in cards):
        rows[0].append(Ink(_("Fire"), "fire"))
    lines = grid(rows, right=(0, *range(2, 8)))
    return lines if fits(lines) else [lit(line) for line in columns(phrases)]


def kindles(card: box.Card) -> int | None:
    """The Fire that joins the centre after this card is attracted."""
    return box.FIRE_BY_PILE[int(card.pile) - 1] if card.pile.isdigit() else None


def tree_table(trees: Sequence[str]) -> list[Line]:
    rows = [(f"{box.TREES[name].cost:>4}", names.word(name), names.tree_effect(name)) for name in trees]
    return [lit(line) for line in columns(rows, "  ")]


def _cost(cost: int, is_within_reach: bool) -> Ink:
    return Ink(f">{cost:>3}", "strong") if is_within_reach else Ink(str(cost))
