"""A review in words, for the terminal, the page and the mail."""

from collections.abc import Sequence

from livingforest_engine.advice import findings as found
from livingforest_engine.language import _, ngettext
from livingforest_engine.review import Chances, Mistake, Review
from livingforest_engine.text import names, reasons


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


def mistakes_of(review: Review, seat: int) -> list[Mistake]:
    return [mistake for mistake in review["mistakes"] if mistake["seat"] == seat]


def orders(moves: Sequence[str]) -> str:
    return names.order("; ".join(moves))


def points(chance: float) -> str:
    """A difference between two chances."""
    if 0 < abs(chance) < 0.005:
        return _("under a point")
    return ngettext("{n} point", "{n} points", round(100 * abs(chance)))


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
    """How near the winner came to losing, or anyone else to winning."""
    *during, end = review["chances"]
    if end["chances"][seat] == 1:
        low = min(during, key=lambda point: point["chances"][seat])
        return _("Your chance to win was lowest in round {round}, at {chance}.", **_facts(low, seat))
    high = max(during or [end], key=lambda point: point["chances"][seat])
    return _("Your chance to win was highest in round {round}, at {chance}.", **_facts(high, seat))


def _facts(point: Chances, seat: int) -> dict[str, object]:
    return {"round": point["round"], "chance": names.percent(point["chances"][seat])}


def three_lines(review: Review, seat: int) -> list[str]:
    """For one player: the course of their game, their costliest decision, and their luck."""
    worst = mistakes_of(review, seat)[:1]
    return [course(review, seat), told(worst[0]) if worst else no_mistake(), luck_and_play(review, seat)]
