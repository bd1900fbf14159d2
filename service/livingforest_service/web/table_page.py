"""The table's page, for a seat or an onlooker: as it stands, as a draft would leave it, or as it once was."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from flask import Response, request

from livingforest_engine.orders.verbs import NEED_ACCOUNT
from livingforest_engine.text import ahead, names, table
from livingforest_engine.text.ending import how_it_was_won
from livingforest_engine.text.levels import next_game
from livingforest_engine.text.story import story
from livingforest_engine.view import View, line_ahead
from livingforest_service import tokens
from livingforest_service.errors import Problem
from livingforest_service.model.tables import blocking
from livingforest_service.model.tables.views import view_for
from livingforest_service.usecases import games, links, play
from livingforest_service.usecases.games import Sight
from livingforest_service.usecases.waiting import LONGEST_WAIT_SECONDS, wait_for
from livingforest_service.web import address, choices, hints, pages, replay, review, telling
from livingforest_service.web.marks import Marks, marks_of
from livingforest_service.web.visit import Visit


def hold(visit: Visit) -> bool:
    """Until the page would differ from the version in `wait`. Whether it does."""

    def differs(sight: Sight) -> bool:
        return _version(visit, sight, review.standing(visit, sight)) != request.args["wait"]

    if differs(sight := visit.look()):
        return True
    # A worker that plays this seat's sealed draws wakes nobody.
    is_due = visit.user and sight.table.member_for(visit.user.id).standing_due
    seconds = 1 if is_due else LONGEST_WAIT_SECONDS
    return wait_for(visit.service, visit.game, seconds, lambda: differs(visit.look()), bool)


def unchanged() -> Response:
    return Response(status=204, headers=pages.HEADERS)


def show(visit: Visit, notes: Sequence[str] = (), refusal: Problem | None = None) -> Response:
    sight, zone, whole = visit.look(), pages.zone(visit.reader), request.args.get("whole")
    now = view = sight.view
    draft: list[str] = []
    try:
        view, draft = _previewed(visit, now)
    except Problem as problem:
        notes = notes if refusal else [*notes, problem.detail]
    standing = review.standing(visit, sight)
    step, after = (request.args.get(name, type=int) for name in ("step", "after"))
    mistake = standing.mistake_asked_for()
    past = replay.look_back(sight, step, after, mistake) if now["phase"] == "over" else None
    hint = None if draft else hints.kept(visit, now)
    if past and mistake:
        marks = marks_of(past.view, mistake["better"])
    else:
        marks = marks_of(now, hint["orders"].split("; ")) if hint and now["your_turn"] else Marks()
    if line := line_ahead(now):  # its panel says so, and unlike a note only for as long as it is true
        notes = [note for note in notes if note not in ahead.why_paused(line)]
    return pages.page(
        "table/page.html",
        refusal.status if refusal else 200,
        path=visit.path,
        here=partial(address.at_table, visit.path),
        at_step=partial(address.of_step, visit.path),
        at_move=partial(address.of_move, visit.path),
        version=_version(visit, sight, standing),
        moment=_moment(now),
        now=now,
        view=past.view if past else view,
        draft=draft,
        past=past,
        review=standing,
        review_text=review.words() if standing.made else None,
        mistake=past and mistake,
        hint=hint,
        marks=marks,
        players=[names.plain(name) for name in table.players_of(now)],
        zone=zone,
        clock=visit.service.now(),
        news=telling.news(sight.events, now, zone),
        history=telling.history(sight.events, now, zone, is_whole=whole == "history"),
        chat=telling.chat(sight.events, now, is_whole=whole == "chat"),
        ending=how_it_was_won(now),
        latest=story(past.latest, now) if past else [],
        notes=notes,
        refusal=refusal and refusal.detail,
        sent=request.form,  # a refused form is filled in again
        asked=request.args,
        is_signed_in=visit.is_signed_in,
        is_seasons_onlooker=visit.watcher is not None,
        **(_for_seat(visit, sight, view, draft) if visit.user else {"form": None}),
    )


def _previewed(visit: Visit, now: View) -> tuple[View, list[str]]:
    if not (visit.user and (asked := request.form.get("draft") or request.args.get("try"))):
        return now, []
    position = request.form.get("position") or request.args.get("at")
    tried = play.dry_run(visit.service, visit.user, play.Message(visit.game, asked, position))
    return view_for(tried.table, tried.table.member_for(visit.user.id)), tried.moves


def _for_seat(visit: Visit, sight: Sight, view: View, draft: list[str]) -> dict[str, Any]:
    assert visit.user
    met = blocking.people_met(sight.table, sight.table.member_for(visit.user.id))
    return {
        "form": {"csrf": visit.csrf_token, "key": tokens.new_id(16), "position": sight.view["you"]["position"]},
        "people": [index for index, seat in enumerate(sight.view["seats"]) if not seat["bot"]],
        "people_met": {name: other in visit.user.blocked for name, other in met.items()},
        "changes": choices.changes(sight.view, view) if draft else [],
        "draws": None if draft else choices.draws(view),
        "offer": choices.offer(view),
        "plans": choices.plans(sight.view),
        "next_game": next_game(sight.view),
        "own_name": visit.user.name,
        "refused_orders": () if visit.is_signed_in else NEED_ACCOUNT,
        "others_waiting": games.count_waiting(visit.service, visit.user, visit.game) if visit.is_signed_in else 0,
        "settings": visit.service.settings,
        "watch_url": links.watch_link(visit.service, visit.user, visit.game).url,
    }


def _version(visit: Visit, sight: Sight, standing: review.Standing) -> str:
    """Made only of what the viewer sees, so a sealed draw does not change it, and the passing of time does."""
    deadlines = filter(None, (seat["deadline"] for seat in sight.view["seats"]))
    times = [pages.zone(visit.reader).key, *(names.time_left(each, visit.service.now()) for each in deadlines)]
    return tokens.hashed(repr([sight.view, len(sight.events), times, standing]))[:16]


def _moment(view: View) -> str:
    """A note is true of one decision, and is taken down when this changes."""
    return tokens.hashed(repr([view["round"], view["phase"], view.get("you")]))[:8]
