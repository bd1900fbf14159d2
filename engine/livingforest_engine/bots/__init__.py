"""Bots: a seat's view and its legal moves in, a move out."""

from collections.abc import Callable
from random import Random

from livingforest_engine.bots import expert, greedy, levels, random_bot
from livingforest_engine.rules.moves import Move
from livingforest_engine.view import View

Bot = Callable[[View, list[Move], Random], Move]

BOTS: dict[str, Bot] = {
    "random": random_bot.choose,
    "greedy": greedy.choose,
    "easy": levels.EASY.choose,
    "medium": levels.MEDIUM.choose,
    "hard": levels.HARD.choose,
    "expert": expert.choose,
}
DEFAULT_BOT = "expert"
