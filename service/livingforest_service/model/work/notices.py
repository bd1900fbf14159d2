"""Each kind of notice about a game: its queue, whether it still matters, its limit and its letter."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, Self
from zoneinfo import ZoneInfo

from livingforest_engine.events import AboutPerson
from livingforest_engine.text.events import Audience, sentence
from livingforest_engine.view import View, own_seat
from livingforest_service import tokens
from livingforest_service.letters import write
from livingforest_service.letters.parts import Letter
from livingforest_service.letters.reader import Look, Reader, ReplyOutcome
from livingforest_service.model import limits
from livingforest_service.model.incoming_mail import Effect
from livingforest_service.model.limits import Limit
from livingforest_service.model.tables import blocking, chat
from livingforest_service.model.tables.member import Member, name_as_seen
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import User
from livingforest_service.model.work import season_notices  # noqa: F401 (for BY_KIND)
from livingforest_service.model.work.account_notices import as_for_invitations, for_answers
from livingforest_service.model.work.names import Work
from livingforest_service.model.work.notice_bases import GameNotice, Notice, Occasion, Parent


def owe(table: Table, member: Member, notice: GameNotice) -> None:
    """For this occasion alone, beside the notices that owed.py derives from the table's state."""
    work = Work(notice.kind, table.id, member.number, f"{member.turn}.{tokens.new_id()}")
    table.new_notices.append((work, notice.stored()))


def owe_news(table: Table, event: AboutPerson) -> None:
    """To the other players, who should not have to wait for their turn to hear of it."""
    for other in table.members:
        if other.number != event["member"] and other.joined and not other.bot:
            seen = copy(event)
            seen["name"] = name_as_seen(other, event["name"])
            owe(table, other, News(seen))


def read(work: Work, stored: object) -> Notice:
    return BY_KIND[work.kind].from_stored(stored)


class _ToPlayer(GameNotice):
    """None reaches a suspended account, and none but an answer comes from a table that a block hides."""

    def still_matters(self, occasion: Occasion) -> bool:
        is_unwanted = not self.is_answer and blocking.hides_table(occasion.table, occasion.member)
        return not (occasion.user.suspension or is_unwanted) and self.has_reason(occasion)

    def has_reason(self, occasion: Occasion) -> bool:
        """Whether what it tells of is still so."""
        return True


class _Derived(_ToPlayer):
    """It follows from the table's state and lapses with it, so it comes no faster than its reader plays."""

    def has_reason(self, occasion: Occasion) -> bool:
        return occasion.is_still_derived

    def limit(self, user: User, member: Member) -> Limit | None:
        return None


class Invitation(_Derived):
    kind = "invitation"
    stops_clock = True

    def limit(self, user: User, member: Member) -> Limit:
        return as_for_invitations("invitations", user)

    def letter(self, reader: Reader) -> Letter:
        return write.invitation(reader)


class YourTurn(_Derived):
    kind = "turn"
    stops_clock = True
    shows_turn = True

    def letter(self, reader: Reader) -> Letter:
        return write.turn(reader, first=_is_first_turn(reader.view))


class Reveal(_Derived):
    kind = "reveal"

    def has_reason(self, occasion: Occasion) -> bool:
        return occasion.is_still_derived and not occasion.member.action_plan

    def letter(self, reader: Reader) -> Letter:
        return write.reveal(reader)


class Ending(_Derived):
    kind = "ending"
    waits_for_review = True

    def limit(self, user: User, member: Member) -> Limit | None:
        """Anyone can invite an address and cancel."""
        return None if member.joined else as_for_invitations("cancellations", user)

    def letter(self, reader: Reader) -> Letter:
        return write.ending(reader)


class Chat(_Derived):
    """What is said after the game. Before that, it goes with the next mail of any kind."""

    kind = "chat"

    def has_reason(self, occasion: Occasion) -> bool:
        is_wanted = occasion.user.wants_mail and not chat.is_all_blocked(occasion.table, occasion.member)
        return occasion.is_still_derived and is_wanted

    def limit(self, user: User, member: Member) -> Limit:
        return Limit(f"chat:{user.id}", limits.NEWS)

    def letter(self, reader: Reader) -> Letter:
        return write.late_chat(reader)


@dataclass(frozen=True)
class TakenBack(_ToPlayer):
    """Another's `undo` has closed a turn whose mail had gone."""

    kind = "taken_back"

    def has_reason(self, occasion: Occasion) -> bool:
        return occasion.member.turn is None and occasion.table.ended is None

    def limit(self, user: User, member: Member) -> None:
        """One at most for each turn mail."""

    def letter(self, reader: Reader) -> Letter:
        return write.taken_back(reader)


