"""The bots' levels as players meet them: what each is like, and which to play next."""

from typing import NamedTuple

from livingforest_engine.language import N_, _
from livingforest_engine.view import View, why_you_left, your_seat

# Weakest first.
_MANNERS = {
    "easy": N_("thinks of one action at a time, and often misjudges"),
    "medium": N_("plans its turn, and sometimes misjudges"),
    "hard": N_("plans its turn well, but not your reply"),
    "expert": N_("plans its turn and your reply"),
}
LEVELS = tuple(_MANNERS)
FIRST_LEVEL = LEVELS[0]


class NextGame(NamedTuple):
    level: str
    why: str

    @property
    def order(self) -> str:
        return f"new bot:{self.level}"


def level_name(bot: str) -> str:
    levels = {"easy": _("easy"), "medium": _("medium"), "hard": _("hard"), "expert": _("expert")}
    return (levels | {"greedy": _("greedy"), "random": _("random")}).get(bot, bot)


def manner(level: str) -> str:
    return _(_MANNERS[level])


def next_game(view: View) -> NextGame | None:
    """For someone who has finished a game against levels alone."""
    you = your_seat(view)
    if view["phase"] != "over" or you is None or why_you_left(view):
        return None
    others = [seat for index, seat in enumerate(view["seats"]) if index != you]
    if any(seat.get("bot") not in LEVELS or seat["left"] for seat in others):
        return None
    rank = max(LEVELS.index(str(seat["bot"])) for seat in others)
    level, below, above = f"bot:{LEVELS[rank]}", LEVELS[max(rank - 1, 0)], LEVELS[rank + 1 :]
    if you in view["winners"]:
        if not above:
            return None
        return NextGame(above[0], _("You beat {level}. The next level is {next}.", level=level, next=f"bot:{above[0]}"))
    if not above:
        gentler = _(
            "{level} is the top level. {below} is gentler, and bot:easy is the first.",
            level=level,
            below=f"bot:{below}",
        )
        return NextGame(below, gentler)
    return NextGame(
        LEVELS[rank], _("Once you beat {level}, the next level is {next}.", level=level, next=f"bot:{above[0]}")
    )
