"""A name or a title on the command line is one text, or is refused."""

import pytest

from livingforest_engine.orders.commands import Invite, Name, Quiet, Replace, TimeZone, Title
from livingforest_engine.orders.parse import parse


@pytest.mark.parametrize(
    ("arguments", "meant"),
    [
        (["name", "Ana", "Pérez"], Name("Ana Pérez")),
        (["nombre", 'Ana "la Loba"'], Name('Ana "la Loba"')),
        (["name", "Ana\nback"], Name("Ana back")),
        (["name", "Who?"], Name("Who?")),
        (["title", '"Cup"'], Title('"Cup"')),
        (["título", "League #2, thanks."], Title("League #2, thanks.")),
        (["title", "off"], Title("")),
        (["invite", "A Wolf"], Invite("A Wolf")),
        (["invitar", "a", "Ana"], Invite("Ana")),
        (["replace", "Tea with milk"], Replace("Tea with milk", None)),
        (["replace", "Tea with milk", "with", "Stand by"], Replace("Tea with milk", "Stand by")),
        (["sustituir", "Ana", "Pérez", "por", "bot"], Replace("Ana Pérez", "bot")),
        (["zona", "horaria", "New York"], TimeZone("New York")),
        (["time", "zone", "Madrid"], TimeZone("Madrid")),
        (["quiet", "10pm", "to", "8am"], Quiet("22:00-08:00")),
    ],
    ids=ascii,
)
def test_the_server_reads_just_what_was_given(forest, scripted, arguments, meant):
    forest.json(*arguments)
    assert parse(scripted.requests[0].body["orders"]) == [meant]


@pytest.mark.parametrize("verb", ["name", "title", "invite", "replace", "timezone", "quiet"])
@pytest.mark.parametrize("text", ["Ana; pass", '"; resign k3f9xq2w; "', "Ana # 2", "Ana. say: hello", ";"])
def test_a_text_that_would_be_split_is_not_sent(forest, scripted, verb, text):
    refused = forest(verb, text)
    assert (refused.code, scripted.requests) == (2, [])
    assert "one text" in refused.err
