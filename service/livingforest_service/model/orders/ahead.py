"""Drawing next round's Help Line now. It changes nothing but the member, so that nobody else can tell."""

from collections.abc import Sequence

from livingforest_engine.orders import standing
from livingforest_engine.orders.ahead import Pause, RunAhead
from livingforest_engine.orders.kinds import Ahead, Auto, DrawOrder, spell
from livingforest_engine.rules.moves import DRAW
from livingforest_engine.rules.refusals import IllegalMove, Refusal
from livingforest_engine.text import ahead as words
from livingforest_engine.text import names
from livingforest_service.model.orders.result import Result
from livingforest_service.model.orders.sorting import SortedOrders
from livingforest_service.model.tables import next_line
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.table import Table
from livingforest_service.translation import _


def draw(table: Table, member: Member, order: Ahead, result: Result) -> None:
    """Never raises: what cannot be done becomes a remark."""
    if refusal := next_line.why_not_yet(table, member):
        _remark(result, refusal, order)
        return
    run = RunAhead(next_line.foresee(table, member), table.seat_of(member))
    seat = run.state.seats[run.seat]
    if seat.closed:
        _remark(result, Refusal("closed_ahead"), order)
        return
    auto = standing.stored_draws(member.auto or "")
    pause = None
    try:
        pause = run.play_while_certain(order.orders or standing.usual_draws(auto, has_cards=bool(seat.line)))
    except IllegalMove as error:
        _remark(result, error, order)
        if not run.moves:
            return
    _keep(member, run, pause, result)
    if line := next_line.view(table, member):
        result.notes += words.why_paused(line)
    # As in any round, what `auto` draws needs no mail until there is something to decide, nor does a mere `stop`.
    is_by_auto = bool(auto) and not order.orders
    is_finished = seat.closed or pause if is_by_auto else seat.closed and DRAW not in run.moves
    result.drew_ahead = "finished" if is_finished and not result.remarks else "to_show"
    if seat.closed:
        member.timeouts = 0


def draw_by_habit(table: Table, member: Member, result: Result) -> None:
    """For `ahead always`. A draw plan is for this very line, so it goes before `auto`."""
    if member.draws_ahead != "always" or member.ahead or next_line.why_not_yet(table, member):
        return
    plan, member.draw_plan = member.draw_plan, None
    draw(table, member, Ahead(standing.stored_draws(plan or "")), result)


def as_ordinary_draws(table: Table, member: Member, orders: SortedOrders) -> Sequence[DrawOrder]:
    """For an `ahead` that arrives after its round has opened. An `auto` beside it is not stored yet."""
    if orders.ahead and orders.ahead.orders:
        return orders.ahead.orders
    autos = [
        standing.stored_draws(member.auto or ""),
        *(new.orders for new in orders.standing if isinstance(new, Auto)),
    ]
    return standing.usual_draws(autos[-1], has_cards=bool(table.game.seats[table.seat_of(member)].line))


def _keep(member: Member, run: RunAhead, pause: Pause | None, result: Result) -> None:
    """Orders are written for the line as it stands, so new ones take the place of any that were waiting."""
    earlier, moves = member.ahead, list(map(str, run.moves))
    waiting = spell(pause.orders) if pause else None
    if earlier and earlier["waiting"] not in (None, waiting):
        result.notes.append(_("These no longer wait for the round: {orders}", orders=names.order(earlier["waiting"])))
    member.ahead = {
        "moves": earlier["moves"] + moves if earlier else moves,
        "waiting": waiting,
        "waits_for": pause.unknown if pause else None,
    }
    member.steps += 1
    played = names.order("; ".join(moves)) or _("nothing")
    result.notes.append(_("Played ahead, for round {round}: {moves}.", round=run.state.round, moves=played))


def _remark(result: Result, refusal: Refusal, order: Ahead) -> None:
    refusal.order = f"ahead {refusal.order}" if refusal.order else str(order)
    result.remarks.append(refusal)
