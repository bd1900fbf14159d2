"""A reply by mail: the token that says whose turn it answers, and what is kept of the mail."""

import base64
import hmac
import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import Any, NamedTuple, TypedDict

from livingforest_service import tokens
from livingforest_service.model.tables.turn_ids import TURN_PATTERN
from livingforest_service.model.user import User

_SIGNATURE_BYTES = 10
_PATTERN = re.compile(rf"([a-z0-9]{{8}})-([0-9]{{1,2}})-({TURN_PATTERN})-([a-z2-7]{{16}})", re.IGNORECASE | re.ASCII)
HELP, NEWCOMER = "help", "new"
_ACCOUNT_PATTERN = re.compile(rf"me-([a-z0-9]{{12}}|{NEWCOMER})-([a-z2-7]{{16}})", re.IGNORECASE | re.ASCII)


class ReplyToken(NamedTuple):
    """In lower case and at most 36 characters, so that it survives in the local part of an address.

    For a mail about a season, `game` is the season's id, which no game shares, and `member` its reader's number there.
    """

    game: str
    member: int
    turn: str
    signature: str

    def __str__(self) -> str:
        return "-".join(map(str, self))

    @classmethod
    def issue(cls, secret: str, user: User, game: str, member: int, turn: str) -> "ReplyToken":
        return cls(game, member, turn, _signed(secret, "reply", user.id, user.revocations, game, member, turn))

    @classmethod
    def find(cls, text: str) -> "ReplyToken | None":
        """The first thing shaped like a token in an address or a Message-ID."""
        if not (found := _PATTERN.search(text)):
            return None
        game, member, turn, signature = map(str.lower, found.groups())
        return cls(game, int(member), turn, signature)

    def is_for(self, secret: str, user: User) -> bool:
        return hmac.compare_digest(
            self.signature, self.issue(secret, user, self.game, self.member, self.turn).signature
        )


class AccountToken(NamedTuple):
    """For a mail about no game. An address that has no account yet gets one too, and nothing is stored for it."""

    holder: str  # the account's id, or `NEWCOMER`
    signature: str

    def __str__(self) -> str:
        return f"me-{self.holder}-{self.signature}"

    @classmethod
    def issue(cls, secret: str, user: User) -> "AccountToken":
        return cls(user.id, _signed(secret, "account", user.id, user.revocations))

    @classmethod
    def for_newcomer(cls, secret: str, email: str) -> "AccountToken":
        return cls(NEWCOMER, _signed(secret, "newcomer", email))

    @classmethod
    def find(cls, text: str) -> "AccountToken | None":
        found = _ACCOUNT_PATTERN.search(text)
        return cls(found[1].lower(), found[2].lower()) if found else None

    def equals(self, other: "AccountToken") -> bool:
        return hmac.compare_digest(str(self), str(other))


def token_in(text: str) -> ReplyToken | AccountToken | None:
    return ReplyToken.find(text) or AccountToken.find(text)


def _signed(secret: str, purpose: str, *parts: object) -> str:
    return base64.b32encode(tokens.signature(secret, purpose, *parts)[:_SIGNATURE_BYTES]).decode().lower()


class Unclear(TypedDict):
    """A line that may be about a move and was not understood, for which a reply plays nothing."""

    refusal: dict[str, Any]  # from `Refusal.as_data`
    word: str  # to blame
    likely: list[str]  # readings of the whole reply, in English
    rest: str  # the orders of its other lines


class Incoming(NamedTuple):
    """All that is kept of a mail. Its attachments, quotations and prose are not."""

    identity: str  # the same each time that this mail arrives: its Message-ID, else a hash of it
    token: str  # or `HELP`
    kind: str  # "reply", from a person; "bounce", a report of a dead address; or "automatic"
    sender: str = ""  # the one address in From, in lower case
    sender_name: str = ""
    orders: str = ""  # the lines that are orders, unless one is unclear
    cause: str = ""  # of a delivery report: an `undelivered.Cause`
    words: str = ""  # of a delivery report: what the server said
    unclear: Unclear | None = None
    language: str = ""  # of a reply, if its words show it
    is_mere_no: bool = False  # which is no order, and still answers an invitation to a season

    @classmethod
    def from_stored(cls, row: Sequence[Any]) -> "Incoming":
        """Fields that a later release added are passed over, and stay in the store."""
        return cls(*row[: len(cls._fields)])


class Effect(Enum):
    """What a reply did, which decides whether it is answered."""

    NONE = auto()  # it was refused, or only asked
    STORED = auto()  # or looked at the club, as an organiser may often do
    MOVED = auto()
    ENDED_TURN = auto()  # and did nothing else
