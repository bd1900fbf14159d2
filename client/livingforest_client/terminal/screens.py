"""Whole screens. What matters most for the next decision comes last, nearest the prompt."""

import time
from collections.abc import Iterable, Sequence

from livingforest_client.invocation import Invocation
from livingforest_client.shapes import Outcome
from livingforest_client.terminal import board, lobby, market
from livingforest_client.terminal.ending import ending, suggest_what_follows
from livingforest_client.terminal.ink import Ink, Line
from livingforest_client.terminal.layout import columns, wrap
from livingforest_client.terminal.prose import heading, lit, paragraphs, sections
from livingforest_client.terminal.streams import suggest
from livingforest_client.terminal.translation import _
from livingforest_client.watching import is_watching
from livingforest_engine import components as box
from livingforest_engine.events import Event
from livingforest_engine.rules import reach
from livingforest_engine.text import ahead, facts, forecast, names, table, why_not
from livingforest_engine.text import story as telling
from livingforest_engine.text.options import Option, options, options_with_draw_safe
from livingforest_engine.view import (
    View,
    has_begun,
    has_ended,
    is_offered_ahead,
    is_your_move,
    line_ahead,
    own_seat,
    why_you_left,
    your_seat,
)
from livingforest_engine.viewing import as_if_drawing, state_seen

MOST_MOVES_LISTED = 20


def whole_table(view: View, happened: Sequence[Event] = ()) -> list[Line]:
    about = [_game_line(view), seed_hash(view["seed_hash"])] if "id" in view else []
    title = view.get("title") if has_begun(view) else None  # A lobby has it as its heading.
    named = paragraphs([title], style="strong") if title else []
    return [*named, *paragraphs(about, style="faint"), *position(view), *meanwhile(happened, view), *decision(view)]


def _game_line(view: View) -> str:
    notes = [_("rated")] if lobby.is_rated(view) else []
    if season := view.get("season"):
        notes.append(_("season {id}", id=season))
    if is_watching(view):
        notes.append(_("you are watching"))
    return "; ".join([_("Game {id}", id=view["id"]), *notes])


def position(view: View) -> list[Line]:
    """All that lies on the table, but for your own Help Line."""
    if not has_begun(view):
        return sections([facts.lobby(view)])
    you = your_seat(view)
    within_reach = _within_reach(view)
    seats: list[Line] = []
    for index in sorted(range(len(view["seats"])), key=lambda index: index == you):
        seats += board.seat_panel(view, index, within_reach) if index == you else _opponent(view, index)
    shared = [*board.circle(view), *market.reserve(view, within_reach)]
    return seats + shared if view["phase"] == "action" else shared + seats


def decision(view: View, *, at_prompt: bool = False) -> list[Line]:
    """The Fires, your Help Line and deck, your standing orders, whose move it is, and what you can do."""
    lines: list[Line] = []
    if has_begun(view) and not line_ahead(view):
        lines += [heading(_("Fires")), *paragraphs([" ".join(map(str, facts.fires(view).facts))], "  ")]
        lines += own_cards(view)
    elif has_begun(view):
        lines += paragraphs(map(str, facts.standing_orders(view).facts))
    now = paragraphs([table.headline(view), *table.seat_left(view)], style="strong")
    return [
        *lines,
        "",
        *paragraphs(forecast.at_twelve(view), style="danger"),
        *now,
        *paragraphs(ending(view)),
        *lobby.link_to_pass_round(view),
        *_deadline(view),
        *choices(view),
        *next_line(view, at_prompt=at_prompt),
    ]


def next_line(view: View, *, at_prompt: bool) -> list[Line]:
    """The line drawn ahead or the offer of it, and what goes on with it. The prompt adds the `ahead` itself."""
    offered = ahead.choices(view)
    if (line := line_ahead(view)) and not why_you_left(view):
        hand = board.hand(as_if_drawing(view, line), own_seat(view))
        about = [*hand, *paragraphs([*map(str, ahead.details(view, line)), ahead.standing(view, line)], "  ")]
    elif offered:
        about = paragraphs([ahead.invitation()], "  ")
    else:
        return []
    typed = offered if at_prompt else [option._replace(order=names.order(option.name)) for option in offered]
    return [heading(ahead.title(view)), *about, *_listed(typed)]


def own_cards(view: View) -> list[Line]:
    if (you := your_seat(view)) is None:
        return []
    odds = facts.next_draw(view).facts if view["phase"] == "draw" and is_your_move(view) else []
    standing = [] if view["phase"] == "over" else facts.standing_orders(view).facts
    return [heading(_("Your cards")), *board.hand(view, you), *paragraphs(map(str, odds + standing), "  ")]


def holds_secrets(view: View) -> bool:
    """Whether this screen shows anything that the other players may not see."""
    you = your_seat(view)
    return you is not None and bool(
        (view["sealed"] and view["seats"][you]["line"]) or line_ahead(view) or facts.standing_orders(view).facts
    )


def outcome(result: Outcome) -> list[Line]:
    """What was played, where that leaves you, and what you can do now."""
    return [*played(result), *after_move(result)]


