"""Drawing next round's Help Line now. It changes nothing but the member, so that nobody else can tell."""

from collections.abc import Sequence

from livingforest_engine.orders import standing
from livingforest_engine.orders.ahead import Pause, RunAhead
from livingforest_engine.orders.kinds import Ahead, Auto, DrawOrder, spell
from livingforest_engine.rules.moves import DRAW
from livingforest_engine.rules.refusals import IllegalMove, Refusal
from livingforest_engine.text import ahead as words
from livingforest_engine.text import names
from livingforest_engine.viewing import view_ahead
from livingforest_service.model.orders.result import Result
from livingforest_service.model.orders.sorting import SortedOrders
from livingforest_service.model.tables import next_line
from livingforest_service.model.tables.member import LineAhead, Member
from livingforest_service.model.tables.table import Table
from livingforest_service.translation import _


def draw(table: Table, member: Member, order: Ahead, result: Result, verb: str = "ahead") -> None:
    """Never raises: what cannot be done becomes a remark."""
    if refusal := next_line.why_not_yet(table, member):
        _remark(result, refusal, order)
        return
    foresight = next_line.foresee(table, member)
    run = RunAhead(foresight, table.seat_of(member))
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
    has_replaced = _note_replaced(member, pause, result)
    line = _keep(member, run, pause, result)
    result.notes += words.why_paused(view_ahead(foresight, run.seat, **line))
    # As in any round, what `auto` draws needs no mail until there is something to decide, nor does a mere `stop`.
    is_by_auto = bool(auto) and not order.orders
    member.waiting_from = "auto" if is_by_auto else verb
    is_finished = (seat.closed or pause) if is_by_auto else (seat.closed and DRAW not in run.moves)
    result.drew_ahead = "finished" if is_finished and not (has_replaced or result.remarks) else "to_show"
    if seat.closed:
        member.timeouts = 0


def draw_by_habit(table: Table, member: Member, result: Result) -> None:
    """For `ahead always`. A draw plan is for this very line, so it goes before `auto`."""
    if member.draws_ahead != "always" or member.ahead or next_line.why_not_yet(table, member):
        return
    if member.draw_plan and not next_line.foresee(table, member).knows_next_cards(table.seat_of(member)):
        return  # it would only wait, and an `undo` would forget it
    plan, member.draw_plan = member.draw_plan, None
    draw(table, member, Ahead(standing.stored_draws(plan or "")), result, "plan" if plan else "ahead")


def stop_waiting(member: Member) -> list[str]:
    if not ((line := member.ahead) and line["waiting"]):
        return []
    member.ahead = {"moves": line["moves"], "waiting": None, "waits_for": None} if line["moves"] else None
    return [_no_longer_wait(line["waiting"])]


def as_ordinary_draws(table: Table, member: Member, orders: SortedOrders) -> Sequence[DrawOrder]:
    """For an `ahead` that arrives after its round has opened. An `auto` beside it is not stored yet."""
    if orders.ahead and orders.ahead.orders:
        return orders.ahead.orders
    autos = [
        standing.stored_draws(member.auto or ""),
        *(new.orders for new in orders.standing if isinstance(new, Auto)),
    ]
    return standing.usual_draws(autos[-1], has_cards=bool(table.game.seats[table.seat_of(member)].line))


def _note_replaced(member: Member, pause: Pause | None, result: Result) -> bool:
    """Orders are written for the line as it stands, so new ones take the place of any that were waiting."""
    waiting = member.ahead["waiting"] if member.ahead else None
    if waiting is None or (pause and spell(pause.orders) == waiting):
        return False
    if pause:
        new, old = names.order(spell(pause.orders)), names.order(waiting)
        result.notes.append(_('"{new}" takes the place of "{old}".', new=new, old=old))
    else:
        result.notes.append(_no_longer_wait(waiting))
    return True


def _no_longer_wait(orders: str) -> str:
    return _("These no longer wait for the round: {orders}", orders=names.order(orders))


def _keep(member: Member, run: RunAhead, pause: Pause | None, result: Result) -> LineAhead:
    moves = list(map(str, run.moves))
    member.ahead = {
        "moves": member.ahead["moves"] + moves if member.ahead else moves,
        "waiting": spell(pause.orders) if pause else None,
        "waits_for": pause.unknown if pause else None,
    }
    member.steps += 1
    if moves:
        played = names.order("; ".join(moves))
        result.notes.append(_("Played ahead, for round {round}: {moves}.", round=run.state.round, moves=played))
    elif not pause:
        result.notes.append(_("Those orders drew no more cards."))
    return member.ahead


def _remark(result: Result, refusal: Refusal, order: Ahead) -> None:
    refusal.order = f"ahead {refusal.order}" if refusal.order else str(order)
    result.remarks.append(refusal)
