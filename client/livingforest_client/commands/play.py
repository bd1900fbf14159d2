"""Sending orders. The server reads them, so an order's command only puts its verb in front."""

import os
from collections.abc import Callable
from typing import Annotated

import typer

from livingforest_client.commands import VERBATIM, command_named
from livingforest_client.connection import new_key
from livingforest_client.errors import ForestError
from livingforest_client.invocation import Invocation
from livingforest_client.shapes import Json, Outcome
from livingforest_client.terminal import layout, streams
from livingforest_client.translation import _
from livingforest_engine.orders.verbs import ORDERS, Scope

MOST_ORDER_BYTES = 64 * 1024
_ONLY_IN_A_LOBBY = ("invite", "replace")

RestOfOrder = Annotated[list[str] | None, typer.Argument(metavar="[WORD]...", help="The rest of the order.")]
Position = Annotated[
    str | None, typer.Option("--position", metavar="POSITION", help="Play only if you.position is still this.")
]
Key = Annotated[str | None, typer.Option("--key", metavar="KEY", help="A repeat with the same key plays nothing more.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Try action orders without playing them.")]


def play_command(
    ctx: typer.Context,
    orders: Annotated[list[str] | None, typer.Argument(metavar="[ORDERS | -]", help="- reads them from stdin.")] = None,
    file: Annotated[
        str | None, typer.Option("--file", "-f", metavar="FILE", help="Read the orders from a file.")
    ] = None,
    position: Position = None,
    key: Key = None,
    dry_run: DryRun = False,
) -> None:
    """Send one or more orders.

    Examples:
      forest play "draw safe; stop"
      forest play --dry-run "attract wolf or fragment; plant sun2 b2"
      forest play - < orders.txt
      forest play    # on a terminal, play at a prompt
    """
    if orders and file is not None:
        raise ForestError("usage", _("Give orders or --file, not both."))
    is_plain = file is None and position is None and key is None and not dry_run and not ctx.obj.json
    if not orders and is_plain and streams.is_interactive():
        from livingforest_client.commands.interactive import play_at_prompt

        play_at_prompt(ctx.obj)
        return
    if orders == ["-"] or (not orders and file is None and not streams.is_interactive()):
        file = "-"
    text = _typed(orders or []) if file is None else streams.read_text(MOST_ORDER_BYTES, file)
    if not text.strip():
        raise ForestError("unreadable", _('There are no orders to send. Give some, as in: forest play "draw; stop"'))
    try:
        game = ctx.obj.game()
    except ForestError as error:
        from livingforest_client.order_text import needs_no_game

        # With no game or with several, an order such as `new bot` still has a meaning.
        if error.code != "usage" or position is not None or dry_run or not needs_no_game(text):
            raise
        _show_account_answer(ctx.obj, ctx.obj.client.order_account(text, key))
    else:
        _send(ctx.obj, game, text, position, key, dry_run)


def command_for(verb: str) -> Callable[..., None]:
    """The command that sends this order, with its help laid out as the others' docstrings are."""

    def to_game(
        ctx: typer.Context,
        words: RestOfOrder = None,
        position: Position = None,
        key: Key = None,
        dry_run: DryRun = False,
    ) -> None:
        run: Invocation = ctx.obj
        text = _order(verb, str(ctx.info_name), words or [])
        _send(run, run.lobby() if verb in _ONLY_IN_A_LOBBY else run.game(), text, position, key, dry_run)

    def to_account(ctx: typer.Context, words: RestOfOrder = None) -> None:
        run: Invocation = ctx.obj
        text = _order(verb, str(ctx.info_name), words or [])
        _show_account_answer(run, run.client.order_account(text))

    entry = ORDERS[verb]
    command = to_account if entry.scope is Scope.ACCOUNT else to_game
    command.__doc__ = "\n".join([entry.summary, "", "Examples:", *(f"  forest {line}" for line in entry.examples)])
    return command


