"""The table's page, for a seat or an onlooker: as it stands, as a draft would leave it, or as it once was."""

from collections.abc import Sequence
from typing import Any
from zoneinfo import ZoneInfo

from flask import Response, request

from livingforest_engine.events import Event
from livingforest_engine.orders.verbs import NEED_ACCOUNT
from livingforest_engine.text import ahead, names, table
from livingforest_engine.text.events import story
from livingforest_engine.view import View, line_ahead
from livingforest_service import tokens
from livingforest_service.errors import Problem
from livingforest_service.model.tables.views import view_for
from livingforest_service.usecases import games, links, play
from livingforest_service.usecases.games import Sight
from livingforest_service.usecases.waiting import LONGEST_WAIT_SECONDS, wait_for
from livingforest_service.web import choices, pages, replay
from livingforest_service.web.visit import Visit

MOST_CHAT, MOST_STORY = 50, 60


def get(visit: Visit) -> Response:
    """With `wait`, the answer is held until the table differs from that version, and is empty if it does not."""
    sight, seen = visit.look(), request.args.get("wait")
    if seen == sight.version:
        # A worker that plays this seat's sealed draws wakes nobody.
        is_due = visit.user and sight.table.member_for(visit.user.id).standing_due
        seconds = 1 if is_due else LONGEST_WAIT_SECONDS
        sight = wait_for(visit.service, visit.game, seconds, visit.look, lambda now: now.version != seen)
        if sight.version == seen:
            return Response(status=204, headers=pages.HEADERS)
    return show(visit, sight)


def show(visit: Visit, sight: Sight, notes: Sequence[str] = (), refusal: Problem | None = None) -> Response:
    view, events = sight.view, sight.events
    draft: list[str] = []
    asked = request.form.get("draft") if request.method == "POST" else request.args.get("try")
    if visit.user and asked:
        try:
            position = request.form.get("position") or request.args.get("at")
            tried = play.dry_run(visit.service, visit.user, play.Message(visit.game, asked, position))
            view, draft = view_for(tried.table, tried.table.member_for(visit.user.id)), tried.moves
        except Problem as problem:
            notes = notes if refusal else [*notes, problem.detail]
    past = replay.look_back(sight, request.args.get("step", type=int)) if view["phase"] == "over" else None
    if past:
        view = past.view
    if line := line_ahead(sight.view):  # its panel says so, and unlike a note only for as long as it is true
        notes = [note for note in notes if note not in ahead.why_paused(line)]
    players = table.players_of(sight.view)
    zone = ZoneInfo(visit.user.time_zone if visit.user else "UTC")
    return pages.page(
        "table.html",
        refusal.status if refusal else 200,
        path=visit.path,
        version=sight.version,
        now=sight.view,
        view=view,
        players=[names.plain(name) for name in players],
        deadlines=[seat["deadline"] and names.moment(seat["deadline"], zone) for seat in sight.view["seats"]],
        chat=[event for event in events if event["type"] == "said"][-MOST_CHAT:],
        story=_story(past.events if past and past.step < past.last else events, players),
        past=past,
        latest=story(past.latest, players) if past else [],
        notes=notes,
        refusal=refusal and refusal.detail,
        open_guide=request.args.get("guide"),
        **(_for_seat(visit, sight, view, draft) if visit.user else {"form": None, "draft": [], "offer": None}),
    )


def _for_seat(visit: Visit, sight: Sight, view: View, draft: list[str]) -> dict[str, Any]:
    assert visit.user
    return {
        "form": {"csrf": visit.csrf_token, "key": tokens.new_id(16), "position": sight.view["you"]["position"]},
        "sent": request.form,  # a refused form is filled in again
        "people": [index for index, seat in enumerate(sight.view["seats"]) if not seat["bot"]],
        "draft": draft,
        "changes": choices.changes(sight.view, view) if draft else [],
        "offer": choices.offer(view),
        "ahead_choices": {choice.name: choice for choice in ahead.choices(sight.view)},
        "plans": choices.plans(sight.view),
        "is_signed_in": visit.is_signed_in,
        "has_name": visit.user.name is not None,
        "refused_orders": () if visit.is_signed_in else NEED_ACCOUNT,
        "others_waiting": games.count_waiting(visit.service, visit.user, visit.game) if visit.is_signed_in else 0,
        "settings": visit.service.settings,
        "watch_url": links.watch_link(visit.service, visit.user, visit.game).url,
    }


def _story(events: list[Event], players: list[str]) -> list[str]:
    """The newest first."""
    recent = [event for event in events if event["type"] != "said" and event["round"] >= events[-1]["round"] - 1]
    return story(recent, players)[::-1][:MOST_STORY]
