"""A review as REST and `forest review --json` give it. docs/api.md explains each key."""

from typing import TypedDict


class Chances(TypedDict):
    after: int
    round: int
    chances: list[float]  # by seat


class Mistake(TypedDict):
    after: int
    round: int
    seat: int
    played: list[str]
    better: list[str]
    loss: float
    why: str


class Review(TypedDict):
    players: list[str]
    chances: list[Chances]
    mistakes: list[Mistake]  # the costliest first
    lost: list[float]  # by seat: the chance to win that all its mistakes cost, listed or not
    luck: list[float]  # by seat: what the cards added to its chance, or took from it
    opinion: str
