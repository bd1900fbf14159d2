"""A piece of work for the workers, named so that it can be owed, queued and repeated."""

from typing import NamedTuple

# Every other kind is a notice.
QUEUE_BY_KIND = {
    **dict.fromkeys(("resolve", "standing", "reply", "remind", "timeout", "expire"), "resolve"),
    **dict.fromkeys(("bot", "give_back"), "bots"),
}
AT_ONCE = 0.0


class Work(NamedTuple):
    kind: str
    subject: str  # a game's id, or for other work an id of its own
    member: int = 0
    step: str = ""  # tells this occasion from the next, so that a repeated job finds nothing to do

    def __str__(self) -> str:
        return f"{self.kind}/{self.subject}/{self.member}/{self.step}"

    @classmethod
    def named(cls, name: str) -> "Work":
        kind, subject, member, step = name.split("/", 3)
        return cls(kind, subject, int(member), step)

    @property
    def queue(self) -> str:
        return QUEUE_BY_KIND.get(self.kind, "notify")
