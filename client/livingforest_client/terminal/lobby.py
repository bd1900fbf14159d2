"""What the host of a lobby can do."""

from livingforest_client.terminal.layout import wrap
from livingforest_client.terminal.translation import _
from livingforest_engine.components import PLAYER_COUNTS
from livingforest_engine.text.options import Option, exactly
from livingforest_engine.view import View


def is_hosting(view: View) -> bool:
    return view["phase"] == "lobby" and view["you"].get("is_host", False)


def is_rated(view: View) -> bool:
    return view.get("options", {}).get("rated", False)


def terms_to_know(view: View) -> list[str]:
    """For someone who has just set the table or sat down at it."""
    told = [_("The game is rated.")] if is_rated(view) and view["phase"] != "cancelled" else []
    if view.get("listed") and view["phase"] == "lobby" and view["open_seats"]:
        told.append(_("The table is in the lobby, where any member can take a seat."))
    return wrap(" ".join(told))


def link_to_pass_round(view: View) -> list[str]:
    """The link is never wrapped, so that it can be copied."""
    url = view.get("invite_url")
    return [_("Whoever has this link can take an open seat:"), url] if url else []


def hosts_options(view: View) -> list[Option]:
    if not is_hosting(view):
        return []
    seats, offered = view["seats"], []
    if len(seats) < max(PLAYER_COUNTS) and is_rated(view):
        offered.append(exactly("invite NAME", _("invite a name or an address")))
    elif len(seats) < max(PLAYER_COUNTS):
        offered.append(exactly("invite bot", _("seat a bot, or invite a name or an address")))
    for seat in seats:
        if not seat["joined"]:
            detail = _("give away the seat of {name}", name=seat["name"])
            offered.append(exactly(f"replace {seat['number']}" + ("" if is_rated(view) else " with bot"), detail))
    if sum(seat["joined"] for seat in seats) >= min(PLAYER_COUNTS):
        offered.append(exactly(f"start {view['id']}", _("begin with those who have joined")))
    return [*offered, exactly(f"cancel {view['id']}", _("call the game off"))]


def seat_given_up(view: View) -> str:
    return _("You have no seat in game {id} now. It goes on without you.", id=view["id"])
