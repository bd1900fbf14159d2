"""Every family of Redis keys, with how it is backed up, exported and erased. The client takes no other key."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, NewType

Key = NewType("Key", str)
RedisType = Literal["string", "list", "hash", "set", "zset", "any"]

PREFIX = "forest:"
WAKE_CHANNEL = PREFIX + "wake"  # what a commit changed
CONFIRM_CHANNEL = PREFIX + "confirm"  # an empty message, which gives WAIT a write to confirm


class Backup(Enum):
    COPIED = auto()  # as it stands when its turn comes
    IN_STEP = auto()  # by backup/taking.py, so that it fits the games and accounts that were read
    LEFT_OUT = auto()


class Export(Enum):
    """In the account's export."""

    AS_STORED = auto()  # under the family's name. For an object whose id is the account's
    AS_SHOWN = auto()  # by usecases/leaving.py, in the form that the API gives it
    LEFT_OUT = auto()  # it is nobody's, is short-lived, or repeats what is exported


class Erasure(Enum):
    """When an account is deleted."""

    WITH_ACCOUNT = auto()  # its id is the account's, and it is deleted
    FOUND_FROM_ACCOUNT = auto()  # `Users.delete` finds it through the account, and deletes it
    FROM_WITHIN = auto()  # others share it, so the work of following the account takes the player out of it
    EXPIRES = auto()
    WHEN_DONE = auto()  # it goes with its work
    IMPERSONAL = auto()  # it holds nothing about anyone


@dataclass(frozen=True)
class Family:
    prefix: str  # it ends in a colon if an id follows, and is otherwise the family's one key
    type: RedisType
    backup: Backup
    export: Export
    erasure: Erasure

    def __call__(self, id_: str = "") -> Key:
        return Key(self.prefix + id_)

    @property
    def name(self) -> str:
        return self.prefix.removeprefix(PREFIX).removesuffix(":")

    def holds(self, key: str) -> bool:
        return key.startswith(self.prefix) if self.prefix.endswith(":") else key == self.prefix


FAMILIES: list[Family] = []


def _declare(prefix: str, type_: RedisType, backup: Backup, export: Export, erasure: Erasure) -> Family:
    FAMILIES.append(Family(prefix, type_, backup, export, erasure))
    return FAMILIES[-1]


def family_of(key: str) -> Family | None:
    """None for a key of a later release, or of another program."""
    return next((family for family in FAMILIES if family.holds(key)), None)


# Games

# By game: the table and the engine's snapshot.
TABLE = _declare("forest:game:", "string", Backup.IN_STEP, Export.AS_SHOWN, Erasure.FROM_WITHIN)
# By game: its events, folded into one deflated chunk each round.
LOG = _declare("forest:log:", "list", Backup.IN_STEP, Export.AS_SHOWN, Erasure.FROM_WITHIN)
# By finished game: its review, or as much of it as is made. It holds no names, and goes with the table.
REVIEW = _declare("forest:review:", "string", Backup.COPIED, Export.AS_SHOWN, Erasure.FROM_WITHIN)
# By hash of a request's key: its outcome, for 24 hours, or for 2 minutes if it had no key.
RECEIPT = _declare("forest:receipt:", "string", Backup.IN_STEP, Export.LEFT_OUT, Erasure.EXPIRES)
# By account: its games, in listing order.
GAMES_OF = _declare("forest:games:", "zset", Backup.IN_STEP, Export.AS_SHOWN, Erasure.FROM_WITHIN)
# The listed tables that have an open seat, the newest first.
LOBBY = _declare("forest:lobby", "zset", Backup.IN_STEP, Export.LEFT_OUT, Erasure.FROM_WITHIN)

# The club

