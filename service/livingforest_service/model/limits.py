"""The stated limits, each well above real use. docs/limits.md lists them, and FOREST_RATE_LIMITS=off lifts them."""

from typing import NamedTuple

from livingforest_service.errors import Problem

MINUTE, HOUR, DAY = 60, 3600, 86400
Rates = tuple[tuple[int, int], ...]  # so many in so many seconds

# Counted in each web process, since a counter in Redis would halve the rate of views.
REQUESTS = (3000, MINUTE)
HINTS = (30, MINUTE)
WAITING_FOR_AN_ACCOUNT = 100
WAITING_IN_ALL = 3500

# Counted in Redis, for an account.
OPEN_GAMES = 500
LISTED_TABLES = 10  # at once, so that no host fills the lobby
NEW_GAMES: Rates = ((500, DAY),)
NEW_SEASONS: Rates = ((10, DAY),)
INVITATIONS_SENT: Rates = ((200, DAY),)
ABSENCES: Rates = ((20, DAY),)
EXPORTS: Rates = ((10, DAY),)
NEW_TOKENS: Rates = ((20, DAY),)
MOVES: Rates = ((10, DAY),)  # to another address
BLOCKED_PLAYERS = 100  # a table holds a copy of the list, so this is never lifted
BLOCKINGS: Rates = ((200, DAY),)  # messages with `block` or `unblock`
FRESH_LINKS: Rates = ((10, HOUR), (30, DAY))

# Counted in Redis, for a mailbox. Mail past these is not sent.
CODES: Rates = ((5, HOUR), (20, DAY))
INVITATIONS_TO_A_STRANGER: Rates = ((5, DAY), (15, 30 * DAY))
INVITATIONS_TO_A_PLAYER: Rates = ((30, DAY),)
NEWS: Rates = ((50, DAY),)
IDLE_ANSWERS: Rates = ((10, HOUR), (30, DAY))
ECHOES: Rates = ((60, HOUR), (200, DAY))
WELCOMES: Rates = ((3, HOUR), (5, DAY), (15, 30 * DAY))
CODES_TO_ALL_STRANGERS: Rates = ((500, HOUR),)
WELCOMES_TO_ALL_STRANGERS: Rates = ((100, HOUR),)
MAILS_FOR_HELP: Rates = ((1000, HOUR),)  # from anyone, since each is remembered

INVITATION_KEPT = 30 * DAY  # after it has lapsed; then its address is erased

# Counted at the table.
SAYS_A_GAME = 500
UNDOS_A_TURN = 50
REOPENINGS_A_TURN = 5


class Limit(NamedTuple):
    what: str  # is counted
    rates: Rates


def refusal(detail: str, seconds: float) -> Problem:
    return Problem("rate_limited", detail, retry_after=max(int(seconds), 1))


def mailbox_of(email: str) -> str:
    """One key for the spellings that providers deliver to one mailbox: with a +tag, or with other dots."""
    local, _at, domain = email.rpartition("@")
    return f"{local.partition('+')[0].replace('.', '')}@{domain.replace('googlemail.', 'gmail.')}"
