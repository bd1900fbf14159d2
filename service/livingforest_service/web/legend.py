"""What each symbol means: for a tap on it, and for the key under the rules."""

from livingforest_engine.components import CARDS
from livingforest_engine.language import N_
from livingforest_engine.text import names
from livingforest_service.web.translation import _

SYMBOLS = {
    "sun": N_("Sun pays for attracting animals from the reserve."),
    "water": N_("Water puts out Fires, and keeps Varans away if it matches those left."),
    "sprout": N_("Sprout pays for planting a tree."),
    "wind": N_("Wind is how many steps you can move round the Circle."),
    "flower": N_("Flowers count in the race only for the round in which you have them. 12 win."),
    "tree": N_("Each different tree in your forest counts in the race. 12 win."),
    "fire": N_("Each Fire that you put out counts in the race. 12 win."),
    "solitary": N_("A solitary card. The third closes your line, and costs one of your two actions."),
    "gregarious": N_("A gregarious card. It cancels one solitary."),
    "fragment": N_(
        "A Fragment dismisses the card that you have just drawn. That is the only way to be rid of a Varan."
    ),
    "twice": N_("With this tree, you can take the same action twice in a turn."),
}


def meaning(symbol: str) -> str:
    return _(SYMBOLS[symbol])


def of_fires() -> str:
    return _(
        "If you end a round with less water than the Fires add up to, Onibi gives you a Varan for each. "
        "A Varan is a solitary card that gives nothing, and stays in your deck until you dismiss it."
    )


def of_card(name: str) -> str:
    symbol = {1: "solitary", -1: "gregarious"}.get(CARDS[name].solitary)
    gives = names.gives(CARDS[name].elements) or _("nothing")
    return " ".join(
        [_("{card} gives {gives}.", card=names.word(name), gives=gives), *([meaning(symbol)] if symbol else [])]
    )
