"""A view in words. Terminals, mails and pages lay these sentences out in their own ways."""

from typing import NamedTuple

from livingforest_engine import components as box
from livingforest_engine.language import _, ngettext
from livingforest_engine.rules.round_end import is_exposed, new_fires
from livingforest_engine.text import names
from livingforest_engine.text.events import result
from livingforest_engine.view import View


class Section(NamedTuple):
    title: str
    lines: list[str]


def players_of(view: View) -> list[str]:
    return [seat.get("name") or _("seat {seat}", seat=index) for index, seat in enumerate(view["seats"])]


def your_seat(view: View) -> int | None:
    seat: int | None = (view.get("you") or {}).get("seat")
    return seat


def why_you_left(view: View) -> str | None:
    """`resigned` or `replaced`, if a bot has the viewer's seat."""
    you = your_seat(view)
    return None if you is None else view["seats"][you].get("left")


def is_your_move(view: View) -> bool:
    return your_seat(view) in view["waiting_for"] and not why_you_left(view)


def has_begun(view: View) -> bool:
    return bool(view["round"])


def has_ended(view: View) -> bool:
    return view["phase"] in ("over", "cancelled")


def is_sealed(view: View, seat: int) -> bool:
    return bool(view["sealed"]) and seat != your_seat(view)


def headline(view: View) -> str:
    """Where the game stands, and whose move it is."""
    players, phase = players_of(view), view["phase"]
    if phase == "lobby":
        missing = [names.plain(seat["name"]) for seat in view["seats"] if not seat["joined"]]
        return _("Waiting for {who} to join.", who=names.together(missing))
    if phase == "cancelled":
        return _("The game was cancelled.")
    if phase == "over":
        return _("Game over in round {round}.", round=view["round"]) + " " + result(view["winners"], players)
    if phase == "resolving":
        return _("Round {round}: resolving.", round=view["round"])
    who = names.together([names.player(players, seat) for seat in view["waiting_for"]])
    if phase == "draw":
        if is_your_move(view):
            return _("Round {round}: your turn to draw.", round=view["round"])
        return _("Round {round}: waiting for {who} to draw.", round=view["round"], who=who)
    if not is_your_move(view):
        return _("Round {round}: waiting for {who} to act.", round=view["round"], who=who)
    return _("Round {round}: your turn to act, {owed}.", round=view["round"], owed=_what_is_left(view))


def seat_left(view: View) -> list[str]:
    """Why the viewer is no longer asked to move, if a bot has their seat."""
    why = why_you_left(view)
    return [why_bot_plays(why)] if why and not has_ended(view) else []


def why_bot_plays(left: str) -> str:
    if left == "resigned":
        return _("You have resigned from this game, and a bot plays your seat.")
    return _("A bot has played your seat since your time ran out. Send `back` to take it over.")


def fires(view: View) -> list[str]:
    """The centre, whom Onibi would attack as things stand, and the Fires to come."""
    centre = view["fires"]
    if centre:
        lines = [
            _(
                "In the centre: {fires}. It takes {total} water to be safe.",
                fires=names.listing(centre),
                total=sum(centre),
            )
        ]
    else:
        lines = [_("The centre is empty, so nobody is attacked.")]
    if view["phase"] == "over":
        return lines
    exposed = [
        names.player(players_of(view), index)
        for index, seat in enumerate(view["seats"])
        if not is_sealed(view, index) and is_exposed(seat["elements"]["water"], centre)
    ]
    if exposed and (count := min(len(centre), view["supply"]["varans"])):
        lines.append(
            ngettext(
                "As things stand, {who} takes {varans}.", "As things stand, {who} take {varans} each.",
                len(exposed), who=names.together(exposed), varans=names.varans(count),
            )
        )  # fmt: skip
    if coming := new_fires(centre, view["attracted"]):
        lines.append(_("Joining after this round: {fires}.", fires=names.listing(coming)))
    return lines


def help_line(view: View, index: int) -> str:
    seat = view["seats"][index]
    if is_sealed(view, index):
        return _("sealed, still drawing") if index in view["waiting_for"] else _("sealed, finished")
    return names.listing(map(names.marked, seat["line"])) or _("no cards yet")


def race(seat: View) -> str:
    return names.listing(f"{names.word(kind)} {seat['score'][kind]}/{box.WINNING_SCORE}" for kind in box.TILE_KINDS)


