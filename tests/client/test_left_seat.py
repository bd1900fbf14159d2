"""Someone whose seat a bot plays is told so, rather than left waiting for a turn that will not come."""

import pytest

from livingforest_engine.viewing import view_of
from tests.engine.positions import playout


@pytest.mark.parametrize(
    ("left", "said"), [("resigned", "You have resigned"), ("replaced", "Send `back` to take it over.")]
)
@pytest.mark.parametrize("command", [("status",), ("wait", "--timeout", "0")])
def test_status_and_wait_say_that_a_bot_has_your_seat(forest, scripted, command, left, said):
    view = view_of(playout(2, "house").states[0], 0, sealed=True)
    view |= {"id": "g1", "seed_hash": "0" * 64, "your_turn": False}
    view["seats"][0]["left"] = left
    scripted.answers = [(200, view), *[(200, {"events": []})] * (command[0] == "status")]
    _code, out, err = forest(*command)
    text = " ".join((out + err).split())
    assert said in text
    assert "your turn" not in text
