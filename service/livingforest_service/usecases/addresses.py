"""A player's mail address: pausing it, changing it, and revoking what was sent to it."""

import logging

from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import User, checked_email
from livingforest_service.model.work import notices
from livingforest_service.usecases import accounts, sign_in
from livingforest_service.usecases.service import Service

log = logging.getLogger(__name__)


def pause(service: Service, user: User, words: str) -> None:
    """After a hard bounce. The tables are told, since they may be waiting for someone who hears nothing."""

    def log_bounce(table: Table) -> None:
        member = table.member_for(user.id)
        event = table.log_about(member, "mail_bounced")
        notices.owe_news(table, event)

    if not user.bouncing:
        log.warning("Paused the mail of account %s: %s", user.id, words)
        accounts.at_each_table(service, user, log_bounce)
        accounts.update(service, user, {"bouncing": True})


def resume(service: Service, user: User) -> User:
    """Its owner has been heard from."""
    return accounts.update(service, user, {"bouncing": False}) if user.bouncing else user


def change(service: Service, user: User, address: str, code: str) -> User:
    """The code, mailed to the new address, shows that it is the player's."""
    email = checked_email(address)
    sign_in.check_code(service, email, code)
    user = accounts.update(service, user, {"email": email, "bouncing": False})
    service.store.logins.use_up(email)
    return revoke_links(service, user)


def revoke_links(service: Service, user: User) -> User:
    """End every reply address and link mailed so far, and mail the open turns again with new ones."""
    user = accounts.update(service, user, {"revocations": user.revocations + 1})

    def mail_again(table: Table) -> None:
        member = table.member_for(user.id)
        member.told = None
        if table.is_asked(member):
            table.new_notices.append((table.turn_work(notices.YourTurn.kind, member), None))

    accounts.at_each_table(service, user, mail_again)
    return user
