"""Whatever is in the table of orders is in the parser, the guide, the client and the manual, and nothing else is."""

import re
import shlex
from pathlib import Path
from typing import get_args

import pytest

from livingforest_client.commands import NAMES
from livingforest_client.terminal.completion import completions
from livingforest_engine import UnreadableOrder
from livingforest_engine.orders import commands, kinds
from livingforest_engine.orders.parse import parse
from livingforest_engine.orders.verbs import GAME_VERBS, ORDERS, Scope, verbs_in
from livingforest_engine.orders.vocabulary import MEANINGS_IN_PLACE, fold
from tests.client.shell import Shell

KINDS = {
    Scope.DRAW: kinds.DrawOrder,
    Scope.ACTION: kinds.Action,
    Scope.STANDING: kinds.Standing | kinds.Ahead,
    Scope.TABLE: commands.TableOrder,
    Scope.ACCOUNT: commands.AccountOrder,
    Scope.QUESTION: commands.Question,
    Scope.NEW: commands.New,
    Scope.CLUB: commands.ClubOrder,
}
GUIDE = [
    order.strip().replace("ID", "k3f9xq2w")
    for entry in ORDERS.values()
    for example in entry.guide
    for order in example.split(";")
]
each_verb = pytest.mark.parametrize("verb", ORDERS)


def examples_of(verb):
    from_help = [" ".join(shlex.split(example, comments=True)) for example in ORDERS[verb].examples]
    return from_help + [order for order in GUIDE if order.split()[0].rstrip(":") == verb]


@each_verb
def test_each_example_reads_as_an_order_of_its_scope_and_spells_back(verb):
    assert examples_of(verb)
    for example in examples_of(verb):
        (order,) = parse(example)
        assert isinstance(order, KINDS[ORDERS[verb].scope])
        assert str(order).startswith(verb)
        assert parse(str(order)) == [order]


@each_verb
def test_each_verb_is_in_the_guide_the_client_and_the_manual(verb, tmp_path):
    manual = (Path(__file__).parent.parent / "docs" / "orders.md").read_text()
    assert verb in " ".join(GUIDE).replace(":", "").split()
    assert {verb, *ORDERS[verb].spanish.split()} <= set(re.findall(r"\w+", manual))
    assert MEANINGS_IN_PLACE[fold(ORDERS[verb].spanish).split()[0]] == verb
    assert verb in NAMES
    assert verb in Shell(tmp_path).ok("__complete", "forest play ").split()


def test_the_prompt_offers_the_orders_that_are_no_moves_as_the_table_says():
    prompted = [verb for verb, entry in ORDERS.items() if entry.is_prompted and verb not in GAME_VERBS]
    assert completions("", "", [], [], []) == sorted(prompted)


def test_each_command_has_one_class_in_one_scope():
    scopes = (Scope.TABLE, Scope.ACCOUNT, Scope.QUESTION, Scope.NEW, Scope.CLUB)
    listed = [kind.verb for scope in scopes for kind in get_args(KINDS[scope]) or [KINDS[scope]]]
    defined = [kind.verb for kind in vars(commands).values() if isinstance(kind, type) and hasattr(kind, "verb")]
    assert sorted(listed) == sorted(defined) == sorted(verbs_in(*scopes))


@pytest.mark.parametrize("scope", Scope)
def test_a_verb_that_no_reader_knows_is_never_taken_for_another(scope, monkeypatch):
    monkeypatch.setitem(ORDERS, "dance", ORDERS["pass"]._replace(scope=scope))
    with pytest.raises((KeyError, UnreadableOrder)):
        parse("dance")
