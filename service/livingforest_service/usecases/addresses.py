"""A player's mail address: pausing it, changing it, and revoking what was sent to it."""

import logging

from livingforest_engine.language import current_language
from livingforest_service.errors import Problem
from livingforest_service.model import limits
from livingforest_service.model.club import entering
from livingforest_service.model.limits import DAY, HOUR, Limit
from livingforest_service.model.tables import lobby, resending, seating
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import ADDRESS_WORKS, AccountChange, User, checked_email
from livingforest_service.model.work import notices
from livingforest_service.model.work.account_notices import Code, mover_holder
from livingforest_service.translation import _
from livingforest_service.usecases import accounts, codes, leaving, season_work
from livingforest_service.usecases.following import Step
from livingforest_service.usecases.service import Service

# After each bounce, until the address is tried again. The last one repeats.
PAUSES = (HOUR, 6 * HOUR, DAY, 3 * DAY, 7 * DAY)
BOUNCES_FORGOTTEN_AFTER = 30 * DAY

log = logging.getLogger(__name__)


def pause(service: Service, user: User, words: str) -> User:
    """After a bounce. The tables are told of the first, since they may be waiting for someone who hears nothing."""
    now = service.now()
    if user.is_paused(now):
        return user
    earlier = user.bounces if now < user.next_try + BOUNCES_FORGOTTEN_AFTER else 0
    next_try = now + PAUSES[min(earlier, len(PAUSES) - 1)]

    def note_bounce(table: Table) -> None:
        member = table.member_for(user.id)
        resending.send_again(table, member, next_try)
        if not (earlier or user.bouncing):
            notices.owe_news(table, table.log_about(member, "mail_bounced"))

    log.warning("Paused the mail of account %s, whose address bounced: %s", user.id, words)
    accounts.at_each_table(service, user, note_bounce)
    return accounts.update(service, user, {"bouncing": True, "bounces": earlier + 1, "next_try": next_try})


def note_taken(service: Service, user: User) -> None:
    """The relay took a mail for the address. A pause ends, until a report says otherwise."""
    if user.bouncing:
        accounts.update(service, user, {"bouncing": False})


def resume(service: Service, user: User) -> User:
    """Its owner has been heard from."""
    return accounts.update(service, user, ADDRESS_WORKS) if user.bouncing or user.bounces else user


def begin_change(service: Service, user: User, address: str, then: str = "") -> User:
    """Mails a code to the new address alone, since the old one may be dead."""
    if (email := checked_email(address)) == user.email:
        raise Problem("invalid", _("That is your address already."))
    refusal = _("You have asked to change your address as often as a day allows.")
    service.enforce(Limit(f"moves:{user.id}", limits.MOVES), refusal)
    codes.send_to_move(service, Code(email, current_language(), vouched=True, then=then, mover=user.id))
    return accounts.update(service, user, {"moving_to": email})


def finish_change(service: Service, user: User, code: str) -> User:
    holder = mover_holder(user.id)
    codes.check(service, holder, user.moving_to or "", code)
    moved = change(service, user, str(user.moving_to))
    service.store.logins.use_up(holder)
    return moved


def change(service: Service, user: User, address: str) -> User:
    """To an address known to be the player's. If it has an account, the one that was only ever invited gives way."""
    email = checked_email(address)
    other = service.store.users.by_email(email)
    if other and other.id != user.id:
        if other.name and user.name:
            detail = _("{email} has an account of its own. Sign in to that one and delete it first.", email=email)
            raise Problem("invalid", detail)
        if other.name:
            _hand_over(service, user, other)
            return other
        _hand_over(service, other, user)
    return revoke_links(service, user, ADDRESS_WORKS | {"email": email})


def revoke_links(service: Service, user: User, together_with: AccountChange | None = None) -> User:
    """End every reply address and link mailed so far, and mail the open turns and invitations again with new ones."""
    change = (together_with or {}) | {"revocations": user.revocations + 1}
    return accounts.update(service, user, change, [Step.MAIL_AFRESH])


def _hand_over(service: Service, invited: User, heir: User) -> None:
    def give_seat(table: Table) -> None:
        if table.seats(heir.id):
            lobby.decline(table, table.member_for(invited.id), frees_seat=True)
            seating.free_declined(table, service.now())
        else:
            member = table.member_for(invited.id)
            member.user = heir.id
            resending.send_afresh(table, member)

    accounts.at_each_table(service, invited, give_seat)
    season_work.at_each_season(service, invited.id, lambda season: entering.hand_over(season, invited.id, heir.id))
    leaving.delete_account(service, invited)
