"""A statement cut into clauses, one for each order, with its courtesies taken out."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from livingforest_engine.orders.everyday.rules import rewritten
from livingforest_engine.orders.everyday.tokens import Token
from livingforest_engine.orders.verbs import STANDING_VERBS, VERBS
from livingforest_engine.orders.vocabulary import PARTICLES, PARTICLES_AFTER, fold

ANY_VERB = frozenset((*VERBS, "ROB", "STAY", "TAKE", "DEAL", "PUT", "GO", "END", "USE", "PLAY", "FORGO"))
_JOINTS = ("PAUSE", "PERIOD", "THEN", "and", "or")
UNSAID = frozenset(("FILLER", "THANKS", "PLEASE"))
_ASIDES = UNSAID | {"LAUGH", "SORRY", "GREETING", "YES", *_JOINTS}
_OPENERS = ("LEAD", "IS")  # the last as in "I'm stopping"
_AHEAD = ("ahead", "adelantar", "adelanto")
_HABITS = {spelling: habit for habit in PARTICLES_AFTER["ahead"] for spelling in (habit, PARTICLES[habit])}
_LONGEST_NAME = 2  # words
# The meanings that no rule uses up, each with its reason for refusal. The first that applies is given.
NEVER_PLAYS = {
    "NOT": "denial",
    "NO": "denial",
    "QUESTION": "question",
    "CAN_YOU": "question",
    "MAYBE": "maybe",
    "IF": "condition",
    "SI": "condition",
    "LATER": "not_now",
    "PAST": "past_tense",
    "SORRY": "second_thought",
}


def orders_in(tokens: Sequence[Token]) -> list[str]:
    """In the words of the order language, as far as the rules can put them so. A mere assent is "YES"."""
    orders = [order for clause in clauses(tokens) for order in orders_of(clause)]
    # Beside `stop` or `pass`, "that's all" can add nothing.
    return [order for order in orders if order != "DONE" or not {"stop", "pass"} & {*orders}]


def clauses(tokens: Sequence[Token]) -> list[list[str]]:
    """The meanings of each. A clause that begins with "or" is an alternative to the one before."""
    found: list[list[str]] = []
    joints: set[str] = set()
    for is_joint, group in groupby(_in_tone(list(_without_names(tokens))), key=lambda token: token.meaning in _JOINTS):
        if is_joint:
            joints |= {token.meaning for token in group}
        elif words := _without_courtesies(_with_pictures_read(_with_ahead_read(list(group))), is_first=not found):
            if found and not joints & {"PERIOD", "THEN"} and _goes_on(found[-1], words):
                found[-1] += [*sorted(joints & {"and", "or"}), *words]
            elif found and not joints & {"THEN", "and", "or"} and _may_repeat(found[-1], words):
                found[-1] += ["REPEAT", *words]
            else:
                found.append([*joints & {"or"}, *words])
            joints = set()
    if left_open := (joints & {"or"} if "THEN" in joints else joints & {"and", "or"}):
        found.append(sorted(left_open))  # the rest has been lost
    return found


def orders_of(clause: list[str]) -> list[str]:
    before = clause[:1] if clause[0] == "or" else []
    words = clause[len(before) :]
    if len(words) > 1 and words[0] in STANDING_VERBS and words[1] not in ("off", "NO", *_HABITS.values()):
        before.append(words.pop(0))
    first, *others = rewritten(_without_openers(words))
    return [" ".join([*before, first]), *others]


def _without_names(tokens: Sequence[Token]) -> Iterator[Token]:
    """Whoever is greeted or thanked, or signs after that."""
    room = 0
    for token in tokens:
        is_name = not token.is_known and token.spelt.istitle() and token.spelt.isalpha()
        if room and (is_name or token.meaning in ("EVERYONE", "ALL", "HERE")):
            room -= 1
            continue
        if token.meaning != "PAUSE":
            room = _LONGEST_NAME if token.meaning in ("GREETING", "THANKS") else 0
        yield token


def _in_tone(tokens: list[Token]) -> Iterator[Token]:
    """The words whose meaning depends on the rest of the statement."""
    says_please = any(token.meaning == "PLEASE" for token in tokens)
    telling = [place for place, token in enumerate(tokens) if token.meaning not in _ASIDES]
    for place, token in enumerate(tokens):
        match token.meaning:
            case "CAN_YOU" if says_please:  # a request, and no question
                yield token._replace(meaning="LEAD")
            case "LAUGH" if len(telling) != 1:  # "haha stop" is no order
                pass
            case "SORRY" if not (telling and telling[0] < place < telling[-1]):
                pass
            case _:
                yield token


def _goes_on(clause: list[str], words: list[str]) -> bool:
    """As "and the raven" does."""
    return ANY_VERB.isdisjoint(words) and words not in (["DONE"], ["YES"]) and clause not in (["YES"], ["SI"])


def _may_repeat(clause: list[str], words: list[str]) -> bool:
    """A draw and then "two cards, please" may be one order said twice, or two. As one clause it is refused."""
    earlier, later = orders_of(clause)[-1], orders_of(words)[0]
    if not (earlier.startswith("draw") and later.startswith("draw")):
        return False
    return {"draw", "ROB"}.isdisjoint(words) or (earlier == "draw" and later != earlier and "LEAD" in clause)


def _with_ahead_read(tokens: list[Token]) -> list[Token]:
    """It is the order only as the first word of its clause, and not in "Go ahead", "I'm ahead" or "Adelanto 2"."""
    first, *rest = tokens
    if fold(first.spelt) not in _AHEAD:
        return tokens
    if rest and (habit := _HABITS.get(fold(rest[0].spelt))):
        rest[0] = rest[0]._replace(meaning=habit, is_known=True)
    elif rest and (rest[0].meaning.isdecimal() or (first.meaning == "move" and rest[0].meaning not in ANY_VERB)):
        return tokens
    return [first._replace(meaning="ahead"), *rest]


def _with_pictures_read(tokens: list[Token]) -> list[str]:
    """A picture is its animal where nothing else could be. Beside another's name it is unclear, and stays."""
    if all(token.meaning in ("attract", "TAKE", "THE", "A", "AN", "PICTURE") for token in tokens[-3:]):
        return [token.spelt if token.meaning == "PICTURE" else token.meaning for token in tokens]
    is_attracting = any(token.meaning in ("attract", "TAKE") for token in tokens)
    return [token.meaning for token in tokens if token.meaning != "PICTURE" or is_attracting]


def _without_courtesies(meanings: list[str], *, is_first: bool) -> list[str]:
    words = [word for word in meanings if word not in UNSAID]
    if "THIS_TURN" in words and not {"skip", "END", "FORGO"} & {*words}:
        words.remove("THIS_TURN")
    if is_first and "FIRST" in words:  # anywhere else it would change the order of the orders
        words.remove("FIRST")
    if "YES" in words and {*words} - {"YES", "GREETING", "SI"}:
        words = [word for word in words if word != "YES"]
    while words[:1] == ["GREETING"]:
        words.pop(0)
    return [] if words == ["LEAD"] else words


def _without_openers(words: list[str]) -> list[str]:
    while len(words) > 1 and (words[0] in _OPENERS or (words[0] == "TAKE" and words[1] in ANY_VERB - {"fragment"})):
        words = words[1:]
    return words
