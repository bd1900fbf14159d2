"""A review: the chances by round, each player's costliest decisions, and the table at any one of them."""

from collections.abc import Sequence
from itertools import islice

import livingforest_engine as engine
from livingforest_client.errors import ForestError
from livingforest_client.terminal import screens
from livingforest_client.terminal.ink import Ink, Line
from livingforest_client.terminal.layout import columns, cut, grid, window
from livingforest_client.terminal.prose import heading, lit, paragraphs
from livingforest_client.terminal.translation import _
from livingforest_engine.record import Record
from livingforest_engine.review import Chances, Mistake, Review
from livingforest_engine.text import names
from livingforest_engine.text import review as words
from livingforest_engine.text.table import headline
from livingforest_engine.view import View, your_seat

MOST_ROUNDS = 20
_SHORTEST_BAR, _LONGEST_BAR, _FIGURE, _GAP = 4, 20, 5, 2


def whole_review(review: Review, end: View) -> list[Line]:
    """`end` is the game's last position, as its viewer sees it."""
    you = your_seat(end)
    seats = sorted(range(len(review["players"])), key=lambda seat: seat != you)
    is_over = end["phase"] == "over"
    result = headline(end) if is_over else _("The record stops in round {round}, before the end.", round=end["round"])
    lines = [*paragraphs([result], style="strong"), *paragraphs(words.caveats(end))]
    lines += _chart(review, seats, _("end") if is_over else _("last"))
    for seat in seats:
        lines += _player(review, seat, is_you=seat == you)
    return [
        *lines,
        "",
        *paragraphs([f"{words.about_points()} {words.about_draws()}", review["opinion"]], style="faint"),
    ]


def first_to_look_at(review: Review, end: View) -> Mistake | None:
    """The viewer's costliest decision, or else anyone's."""
    return min(review["mistakes"], key=lambda mistake: mistake["seat"] != your_seat(end), default=None)


def check_position(record: Record, after: int) -> None:
    if after > (count := len(record["moves"])):
        raise ForestError("usage", _("This game has no move {after}. Its last is {count}.", after=after, count=count))


def position(review: Review, record: Record, after: int) -> list[Line]:
    """The table as whoever moved next saw it, and then the review's word on what they did."""
    check_position(record, after)
    game = next(islice(engine.replay(record), after, None))
    if after == len(record["moves"]):
        return screens.whole_table(game.view())
    seat, move = record["moves"][after]
    name = names.player(review["players"], seat)
    whose = _("After move {after}, as {player} saw it.", after=after, player=name)
    lines = [*paragraphs([whose], style="strong"), *screens.whole_table(game.view(seat)), heading(name)]
    if mistake := next((each for each in review["mistakes"] if each["after"] == after), None):
        return [*lines, *_mistake(mistake), *paragraphs([review["opinion"]], "  ", "faint")]
    unlisted = _('The next move was "{move}". The review lists no mistake here.', move=words.orders([move]))
    return [*lines, *paragraphs([unlisted], "  ")]


def _chart(review: Review, seats: Sequence[int], last_label: str) -> list[Line]:
    label = _("round")
    width = min((window() - max(len(label), len(last_label))) // len(seats) - _GAP, _FIGURE + _LONGEST_BAR)
    faulted = {(mistake["round"], mistake["seat"]) for mistake in review["mistakes"]}

    def row(name: str, point: Chances, marked: Sequence[int] = ()) -> list[Line]:
        return [Ink(name, "faint"), *(_chance(point["chances"][seat], seat in marked, width) for seat in seats)]

    rows: list[list[Line]] = [[Ink(label, "faint")]]
    rows[0] += [Ink(cut(names.player(review["players"], seat), width), "strong") for seat in seats]
    for point in _rounds(review):
        rows.append(row(str(point["round"]), point, [seat for seat in seats if (point["round"], seat) in faulted]))
    rows.append(row(last_label, review["chances"][-1]))
    key = paragraphs([_("? marks the round of a decision below.")] if faulted else [], "  ", "faint")
    return [heading(_("Chance to win as each round began")), *grid(rows, gap=_GAP, right=(0,)), *key]


def _rounds(review: Review) -> list[Chances]:
    """The first point of each round. A long game keeps some, evenly spread, and those with a mistake."""
    firsts = list({point["round"]: point for point in reversed(review["chances"])}.values())[::-1]
    every = -(-len(firsts) // MOST_ROUNDS)
    faulted = {mistake["round"] for mistake in review["mistakes"]}
    return [point for place, point in enumerate(firsts) if place % every == 0 or point["round"] in faulted]


def _chance(chance: float, is_marked: bool, width: int) -> Ink:
    figure, cells = Ink(f"{chance:4.0%}"), width - _FIGURE
    filled = round(chance * cells)
    bar = Ink("■" * filled, "good") + Ink("·" * (cells - filled), "faint")
    if cells < _SHORTEST_BAR:
        return figure + Ink("?" * is_marked, "danger")
    return figure + (Ink("?", "danger") if is_marked else " ") + bar


def _player(review: Review, seat: int, *, is_you: bool) -> list[Line]:
    name = names.player(review["players"], seat)
    summary = [words.course(review, seat)] if is_you else []
    lines: list[Line] = [heading(f"{cut(name, window() - 12)} ({_('you')})" if is_you else name)]
    lines += paragraphs([*summary, words.luck_and_play(review, seat)], "  ")
    if not (mistakes := words.mistakes_of(review, seat)):
        return [*lines, *paragraphs([words.no_mistake()], "  ")]
    return [*lines, *(line for mistake in mistakes for line in ("", *_mistake(mistake)))]


def _mistake(mistake: Mistake) -> list[Line]:
    title = _(
        "Round {round}, after move {after}: it cost {points}.",
        round=mistake["round"],
        after=mistake["after"],
        points=words.points(mistake["loss"]),
    )
    rows = [
        (_("Played"), words.orders(mistake["played"])),
        (_("Better"), words.orders(mistake["better"])),
        (_("Why"), mistake["why"]),
    ]
    return [*paragraphs([title], "  ", "strong"), *map(lit, columns(rows, "    "))]
