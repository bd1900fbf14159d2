"""What a refused statement most likely meant. A guess is only ever offered, and never played."""

from collections.abc import Callable, Iterator, Sequence

from livingforest_engine import components as box
from livingforest_engine.orders.collecting import spelling_of
from livingforest_engine.orders.everyday.clauses import ANY_VERB, NEVER_PLAYS, clauses, orders_of
from livingforest_engine.orders.everyday.tokens import Token
from livingforest_engine.orders.kinds import Action, DrawOrder
from livingforest_engine.orders.steps import Step
from livingforest_engine.orders.verbs import VERBS
from livingforest_engine.orders.vocabulary import MEANINGS, one_slip_from, spellings_of

_LONGEST = 30  # tokens; each guess at a clause runs all the rules
# The verb that goes with a piece, for a clause that has no verb of ours.
_VERB_FOR = {
    **dict.fromkeys(box.CARDS, "attract"),
    **dict.fromkeys((*box.TREES, *box.CELLS), "plant"),
    **dict.fromkeys(("fire", "FIRES"), "extinguish"),
    **dict.fromkeys(("CARD", "CARDS"), "draw"),
    "STEP": "move",
}
_SPELLINGS_OF_VERBS = spellings_of(*VERBS)
_ALONE = {"extinguish": "extinguish max", "draw": "draw", "ROB": "draw"}

Read = Callable[[list[str]], list[Step] | None]  # None for orders that it cannot read


def likely_readings(tokens: Sequence[Token], read: Read) -> list[str]:
    """In English: with slips mended, and without the words that nothing explains."""
    if len(tokens) > _LONGEST or any(token.meaning == "OUT_OF_ORDER" for token in tokens):
        return []
    known = [token for token in _mended(_after_denials(tokens)) if token.meaning not in NEVER_PLAYS]
    orders: list[str] = []
    for clause in clauses(known):
        if clause != ["DONE"]:
            orders += next((guess for guess in _guesses(clause) if read(orders + guess)), [])
    steps = read(orders) or []
    spelt = " ".join(map(str, steps))
    if any(_is_telling(token.meaning) and token.meaning not in spelt for token in known):
        return []  # it would be some other order
    endings = [""]
    if any(token.meaning == "DONE" for token in tokens) and not {"stop", "pass"} & {*orders}:
        is_drawing, is_acting = (any(isinstance(step, kind) for step in steps) for kind in (DrawOrder, Action))
        endings = ["stop"] * (not is_acting) + ["pass"] * (not is_drawing)
    readings = (spelling_of(read([*orders, ending]) or [] if ending else steps) for ending in endings)
    return list(filter(None, readings))


def _is_telling(meaning: str) -> bool:
    return meaning in box.CARDS or meaning in box.TREES or (meaning.isdecimal() and meaning != "1")


def _after_denials(tokens: Sequence[Token]) -> Sequence[Token]:
    """A denial or a correction may be about all that stands before it, and about the rest of its own clause."""
    start, is_denying = 0, False
    for place, token in enumerate(tokens):
        is_denying = token.meaning in ("NO", "NOT", "SORRY") or (
            is_denying and token.meaning not in ("PAUSE", "PERIOD")
        )
        start = place + 1 if is_denying else start
    return tokens[start:]


def _mended(tokens: Sequence[Token]) -> Iterator[Token]:
    is_one_off = sum(not token.is_known for token in tokens) == 1  # among other strange words, it is no slip
    for place, token in enumerate(tokens):
        if token.is_known:
            yield token
        elif is_one_off and (meant := one_slip_from(token.meaning, MEANINGS if place else _SPELLINGS_OF_VERBS)):
            yield token._replace(meaning=MEANINGS[meant], is_known=True)


def _guesses(clause: list[str]) -> Iterator[list[str]]:
    """Whole, and then from its verb on and ever shorter."""
    joint, words = (clause[:1], clause[1:]) if clause[0] == "or" else ([], clause)
    yield orders_of(clause)
    verb = next((place for place, word in enumerate(words) if word in ANY_VERB), None)
    piece = next((place for place, word in enumerate(words) if word in _VERB_FOR), None)
    starts = [words[verb:]] if verb is not None else []
    if "TAKE" in words and words[-1] in box.TILE_KINDS:
        starts.append(["steal", words[-1]])
    if piece is not None and not {"pass", "skip", "stop"} & {*words}:
        has_count = piece > 0 and words[piece - 1].isdecimal()
        starts.append([_VERB_FOR[words[piece]], *words[piece - has_count :]])
    for start in starts:
        for end in range(len(start), 1, -1):
            yield orders_of([*joint, *start[:end]])
    for start in starts:
        yield orders_of([*joint, *_ALONE.get(start[0], start[0]).split()])
