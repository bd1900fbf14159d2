"""A member's standing orders: storing them, and playing them when their turn comes."""

from collections.abc import Sequence
from typing import assert_never

from livingforest_engine.orders import standing
from livingforest_engine.orders.kinds import Auto, GameOrder, Plan, Standing, spell
from livingforest_engine.rules.refusals import IllegalMove
from livingforest_engine.rules.state import Stage
from livingforest_engine.text import names
from livingforest_service.model.orders.sorting import SortedOrders
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.table import Table
from livingforest_service.model.tables.turn_ids import is_action_turn
from livingforest_service.translation import _


def store(member: Member, order: Standing) -> list[str]:
    """Keep an `auto` or a `plan`. Returns its echo and any warning."""
    match order:
        case Auto():
            notes = [_store_auto(member, order)]
        case Plan():
            notes = _store_plan(member, order)
        case _:
            assert_never(order)
    if standing.never_stops(order.orders):
        notes.append(_("These orders draw and never `stop`, so you will still be asked to close your line."))
    return notes


def _store_auto(member: Member, auto: Auto) -> str:
    member.auto = spell(auto.orders) or None
    return _("Stored for every round: {orders}", orders=names.order(member.auto)) if member.auto else _("Auto is off.")


def _store_plan(member: Member, plan: Plan) -> list[str]:
    if not plan.orders:
        member.draw_plan = member.action_plan = None
        return [_("Your plans are forgotten.")]
    notes = []
    if plan.draws:
        member.draw_plan = spell(plan.draws)
        notes.append(_("Stored for your next draws: {orders}", orders=names.order(member.draw_plan)))
    if plan.actions:
        member.action_plan = spell(plan.actions)
        notes.append(_("Stored for your next actions: {orders}", orders=names.order(member.action_plan)))
    return notes


def follow_up(table: Table, member: Member, orders: SortedOrders) -> list[str]:
    """If the turn is still open, play the standing orders that this message has made due, so its answer is final."""
    if orders.moves:
        # A plan that comes with this turn's own moves is for the next turn.
        return play_due(table, member, with_plan=False)
    is_acting = table.game.stage is Stage.ACTION
    has_plan_for_now = has_auto = False
    for order in orders.standing:
        match order:
            case Plan():
                has_plan_for_now |= bool(order.actions if is_acting else order.draws)
            case Auto():
                has_auto = True
            case _:
                assert_never(order)
    if has_plan_for_now:
        return play_due(table, member)
    if has_auto and not is_acting:
        return play_due(table, member, with_plan=member.standing_due)
    return []


def forgo_plan(member: Member) -> None:
    """If the player has moved before a worker could play their plan, drop it: it was for this turn alone."""
    if member.standing_due and is_action_turn(member.turn):
        member.action_plan = None
    elif member.standing_due:
        member.draw_plan = None


def play_due(table: Table, member: Member, *, with_plan: bool = True) -> list[str]:
    """Play what the member has stored for their open turn. Returns the moves."""
    member.standing_due = False
    state, seat = table.game, table.seat_of(member)
    if seat not in state.waiting_for:
        return []
    if state.stage is Stage.ACTION:
        if not (with_plan and (plan := member.action_plan)):
            return []
        member.action_plan = None
        return _play_actions(table, member, plan)
    if with_plan and (plan := member.draw_plan):
        member.draw_plan = None
        return _play_draws(table, member, "plan", standing.stored(plan))
    if not member.auto:
        return []
    orders = standing.stored(member.auto)
    return _play_draws(table, member, "auto", standing.resumed(orders) if state.seats[seat].line else orders)


def _play_draws(table: Table, member: Member, verb: str, orders: Sequence[GameOrder]) -> list[str]:
    run = table.run_for(member)
    try:
        for order in orders:
            run.play(order)
    except IllegalMove as refusal:
        member.dropped = {"verb": verb, "orders": spell(orders), "refusal": refusal.as_data()}
    return table.adopt(member, run)


def _play_actions(table: Table, member: Member, plan: str) -> list[str]:
    run = table.run_for(member)
    try:
        standing.check_plan_is_safe(run.state, run.seat)
        for order in standing.stored(plan):
            run.play(order)
    except IllegalMove as refusal:
        member.dropped = {"verb": "plan", "orders": plan, "refusal": refusal.as_data()}
        return []
    if run.seat not in run.state.waiting_for:
        member.timeouts = 0  # unlike `auto`, a plan shows that its player has been here lately
    return table.adopt(member, run)