def _order(verb: str, typed_verb: str, words: list[str]) -> str:
    if ORDERS[verb].openings:
        from livingforest_client.order_text import one_order

        return one_order(verb, typed_verb, [_typed([word]) for word in words])
    text = _typed([typed_verb, *words])
    return " ".join(text.splitlines()) if verb in VERBATIM else text  # A second line would be played as an order.


def _typed(words: list[str]) -> str:
    text = " ".join(words)
    try:
        text.encode()
    except UnicodeEncodeError:  # The terminal's encoding is not the locale's.
        from livingforest_engine.encoding import decode

        return decode(os.fsencode(text))
    return text


def _send(run: Invocation, game: str, orders: str, position: str | None, key: str | None, dry_run: bool) -> None:
    key = new_key() if key is None else key
    try:
        outcome = run.client.play(game, orders, position, key, dry_run=dry_run)
    except ForestError as error:
        if dry_run or not error.is_outage:
            raise
        # The answer may be what was lost, and not the orders.
        advice = _("To try again without playing twice, add: --key {key}", key=key)
        raise ForestError(error.code, f"{error.detail} {advice}") from None
    if run.json:
        streams.show_json(outcome)
    elif dry_run:
        _show_dry_run(run, outcome)
    else:
        _show_outcome(run, orders, outcome)


def _show_account_answer(run: Invocation, answer: Json) -> None:
    if run.json:
        streams.show_json(answer)
        return
    streams.show(line for note in answer["notes"] for line in layout.wrap(note))
    if game := answer.get("new_game"):
        streams.suggest(run.command("status", game))


def _show_outcome(run: Invocation, orders: str, outcome: Outcome) -> None:
    from livingforest_client.order_text import gave_up_seat, is_beside_the_game
    from livingforest_client.terminal import lobby, screens

    if game := outcome.get("new_game"):
        streams.show(screens.outcome(outcome) if outcome["played"] else screens.played(outcome))
        streams.suggest(run.command("status", game))
        return
    if gave_up_seat(orders, outcome["view"]):
        streams.show(
            line for note in [*outcome["notes"], lobby.seat_given_up(outcome["view"])] for line in layout.wrap(note)
        )
        return
    if not (outcome["played"] or outcome["notes"]) and command_named(orders.split()[0]) == "say":
        streams.say(_("Your message is sent."))
        return
    if not outcome["played"] and (command_named(orders) in ("hint", "nudge") or is_beside_the_game(orders)):
        streams.show(screens.played(outcome))
        _suggest_hint(run, outcome)
        return
    streams.show(screens.outcome(outcome))
    if "hint" in outcome:
        _suggest_hint(run, outcome)
    else:
        screens.suggest_next(run, outcome["view"])


def _suggest_hint(run: Invocation, outcome: Outcome) -> None:
    from livingforest_engine.text.names import order

    if hint := outcome.get("hint"):
        streams.suggest(run.game_command("play", order(hint["orders"])))


def _show_dry_run(run: Invocation, outcome: Outcome) -> None:
    from livingforest_client.terminal import prose, screens
    from livingforest_engine.text import forecast
    from livingforest_engine.text.names import order

    moves = "; ".join(map(order, outcome["played"])) or _("nothing")
    then = _("You could then:") if outcome["moves"] else _("That would end your turn.")
    after, follows = outcome["view"], []
    if any(move.startswith("steal") for move in outcome["played"]):
        follows += forecast.losses(run.client.view(after["id"]), (seat["score"] for seat in after["seats"]))
    follows += [*forecast.at_twelve(after), *forecast.varans(after)]
    lines = prose.paragraphs([_("Would play: {moves}.", moves=moves), *outcome["notes"], *follows, then])
    streams.show([*lines, *(screens.choices(outcome["view"]) if outcome["moves"] else ())])
    streams.say(_("This was a dry run: nothing was played."))
