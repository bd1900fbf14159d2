"""Replaying and verifying a record, with no server."""

from typing import Annotated

import typer

import livingforest_engine as engine
from livingforest_client import entropy
from livingforest_client.errors import ForestError
from livingforest_client.record_files import reading
from livingforest_client.terminal import layout, screens, streams
from livingforest_client.translation import _, ngettext
from livingforest_engine.record import Record

File = Annotated[str, typer.Argument(metavar="FILE", help="A record, plain or gzipped; - reads stdin.")]


def replay_command(ctx: typer.Context, file: File) -> None:
    """Play a record through, and show how it went.

    Examples:
      forest replay game.json
      forest replay game.json.gz --json    # a line for each position
    """
    with reading(file) as record:
        for after, game in enumerate(engine.replay(record)):
            if ctx.obj.json:
                moves = game.legal_moves(game.waiting_for[0]) if game.phase == "action" else []
                streams.show_json({"after": after, "view": game.view(), "moves": list(map(str, moves))})
    if not ctx.obj.json:
        streams.show([*screens.history(game.events, game.view()), "", *screens.whole_table(game.view())])


def verify_command(
    ctx: typer.Context,
    file: File,
    seed_hash: Annotated[str | None, typer.Option(metavar="HASH", help="The hash shown when the game began.")] = None,
) -> None:
    """Check that a record's moves are legal and its deal is fair.

    Examples:
      forest verify game.json --seed-hash HASH
      forest export | forest verify -
    """
    with reading(file) as record:
        game = engine.verify(record, seed_hash)
    is_ours = _check_own_entropy(record)
    count = len(record["moves"])
    if ctx.obj.json:
        facts = {"moves": count, "phase": game.phase, "winners": game.winners, "seed_hash": record["seed_hash"]}
        streams.show_json({"verified": True, **facts, "own_entropy": is_ours})
        return
    verdict = ngettext(
        "Verified: {n} legal move, and the deal follows from the seed and entropy.",
        "Verified: {n} legal moves, and the deal follows from the seed and entropy.",
        count,
    )
    streams.show([*layout.wrap(verdict), *screens.headline(game.view()), screens.seed_hash(record["seed_hash"])])
    if is_ours:
        streams.show(layout.wrap(_("Your own entropy is in the record, and the seed is the one promised to you.")))
    elif seed_hash is None:
        streams.say(_("Compare that hash with the one shown when the game began, or pass it as --seed-hash."))


def _check_own_entropy(record: Record) -> bool:
    """Hold a verified record to what was kept here of its game. False if nothing was."""
    kept = entropy.kept_for(record)
    for promise in kept:
        if promise.seed_hash != record["seed_hash"]:
            detail = _(
                "This is not the seed promised when you sat down, whose hash was {hash}.", hash=promise.seed_hash
            )
            raise ForestError("unverified", detail)
        if promise.entropy not in (entry["value"] for entry in record["entropy"]):
            detail = _("The record lacks the entropy that you sent, {entropy}.", entropy=promise.entropy)
            raise ForestError("unverified", detail)
    return bool(kept)
