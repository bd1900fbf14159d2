"""The bots' levels as players meet them: what each is like, and which to play next."""

from typing import NamedTuple

from livingforest_engine.language import LANGUAGES, N_, _, speaking
from livingforest_engine.orders.vocabulary import fold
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


def bot_called(word: str) -> str:
    """The bot that a level's name stands for in any language, or else the word itself."""
    levels: dict[str, str] = {}
    for language in LANGUAGES:
        with speaking(language):
            levels |= {fold(level_name(level)): level for level in LEVELS}
    return levels.get(fold(word), word)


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
    level, is_top = level_name(LEVELS[rank]), rank == len(LEVELS) - 1
    if is_top:
        gentler = _(
            "The {level} bot is the top level. The {below} one is gentler, and the {first} one is the first.",
            level=level,
            below=level_name(LEVELS[-2]),
            first=level_name(FIRST_LEVEL),
        )
        return None if you in view["winners"] else NextGame(LEVELS[-2], gentler)
    above = LEVELS[rank + 1]
    if you in view["winners"]:
        return NextGame(
            above, _("You beat the {level} bot. Next is the {next} one.", level=level, next=level_name(above))
        )
    return NextGame(
        LEVELS[rank], _("Once you beat the {level} bot, next is the {next} one.", level=level, next=level_name(above))
    )
