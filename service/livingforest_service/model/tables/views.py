"""What one person may see of a table: its view, events and record. Nothing leaves the service by another way."""

from dataclasses import replace
from typing import cast

from livingforest_engine import record as records
from livingforest_engine import rules
from livingforest_engine.events import Event, is_about_person
from livingforest_engine.record import Record
from livingforest_engine.rules.history import SEALED_TYPES, seen_by, since_last_move
from livingforest_engine.rules.refusals import Refusal
from livingforest_engine.shuffle import digest
from livingforest_engine.text.refusals import explain
from livingforest_engine.view import DroppedPlan, GameSummary, LastMoved, ServedYou, View, You
from livingforest_engine.viewing import view_of
from livingforest_service.model.club.results import forfeits_of, results_of
from livingforest_service.model.tables import blocking, chat, next_line
from livingforest_service.model.tables.member import Dropped, Member, name_as_seen
from livingforest_service.model.tables.table import Table
from livingforest_service.model.tables.turn_ids import is_action_turn, round_of
from livingforest_service.model.times import rfc3339

# The groups of a list of games, in their order. The last is shown to nobody, and lets an account find those games.
YOUR_TURN, INVITED, OPEN, ENDED, LEFT = range(5)


def view_for(table: Table, member: Member | None) -> View:
    """A member's view, or with None an onlooker's."""
    if table.state:
        seat = table.seat_of(member) if member else None
        view = view_of(table.state, seat, sealed=table.options.draws == "sealed")
    else:
        view = _before_the_deal(table, member)
    if table.cancelled or not table.state:
        view["phase"], view["waiting_for"], view["action"] = table.phase, [], None
    view["id"], view["open_seats"], view["invite_url"] = table.id, table.open_seats, None
    view["title"] = blocking.title_for(table, member)
    view["options"], view["listed"], view["season"] = table.options.as_json(), table.listed, table.season
    view["results"] = [result.as_shown() for result in results_of(table)] if table.results else []
    view["rematch"] = table.rematch and blocking.rematch_for(table, member)
    view["seed_hash"] = digest(table.seed)
    view["your_turn"] = member is not None and table.is_asked(member)
    for seen, seated in zip(view["seats"], table.members, strict=True):
        seen["name"], seen["number"] = name_as_seen(member, seated.name), seated.number
        seen["bot"], seen["joined"], seen["left"] = seated.bot, seated.joined, seated.left
        seen["deadline"], seen["script"] = _deadline(seated), seated.script
    if member:
        view["you"] = {**view["you"], **_private_to(table, member)}
    return view


def _before_the_deal(table: Table, member: Member | None) -> View:
    """In place of the engine's part of a view."""
    view: dict[str, object] = {"round": 0, "first": None, "winners": [], "seats": [{} for _ in table.members]}
    if member:
        view["you"] = {"seat": None}
    return cast(View, view)


def seatless_view(table: Table) -> View:
    """What anyone may see, with a `you` that has no seat: for someone who has just left the lobby, or who watches."""
    view = view_for(table if table.season else replace(table, state=None), None)
    view["you"] = cast(You, {"seat": None, **_private_to(replace(table, state=None), Member(-1, ""))})
    return view


def _private_to(table: Table, member: Member) -> ServedYou:
    ahead = next_line.view(table, member)
    return {
        "position": table.position(member),
        "joined": member.joined,
        "is_host": member.is_host and not table.season,
        "auto": member.auto,
        "plan": {"draw": member.draw_plan, "action": member.action_plan},
        "dropped_plan": _explained(member.dropped, table) if member.dropped else None,
        "plan_notes": [explain(Refusal.from_data(note), table.names) for note in member.plan_notes],
        "can_undo": table.can_undo(member),
        "can_draw_ahead": next_line.can_go_on(table, member, ahead),
        "ahead": ahead,
        "draws_ahead": member.draws_ahead,
        "last_moved": _last_moved(member.last_turn) if member.last_turn else None,
    }


