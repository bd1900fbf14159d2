"""Where a game stands, in words. Terminals, mails and pages lay these sentences out in their own ways."""

from collections.abc import Mapping

from livingforest_engine import components as box
from livingforest_engine.language import _, ngettext
from livingforest_engine.text import names
from livingforest_engine.text.events import Audience, result, your_seat_was_removed
from livingforest_engine.text.levels import level_name
from livingforest_engine.view import ActionView, Left, View, has_ended, is_sealed, is_your_move, why_you_left, your_seat


def players_of(view: View) -> list[str]:
    return [seat.get("name") or _("seat {seat}", seat=index) for index, seat in enumerate(view["seats"])]


def headline(view: View) -> str:
    """Where the game stands, and whose move it is."""
    players, phase = players_of(view), view["phase"]
    if phase == "lobby":
        missing = [names.plain(seat["name"]) for seat in view["seats"] if not seat["joined"]]
        if count := view.get("open_seats"):
            missing.append(ngettext("one more player", "{n} more players", count))
        return _("Waiting for {who} to join.", who=names.together(missing))
    if phase == "cancelled":
        return _("The game was cancelled.")
    if phase == "over":
        # By places where the service has given them, since whoever forfeits is last.
        places = [each["place"] for each in view.get("results", [])]
        first = [seat for seat, place in enumerate(places) if place == 1] if places else view["winners"]
        won = result(first, Audience(players, your_seat(view))) if first else _("Every player has forfeited it.")
        return _("Game over in round {round}.", round=view["round"]) + " " + won
    if phase == "resolving":
        return _("Round {round}: resolving.", round=view["round"])
    who = names.together([names.player(players, seat) for seat in view["waiting_for"]])
    if (action := view["action"]) is None:
        if is_your_move(view):
            return _("Round {round}: your turn to draw.", round=view["round"])
        return _("Round {round}: waiting for {who} to draw.", round=view["round"], who=who)
    if not is_your_move(view):
        return _("Round {round}: waiting for {who} to act.", round=view["round"], who=who)
    return _("Round {round}: your turn to act, {owed}.", round=view["round"], owed=_what_is_left(action, players))


def seat_left(view: View) -> list[str]:
    """Why the viewer is no longer asked to move, if a bot has their seat."""
    why = why_you_left(view)
    return [why_bot_plays(why)] if why and not has_ended(view) else []


def why_bot_plays(left: Left) -> str:
    if left == "resigned":
        return _("You have resigned from this game, and a bot plays your seat.")
    if left == "removed":
        return your_seat_was_removed()
    return _("A bot has played your seat since your time ran out. Send `back` to take it over.")


def help_line(view: View, index: int) -> str:
    seat = view["seats"][index]
    if is_sealed(view, index):
        return _("sealed, still drawing") if index in view["waiting_for"] else _("sealed, finished")
    return names.cards(seat["line"]) or _("no cards yet")


def race(score: Mapping[str, int]) -> str:
    return names.listing(f"{names.word(kind)} {score[kind]}/{box.WINNING_SCORE}" for kind in box.TILE_KINDS)


def supply(view: View) -> str:
    left = view["supply"]
    return _(
        "{fragments} and {varans}.", fragments=names.fragments(left["fragments"]), varans=names.varans(left["varans"])
    )


def legend() -> str:
    return _("! marks a solitary card and + a gregarious one. Costs are in brackets.")


def seat_title(view: View, index: int) -> str:
    notes = [_("you")] if index == your_seat(view) else []
    if index == view["first"]:
        notes.append(_("Sacred Tree"))
    seat = view["seats"][index]
    if seat.get("script"):
        notes.append(_("script"))
    if seat.get("left"):
        notes.append(_("played by a bot"))
    elif bot := seat.get("bot"):
        notes.insert(0, level_name(bot))
    name = names.player(players_of(view), index)
    return f"{name} ({names.listing(notes)})" if notes else name


def _what_is_left(action: ActionView, players: list[str]) -> str:
    if action["steals"]:
        return _("a tile to steal from {player}", player=names.player(players, action["steals"][0]))
    left = ngettext("{n} action left", "{n} actions left", action["left"])
    if not action["bonus"]:
        return left
    bonus = _("a bonus on offer ({bonus})", bonus=names.bonus_actions(action["bonus"]))
    return names.together([bonus, left]) if action["left"] else bonus
