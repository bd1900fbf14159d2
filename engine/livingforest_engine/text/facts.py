"""What lies on the table, as named facts. A layout picks those that it wants, and may set a label apart."""

from typing import NamedTuple

from livingforest_engine import components as box
from livingforest_engine.language import _
from livingforest_engine.rules import reach
from livingforest_engine.text import forecast, names, table
from livingforest_engine.view import View, is_your_move, own_seat, your_seat
from livingforest_engine.viewing import state_seen


class Fact(NamedTuple):
    text: str
    label: str = ""
    separator: str = ": "

    def __str__(self) -> str:
        return self.label + self.separator + self.text if self.label else self.text


class Section(NamedTuple):
    title: str
    facts: list[Fact]


class SeatFacts(NamedTuple):
    line: Fact
    totals: Fact
    forest: Fact
    holdings: Fact


def lobby(view: View) -> Section:
    states = {True: _("joined"), False: _("invited")}
    listed = [Fact(states[seat["joined"]], names.member(seat["name"], seat.get("script"))) for seat in view["seats"]]
    if count := view.get("open_seats"):
        seats = _("{count}, which any member can take", count=count) if view.get("listed") else str(count)
        listed.append(Fact(seats, _("Open seats")))
    if view["options"].get("rated"):
        listed.append(Fact(_("The game is rated, so it has no bots and no hints.")))
    return Section(names.plain(view.get("title") or _("Players")), listed)


def of_seat(view: View, index: int) -> SeatFacts:
    seat = view["seats"][index]
    trees = names.listing(f"{cell} {names.word(tree)}" for cell, tree in sorted(seat["forest"].items()))
    totals = names.amounts({name: seat["elements"][name] for name in box.ELEMENTS})
    holdings = _(
        "Rock {rock}; {fragments}; tiles: {tiles}",
        rock=seat["rock"],
        fragments=names.fragments(seat["fragments"]),
        tiles=names.amounts({kind: seat["tiles"][kind] for kind in box.TILE_KINDS}),
    )
    return SeatFacts(
        line=Fact(table.help_line(view, index), _("Help Line")),
        totals=Fact(_("{totals}; solitary {solitary}", totals=totals, solitary=seat["solitary"]), _("Totals")),
        forest=Fact(trees or _("only the starting tree"), _("Forest")),
        holdings=Fact(holdings),
    )


def centre(view: View) -> Fact:
    if not (burning := view["fires"]):
        return Fact(_("No Fire burns in the centre, so nobody is attacked."))
    text = _(
        "{fires} in the centre. It takes {total} water to be safe.", fires=names.fires(burning), total=sum(burning)
    )
    return Fact(text)


def fires(view: View) -> Section:
    """The centre, whom Onibi would attack as things stand, and the Fires to come."""
    return Section(_("Fires"), [centre(view), *map(Fact, forecast.varans(view)), *fires_joining(view)])


def fires_joining(view: View) -> list[Fact]:
    coming = forecast.fires_to_come(view)
    return [Fact(f"{names.fires(coming)}.", _("Joining after this round"))] if coming else []


def next_draw(view: View) -> Section:
    """The risk of the viewer's next card, and what their deck holds."""
    facts = deck(view)
    if (
        view["phase"] == "draw"
        and is_your_move(view)
        and view["seats"][own_seat(view)]["solitary"] < box.SOLITARY_LIMIT
    ):
        risk = names.percent(view["you"]["odds"]["bust"])
        facts.insert(0, Fact(f"{risk}.", _("Chance that the next card is your third solitary")))
    return Section(_("Your deck"), facts)


def on_top(view: View) -> Fact:
    return Fact(f"{names.cards(view['you']['top'])}.", _("On top, in this order"))


def deck(view: View) -> list[Fact]:
    you, discard = view["you"], view["seats"][own_seat(view)]["discard"]
    facts = [on_top(view)] if you["top"] else []
    if you["deck"]:
        facts.append(Fact(_("Your deck holds {cards}.", cards=names.counted(you["deck"]))))
    elif discard:
        facts.append(Fact(_("Your deck is empty. The next draw shuffles {cards}.", cards=names.counted(discard))))
    return facts


def dropped_orders(view: View) -> Fact | None:
    """Why the viewer's standing orders failed in the open turn, if they did."""
    if your_seat(view) is None or not (dropped := view["you"].get("dropped_plan")):
        return None
    what = _("Your plan was dropped.") if dropped["verb"] == "plan" else _("Auto stopped short.")
    return Fact(names.plain(dropped["why"]), what, " ")


def plan_notes(view: View) -> list[Fact]:
    """What the viewer's plan did while they were not there."""
    return [Fact(names.plain(note)) for note in view["you"].get("plan_notes", ())] if "you" in view else []


def stored_orders(view: View) -> list[Fact]:
    if "you" not in view or "plan" not in (you := view["you"]):
        return []
    stored = {
        _("Every round"): you["auto"],
        _("Your next draws"): you["plan"]["draw"],
        _("Your next actions"): you["plan"]["action"],
        _("After your actions"): "ahead always" if you.get("draws_ahead") == "always" else None,
    }
    return [Fact(names.order(orders), label) for label, orders in stored.items() if orders]


def standing_orders(view: View) -> Section:
    dropped = dropped_orders(view)
    return Section(
        _("Your standing orders"), [*([dropped] if dropped else []), *plan_notes(view), *stored_orders(view)]
    )


def reserve(view: View) -> Section:
    cards = [name for row in view["reserve"] for name in sorted(row, key=lambda name: box.CARDS[name].cost)]
    return Section(_("Reserve"), [Fact(names.card_effect(name), names.priced([name])) for name in cards])


def own_cards(view: View) -> Section:
    seat = view["seats"][own_seat(view)]
    cards = sorted({*seat["line"], *seat["discard"], *view["you"]["deck"]}, key=names.word)
    return Section(_("What your cards give"), [Fact(names.card_effect(name), names.word(name)) for name in cards])


def circle(view: View) -> Section:
    """One lap as the viewer's spirit would go it, since `move` takes steps and not a rock."""
    start = view["seats"][own_seat(view)]["rock"]
    others = {seat["rock"]: index for index, seat in enumerate(view["seats"]) if seat["rock"] != start}
    facts, steps = [Fact(_("You are on rock {rock}.", rock=start))], 0
    for rock in ((start + ahead) % box.ROCKS for ahead in range(1, box.ROCKS + 1)):
        if rock in others:
            player = names.player(table.players_of(view), others[rock])
            facts.append(Fact(_("Jump {player} on rock {rock}, and steal a tile.", player=player, rock=rock)))
        else:
            steps += 1
            facts.append(Fact(_rock_ahead(view, steps, rock), names.order(f"move {steps}")))
    return Section(_("The Circle"), facts)


def _rock_ahead(view: View, steps: int, rock: int) -> str:
    """A forecast where the viewer can go now, and else only what the rock is marked with."""
    if view["action"] and is_your_move(view):
        state = state_seen(view)
        if "move" in reach.open_actions(state) and steps <= reach.budget(state, "move"):
            return forecast.landing(state, steps)
    return _("rock {rock}, marked {bonus}", rock=rock, bonus=names.word(box.ROCK_BONUSES[rock]))


def supply(view: View) -> Section:
    trees = [f"{names.priced([name])} x{left}" for name in box.TREES if (left := view["supply"]["trees"][name])]
    return Section(_("Supply"), [Fact(table.supply(view)), Fact(f"{names.listing(trees) or _('none')}.", _("Trees"))])