# By account: the counts that make its record.
TALLY = _declare("forest:tally:", "hash", Backup.IN_STEP, Export.AS_SHOWN, Erasure.WITH_ACCOUNT)
# By account: how it has placed against each other one, by that one's alias.
MEETINGS = _declare("forest:met:", "hash", Backup.IN_STEP, Export.LEFT_OUT, Erasure.WITH_ACCOUNT)
# By account: its rating.
RATING = _declare("forest:rated:", "string", Backup.IN_STEP, Export.AS_SHOWN, Erasure.WITH_ACCOUNT)
# By "people" or "scripts": the accounts that have a rating and are not suspended, the best first.
RANKING = _declare("forest:ranking:", "zset", Backup.IN_STEP, Export.AS_SHOWN, Erasure.FOUND_FROM_ACCOUNT)
# Each rated game's id and places, in the order in which they were rated. It knows players only by their aliases.
LEDGER = _declare("forest:ledger", "list", Backup.IN_STEP, Export.LEFT_OUT, Erasure.IMPERSONAL)
# By season: its players, games and results.
SEASON = _declare("forest:season:", "string", Backup.IN_STEP, Export.AS_SHOWN, Erasure.FROM_WITHIN)
# By account: its seasons, in listing order.
SEASONS_OF = _declare("forest:seasons:", "zset", Backup.IN_STEP, Export.AS_SHOWN, Erasure.FROM_WITHIN)

# Accounts

# By account: its settings.
USER = _declare("forest:user:", "string", Backup.IN_STEP, Export.AS_SHOWN, Erasure.WITH_ACCOUNT)
# By address: the account's id.
EMAIL = _declare("forest:email:", "string", Backup.IN_STEP, Export.LEFT_OUT, Erasure.FOUND_FROM_ACCOUNT)
# By hash of an invited address that was erased: it had asked for no more mail.
UNWANTED = _declare("forest:unwanted:", "string", Backup.COPIED, Export.LEFT_OUT, Erasure.EXPIRES)
# By folded name, and by the name that it looks like: the account's id.
NAME = _declare("forest:name:", "string", Backup.IN_STEP, Export.LEFT_OUT, Erasure.FOUND_FROM_ACCOUNT)
# By hash of a token, marked if a browser holds it: the account's id.
TOKEN = _declare("forest:token:", "string", Backup.IN_STEP, Export.LEFT_OUT, Erasure.FOUND_FROM_ACCOUNT)
# By account: the hashes of its tokens, with when each was made.
TOKENS_OF = _declare("forest:tokens:", "zset", Backup.IN_STEP, Export.AS_SHOWN, Erasure.WITH_ACCOUNT)
# By address, or by account for a move or a host's link: a code's nonce, expiry and tries.
# In a backup, a code that was used could work again.
LOGIN = _declare("forest:login:", "hash", Backup.LEFT_OUT, Export.LEFT_OUT, Erasure.EXPIRES)
# By what is counted, and its window: a rate limit's counter.
COUNTER = _declare("forest:count:", "string", Backup.COPIED, Export.LEFT_OUT, Erasure.EXPIRES)

# Work

# By queue: its work, by when the clock next looks at it.
OWED = _declare("forest:owed:", "zset", Backup.IN_STEP, Export.LEFT_OUT, Erasure.WHEN_DONE)
# The facts of each owed notice and reply.
WORK_DETAILS = _declare("forest:work:details", "hash", Backup.IN_STEP, Export.LEFT_OUT, Erasure.WHEN_DONE)
# Of each owed notice: its cause, and once it is due, since when it has waited for a try.
WORK_ORIGINS = _declare("forest:work:origins", "hash", Backup.LEFT_OUT, Export.LEFT_OUT, Erasure.WHEN_DONE)
# How often each piece of work has failed.
WORK_FAILURES = _declare("forest:work:failures", "hash", Backup.LEFT_OUT, Export.LEFT_OUT, Erasure.WHEN_DONE)
# By work: held by the worker that is doing it.
CLAIM = _declare("forest:claim:", "string", Backup.LEFT_OUT, Export.LEFT_OUT, Erasure.EXPIRES)
# By hash of work: a reply or notice that has been owed once, for 90 days.
SEEN = _declare("forest:seen:", "string", Backup.COPIED, Export.LEFT_OUT, Erasure.EXPIRES)
# By game and member: their replies and answers that are still owed, with since when.
IN_HAND = _declare("forest:in-hand:", "hash", Backup.LEFT_OUT, Export.LEFT_OUT, Erasure.EXPIRES)
# RQ's own. A job holds only the name of its work, and the clock queues a lost one again.
RQ = _declare("rq:", "any", Backup.LEFT_OUT, Export.LEFT_OUT, Erasure.IMPERSONAL)

