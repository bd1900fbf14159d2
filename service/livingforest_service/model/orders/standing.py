"""A member's standing orders: storing them, and playing them when their turn comes."""

from collections.abc import Sequence

from livingforest_engine.orders import standing
from livingforest_engine.orders.kinds import Action, GameOrder, Standing, spell
from livingforest_engine.rules.refusals import IllegalMove
from livingforest_engine.rules.state import Stage
from livingforest_engine.text import names
from livingforest_service.model.tables.table import Member, Table
from livingforest_service.model.tables.turn_ids import is_action_turn
from livingforest_service.translation import _


def store(member: Member, order: Standing) -> list[str]:
    """Keep an `auto` or a `plan`. Returns its echo and any warning."""
    draws = [inner for inner in order.orders if not isinstance(inner, Action)]
    actions = [inner for inner in order.orders if isinstance(inner, Action)]
    notes = []
    if order.verb == "auto":
        member.auto = spell(draws) or None
        notes.append(
            _("Stored for every round: {orders}", orders=names.order(member.auto)) if draws else _("Auto is off.")
        )
    elif not order.orders:
        member.draw_plan = member.action_plan = None
        notes.append(_("Your plans are forgotten."))
    else:
        if draws:
            member.draw_plan = spell(draws)
            notes.append(_("Stored for your next draws: {orders}", orders=names.order(member.draw_plan)))
        if actions:
            member.action_plan = spell(actions)
            notes.append(_("Stored for your next actions: {orders}", orders=names.order(member.action_plan)))
    if standing.never_stops(draws):
        notes.append(_("These orders draw and never `stop`, so you will still be asked to close your line."))
    return notes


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
        plan, member.action_plan = (member.action_plan, None) if with_plan else (None, member.action_plan)
        return _play_actions(table, member, plan) if plan else []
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
