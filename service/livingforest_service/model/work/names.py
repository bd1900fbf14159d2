"""A piece of work for the workers, named so that it can be owed, queued and repeated."""

from enum import StrEnum
from typing import NamedTuple

AT_ONCE = 0.0


class Task(StrEnum):
    """The kinds of work that change a game, a review, a season or an account. The other kinds are notices."""

    RESOLVE = "resolve"
    STANDING = "standing"
    REPLY = "reply"
    ACCOUNT_REPLY = "account_reply"
    REPORT = "report"
    REMIND = "remind"
    TIMEOUT = "timeout"
    EXPIRE = "expire"
    BOT = "bot"
    GIVE_BACK = "give_back"
    FOLLOW = "follow"
    FORGET = "forget"
    SWEEP = "sweep"
    COUNT = "count"
    SEASON = "season"
    REVIEW = "review"


class Work(NamedTuple):
    kind: str  # a Task, or the `kind` of a Notice
    subject: str  # a game's or a season's id, or for other work an id of its own
    member: int = 0
    step: str = ""  # tells this occasion from the next, so that a repeated job finds nothing to do

    def __str__(self) -> str:
        return f"{self.kind}/{self.subject}/{self.member}/{self.step}"

    @classmethod
    def named(cls, name: str) -> "Work":
        kind, subject, member, step = name.split("/", 3)
        return cls(kind, subject, int(member), step)
