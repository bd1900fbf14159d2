"""A statement read as people write, or refused with the word to blame and what it most likely meant."""

import re

from livingforest_engine.orders.collecting import spelling_of
from livingforest_engine.orders.commands import Join, Question
from livingforest_engine.orders.everyday.clauses import NEVER_PLAYS, orders_in
from livingforest_engine.orders.everyday.guessing import likely_readings
from livingforest_engine.orders.everyday.rules import trap_in
from livingforest_engine.orders.everyday.tokens import Token, has_more_pieces, tokens_of
from livingforest_engine.orders.statements import Statement, statements
from livingforest_engine.orders.steps import Step, exact_steps
from livingforest_engine.orders.vocabulary import MEANINGS, fold
from livingforest_engine.rules.refusals import UnreadableOrder

_LONGEST_WORD = 40  # that is quoted back
_MOST_PIECES = 400  # words and marks


def everyday_steps(statement: Statement) -> list[Step] | None:
    if (tokens := _tokens(statement)) is None:
        return None
    told = [token for token in tokens if token.meaning != "QUESTION"]
    steps = _steps_if_readable(orders_in(told))
    if len(told) < len(tokens) and not (steps and all(isinstance(step, Question) for step in steps)):
        return None  # of all orders, only one such as `help` may be asked for
    return steps


def everyday_refusal(statement: Statement) -> UnreadableOrder:
    """For a statement that has no steps. Its facts have the `word` to blame, if one is, and the `likely` readings."""
    if (tokens := _tokens(statement)) is None:
        return statement.refusal("too_many_marks", limit=_MOST_PIECES)
    orders = orders_in(tokens)
    left = {word for order in orders for word in order.split()}

    def spelt(meaning: str) -> str:
        found = (token.spelt for token in tokens if fold(token.meaning) == fold(meaning))
        return next(found, meaning)[:_LONGEST_WORD]

    if hedge := next((meaning for meaning in NEVER_PLAYS if meaning in left), None):
        likely = likely_readings(tokens, _steps_if_readable)
        return statement.refusal(NEVER_PLAYS[hedge], word=spelt(hedge), likely=likely)
    if "REPEAT" in left:
        return statement.refusal("maybe_repeated")
    for place, order in enumerate(orders):
        if trap := trap_in(order):
            # With the orders beside it, since the reading alone would be half of the statement.
            mended = ([*orders[:place], reading, *orders[place + 1 :]] for reading in trap.readings)
            likely = [text for each in mended if (text := spelling_of(_steps_if_readable(each) or []))]
            return statement.refusal(trap.reason, word=spelt(trap.word), likely=likely)
    try:
        _steps(orders)
    except UnreadableOrder as refusal:
        reason, facts = refusal.reason, refusal.facts
    if facts.get("word"):
        facts["word"] = spelt(facts["word"])
    if stranger := next((token for token in tokens if not token.is_known and token.meaning in left), None):
        facts["unknown"] = stranger.spelt[:_LONGEST_WORD]
    if "readings" not in facts:
        facts["likely"] = likely_readings(tokens, _steps_if_readable)
    return statement.refusal(reason, **facts)


def _tokens(statement: Statement) -> list[Token] | None:
    text = "\n".join(" ".join(line.split()) for line in statement.lines)
    return None if has_more_pieces(text, _MOST_PIECES) else tokens_of(text)


def _steps(orders: list[str]) -> list[Step]:
    yes: list[Step] = [Join(is_mere_yes=True)] if "YES" in orders else []
    # A new line lets an alternative or a steal go on with the order before it, and a `;` lets nothing.
    exact = "".join(
        ("\n" if order.startswith(("or ", "steal ")) else "; ") + order for order in orders if order != "YES"
    )
    # The exact reader passes over case, so it could take an unused meaning for a word of its own.
    if left := next((word for word in re.findall(r"\w+", exact) if word.isupper() and word.lower() in MEANINGS), None):
        raise UnreadableOrder("unexpected_word", word=left)
    # An order such as `name` takes its text as typed, and these are only the meanings of the words.
    return yes + [step for statement in statements(exact) for step in exact_steps(statement._replace(phrased=None))]


def _steps_if_readable(orders: list[str]) -> list[Step] | None:
    try:
        return _steps(orders)
    except UnreadableOrder:
        return None
