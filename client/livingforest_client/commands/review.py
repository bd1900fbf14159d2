"""A bot's opinion of a finished game, from the service or from a record."""

import os
from collections.abc import Callable
from typing import Annotated, NamedTuple

import typer

import livingforest_engine as engine
from livingforest_client import reviews, waiting
from livingforest_client.errors import ForestError
from livingforest_client.invocation import Invocation
from livingforest_client.terminal import streams
from livingforest_client.translation import _
from livingforest_engine.record import Record
from livingforest_engine.review import Review
from livingforest_engine.view import View


class _Reviewed(NamedTuple):
    name: str  # the argument that names it again
    review: Review
    end: View
    record: Callable[[], Record]


def review_command(
    ctx: typer.Context,
    source: Annotated[
        str | None,
        typer.Argument(metavar="[GAME | FILE]", help="A game's id; or a record, plain or gzipped. - reads stdin."),
    ] = None,
    after: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Show the table after move N, and the better move.")
    ] = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Give up waiting for the server after this long.")
    ] = None,
) -> None:
    """Learn from a finished game: chances, mistakes and luck.

    Examples:
      forest review                     # your latest finished game
      forest review GAME --after 57     # the table at one of its mistakes
      forest review game.json.gz        # a record, with no server
      forest review GAME --json | jq '.mistakes[0].better'

    It is a bot's opinion, and goes by what each player could see.
    """
    run: Invocation = ctx.obj
    waiting.check_timeout(timeout)
    if after is not None and run.json:
        raise ForestError("usage", _("--after has no JSON form. For every position: forest replay FILE --json"))
    if source is not None and _is_a_file(source):
        reviewed = _of_file(run, source, after)
    else:
        reviewed = _of_game(run, source, timeout)
    if run.json:
        streams.show_json(reviewed.review)
    elif after is None:
        _show_whole(run, reviewed)
    else:
        from livingforest_client.terminal.review import position

        streams.show(position(reviewed.review, reviewed.record(), after))


def _is_a_file(source: str) -> bool:
    """Only what could be an id is ever sent to a server. A folder is no record, so it hides no game."""
    from livingforest_engine.orders.command import GAME_ID

    if source == "-" or os.path.isfile(source):
        return True
    if GAME_ID.fullmatch(source.lower()) or not source.strip():
        return False
    if source.isalnum() and not os.path.lexists(source):
        detail = _(
            'There is no file "{name}", and a game\'s id has 8 letters and digits. For your games: forest games',
            name=source,
        )
        raise ForestError("usage", detail)
    return True


def _of_file(run: Invocation, file: str, after: int | None) -> _Reviewed:
    from livingforest_client.record_files import reading
    from livingforest_client.terminal.review import check_position

    with reading(file) as record:
        *_before, game = engine.replay(record)
        check_position(record, after or 0)  # before the seconds that a review takes
        review = reviews.of_record(record, is_quiet=run.json)
    name = "FILE" if file == "-" else os.path.join(".", file) if file.startswith("-") else file
    return _Reviewed(name, review, game.view(), lambda: record)


def _of_game(run: Invocation, named: str | None, timeout: float | None) -> _Reviewed:
    try:
        view = run.client.view(run.finished_game(named and named.lower()))
    except ForestError as error:
        if not named or error.code not in ("unauthenticated", "not_found", "unreachable"):
            raise
        raise ForestError(error.code, _neither_file_nor_game(run, named, error)) from None
    review = reviews.of_game(run.client, view, timeout, is_quiet=run.json)
    return _Reviewed(view["id"], review, view, lambda: run.client.record(view["id"]))


def _neither_file_nor_game(run: Invocation, named: str, error: ForestError) -> str:
    if error.code == "not_found":
        return _(
            'There is no file "{name}", and you have no game with that id. For your games: {games}',
            name=named,
            games=run.command("games"),
        )
    reading = _('There is no file "{name}", so it was taken for a game\'s id.', name=named)
    return f"{reading} {error.detail}"


def _show_whole(run: Invocation, reviewed: _Reviewed) -> None:
    from livingforest_client.terminal import ending
    from livingforest_client.terminal.review import first_to_look_at, whole_review

    streams.show(whole_review(reviewed.review, reviewed.end))
    if "id" in reviewed.end:
        ending.suggest_another(run, reviewed.end)
    if mistake := first_to_look_at(reviewed.review, reviewed.end):
        command = run.command("review", reviewed.name, "--after", str(mistake["after"]))
        streams.say(_("To see the table at a decision: {command}", command=command))
