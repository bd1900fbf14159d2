"""Schemathesis against the API's own document. No worker runs meanwhile, so no made-up address or URL is contacted."""

import subprocess
import threading

import pytest
from werkzeug.serving import make_server

from livingforest_service.usecases import waiting
from tests.support.server import SCRIPTS, clean_env

pytestmark = pytest.mark.slow

# Much that fits a schema is rightly refused, such as text that is no order.
UNFIT_CHECKS = "positive_data_acceptance"


@pytest.mark.parametrize("phase", ["anywhere", "lobby", "action", "over"])
def test_schemathesis_finds_no_server_error_and_no_answer_that_breaks_the_document(world, tmp_path, monkeypatch, phase):
    monkeypatch.setattr(waiting, "LONGEST_WAIT_SECONDS", 0.001)
    world.configure(FOREST_RATE_LIMITS="off")
    players = world.table("winter", "spring")
    player = players[0]
    if phase == "lobby":
        player.game = player.post("/v1/games", players=["summer@example.org"]).json["id"]
    elif phase == "action":
        world.to_actions(players)
    elif phase == "over":
        world.play_out(players)
    # Left to itself it makes up game ids, and it would delete the account that it is using.
    scope = ["--exclude-operation-id", "delete_account", "--exclude-operation-id", "revoke_token"]
    if phase != "anywhere":
        (tmp_path / "schemathesis.toml").write_text(f'[parameters]\n"path.game_id" = "{player.game}"\n')
        scope = ["--include-path-regex", "game_id", "--phases", "examples,coverage,fuzzing"]
    server = make_server("127.0.0.1", 0, world.app, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        options = ["--checks", "all", "--exclude-checks", UNFIT_CHECKS, "--seed", "1", "--max-examples", "40", *scope]
        document = f"http://127.0.0.1:{server.port}/openapi.json"
        command = [SCRIPTS / "schemathesis", "run", document, "-H", f"Authorization: Bearer {player.token}", *options]
        result = subprocess.run(
            command, cwd=tmp_path, env=clean_env(NO_PROXY="127.0.0.1"), capture_output=True, text=True, timeout=600
        )
    finally:
        server.shutdown()
    assert result.returncode == 0, result.stdout + result.stderr
