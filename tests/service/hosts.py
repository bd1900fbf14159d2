"""The host's commands, in this process and on the world's clock."""

import json
from contextlib import nullcontext

from typer.testing import CliRunner

from livingforest_service.ops.commands import game, user


def run(world, group, *words):
    app = {"user": user.app, "game": game.app}[group]
    return CliRunner().invoke(app, words, obj=lambda: nullcontext(world.service), catch_exceptions=False)


def as_json(world, *words):
    return json.loads(run(world, *words, "--json").stdout)
