"""What to ask about a reply with a line in doubt: the line, the word, and the whole reply as likely meant."""

from collections.abc import Sequence
from typing import NamedTuple

from livingforest_engine.orders.commands import Join, Say
from livingforest_engine.orders.kinds import Action, DrawOrder, Order
from livingforest_engine.orders.parse import parse, steps_of, why_unreadable
from livingforest_engine.orders.phrased import PhrasedCommand
from livingforest_engine.orders.statements import statements
from livingforest_engine.orders.verbatim import quoted
from livingforest_engine.rules.refusals import UnreadableOrder
from livingforest_service.inbox.reading.placing import FIRST_LINE_ONLY
from livingforest_service.inbox.reading.shapes import Shape, as_prose, shape_of
from livingforest_service.model.incoming_mail import Unclear

NO_COMMENT = "\uff03"  # looks like `#`, and starts none
_LONGEST_LINE = 160  # characters that are quoted back
_LONGEST_WORD = 80  # the same, of the word or phrase to blame
_LONGEST_OFFER = 2000  # characters of a reading
_MOST_GUESSED = 4  # lines; guessing is slow, and past this it would be no use
_OFFERED_AS_TYPED = ("under_prose", "first_line_only", "in_signature", "order_or_prose")


class Doubted(NamedTuple):
    text: str
    word: str  # for which it is no prose
    reason: str = ""  # if the parser's own will not do
    has_opening: bool = False  # a word such as `name` at its start is meant as that order


def lacks_colon(text: str) -> bool:
    """By mail `say` needs one, since "Say hi to Ana" is prose."""
    return any(
        each.said is not None and not line[: len(line) - len(each.said)].rstrip().endswith(":")
        for line in text.splitlines()
        for each in statements(line)
    )


def what_to_ask(pieces: Sequence[str | Doubted]) -> Unclear | None:
    """`pieces` are the lines that were understood and those in doubt, in their order."""
    doubted = [piece for piece in pieces if isinstance(piece, Doubted)]
    understood = [piece for piece in pieces if isinstance(piece, str)]
    if not doubted or (not understood and all(piece.reason == "second_thought" for piece in doubted)):
        return None
    found = {piece: _refusal_and_readings(piece) for piece in doubted[:_MOST_GUESSED]}
    first, (refusal, readings) = next(iter(found.items()))
    best = {piece: guesses[0] for piece, (_, guesses) in found.items() if guesses}
    likely = [
        _spelt([piece if isinstance(piece, str) else (best | {first: reading}).get(piece, "") for piece in pieces])
        for reading in readings
    ]
    if all(piece.reason == "more_entrants" for piece in doubted):
        likely = [_spelt(_as_one_list(pieces))]
    refusal.order = " ".join(first.text.split())[:_LONGEST_LINE]
    word = refusal.facts.get("unknown") or refusal.facts.get("word") or first.word[:_LONGEST_WORD]
    refusal.facts.pop("likely", None)  # of the one line, which sent alone would be half of the message
    rest = _spelt(understood) if len(doubted) == 1 else ""
    likely = [each for each in likely if each not in ("", rest)]
    return Unclear(refusal=refusal.as_data(), word=word.replace(NO_COMMENT, "#"), likely=likely, rest=rest)


def _as_one_list(pieces: Sequence[str | Doubted]) -> list[str]:
    """With each line in doubt as more of the players above it."""
    lines: list[str] = []
    for piece in pieces:
        lines.append(piece if isinstance(piece, str) else f"{lines.pop()}, {piece.text}")
    return lines


def _refusal_and_readings(piece: Doubted) -> tuple[UnreadableOrder, list[str]]:
    if piece.reason:
        refusal = UnreadableOrder(piece.reason, word=piece.word[:_LONGEST_WORD])
        return refusal, [piece.text] if piece.reason in _OFFERED_AS_TYPED else []
    parts = list(statements(piece.text.replace("#", NO_COMMENT)))
    if not piece.has_opening:
        parts = list(map(as_prose, parts))
    spelt = [part.text if part.said is None else str(Say(part.said)) for part in parts]
    unread = [place for place, part in enumerate(parts) if steps_of(part) is None]
    if not unread:
        return UnreadableOrder("say_needs_colon", word=parts[-1].text[:_LONGEST_WORD]), ["\n".join(spelt)]
    refusal = why_unreadable(parts[place := unread[0]])
    readings = refusal.facts.get("readings") or refusal.facts.get("likely", [])
    kept = ["" if each in unread else text for each, text in enumerate(spelt)]
    return refusal, ["\n".join([*kept[:place], reading, *kept[place + 1 :]]) for reading in readings]


def _spelt(lines: Sequence[str]) -> str:
    """In English and on one line, with orders such as `new` first and all chat last. Nothing if it is no use."""
    try:
        orders = parse("\n".join(lines))
    except UnreadableOrder:
        return ""
    if all(any(isinstance(order, kind) for order in orders) for kind in (DrawOrder, Action)):
        return ""  # no turn takes both
    orders = [order for place, order in enumerate(orders) if order != Join() or Join() not in orders[:place]]
    said = " ".join(order.text for order in orders if isinstance(order, Say))
    orders.sort(key=lambda order: not (isinstance(order, PhrasedCommand) and order.verb in FIRST_LINE_ONLY))
    offer = "; ".join(
        [*(_plainly(order) for order in orders if not isinstance(order, Say)), *([str(Say(said))] if said else [])]
    )
    return offer if len(offer) <= _LONGEST_OFFER else ""


def _plainly(order: Order) -> str:
    """So that it is not asked about again."""
    if isinstance(order, PhrasedCommand) and shape_of(str(order)) is not Shape.ORDER:
        return order.spelt(quoted)
    return str(order)