@dataclass(frozen=True)
class Reminder(_ToPlayer):
    """Of an open turn, or of an invitation."""

    kind = "reminder"
    shows_turn = True
    after_loss: bool = False

    def has_reason(self, occasion: Occasion) -> bool:
        table, member = occasion.table, occasion.member
        is_awaited = table.is_asked(member) or (table.phase == "lobby" and not member.joined)
        return is_awaited and occasion.work.step.startswith(f"{member.turn}.")

    def limit(self, user: User, member: Member) -> Limit | None:
        return None if member.joined else Invitation().limit(user, member)

    def letter(self, reader: Reader) -> Letter:
        if not reader.view["your_turn"]:
            return write.invitation(reader)
        return write.reminder(reader, after_loss=self.after_loss)

    def stored(self) -> object:
        return {"type": "moves_lost"} if self.after_loss else None

    @classmethod
    def from_stored(cls, stored: Any) -> Self:
        return cls(after_loss=bool(stored) and stored.get("type") == "moves_lost")


@dataclass(frozen=True)
class News(_ToPlayer):
    kind = "news"
    event: AboutPerson

    def has_reason(self, occasion: Occasion) -> bool:
        return not blocking.has_blocked(occasion.table, occasion.member, self.event["member"])

    def limit(self, user: User, member: Member) -> Limit:
        return Limit(f"news:{user.id}", limits.NEWS)

    def letter(self, reader: Reader) -> Letter:
        return write.news(reader, self.event)

    def in_one_line(self, occasion: Occasion) -> str:
        return sentence(self.event, Audience(occasion.table.names, zone=ZoneInfo(occasion.user.time_zone)))

    def stored(self) -> object:
        return self.event

    @classmethod
    def from_stored(cls, stored: Any) -> Self:
        return cls(stored)


@dataclass(frozen=True)
class Answer(_ToPlayer):
    """What came of a reply."""

    kind = "answer"
    stops_clock = True
    is_answer = True
    shows_turn = True
    outcome: ReplyOutcome
    reply: Parent
    effect: Effect = Effect.MOVED  # not stored, since only the limit needs it

    def limit(self, user: User, member: Member) -> Limit | None:
        return for_answers(user, self.effect)

    def letter(self, reader: Reader) -> Letter:
        view = reader.view
        is_first = _is_first_turn(view) and not view["seats"][own_seat(view)]["line"]
        return write.answer(reader, self.outcome, first=is_first)

    def parent(self) -> Parent:
        return self.reply

    def looks(self) -> Sequence[Look]:
        return self.outcome.looks

    def stored(self) -> object:
        return {"answer": self.outcome.stored(), "turn": self.reply.turn, "in_reply_to": self.reply.message_id}

    @classmethod
    def from_stored(cls, stored: Any) -> Self:
        return cls(ReplyOutcome.from_stored(stored["answer"]), Parent(stored["turn"], stored["in_reply_to"]))


@dataclass(frozen=True)
class FreshLink(_ToPlayer):
    """The table as it stands, with a new link and reply address, for a player who has asked."""

    kind = "fresh_link"
    is_answer = True
    shows_turn = True

    def limit(self, user: User, member: Member) -> Limit:
        return Limit(f"links:{user.id}", limits.FRESH_LINKS)

    def letter(self, reader: Reader) -> Letter:
        return write.as_it_stands(reader, first=_is_first_turn(reader.view))


@dataclass(frozen=True)
class WrongSender(_ToPlayer):
    """A reply came from another address than the player's."""

    kind = "wrong_sender"
    is_answer = True
    address: str

    def limit(self, user: User, member: Member) -> Limit | None:
        return for_answers(user, Effect.NONE)

    def letter(self, reader: Reader) -> Letter:
        return write.wrong_sender(reader, self.address)

    def stored(self) -> object:
        return self.address

    @classmethod
    def from_stored(cls, stored: Any) -> Self:
        return cls(stored)


@dataclass(frozen=True)
class Webhook(Notice):
    """A notice about a game, posted. It has no limit of its own, and matters for as long as that notice does."""

    kind = "webhook"
    most_failures = 32  # about two hours
    notice: str  # the name of that notice's work
    event: object  # its stored facts, which the post carries


def _kinds_of(base: type[Notice]) -> Iterator[type[Notice]]:
    for notice in base.__subclasses__():
        if "kind" in vars(notice):
            yield notice
        yield from _kinds_of(notice)


BY_KIND = {notice.kind: notice for notice in _kinds_of(Notice)}


def _is_first_turn(view: View) -> bool:
    return view["round"] == 1 and view["phase"] == "draw" and not view["you"]["auto"]
