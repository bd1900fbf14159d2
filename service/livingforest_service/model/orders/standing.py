"""A member's standing orders: storing them, and playing them when their turn comes."""

from collections.abc import Sequence
from typing import assert_never

from livingforest_engine.orders import standing
from livingforest_engine.orders.kinds import AheadChoice, Auto, GameOrder, Plan, Standing, spell
from livingforest_engine.rules.refusals import IllegalMove, Refusal
from livingforest_engine.rules.state import Stage
from livingforest_engine.text import names
from livingforest_service.model.orders import ahead
from livingforest_service.model.orders.result import Result
from livingforest_service.model.orders.sorting import SortedOrders
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.table import Table
from livingforest_service.model.tables.turn_ids import is_action_turn
from livingforest_service.translation import _


def store(member: Member, order: Standing) -> list[str]:
    """Keep an `auto`, a `plan` or a habit of drawing ahead. Returns its echo and any warning."""
    match order:
        case Auto():
            notes = _store_auto(member, order)
        case Plan():
            notes = _store_plan(member, order)
        case AheadChoice():
            return [_store_habit(member, order)]
        case _:
            assert_never(order)
    if standing.never_stops(order.orders):
        notes.append(_("These orders draw and never `stop`, so you will still be asked to close your line."))
    return notes


def _store_auto(member: Member, auto: Auto) -> list[str]:
    old, member.auto = member.auto, spell(auto.orders) or None
    echo = _("Stored for every round: {orders}", orders=names.order(member.auto)) if member.auto else _("Auto is off.")
    return [echo] if member.auto == old else [echo, *_forget(member, "auto")]


def _store_plan(member: Member, plan: Plan) -> list[str]:
    if not plan.orders:
        member.draw_plan = member.action_plan = None
        return [_("Your plans are forgotten."), *_forget(member, "plan")]
    notes = []
    if plan.draws:
        member.draw_plan = spell(plan.draws)
        notes.append(_echo(member.draw_plan, is_acting=False))
    if plan.actions:
        member.action_plan = spell([*plan.actions, plan.ahead] if plan.ahead else plan.actions)
        notes.append(_echo(member.action_plan, is_acting=True))
    return notes


def _echo(plan: str, *, is_acting: bool) -> str:
    if is_acting:
        return _("Stored for your next actions: {orders}", orders=names.order(plan))
    return _("Stored for your next draws: {orders}", orders=names.order(plan))


def _forget(member: Member, verb: str) -> list[str]:
    """The copies that could still be played: one dropped, which an `undo` brings back, and one waiting in a pause."""
    if member.dropped and member.dropped["verb"] == verb:
        member.dropped = None
    return ahead.stop_waiting(member) if member.waiting_from == verb else []


def _store_habit(member: Member, order: AheadChoice) -> str:
    member.draws_ahead = order.choice
    if order.choice == "always":
        return _(
            "In this game, your next line begins as soon as your actions are over, so you cannot `undo` the last of "
            "them. `ahead off` ends that."
        )
    if order.choice == "never":
        return _("In this game, you will not be offered to draw ahead. `ahead off` brings the offer back.")
    return _("In this game, you will be offered to draw ahead, and nothing is drawn until you say so.")


def follow_up(table: Table, member: Member, orders: SortedOrders, result: Result, *, has_moved: bool) -> None:
    """If the turn is still open, play the standing orders that this message has made due, so its answer is final."""
    if has_moved:
        # A plan that comes with this turn's own moves is for the next turn.
        play_due(table, member, result, with_plan=False)
        return
    is_acting = table.game.stage is Stage.ACTION
    has_plan_for_now = has_auto = False
    for order in orders.standing:
        match order:
            case Plan():
                has_plan_for_now |= bool(order.actions if is_acting else order.draws)
            case Auto():
                has_auto = True
            case AheadChoice():
                pass
            case _:
                assert_never(order)
    if has_plan_for_now and (plan := member.action_plan if is_acting else member.draw_plan):
        tried = _("It is your turn, so this plan was tried at once: {orders}", orders=names.order(plan))
        result.notes[:] = [tried if note == _echo(plan, is_acting=is_acting) else note for note in result.notes]
        play_due(table, member, result)
    elif has_auto and not is_acting:
        play_due(table, member, result, with_plan=member.standing_due)


def forgo_plan(member: Member) -> None:
    """If the player has moved before a worker could play their plan, drop it: it was for this turn alone."""
    if member.standing_due and is_action_turn(member.turn):
        member.action_plan = None
    elif member.standing_due:
        member.draw_plan = None


def play_unattended(table: Table, member: Member) -> None:
    """By a worker, which keeps what it has to remark until the player next moves."""
    result = Result()
    play_due(table, member, result)
    if result.remarks:
        member.plan_notes = [remark.as_data() for remark in result.remarks]


def play_due(table: Table, member: Member, result: Result, *, with_plan: bool = True) -> None:
    """Play what the member has stored for their open turn."""
    member.standing_due = False
    state, seat = table.game, table.seat_of(member)
    if seat not in state.waiting_for:
        return
    if state.stage is Stage.ACTION:
        if with_plan and (plan := member.action_plan):
            member.action_plan = None
            _play_actions(table, member, plan, result)
    elif with_plan and (plan := member.draw_plan):
        member.draw_plan = None
        result.played += _play_draws(table, member, "plan", standing.stored(plan))
    elif member.auto:
        result.played += _resume(table, member, "auto", member.auto)


def go_on_with_line(table: Table, member: Member, waiting: str | None) -> None:
    """A line drawn ahead has just been played. The draw plan was for that line, and is used up with it."""
    plan, member.draw_plan, member.standing_due = member.draw_plan, None, False
    if member.bot or not member.turn:
        return
    if waiting:
        _play_draws(table, member, "plan", standing.stored(waiting))
    if (orders := plan or member.auto) and not member.dropped and table.seat_of(member) in table.game.waiting_for:
        _resume(table, member, "plan" if plan else "auto", orders)


def _resume(table: Table, member: Member, verb: str, text: str) -> list[str]:
    orders, has_cards = standing.stored_draws(text), table.game.seats[table.seat_of(member)].line
    return _play_draws(table, member, verb, standing.resumed(orders) if has_cards else orders)


def _play_draws(table: Table, member: Member, verb: str, orders: Sequence[GameOrder]) -> list[str]:
    run = table.run_for(member)
    try:
        for order in orders:
            run.play(order)
    except IllegalMove as refusal:
        member.dropped = {"verb": verb, "orders": spell(orders), "refusal": refusal.as_data()}
    return table.adopt(member, run)


def _play_actions(table: Table, member: Member, text: str, result: Result) -> None:
    run, plan = table.run_for(member), standing.stored_plan(text)
    try:
        standing.check_plan_is_safe(run.state, run.seat)
        for order in plan.orders:
            run.play(order)
    except IllegalMove as refusal:
        member.dropped = {"verb": "plan", "orders": text, "refusal": refusal.as_data()}
        return
    if run.seat not in run.state.waiting_for:
        member.timeouts = 0  # unlike `auto`, a plan shows that its player has been here lately
    result.played += table.adopt(member, run)
    member.plan_notes = ()
    result.remarks += [Refusal("bonus_skipped", round=table.round, verbs=verbs) for verbs in run.skipped_bonuses]
    if plan.ahead:
        ahead.draw(table, member, plan.ahead, result, verb="plan")
    else:
        ahead.draw_by_habit(table, member, result)