def played(result: Outcome) -> list[Line]:
    notes = result.get("notes", [])
    moves = "; ".join(map(names.order, result["played"]))
    said = [_("Played: {moves}.", moves=moves or _("nothing"))] if moves or not notes else []
    return [*paragraphs([*said, *notes]), *_bust(result)]


def _bust(result: Outcome) -> list[Line]:
    view, moves = result["view"], result["played"]
    if "draw" not in moves or (seat := view["seats"][own_seat(view)])["solitary"] < box.SOLITARY_LIMIT:
        return []
    is_open = view["phase"] == "draw" and is_your_move(view)
    told = telling.your_bust(seat["line"][-1], view["rules"], is_closed=not is_open, was_kept=moves[-1] == "stop")
    return paragraphs([told], style="danger")


def after_move(result: Outcome) -> list[Line]:
    view = result["view"]
    you = your_seat(view)
    if you is not None and any(move.startswith("plant") for move in result["played"]):
        return [*board.seat_panel(view, you, _within_reach(view)), *decision(view)]
    return decision(view)


def choices(view: View) -> list[Line]:
    if not view.get("your_turn", True):
        return _listed(lobby.hosts_options(view))
    closed = why_not.closed_moves(view) if view["phase"] == "action" else {}
    reasons = [_("Not {verb}: {why}.", verb=names.word(verb), why=why) for verb, why in closed.items()]
    return [*_listed(options_with_draw_safe(view)), *paragraphs(reasons, "  ", style="faint")]


def _listed(offered: Sequence[Option]) -> list[Line]:
    lines: list[Line] = []
    for line in columns([(option.order, option.detail) for option in offered], "  "):
        order = next((f"  {o.order}" for o in offered if line.startswith(f"  {o.order}  ")), "")
        lines.append(Ink(order, "strong") + lit(line[len(order) :]))
    return lines


def headline(view: View) -> list[str]:
    return wrap(table.headline(view))


def seed_hash(digest: str) -> str:
    return _("Seed hash {hash}", hash=digest)


def news(happened: Iterable[Event], view: View, indent: str = "") -> list[Line]:
    yours, rest = telling.news(happened, view, zone=None)
    return [*paragraphs(rest, indent), *paragraphs(yours, indent, style="strong")]


def meanwhile(happened: Iterable[Event], view: View) -> list[Line]:
    told = news(happened, view, indent="  ")
    return [heading(_("Meanwhile")), *told] if told else []


def history(happened: Iterable[Event], view: View) -> list[Line]:
    """All in order, with the time wherever it has changed."""
    lines: list[Line] = []
    shown = None
    for told in telling.story(happened, view, zone=None):
        if told.at and (moment := names.moment(told.at, zone=None)) != shown:
            lines += paragraphs([shown := moment], style="faint")
        lines += paragraphs([told.text], "  " if shown else "")
    return lines


def move_list(moves: Sequence[str]) -> list[Line]:
    """One a line, or when there are many, a paragraph for each verb."""
    if len(moves) <= MOST_MOVES_LISTED:
        return paragraphs(map(names.order, moves) if moves else [_("It is not your move.")])
    by_verb: dict[str, list[str]] = {}
    for move in moves:
        verb, _space, rest = names.order(move).partition(" ")
        by_verb.setdefault(verb, []).append(rest)
    return [*columns([(verb, ", ".join(rests)) for verb, rests in by_verb.items()])]


def suggest_next(run: Invocation, view: View) -> None:
    if has_ended(view):
        suggest_what_follows(run, view)
    elif is_watching(view):
        suggest(run.command("season", str(view["season"])))
    elif view["phase"] == "lobby" and not view["you"]["joined"]:
        suggest(run.command("join", view["id"]))
    elif has_begun(view) and (left := why_you_left(view)):
        if left == "replaced":
            suggest(run.command("back"))
    elif is_offered_ahead(view) and view["you"]["can_draw_ahead"]:
        suggest(run.game_command(*names.order(ahead.choices(view)[0].name).split()))
    else:
        words = next((option.example.split() for option in options(view) if view["your_turn"]), ["wait"])
        suggest(run.game_command(*words))


def _deadline(view: View) -> list[Line]:
    you = your_seat(view)
    if you is None or not (deadline := view["seats"][you].get("deadline")):
        return []
    return paragraphs([names.play_by(deadline, None, time.time())], style="faint")


def _opponent(view: View, index: int) -> list[Line]:
    return [*board.seat_panel(view, index), *board.hand(view, index)]


def _within_reach(view: View) -> set[str]:
    """The cards, trees and cells that an action open to you now could use."""
    if not (view["action"] and is_your_move(view)) or view["action"]["steals"]:
        return set()
    state = state_seen(view)
    verbs = reach.open_actions(state)
    found = set(reach.cards_within(state) if "attract" in verbs else ())
    if "plant" in verbs and (trees := reach.trees_within(state)):
        found |= {*trees, *reach.free_cells(state.seats[state.turn.seat])}
    return found
