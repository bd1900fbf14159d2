"""An account, and what makes a name or an address acceptable."""

from dataclasses import dataclass, field
from email.headerregistry import Address
from typing import TypedDict

from livingforest_engine.language import current_language
from livingforest_engine.text.names import plain
from livingforest_service.errors import Problem
from livingforest_service.model.stored import Stored
from livingforest_service.translation import _

LONGEST_ADDRESS = 254
_GMAIL = ("gmail.com", "googlemail.com")


class Webhook(TypedDict):
    url: str
    format: str


class NoticeSettings(TypedDict, total=False):
    """Only those that the player has chosen."""

    mail: str
    reveal: bool
    confirm: bool
    quiet: str | None
    webhook: Webhook | None


DEFAULT_NOTICES = NoticeSettings(mail="turn", reveal=False, confirm=False, quiet=None, webhook=None)


class Suspension(TypedDict):
    since: float
    # In the host's words, for the player.
    reason: str | None
    contact: str | None


class AccountChange(TypedDict, total=False):
    """New values for fields of a User. `notices` and `blocked` are merged with those that it has."""

    email: str
    name: str
    looks_like: str | None
    language: str | None
    locale: str
    time_zone: str
    notices: NoticeSettings
    away_until: float
    away_autopilot: bool
    absences: list[list[float]]
    settings_changed: float
    revocations: int
    bouncing: bool
    bounces: int
    next_try: float
    confirmed: bool
    moving_to: str | None
    suspension: Suspension | None
    script: bool
    blocked: dict[str, bool]  # by account, whether it is to be


ADDRESS_WORKS = AccountChange(bouncing=False, bounces=0)


@dataclass(slots=True)
class User(Stored):
    id: str
    email: str
    name: str | None = None  # None for an invited address, until its owner signs in
    created: float = 0
    language: str | None = None  # the player's choice
    locale: str = "en"  # of their latest table or sign-in by API, else of their first sign-in, else their inviter's
    time_zone: str = "UTC"
    notices: NoticeSettings = field(default_factory=NoticeSettings)
    away_until: float = 0
    away_autopilot: bool = False
    absences: list[list[float]] = field(default_factory=list)  # from and to, where the clocks were stopped
    settings_changed: float = 0  # when the player last changed any of the above
    revocations: int = 0  # signed into reply addresses and links, so that counting one more revokes them all
    bouncing: bool = False  # the address refused our mail, and gets none until `next_try` or word from its owner
    bounces: int = 0  # lately, with no word from its owner in between
    next_try: float = 0
    confirmed: bool = False  # a reply has been confirmed once, so the player knows that replies work
    moving_to: str | None = None  # the address to which the latest code for a move was mailed
    looks_like: str | None = None  # from `look_of`, and so no other account's name
    suspension: Suspension | None = None
    blocked: list[str] = field(default_factory=list)  # accounts, so that a new name escapes no block
    script: bool = False  # by its own word

    @property
    def shown_name(self) -> str:
        return self.name or self.email

    @property
    def speaks(self) -> str:
        return self.language or self.locale

    @property
    def wants_mail(self) -> bool:
        return self.notices.get("mail") != "none" and not self.suspension

    def is_paused(self, now: float) -> bool:
        return self.bouncing and now < self.next_try

    def apply(self, change: AccountChange) -> None:
        notices = self.notices | change.get("notices", {})
        blocked = dict.fromkeys(self.blocked, True) | change.get("blocked", {})
        for name, value in change.items():
            setattr(self, name, value)
        self.notices, self.blocked = notices, [other for other, is_blocked in blocked.items() if is_blocked]

    def refuse_if_suspended(self) -> None:
        """Only once the caller has shown that the account is theirs."""
        if self.suspension:
            raise Problem("forbidden", explained(self.suspension))


def explained(suspension: Suspension) -> str:
    reason, contact = suspension["reason"], suspension["contact"]
    sentences = (
        _("Your account is suspended, and bots play your seats."),
        reason and _('The reason given is "{reason}".', reason=reason),
        _("To have it restored, ask {contact}.", contact=contact or _("whoever runs this service")),
    )
    return " ".join(filter(None, sentences))


def is_sent_by(sender: str, email: str) -> bool:
    """Mail programs answer from the mailbox's own spelling: without the `+tag`, and on Gmail with its own dots."""
    local, _at, domain = email.rpartition("@")
    if domain in _GMAIL and sender.rpartition("@")[2] in _GMAIL:
        return sender.rpartition("@")[0].replace(".", "") in (
            local.replace(".", ""),
            local.partition("+")[0].replace(".", ""),
        )
    return sender in (email, f"{local.partition('+')[0]}@{domain}")


def checked_email(text: str) -> str:
    """The address in lower-case ASCII, which every mail server can carry."""
    from email_validator import EmailNotValidError, validate_email  # slow to import, and few processes need it

    text = text.strip()
    try:
        if len(text) > LONGEST_ADDRESS:
            raise EmailNotValidError(f"It is over {LONGEST_ADDRESS} characters long.")
        local, _at, domain = text.rpartition("@")
        # A service on one machine can have players at localhost, a name that the validator refuses.
        is_local = domain.lower() == "localhost"
        valid = validate_email(
            f"{local}@example.org" if is_local else text,
            check_deliverability=False,
            allow_smtputf8=False,
            test_environment=True,
        )
        email = str(text if is_local else valid.ascii_email).lower()
        # A header would read "=?...?=" as encoded text, and the mail would go elsewhere.
        if "=?" in email or Address(addr_spec=email).addr_spec != email:
            raise EmailNotValidError("It cannot be written in a mail header.")
    except ValueError as error:
        # The validator gives its reasons only in English.
        why = error if current_language() == "en" else _("Write just one, as in ana@example.org.")
        raise Problem("invalid", _('"{text}" is not a mail address. {why}', text=plain(text[:80]), why=why)) from None
    return email
