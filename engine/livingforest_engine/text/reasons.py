"""Why a move is better, in words that suit a hint to its player and a review that anyone reads."""

from collections.abc import Sequence
from typing import assert_never

from livingforest_engine import components as box
from livingforest_engine.advice.reasons import Reason
from livingforest_engine.language import _, ngettext
from livingforest_engine.text import names


def why(reasons: Sequence[Reason], players: Sequence[str]) -> str:
    """A sentence for each reason, after one for the bonus that it comes by."""
    sentences = (text for reason in reasons for text in (_bonus(reason), _sentence(reason, players)))
    return " ".join(dict.fromkeys(filter(None, sentences)))


def _bonus(reason: Reason) -> str:
    if not reason.bonus:
        return ""
    bonus = _("The corner's bonus") if reason.bonus == "corner" else _("The rock's bonus")
    if reason.kind in ("fire", "varans", "denies"):
        return _("{bonus} puts out Fires.", bonus=bonus)
    return (
        _("{bonus} attracts cards.", bonus=bonus)
        if reason.kind == "cards"
        else _("{bonus} plants a tree.", bonus=bonus)
    )


def _sentence(reason: Reason, players: Sequence[str]) -> str:
    number, named = reason.number, reason.names.split()
    match reason.kind:
        case "wins":
            return _("It wins the game.")
        case "should_win":
            return _("It should win the game this round.")
        case "saves":
            return _("It should keep {player} from winning this round.", player=names.player(players, number))
        case "fire":
            return _("It takes the fire score to {score}.", score=number)
        case "varans":
            return ngettext("It keeps {n} Varan away.", "It keeps {n} Varans away.", number)
        case "accepts":
            return ngettext(
                "It puts up with {n} Varan from the Fires that still burn.",
                "It puts up with {n} Varans from the Fires that still burn.",
                number,
            )
        case "denies":
            return _("It puts out Fires that a rival could have scored.")
        case "exposes":
            return _("It leaves Fires burning, to put out later or to send Varans to a rival.")
        case "tree":
            return _(
                "It takes the tree score to {score}, and gives {gifts} in every round.",
                score=number,
                gifts=_gifts(named),
            )
        case "gift":
            return _("It gives {gifts} in every round.", gifts=_gifts(named))
        case "line":
            (line,) = (line for line in box.FOREST_LINES if line.name == reason.names)
            return _("It completes {line} in every round.", line=names.forest_line(line))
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
            told = _("The next Help Line starts with {cards}.", cards=names.together(cards))
            has_gregarious = any(box.CARDS[name].solitary < 0 for name in named)
            return f"{told} {_('A gregarious symbol cancels a solitary one.')}" if has_gregarious else told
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
        case "room":
            return _(
                "One Fragment removes {card} and its solitary symbol, which makes room for more cards.",
                card=names.word(reason.names),
            )
        case "keep":
            return _("Dismissing {card} is not worth a Fragment.", card=names.word(reason.names))
        case "careful":
            return _("More cards do not look worth any risk of a third solitary, which costs an action.")
        case "bold":
            return _(
                "More {element} looks worth a risk of up to {risk}% of a third solitary, which costs an action.",
                risk=number,
                element=names.word(reason.names),
            )
        case "covered":
            return _(
                "A Fragment can remove a third solitary, so more {element} looks worth a risk of {risk}%.",
                risk=number,
                element=names.word(reason.names),
            )
        case "certain":
            return _(
                "A third solitary is certain, but more {element} looks worth more than the second action.",
                element=names.word(reason.names),
            )
        case "stepwise":
            return _("With a Fragment in hand, you may do better to draw one card and ask again.")
        case "twelve":
            return _("The flower score can reach 12, and one card too many could take that away.")
        case "when":
            return ngettext(
                "The line then had {n} card, {card}.",
                "The line then had {n} cards, the last of them {card}.",
                number,
                card=names.word(reason.names),
            )
        case kind:
            assert_never(kind)


def _gifts(trees: Sequence[str]) -> str:
    summed = names.gives([sum(amounts) for amounts in zip(*(box.TREES[tree].elements for tree in trees), strict=True)])
    return names.together([gift for gift in (summed, names.tree_effect(box.TWICE) * (box.TWICE in trees)) if gift])
