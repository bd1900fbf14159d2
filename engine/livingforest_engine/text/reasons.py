"""Why a move is better, in words that suit a hint to its player and a review that anyone reads."""

from collections.abc import Sequence
from typing import assert_never

from livingforest_engine import components as box
from livingforest_engine.advice.reasons import Reason
from livingforest_engine.language import _, ngettext
from livingforest_engine.text import names


def why(reasons: Sequence[Reason], players: Sequence[str]) -> str:
    """A sentence for each reason."""
    return " ".join(_with_its_bonus(reason, _sentence(reason, players)) for reason in reasons)


def _with_its_bonus(reason: Reason, sentence: str) -> str:
    lowered = sentence[0].lower() + sentence[1:]
    if reason.bonus == "corner":
        return _("With the corner's bonus, {gain}", gain=lowered)
    return _("With the rock's bonus, {gain}", gain=lowered) if reason.bonus else sentence


def _sentence(reason: Reason, players: Sequence[str]) -> str:
    number, named = reason.number, reason.names.split()
    match reason.kind:
        case "wins":
            return _("It wins the game.")
        case "should_win":
            return _("It should win the game this round.")
        case "saves":
            return _("It keeps {player} from winning this round.", player=names.player(players, number))
        case "fire":
            return _("It takes the fire score to {score}.", score=number)
        case "varans":
            return ngettext("It keeps {n} Varan away.", "It keeps {n} Varans away.", number)
        case "denies":
            return _("It leaves less of the Fires for a rival to put out.")
        case "exposes":
            return _("It leaves Fires burning, to put out later or to send Varans to a rival.")
        case "tree":
            return _("It takes the tree score to {score}, with {gifts}.", score=number, gifts=_gifts(named))
        case "gift":
            return _("It gives {gifts} in every round.", gifts=_gifts(named))
        case "line":
            (line,) = (line for line in box.FOREST_LINES if line.name == reason.names)
            return _("It fills {line} in every round.", line=names.forest_line(line))
        case "cell":
            return _("A tree on {cell} leaves a better way to the corners, rows and columns.", cell=reason.names)
        case "steal":
            return _(
                "It takes a point of the {kind} score from {player}.",
                kind=names.word(reason.names),
                player=names.player(players, number),
            )
        case "cards":
            cards = [f"{names.word(name)} ({names.card_effect(name)})" for name in named]
            return _("The next Help Line starts with {cards}.", cards=names.together(cards))
        case "lean":
            return _("It attracts fewer cards, so it kindles fewer Fires and keeps the deck lean.")
        case "fragments":
            return _(
                "It leaves {fragments} in hand, for dismissing a Varan or another unwanted card.",
                fragments=names.fragments(number),
            )
        case "rock":
            return _("Rock {rock} is a better place on the Circle for the rounds to come.", rock=number)
        case "overall":
            return _("No one gain decides it, but the table looks better after it.")
        case "nothing":
            return _("No action looks better than leaving the table as it is.")
        case "safe":
            return _("The next card cannot be a third solitary.")
        case "gamble":
            return _(
                "The chance of a third solitary is {risk}%, and more {element} looks worth that risk.",
                risk=number,
                element=names.word(reason.names),
            )
        case "risk":
            return _("The chance of a third solitary, which costs an action, is {risk}%.", risk=number)
        case "flowers":
            return _("The flower score is already {score}.", score=number)
        case "enough":
            return _("The cards that can come would do the line more harm than good.")
        case "varan":
            return _("One Fragment gets rid of this Varan for good.")
        case "bust":
            return _("One Fragment removes the third solitary and saves the second action.")
        case "unwanted":
            card = reason.names
            return _(
                "One Fragment takes {card} ({effect}) out of the line.",
                card=names.word(card),
                effect=names.card_effect(card),
            )
        case "keep":
            return _("Dismissing {card} is not worth a Fragment.", card=names.word(reason.names))
        case kind:
            assert_never(kind)


def _gifts(trees: Sequence[str]) -> str:
    return names.together([names.tree_effect(tree) for tree in trees])
