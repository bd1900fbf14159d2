"""The notices that are about no game: codes, and mails to an account or an address."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

from livingforest_service.letters import to_account
from livingforest_service.letters.parts import Letter
from livingforest_service.letters.reader import AccountReader, Look, ReplyOutcome
from livingforest_service.model import limits
from livingforest_service.model.incoming_mail import Effect
from livingforest_service.model.limits import Limit
from livingforest_service.model.user import User
from livingforest_service.model.work.notice_bases import Notice


class SignIn(NamedTuple):
    """Where the address that a code is for stands, at the moment when it would be sent."""

    is_latest_code: bool
    has_account: bool
    is_signup_open: bool


@dataclass(frozen=True)
class Code(Notice):
    kind = "code"
    email: str
    language: str
    vouched: bool = False  # by a table's link, or by the player who moves there
    then: str = ""  # the page to which its link leads
    mover: str = ""  # the account that moves to this address, if it is not for signing in

    @property
    def holder(self) -> str:
        """Each has one code at a time."""
        return mover_holder(self.mover) if self.mover else self.email

    def still_matters(self, sign_in: SignIn) -> bool:
        return sign_in.is_latest_code and (self.vouched or sign_in.has_account or sign_in.is_signup_open)

    def limit(self, sign_in: SignIn) -> Limit | None:
        return None if sign_in.has_account else Limit("codes", limits.CODES_TO_ALL_STRANGERS)

    def stored(self) -> object:
        facts = {"email": self.email, "language": self.language, "vouched": self.vouched}
        return facts | {name: value for name, value in (("then", self.then), ("mover", self.mover)) if value}


def mover_holder(user_id: str) -> str:
    return f"move:{user_id}"


@dataclass(frozen=True)
class Welcome(Notice):
    """The answer to a mail that anyone could have sent in its reader's name. So it repeats none of that mail."""

    kind = "welcome"
    most_failures = 40  # about four hours
    email: str
    language: str  # of that mail, if it showed
    in_reply_to: str
    is_again: bool = False  # since the reply to the first was no order

    def limit(self, user: User | None) -> Limit | None:
        return None if user else Limit("welcomes", limits.WELCOMES_TO_ALL_STRANGERS)


@dataclass(frozen=True)
class AccountNotice(Notice):
    """A mail to one account, whose reply address takes the orders that need no game."""

    is_answer: ClassVar[bool] = False
    user: str

    def limit(self, user: User) -> Limit | None:
        """An answer is counted when it is owed instead."""
        return None

    @abstractmethod
    def letter(self, reader: AccountReader) -> Letter: ...

    def parent_id(self) -> str | None:
        return None


@dataclass(frozen=True)
class AccountAnswer(AccountNotice):
    kind = "account_answer"
    is_answer = True
    outcome: ReplyOutcome
    in_reply_to: str

    def letter(self, reader: AccountReader) -> Letter:
        return to_account.answer(reader, self.outcome)

    def parent_id(self) -> str:
        return self.in_reply_to

    def looks(self) -> Sequence[Look]:
        return self.outcome.looks

    @classmethod
    def from_stored(cls, stored: Any) -> Self:
        return cls(stored["user"], ReplyOutcome.from_stored(stored["outcome"]), stored["in_reply_to"])


@dataclass(frozen=True)
class Unseated(AccountNotice):
    kind = "unseated"
    host: str

    def limit(self, user: User) -> Limit:
        return as_for_invitations("cancellations", user)

    def letter(self, reader: AccountReader) -> Letter:
        return to_account.unseated(reader, self.host)


def as_for_invitations(what: str, user: User) -> Limit:
    rates = limits.INVITATIONS_TO_A_PLAYER if user.name else limits.INVITATIONS_TO_A_STRANGER
    return Limit(f"{what}:{limits.mailbox_of(user.email)}", rates)


def for_answers(user: User, effect: Effect) -> Limit | None:
    """A loop with an unrecognised auto-responder moves no game on, and dies at the first answer withheld."""
    match effect:
        case Effect.NONE:
            return Limit(f"answers:{user.id}", limits.IDLE_ANSWERS)
        case Effect.STORED:
            return Limit(f"echoes:{user.id}", limits.ECHOES)
        case Effect.MOVED | Effect.ENDED_TURN:
            return None
