"""A submitted form as a message of orders, which is all that a table's page can send."""

from werkzeug.datastructures import MultiDict

from livingforest_engine.components import CARDS
from livingforest_engine.orders.commands import Block, Invite, Join, Name, Replace, TimeZone, Title, Unblock
from livingforest_engine.orders.kinds import Order
from livingforest_engine.text.names import plain
from livingforest_service.errors import Problem
from livingforest_service.model.preferences import time_zones
from livingforest_service.model.tables.options import Options, chosen_by_hand
from livingforest_service.model.user import AccountChange, User
from livingforest_service.usecases.play import Message
from livingforest_service.web.translation import _


def message_in(form: MultiDict[str, str], game: str, user: User) -> Message:
    if "lobby" in form:
        message = Message.of(game, _for_lobby(form, user))
    elif "block" in form or "unblock" in form:
        message = Message.of(game, [blocking_in(form)])
    else:
        message = Message(game, _orders_in(form), form.get("position"))
    # One page has many buttons, and each is a request of its own.
    message.key = f"page {form['key']} {message.position} {message.text}" if form.get("key") else None
    return message


def blocking_in(form: MultiDict[str, str]) -> Block | Unblock:
    return Unblock(form["unblock"]) if "unblock" in form else Block(form.get("block", "").strip())


def introduction(form: MultiDict[str, str]) -> AccountChange:
    """A newcomer's name, and the time zone that their browser gave."""
    change = AccountChange(name=form.get("name", ""))
    if form.get("time_zone") in time_zones():
        change["time_zone"] = form["time_zone"]
    return change


def options_in(form: MultiDict[str, str]) -> Options:
    return chosen_by_hand({name: form[name] for name in Options().as_json() if name in form})


def _for_lobby(form: MultiDict[str, str], user: User) -> list[Order]:
    """Not by way of text, in which a name or a title could end its order and begin another."""
    player = form.get("player", "").strip()
    match form["lobby"]:
        case "join" if user.name:
            return [Join()]
        case "join":
            about = introduction(form)
            return [Name(about["name"]), *([TimeZone(about["time_zone"])] if "time_zone" in about else []), Join()]
        case "title":
            return [Title(form.get("title", ""))]
        case "invite" if player:
            return [Invite(player)]
        case "replace" if player:
            return [Replace(form.get("seated", ""), player)]
        case _:
            raise Problem("invalid", _("Type a name or an address first."))


def _orders_in(form: MultiDict[str, str]) -> str:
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
    if verb == "attract":  # the card named last is drawn first
        picks.sort(key=lambda pick: (pick == form.get("first"), -CARDS[pick].cost if pick in CARDS else 0))
    return " ".join([verb, *picks, *form.getlist("cell")])
