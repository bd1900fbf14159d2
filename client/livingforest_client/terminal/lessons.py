"""The screens that teach: cards, rules and orders."""

from collections.abc import Mapping, Sequence

from livingforest_client.terminal import market
from livingforest_client.terminal.ink import Line
from livingforest_client.terminal.layout import columns
from livingforest_client.terminal.prose import heading, lit, paragraphs, sections
from livingforest_client.terminal.translation import _
from livingforest_engine import components as box
from livingforest_engine.text import guide


def cards(chosen: Sequence[str]) -> list[Line]:
    """These animals and trees, under the pile that each comes from."""
    animals = guide.cards_by_pile(chosen)
    lines = [line for title, pile in animals.items() for line in (heading(title), *market.card_table(pile))]
    if trees := [name for name in box.TREES if name in chosen]:
        lines += [heading(guide.trees_title()), *market.tree_table(trees)]
    if animals:
        key = _("! solitary, + gregarious. Attracting an animal costs sun and adds its Fire to the centre.")
        lines += paragraphs([key], style="faint")
    return lines


def rules() -> list[Line]:
    return sections(guide.rules_summary())


def orders(commands: Mapping[str, str], without: Sequence[str] = ()) -> list[Line]:
    """The order language, and then the prompt's own commands."""
    parts = [(part.title, [(fact.label, fact.text) for fact in part.facts]) for part in guide.orders_help(without)]
    parts.append((_("At this prompt"), list(commands.items())))
    return [line for title, rows in parts for line in (heading(title), *map(lit, columns(rows, "  ")))]