def odds(view: View) -> list[str]:
    """The viewer's next draw: its risk, and what the deck holds."""
    you = view["you"]
    own = view["seats"][you["seat"]]
    lines = []
    if view["phase"] == "draw" and is_your_move(view) and own["solitary"] < box.SOLITARY_LIMIT:
        lines.append(
            _("Chance that the next card is your third solitary: {risk}.", risk=names.percent(you["odds"]["bust"]))
        )
    if you["top"]:
        lines.append(_("On top, in this order: {cards}.", cards=names.listing(map(names.marked, you["top"]))))
    if you["deck"]:
        lines.append(_("Your deck holds {cards}.", cards=names.counted(you["deck"])))
    elif own["discard"]:
        lines.append(_("Your deck is empty. The next draw shuffles {cards}.", cards=names.counted(own["discard"])))
    return lines


def standing(view: View) -> list[str]:
    """The viewer's standing orders, and why a plan was dropped."""
    you = view.get("you") or {}
    plan = you.get("plan") or {}
    lines = []
    if dropped := you.get("dropped_plan"):
        why = names.plain(dropped["why"])
        is_plan = dropped["verb"] == "plan"
        lines.append(_("Your plan was dropped. {why}", why=why) if is_plan else _("Auto stopped short. {why}", why=why))
    if you.get("auto"):
        lines.append(_("Every round: {orders}", orders=names.order(you["auto"])))
    if plan.get("draw"):
        lines.append(_("Your next draws: {orders}", orders=names.order(plan["draw"])))
    if plan.get("action"):
        lines.append(_("Your next actions: {orders}", orders=names.order(plan["action"])))
    return lines


def supply(view: View) -> str:
    left = view["supply"]
    return _(
        "{fragments} and {varans}.", fragments=names.fragments(left["fragments"]), varans=names.varans(left["varans"])
    )


def legend() -> str:
    return _("! marks a solitary card and + a gregarious one. Costs are in brackets.")


def sections(view: View) -> list[Section]:
    """The whole table, the viewer's seat first."""
    if not has_begun(view):
        states = {True: _("joined"), False: _("invited")}
        return [Section(_("Players"), [f"{names.plain(s['name'])}: {states[s['joined']]}" for s in view["seats"]])]
    you = your_seat(view)
    seats = sorted(range(len(view["seats"])), key=lambda index: index != you)
    reserve = [
        f"{names.priced([name])}: {names.card_effect(name)}"
        for row in view["reserve"]
        for name in sorted(row, key=lambda name: box.CARDS[name].cost)
    ]
    trees = [f"{names.priced([name])} x{left}" for name in box.TREES if (left := view["supply"]["trees"][name])]
    return [
        *(_seat_section(view, index) for index in seats),
        *([Section(_("Your deck"), odds(view))] if you is not None and view["phase"] == "draw" else []),
        *([Section(_("Your standing orders"), orders)] if (orders := standing(view)) else []),
        Section(_("Fires"), fires(view)),
        Section(_("Reserve"), reserve),
        Section(_("Supply"), [supply(view), _("Trees: {trees}.", trees=names.listing(trees) or _("none"))]),
    ]


def seat_title(view: View, index: int) -> str:
    notes = [_("you")] if index == your_seat(view) else []
    if index == view["first"]:
        notes.append(_("Sacred Tree"))
    seat = view["seats"][index]
    if seat.get("left"):
        notes.append(_("played by a bot"))
    name = names.player(players_of(view), index)
    return f"{name} ({names.listing(notes)})" if notes else name


def _seat_section(view: View, index: int) -> Section:
    seat = view["seats"][index]
    forest = names.listing(f"{cell} {names.word(tree)}" for cell, tree in sorted(seat["forest"].items()))
    totals = names.amounts({name: seat["elements"][name] for name in box.ELEMENTS})
    tiles = names.amounts({kind: seat["tiles"][kind] for kind in box.TILE_KINDS})
    return Section(
        seat_title(view, index),
        [
            _("Score: {race}", race=race(seat)),
            _("Help Line: {cards}", cards=help_line(view, index)),
            _("Totals: {totals}; solitary {solitary}", totals=totals, solitary=seat["solitary"]),
            _("Forest: {trees}", trees=forest or _("only the starting tree")),
            _(
                "Rock {rock}; {fragments}; tiles: {tiles}",
                rock=seat["rock"],
                fragments=names.fragments(seat["fragments"]),
                tiles=tiles,
            ),
        ],
    )


def _what_is_left(view: View) -> str:
    action = view["action"]
    if action["steals"]:
        return _("a tile to steal from {player}", player=names.player(players_of(view), action["steals"][0]))
    left = ngettext("{n} action left", "{n} actions left", action["left"])
    if not action["bonus"]:
        return left
    bonus = _("a bonus on offer ({bonus})", bonus=names.bonus_actions(action["bonus"]))
    return names.together([bonus, left]) if action["left"] else bonus