# The service itself

# The format of the whole store.
FORMAT = _declare("forest:format", "string", Backup.IN_STEP, Export.LEFT_OUT, Erasure.IMPERSONAL)
# What signs links and reply addresses, unless the host sets it.
SECRET = _declare("forest:secret", "string", Backup.IN_STEP, Export.LEFT_OUT, Erasure.IMPERSONAL)
# The account that the link printed by `up` signs in.
HOST = _declare("forest:host", "string", Backup.COPIED, Export.LEFT_OUT, Erasure.IMPERSONAL)
# What /healthz writes.
HEALTH = _declare("forest:health", "string", Backup.LEFT_OUT, Export.LEFT_OUT, Erasure.IMPERSONAL)
# The last heartbeats of the web and the clock.
BEATS = _declare("forest:beats", "hash", Backup.IN_STEP, Export.LEFT_OUT, Erasure.IMPERSONAL)
# The gaps in those.
OUTAGES = _declare("forest:outages", "list", Backup.IN_STEP, Export.LEFT_OUT, Erasure.IMPERSONAL)
# By IMAP mailbox: how far it has been read.
MAILBOX = _declare("forest:mailbox:", "string", Backup.COPIED, Export.LEFT_OUT, Erasure.IMPERSONAL)
# By IMAP mailbox: the mails that its server would not hand over, and when to ask again.
WITHHELD = _declare("forest:withheld:", "hash", Backup.COPIED, Export.LEFT_OUT, Erasure.EXPIRES)
# Up to when the mailbox has been read, and by when it must be again.
MAILBOX_WATCH = _declare("forest:watch", "hash", Backup.LEFT_OUT, Export.LEFT_OUT, Erasure.IMPERSONAL)
# The spans in which it could not be read.
MAILBOX_GAPS = _declare("forest:watch:gaps", "list", Backup.COPIED, Export.LEFT_OUT, Erasure.IMPERSONAL)
# The latest mails to the postmaster.
POSTMASTER = _declare("forest:postmaster", "list", Backup.LEFT_OUT, Export.LEFT_OUT, Erasure.EXPIRES)
# Why the relay last took no mail.
RELAY_REFUSAL = _declare("forest:relay:refusal", "string", Backup.LEFT_OUT, Export.LEFT_OUT, Erasure.EXPIRES)
# By keyed hash of a refused SMTP login: when it may be tried again.
REFUSED_LOGIN = _declare("forest:relay:login:", "hash", Backup.LEFT_OUT, Export.LEFT_OUT, Erasure.EXPIRES)
# By cause: how many delivery reports were no bounce, and the words of the latest, without addresses.
REPORTS = _declare("forest:reports:", "hash", Backup.LEFT_OUT, Export.LEFT_OUT, Erasure.EXPIRES)
# By word: whether the doctor's test mail has arrived.
PROBE = _declare("forest:probe:", "string", Backup.LEFT_OUT, Export.LEFT_OUT, Erasure.IMPERSONAL)
# Counts of requests and jobs, for /metrics.
TOTALS = _declare("forest:stats:totals", "hash", Backup.LEFT_OUT, Export.LEFT_OUT, Erasure.IMPERSONAL)
# When each process last showed itself.
PROCESSES = _declare("forest:stats:processes", "zset", Backup.LEFT_OUT, Export.LEFT_OUT, Erasure.IMPERSONAL)
# The numbers of accounts and games, and how far the next count has got.
CENSUS = _declare("forest:stats:census", "hash", Backup.LEFT_OUT, Export.LEFT_OUT, Erasure.IMPERSONAL)
# A restore that is under way: its owner, and each key under another name.
RESTORE = _declare("forest:restore:", "any", Backup.LEFT_OUT, Export.LEFT_OUT, Erasure.WHEN_DONE)
