"""A review in words, for the terminal, the page and the mail."""

from collections.abc import Sequence

from livingforest_engine.advice import findings as found
from livingforest_engine.language import _, ngettext
from livingforest_engine.review import Chances, Mistake, Review
from livingforest_engine.rules.moves import DRAW_VERBS
from livingforest_engine.text import names, reasons
from livingforest_engine.view import View

SETBACK = 0.1


def explained(findings: found.Findings, players: Sequence[str]) -> Review:
    """In the current language."""
    return {
        "players": list(players),
        "chances": [
            {"after": after, "round": number, "chances": [percent / 100 for percent in percents]}
            for after, number, percents in findings["points"]
        ],
        "mistakes": [
            {
                "after": mistake.after,
                "round": mistake.round,
                "seat": mistake.seat,
                "played": mistake.played.split("; "),
                "better": mistake.better.split("; "),
                "loss": mistake.loss,
                "why": reasons.why(mistake.reasons, players),
            }
            for mistake in map(found.Mistake.read, findings["mistakes"])
        ],
        "lost": findings["lost"],
        "luck": findings["luck"],
        "opinion": _("This is a bot's opinion, and it can be wrong. It goes by what each player could see."),
    }


def about_points() -> str:
    return _("A mistake costs 15 points if the better move gave a 60% chance to win and the one played 45%.")


def about_draws() -> str:
    return _(
        "Draws are judged card by card, so even a line that followed a hint can be faulted, "
        "and a line drawn ahead is judged as if drawn when its round began."
    )


def caveats(end: View) -> list[str]:
    """A review knows the record alone, which says neither who made a move nor who forfeited."""
    notes = []
    if gone := [names.plain(seat["name"]) for seat in end["seats"] if seat.get("left")]:
        notes.append(_("A bot played on for {who}, and its moves are judged as theirs.", who=names.together(gone)))
    if any(result.get("forfeit") for result in end.get("results", [])):
        notes.append(_("The chances are of winning on the table, whatever a forfeit did to the places."))
    return notes


def mistakes_of(review: Review, seat: int) -> list[Mistake]:
    return [mistake for mistake in review["mistakes"] if mistake["seat"] == seat]


def orders(moves: Sequence[str]) -> str:
    return names.order("; ".join(moves))


def points(chance: float) -> str:
    """A difference between two chances."""
    whole = round(100 * abs(chance))
    return ngettext("{n} point", "{n} points", whole) if whole else _("under a point")


def told(mistake: Mistake) -> str:
    return _(
        'Round {round}: "{played}" took {points} from the chance to win. Better was "{better}". {why}',
        round=mistake["round"],
        played=orders(mistake["played"]),
        points=points(mistake["loss"]),
        better=orders(mistake["better"]),
        why=mistake["why"],
    )


def no_mistake() -> str:
    return _("The bot found no mistake.")


def luck_and_play(review: Review, seat: int) -> str:
    """By the round, since the chance is won and lost over and over, and a whole game's sums can pass 100."""
    luck, lost = (total / review["chances"][-1]["round"] for total in (review["luck"][seat], review["lost"][seat]))
    if abs(luck) < 0.01:
        cards = _("The luck of the cards was about even.")
    elif luck > 0:
        cards = _("The luck of the cards added {points} a round to the chance to win.", points=points(luck))
    else:
        cards = _("The luck of the cards took {points} a round from the chance to win.", points=points(luck))
    return f"{cards} {_('Mistakes cost {points} a round.', points=points(lost))}" if lost else cards


def course(review: Review, seat: int) -> str:
    """The winner's worst setback, or how near anyone else came to winning."""
    during = review["chances"][:-1] or review["chances"]

    def chance(point: Chances) -> float:
        return point["chances"][seat]

    if chance(review["chances"][-1]) < 1:
        high = max(during, key=chance)
        if high is during[0]:
            return _("Your chance to win never rose above the {chance} that it began at.", **_facts(high, seat))
        return _("Your chance to win was highest in round {round}, at {chance}.", **_facts(high, seat))
    peaks = [max(during[: place + 1], key=chance) for place in range(len(during))]
    high, low = max(zip(peaks, during, strict=True), key=lambda fall: chance(fall[0]) - chance(fall[1]))
    if chance(high) - chance(low) < SETBACK:
        return _("Your chance to win had no real setback.")
    fall = _facts(low, seat) | {"before": names.percent(chance(high)), "first": high["round"]}
    if high["round"] == low["round"]:
        return _("Your worst setback: during round {round}, your chance to win fell from {before} to {chance}.", **fall)
    return _(
        "Your worst setback: during rounds {first} to {round}, your chance to win fell from {before} to {chance}.",
        **fall,
    )


def _facts(point: Chances, seat: int) -> dict[str, object]:
    return {"round": point["round"], "chance": names.percent(point["chances"][seat])}


def three_lines(review: Review, seat: int) -> list[str]:
    """For one player: the course of their game, their costliest decision, and their luck."""
    worst = mistakes_of(review, seat)[:1]
    return [course(review, seat), told(worst[0]) if worst else no_mistake(), luck_and_play(review, seat)]


def how_to_read_them(review: Review, seat: int) -> list[str]:
    """The three lines, that is."""
    worst = mistakes_of(review, seat)[:1]
    return [about_points(), *[about_draws()] * (worst[0]["played"][0] in DRAW_VERBS)] if worst else []
