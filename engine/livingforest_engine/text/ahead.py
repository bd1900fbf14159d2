"""A Help Line drawn ahead, and the offer to draw one, in words."""

from livingforest_engine import components as box
from livingforest_engine.language import _
from livingforest_engine.text import facts, names
from livingforest_engine.text.facts import Fact
from livingforest_engine.text.options import Option, draw_safe, exactly, options, options_with_draw_safe
from livingforest_engine.text.story import your_bust
from livingforest_engine.view import AheadView, View, is_offered_ahead, line_ahead
from livingforest_engine.viewing import as_if_drawing


def title(view: View) -> str:
    return _("Your Help Line for round {round}", round=view["round"] + 1)


def invitation() -> str:
    return _(
        "You can draw your next line now, and save the table a wait. The cards are the same, and nobody else sees "
        "them. It ends your undo."
    )


def usual_order(view: View) -> str:
    return "ahead" if view["you"]["auto"] else "ahead draw safe"


def choices(view: View) -> list[Option]:
    """What can be drawn ahead, as ordinary draw orders. The name of each has its `ahead`."""
    if not is_offered_ahead(view):
        return []
    if (line := line_ahead(view)) is None:
        offered = [draw_safe(), exactly("draw", _("one card"))]
    else:
        drawing = as_if_drawing(view, line)
        offered = _while_paused(drawing, line) if line["paused"] else options_with_draw_safe(drawing)
    found = [option._replace(name=f"ahead {option.name}") for option in offered]
    if view["you"]["auto"] and not line:
        found.insert(0, exactly("ahead", _("by your auto: {orders}", orders=names.order(view["you"]["auto"]))))
    return found


def _while_paused(drawing: View, line: AheadView) -> list[Option]:
    """All that depends on nobody, so that a pause need not cost another sitting."""
    finishing = exactly("draw safe; stop", _("as soon as it can: cards while there is no risk, then close your line"))
    offered = [option for option in options(drawing) if option.name != "draw" or line["deck"]]
    return offered if line["waiting"] == finishing.name else [*offered, finishing]


def standing(view: View, line: AheadView) -> str:
    """Whether the line is open, and what follows from that."""
    if line["solitary"] >= box.SOLITARY_LIMIT:
        was_kept = line["moves"][-1] == "stop"
        return your_bust(line["line"][-1], view["rules"], is_closed=line["closed"], was_kept=was_kept)
    if line["closed"]:
        return _("It is closed. You are next asked for your actions.")
    if not line["paused"]:
        return _("It is open. Go on now, or leave it until you have seen the others' moves.")
    if line["paused_for"] == "fires":
        return _("It is paused until the round opens and the Fires are known.")
    return _("It is paused until the round opens and your Varans are known.")


def details(view: View, line: AheadView, *, with_risk: bool = True) -> list[Fact]:
    """What it takes to decide on the next card."""
    if line["waiting"]:
        waiting = Fact(names.order(line["waiting"]), _("To be played when the round opens"))
        return [waiting, Fact(_("Any draw order that you send now takes the place of that."))]
    if line["closed"]:
        return []
    drawing = as_if_drawing(view, line)
    if line["paused"]:
        return [*_least_risk(drawing), next_fires(drawing)]
    return [*(facts.next_draw(drawing).facts if with_risk else facts.deck(drawing)), next_fires(drawing)]


def next_fires(drawing: View) -> Fact:
    return facts.centre(drawing)._replace(label=_("Next round, as things stand"))


def _least_risk(drawing: View) -> list[Fact]:
    """Varans are solitary, so they can only add to it. That is often enough to decide to stop."""
    risk = drawing["you"]["odds"]["bust"]
    least = _("at least {risk}, and more if you take Varans.", risk=names.percent(risk))
    return [Fact(least, _("Chance that the next card is your third solitary"))] if risk else []


def why_paused(line: AheadView) -> list[str]:
    if not line["paused"]:
        return []
    if line["paused_for"] == "fires":
        return [_("The line pauses at `covered`, since the others' actions can still change the Fires.")]
    return [
        _("The line pauses at your empty deck, since the others' actions decide how many Varans are shuffled into it.")
    ]
