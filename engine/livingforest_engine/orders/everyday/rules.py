"""The everyday grammar: rules, applied in turn, that put one clause in the words of the order language.

A pattern is a regular expression over meanings, with `[...]` for what is optional and `<name>` for a class of words.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from livingforest_engine import components as box
from livingforest_engine.orders.vocabulary import TIME_UNITS

_CLASSES = {
    "n": [r"\d{1,3}"],
    "rest": [".+"],
    "m": [r"\d{1,3}"],
    "animal": box.CARDS,
    "other": box.CARDS,
    "element": box.ELEMENTS,
    "kind": box.TILE_KINDS,
    "tree": box.TREES,
    "cell": box.CELLS,
    "column": "bcde",
    "span": TIME_UNITS,
    "unit": ("CARD", "STEP", "MORE"),
    "how": ("safe", "risk", "until"),
    "these": ("varans", "busts"),
    "toward": ("TO", "ARROW", "A", "at", "until", "UP_TO"),
    "bonus": ("plant", "attract", "extinguish", "fragment"),
    "forward": ("FORWARD",),
    "fires": ("FIRES", "fire"),
    "standing": ("auto", "plan", "ahead"),
    "asked": ("status", "hint", "help", "rules", "rematch"),
}
_ARTICLE = "[THE | THAT | A | AN]"
_CARDS = "(CARD | CARDS)"
_FIRES = "(fire | FIRES)"

_RULES = {
    # Words that go together
    "(A | AN) <unit>": "1 {unit}",
    "<column> <n>": "{column}{n}",
    "^ <standing> NO $": "{standing} off",
    f"^ [TAKE] [THOSE] {_ARTICLE} <asked> [OF THE GAME] $": "{asked}",
    # Invitations
    "^ (SI | YES) [join | YES] $": "YES",
    "^ [SI] PLAY [THE GAME] $": "YES",
    "^ [SI] join [A] [THE | THEIR] [GAME] [at] $": "join",
    "^ decline [THE | THEIR] GAME $": "decline",
    # Fragments and steals
    f"^ [TAKE | draw | ROB] ({_ARTICLE} | 1 | ANOTHER) [MORE] fragment [TILE | MORE] $": "fragment",
    f"(steal | ROB) ({_ARTICLE} | 1 | THEIR) [TILE] [OF] <kind> [TILE] [FROM_THEM]": "steal {kind}",
    f"^ TAKE ({_ARTICLE} | THEIR) <kind> TILE [FROM_THEM] $": "steal {kind}",
    f"^ TAKE ({_ARTICLE} | THEIR) TILE OF <kind> $": "steal {kind}",
    "(steal | ROB) (ALL | WHICHEVER) [OF] <kind> [TILE]": "steal any {kind}",
    f"or {_ARTICLE} <kind> [TILE] $": "or {kind}",
    # How many cards
    "^ draw ONCE": "draw 1",
    "^ [TAKE] ROB": "draw",
    f"^ (draw | DEAL | TAKE) THE [ALL] safe {_CARDS}": "draw safe",
    "^ (draw | DEAL | TAKE) [ALL] [THE | THOSE] (safe CARDS | CARDS safe)": "draw safe",
    f"^ [TAKE | DEAL] <n> (MORE [{_CARDS}] | {_CARDS} [MORE])": "draw {n}",
    "^ [TAKE | DEAL] (ANOTHER [1 | CARD] [MORE] | CARD) $": "draw",
    f"^ (DEAL | TAKE ANOTHER) <n> [{_CARDS}] $": "draw {n}",
    "^ (DEAL AN | draw (AN | CARD | [1 CARD] AGAIN | ANOTHER [1 | CARD] [MORE])) $": "draw",
    "^ DEAL <how>": "draw {how}",
    "^ draw twice [MORE]": "draw 2",
    f"^ draw (UP_TO | until) <n> {_CARDS} [MORE]": "draw {n}",
    "^ draw UP_TO <n> [MORE] $": "draw {n}",
    f"^ draw [ANOTHER] <n> [MORE] [{_CARDS} | TIMES] [MORE]": "draw {n}",
    # How far to draw
    "WHILE [IS] safe": "safe",
    "(until | UP_TO) [LEAD] (HAVE | TAKE | IS)": "until",
    "AT_LEAST <n>": "{n}",
    "<n> OF <element>": "{n} {element}",
    "UP_TO <n> <element>": "until {n} {element}",
    f"[THE | THOSE] {_FIRES} [IS] covered": "covered",
    f"covered [THE | THOSE] {_FIRES}": "covered",
    "until LEAD covered": "until covered",
    "^ stop [(IF | SI) [THE] [risk]] [IS] over [THE | AN] <n> [PERCENT] [OF] [risk] $": "stop over {n}",
    f"[WITH | at | UP_TO | until] {_ARTICLE} [max] risk [max] [IS] [OF | UP_TO | until] [THE | AN] <n> [PERCENT]": (
        "risk {n}"
    ),
    f"[WITH | at | UP_TO | until | A] {_ARTICLE} [max] <n> PERCENT [OF] [risk] [max]": "risk {n}",
    "^ draw CARDS <how>": "draw {how}",
    # Dismissing and stopping
    "dismiss [ALL] [THE | THOSE] <these>": "dismiss {these}",
    f"^ USE ({_ARTICLE} | 1) fragment (TO | stop) dismiss": "dismiss",
    f"^ (dismiss [THE | THAT] [LAST] [CARD | 1]) [(WITH | USE) {_ARTICLE} fragment] $": "dismiss",
    f"^ dismiss [A] [THE | THAT] [LAST] <animal> [CARD] [(WITH | USE) {_ARTICLE} fragment] $": "dismiss {animal}",
    "^ [HERE] (stop | STAY) [HERE] $": "stop",
    # Animals
    f"^ TAKE [A] {_ARTICLE} [CARD OF [THE]] <animal>": "attract {animal}",
    f"[BOTH] [A] {_ARTICLE} [CARD OF [THE]] <animal> [CARD]": "{animal}",
    "^ attract AMONG": "attract from",
    "^ attract <animal> or <other> $": "attract {animal} or attract {other}",
    # Fires
    "^ PUT [ALL] [THE | THOSE] FIRES out $": "extinguish max",
    f"^ extinguish [A] [ALL] [THE | THOSE] max [OF] [{_FIRES}] [POSSIBLE] $": "extinguish max",
    f"^ extinguish [THE | THOSE] {_FIRES} [A] [THE] max $": "extinguish max",
    f"^ extinguish ((ALL | BOTH) [THE | THOSE] [{_FIRES}] | THOSE ALL | [THE | THOSE] FIRES | THE fire) [POSSIBLE] $": (
        "extinguish max"
    ),
    "^ extinguish [THE | THOSE] <n> and [THE] <m> FIRES $": "extinguish {n} {m}",
    "^ extinguish [THE | THOSE] FIRES [OF] [VALUE] <n>": "extinguish {n}",
    # Trees
    "^ at <cell> [LEAD] plant <rest>": "plant {rest} at {cell}",
    f"^ (plant | PUT) ({_ARTICLE} | 1) [tree [OF]] <element> [OF] [VALUE] <n> [tree]": "plant {element}{n}",
    "^ (plant | PUT) THE <n> <element> [tree]": "plant {element}{n}",
    f"^ (plant | PUT) ({_ARTICLE} | 1) [tree [OF]] <tree> [tree]": "plant {tree}",
    f"^ plant {_ARTICLE} [tree OF] <element> [tree]": "plant {element}",
    "(at | TO | ARROW) [THE] [CELL | STEP] <cell>": "at {cell}",
    f"^ plant at <cell> {_ARTICLE} [tree [OF]]": "plant {cell}",
    f"^ {_ARTICLE} <tree> at <cell> $": "plant {tree} {cell}",
    # Steps
    "^ GO FORWARD": "move",
    "^ [GO | TAKE] <n> STEP": "move {n}",
    "^ move [[A] THE SPIRIT] [FORWARD] [BY] <n> [STEP] [FORWARD]": "move {n}",
    "^ move AN $": "move 1",
    "^ (move | GO) [THE SPIRIT] TO [THE] [STEP] [VALUE] <n>": "move to {n}",
    "^ move [THE SPIRIT] TO [THE BONUS OF | THE [NEAREST]] <bonus> [BONUS | STEP]": "move to {bonus}",
    # Ending a turn
    "^ skip THAT $": "skip",
    "^ (skip | decline | pass (at | OF) | FORGO) [THE | THAT] BONUS $": "skip",
    "^ (pass [OF | at] | END) [THE] [REST] [THE] (turn | THIS_TURN) $": "pass",
    "^ pass [at] THE REST [ACTION] $": "pass",
    "^ undo [THAT | THE [ACTION]] $": "undo",
    "^ away [FOR] (A | AN) <span>": "away 1 {span}",
    "^ away FOR <n>": "away {n}",
    "(WITH | at) [THE] autopilot": "autopilot",
}
# Within an order that begins with one of these verbs.
_RULES_OF = {
    "extinguish": {
        "(THE | AN | OF) [VALUE] <n> fire": "{n}",
        "(THE | AN) [fire] [OF] [VALUE] <n>": "{n}",
        "(fire [OF] | and OF) [VALUE] <n>": "{n}",
    },
    "draw": {"stop": "\n stop"},  # the one order that needs nothing before it to set it apart
}


class Trap(NamedTuple):
    """A clause that looks like an order, and may well mean another."""

    reason: str
    word: str  # the meaning to blame
    readings: tuple[str, ...] = ()


# Here a trap's `word` names the class in its pattern.
_TRAPS = {
    "^ (move | GO) [THE SPIRIT] [FORWARD] <toward> [THE] [STEP | VALUE] <n>": Trap("not_steps", "toward"),
    "^ <forward> <n>": Trap("ahead_before_number", "forward"),
    "^ draw [<how> | <n>] <forward> $": Trap("ahead_comes_first", "forward", ("ahead draw safe",)),
    "^ extinguish [THE | THOSE] [<n> | A | AN] <fires> $": Trap("fires_counted", "fires", ("extinguish max",)),
}


def rewritten(words: Sequence[str]) -> list[str]:
    """The clause as one order, or seldom two. Words that no rule uses stay as they are."""
    text = _applied(_rules_for(None), " ".join(words) + " ")
    if len(words) > 2 and (verb := text.partition(" ")[0]) in _RULES_OF:
        text = _applied(_rules_for(verb), text)
    return [order.strip() for order in text.split("\n")]


def trap_in(order: str) -> Trap | None:
    for pattern, trap in _TRAPS.items():
        if found := _compiled(pattern).search(order + " "):
            return trap._replace(word=found[trap.word])
    return None


def _applied(rules: list[tuple[re.Pattern[str], str]], text: str) -> str:
    for pattern, result in rules:
        if pattern.search(text):
            text = pattern.sub(result, text)
    return text


@cache
def _rules_for(verb: str | None) -> list[tuple[re.Pattern[str], str]]:
    rules = _RULES_OF[verb] if verb else _RULES
    return [(_compiled(pattern), re.sub(r"{(\w+)}", r"\\g<\1>", result) + " ") for pattern, result in rules.items()]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """For a text in which a space follows every word."""

    def translated(piece: re.Match[str]) -> str:
        if name := piece["name"]:
            return f"(?P<{name}>{'|'.join(_CLASSES[name])}) "
        return {"[": "(?:", "]": ")?", "(": "(?:", " ": ""}.get(piece[0], f"{piece[0]} ")

    return re.compile(
        ("" if pattern[0] == "^" else r"(?<!\S)") + re.sub(r"<(?P<name>\w+)>|\w+|[\[\]( ]", translated, pattern)
    )
