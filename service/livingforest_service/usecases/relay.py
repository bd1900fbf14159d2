"""Handing mail to the host's relay, with a memory of its refusals that all workers share."""

from email.message import EmailMessage

from livingforest_service import tokens
from livingforest_service.channels.mail import send as smtp
from livingforest_service.channels.mail.send import AddressRefused, NotSent, PasswordRefused
from livingforest_service.model.work.notices import BY_KIND, Webhook
from livingforest_service.usecases.service import Service


def send(service: Service, message: EmailMessage, *, is_retry: bool) -> None:
    """Raises NotSent."""
    relay, login = service.store.relay, _login(service)
    if login and not relay.may_try_password(login, service.now()):
        raise NotSent("The password was refused, and it is too soon to try it again.")
    try:
        smtp.send(service.settings, message)
    except NotSent as failure:
        if not isinstance(failure, AddressRefused):
            relay.note_refusal(str(failure))
        if isinstance(failure, PasswordRefused):
            relay.note_password_refused(login, service.now())
        elif login and failure.cause:
            relay.note_password_taken(login)
        raise
    if login:
        relay.note_password_taken(login)
    if is_retry and relay.forget_refusal():
        retry_now(service)


def retry_now(service: Service) -> None:
    """The relay may have been mended, so no mail need wait out its pause."""
    service.store.queues.retry_now(BY_KIND.keys() - {Webhook.kind}, service.now())


def _login(service: Service) -> str:
    server = service.settings.smtp
    if not (server and server.user):
        return ""
    return tokens.signature(service.store.secret(), "smtp", server, server.password).hex()[:16]