def _last_moved(turn: str) -> LastMoved:
    return {"round": round_of(turn), "phase": "action" if is_action_turn(turn) else "draw"}


def _explained(dropped: Dropped, table: Table) -> DroppedPlan:
    why = explain(Refusal.from_data(dropped["refusal"]), table.names)
    return {"verb": dropped["verb"], "orders": dropped["orders"], "why": why}


def _deadline(member: Member) -> str | None:
    return rfc3339(member.deadline) if member.deadline and member.turn and not member.bot else None


def moves_for(table: Table, member: Member) -> list[str]:
    return list(map(str, rules.legal_moves(table.game, table.seat_of(member)))) if table.is_asked(member) else []


def summary_for(table: Table, member: Member) -> GameSummary:
    final = table.game if table.phase == "over" else None
    return {
        "id": table.id,
        "title": blocking.title_for(table, member),
        "phase": table.phase,
        "round": table.round,
        "your_turn": table.is_asked(member),
        "invited": table.phase == "lobby" and not member.joined,
        "position": table.position(member),
        "deadline": _deadline(member),
        "left": member.left,
        "players": names_for(table, member),
        "seat": table.seat_of(member) if table.state else None,
        "open_seats": table.open_seats,
        "rated": table.options.rated,
        "season": table.season,
        "began_at": rfc3339(table.began or table.created) if table.state else None,
        "ended_at": None if table.ended is None else rfc3339(table.ended),
        "winners": list(final.winners) if final else [],
        "scores": [seat.score() for seat in final.seats] if final else [],
        "places": [result.place for result in results_of(table)],
        "forfeits": forfeits_of(table),
    }


def names_for(table: Table, viewer: Member | None) -> list[str]:
    return [name_as_seen(viewer, name) for name in table.names]


def list_rank(table: Table, member: Member) -> tuple[int, float]:
    """A game's group in its player's list, and the time by which the group is sorted, newest first."""
    if blocking.hides_table(table, member):
        return LEFT, table.created
    if table.ended is not None:
        return ENDED, table.ended
    return (YOUR_TURN if table.is_asked(member) else OPEN if member.joined else INVITED), table.created


def events_for(table: Table, member: Member | None, log: list[Event]) -> list[Event]:
    seat, is_sealed = table.seat_of(member) if member else None, table.options.draws == "sealed"
    if is_sealed:
        log = seen_by(seat, log)
    events = [cast(Event, {"n": number, **event}) for number, event in enumerate(log, 1)]
    reveals = {event["round"]: event.get("logged") for event in log if event["type"] == "revealed"}
    for event in events:
        logged = event.pop("logged", None)
        if is_sealed and event["type"] in SEALED_TYPES and event["seat"] != seat:
            logged = reveals[event["round"]]  # how long a player thought about a card would tell of the card
        event["at"] = None if logged is None else rfc3339(logged)
        if is_about_person(event):
            event["name"] = name_as_seen(member, event["name"])
    if member and member.blocked:  # after the numbering, so that a block changes no event's number
        return [event for event in events if not blocking.hides_event(table, member, event)]
    return events


def recent_events(table: Table, member: Member, log: list[Event]) -> list[Event]:
    """All since the member's own last move. Chat is left out, since chat.py sees that it is told once."""
    events = events_for(table, member, log)
    told_apart = {event["n"] for event in chat.counted(table, events)}
    return [event for event in since_last_move(events, view_for(table, member)) if event["n"] not in told_apart]


def record_for(table: Table, member: Member | None, log: list[Event]) -> Record:
    is_over = table.phase == "over"
    events = log if is_over else events_for(table, member, log)
    record = records.write_record(names_for(table, member), dict(table.options.as_json()), events)
    record |= {"id": table.id, "seed_hash": digest(table.seed)}
    if is_over:
        invited = sorted(table.members, key=lambda member: member.number)
        record |= records.write_proof(table.seed, [(member.entropy, not member.own_entropy) for member in invited])
        record["deal"] = records.write_deal(table.game.deal, len(table.members), log)
    return record
