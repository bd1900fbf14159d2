"""Whether an order such as `name` or `new` counts, by its shape and by where in a reply it stands."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from livingforest_engine.orders.openings import Phrased
from livingforest_engine.orders.verbatim import is_address_or_bot, is_quoted, words_in
from livingforest_engine.orders.verbs import CLUB_VERBS
from livingforest_service.inbox.reading.shapes import FREE_TEXT, Shape, is_deliberate, is_label, sets_a_season

FIRST_LINE_ONLY = ("new", "name")


class Place(NamedTuple):
    is_first: bool
    shares_line: bool  # with other sentences
    starts_paragraph: bool
    is_under_prose: bool  # or under a closing word; a greeting is neither
    is_under_name: bool
    is_under_orders: bool
    heads_signature: bool  # contact details follow, with no name or closing word between
    is_beside_orders: bool  # the reply has some of another kind, such as `join`
    is_beside_move: bool


class Verdict(Enum):
    PROSE = auto()
    COUNTS = auto()
    # Asked about, for the reason of that name.
    FIRST_LINE_ONLY = auto()
    IN_SIGNATURE = auto()
    ORDER_OR_PROSE = auto()


def verdict(shape: Shape, openings: Sequence[Phrased], place: Place) -> Verdict:
    if not _may_be_meant(shape, openings, place):
        return Verdict.PROSE
    if not place.is_first and any(each.verb in FIRST_LINE_ONLY for each in openings):
        return Verdict.FIRST_LINE_ONLY
    if place.is_under_name:
        return Verdict.IN_SIGNATURE
    # On its own, a word that is no player or zone is refused, and that spoils nothing.
    is_risky = place.is_beside_orders or any(each.verb in FREE_TEXT for each in openings)
    stands_apart = place.starts_paragraph and shape is Shape.LIKE_A_SIGNATURE
    may_be_a_job = not place.is_first and any(
        each.verb == "title" and (is_label(each) or stands_apart) for each in openings
    )
    may_be_advice = (place.shares_line or not place.is_first) and any(map(_may_be_advice, openings))
    if shape is Shape.DOUBTFUL or (shape is Shape.LIKE_PROSE and is_risky) or may_be_a_job or may_be_advice:
        return Verdict.ORDER_OR_PROSE
    return Verdict.COUNTS


def _may_be_meant(shape: Shape, openings: Sequence[Phrased], place: Place) -> bool:
    verbs = {each.verb for each in openings}
    deliberate, labelled = all(map(is_deliberate, openings)), any(map(is_label, openings))
    if place.is_beside_move and any(map(_may_be_about_a_move, openings)):
        return False
    if verbs <= {*CLUB_VERBS} and _may_be_signing(shape, openings, place):
        return False
    if place.is_under_name:  # only as a postscript
        return shape is Shape.ORDER and not labelled and (deliberate or place.starts_paragraph or "new" in verbs)
    match shape:
        case Shape.PROSE:
            return False
        case Shape.DOUBTFUL:
            return deliberate or not labelled or (place.is_first and not place.heads_signature)
        case Shape.LIKE_PROSE:
            if place.is_beside_orders:
                return bool(verbs & {"name", "timezone"}) or (deliberate and "new" in verbs)
            # The addresses under `Season new` are its players.
            heads_signature = place.heads_signature and not any(map(sets_a_season, openings))
            return deliberate or not (place.is_under_prose or heads_signature)
        case Shape.LIKE_A_SIGNATURE:
            if place.is_first:
                return not place.heads_signature or verbs <= {"games", "cards"}
            if verbs & {*FIRST_LINE_ONLY, "title"}:
                return not (place.heads_signature or place.is_under_prose or place.is_beside_orders)
            return not (place.heads_signature or (labelled and place.is_under_prose))
        case Shape.ORDER:
            return True


def _may_be_about_a_move(phrased: Phrased) -> bool:
    """As "replace 2 with 3" is under `draw 2`. A game that has moves has no seats to fill."""
    return phrased.verb in ("invite", "replace") and not any(map(is_address_or_bot, words_in(phrased.text)))


def _may_be_signing(shape: Shape, openings: Sequence[Phrased], place: Place) -> bool:
    """As "Player One" and "Lobby" may. No move waits on a question about such a line."""
    is_a_heading = shape is not Shape.ORDER and not all(map(is_deliberate, openings))
    return (place.is_under_name and place.is_beside_move) or (is_a_heading and place.is_under_orders)


def _may_be_advice(phrased: Phrased) -> bool:
    """As in "Ana is about to win. Block Ana!"."""
    return phrased.verb == "block" and not (is_deliberate(phrased) or is_quoted(phrased.text))
