"""A hint stays on its seat's page, in a cookie, for as long as the position that it was given for."""

from flask import Response

from livingforest_engine.language import current_language
from livingforest_engine.view import View
from livingforest_service.model.limits import DAY
from livingforest_service.usecases.play import Played
from livingforest_service.web import cookies
from livingforest_service.web.visit import Visit

COOKIE = "hint"


def keep(visit: Visit, response: Response, played: Played) -> None:
    if played.hint:
        position = played.table.position(played.table.member_for(played.user.id))
        kept = [*played.hint, *_given_for(visit, position)]
        cookies.keep_signed(visit.service, response, COOKIE, kept, DAY, visit.path)


def kept(visit: Visit, view: View) -> dict[str, str] | None:
    """Signed, since its button plays whatever it says."""
    if not (visit.user and (view["your_turn"] or view["you"]["can_draw_ahead"])):
        return None
    found = cookies.signed(visit.service, COOKIE)
    return {"orders": found[0], "why": found[1]} if found[2:] == _given_for(visit, view["you"]["position"]) else None


def _given_for(visit: Visit, position: str) -> list[str]:
    return [visit.path, position, current_language()]
