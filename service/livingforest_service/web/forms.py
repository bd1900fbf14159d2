"""A submitted form as a message of orders, which is all that a page can send."""

from werkzeug.datastructures import MultiDict

from livingforest_engine.text.names import plain
from livingforest_service.errors import Problem
from livingforest_service.web.translation import _


def orders_in(form: MultiDict[str, str]) -> str:
    if "say" in form:
        return f"say: {plain(form['say'])}"  # on one line, or the rest of it would be orders
    orders = _picked(form) if "verb" in form else form.get("orders") or form.get("typed") or form.get("preview", "")
    return "; ".join(filter(None, (form.get("draft"), orders)))


def _picked(form: MultiDict[str, str]) -> str:
    verb, picks = form["verb"], form.getlist("pick")
    if verb == "plant" and not (picks and form.get("cell")):
        raise Problem("invalid", _("Pick a tree and its cell first."))
    if verb != "fragment" and not picks:
        raise Problem("invalid", _("Nothing is picked yet. Pick at least one, then try again."))
    picks.sort(key=lambda pick: pick == form.get("first"))  # the card named last is drawn first
    return " ".join([verb, *picks, *form.getlist("cell")])
