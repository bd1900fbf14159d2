"""The game and its orders in a few lines, for someone who has nothing else to read."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from livingforest_engine import components as box
from livingforest_engine.language import _
from livingforest_engine.orders.verbs import ANY_TIME, HEADINGS, ORDERS, SETTING_UP, THE_CLUB
from livingforest_engine.text import names
from livingforest_engine.text.facts import Fact, Section

Guide = Literal["help", "rules", "cards"]  # named after the orders that ask for them


class Chapter(NamedTuple):
    title: str
    lines: list[str]


def rules_summary() -> list[Chapter]:
    return [
        Chapter(
            _("The aim"),
            [
                _("Be the first to end a round with 12 different trees, 12 Fires put out, or 12 flowers showing."),
                _(
                    "Each Victory tile counts as one more of its kind, and you start with one of each. If several "
                    "players reach 12, the highest sum of the three scores wins."
                ),
            ],
        ),
        Chapter(
            _("1. Everyone draws at once"),
            [
                _(
                    "Draw animals from your own deck into your Help Line, and stop when you like. They give sun, "
                    "water, sprout, wind and flowers for this round, and your trees add theirs."
                ),
                _(
                    "Some are solitary (!), and each gregarious one (+) cancels one of those. A third solitary "
                    "closes your line and leaves you one action instead of two."
                ),
                _(
                    "A Fragment dismisses the card that you have just drawn. Under the house rules, a third "
                    "solitary can be dismissed only if it is a Varan."
                ),
            ],
        ),
        Chapter(
            _("2. In turn, take two different actions"),
            [
                _("attract: buy cards from the reserve with sun. They go on top of your deck."),
                _("extinguish: put out Fires whose values add up to no more than your water."),
                _(
                    "plant: buy one tree with sprout, beside one of yours. Corners, and a full row 2 or column b, c "
                    "or d, give bonuses."
                ),
                _(
                    "move: go up to as many rocks as you have wind. Steal a Victory tile from each player that you "
                    "jump, then take the bonus of your rock: a free action or a Fragment."
                ),
                _("fragment: take a Fragment."),
                _("Elements are never spent: each action sees your whole total."),
            ],
        ),
        Chapter(
            _("3. The round ends"),
            [
                _(
                    "If your water is less than the sum of the Fires left, Onibi gives you a Varan for each Fire. "
                    "Varans are solitary and give nothing; only dismissing one rids you of it."
                ),
                _(
                    "Each card attracted adds a Fire of 2, 3 or 4, by its row. Lines are discarded, and the next "
                    "player takes the Sacred Tree and goes first."
                ),
            ],
        ),
    ]


def orders_help(without: Collection[str] = ()) -> list[Section]:
    """Each fact is a meaning, labelled with an example of its order. No example has a verb that is in `without`."""
    sections = {heading: Section(_(heading), []) for heading in (*HEADINGS.values(), ANY_TIME, SETTING_UP, THE_CLUB)}
    for entry in ORDERS.values():
        section = sections[entry.heading or HEADINGS.get(entry.scope, ANY_TIME)]
        for example, meaning in entry.guide.items():
            if not any(order.split()[0].rstrip(":") in without for order in example.split(";")):
                order, colon, text = _(example).partition(": ")
                section.facts.append(Fact(_(meaning), names.order(order) + colon + text, " - "))
    return [section for section in sections.values() if section.facts]


def cards_by_pile(chosen: Collection[str] = box.CARDS) -> dict[str, list[str]]:
    """By the title of each pile, those of its animals that are chosen, cheapest first."""
    titles = {
        "start": _("Your starting deck"),
        **{pile: _("Reserve, pile {pile}", pile=pile) for pile in "123"},
        "varan": _("Onibi's attack"),
    }
    animals = names.by_cost(name for name in chosen if name in box.CARDS)
    piles = {title: [name for name in animals if box.CARDS[name].pile == pile] for pile, title in titles.items()}
    return {title: pile for title, pile in piles.items() if pile}


def trees_title() -> str:
    return _("Trees, by their cost in sprout")


def cards_list() -> list[Section]:
    """Each fact is what an animal or a tree gives, labelled with its name and any cost."""

    def label(name: str) -> str:
        return names.priced([name]) if box.CARDS[name].cost else names.word(name)

    animals = [
        Section(title, [Fact(names.card_effect(name), label(name)) for name in pile])
        for title, pile in cards_by_pile().items()
    ]
    trees = [Fact(names.tree_effect(name), names.priced([name])) for name in box.TREES]
    return [*animals, Section(trees_title(), trees)]


def as_lines(guide: Guide, without: Collection[str] = ()) -> list[str]:
    match guide:
        case "help" | "cards":
            sections = orders_help(without) if guide == "help" else cards_list()
            chapters = [Chapter(title, list(map(str, facts))) for title, facts in sections]
        case "rules":
            chapters = rules_summary()
    return [line for title, lines in chapters for line in (f"{title}:", *lines)]
