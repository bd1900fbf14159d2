"""The pages' cookies, and the notes that one page leaves in them for the next."""

from collections.abc import Sequence

from flask import Response, request
from itsdangerous import BadData

from livingforest_service.usecases import links
from livingforest_service.usecases.service import Service

NOTES = "notes"
NOTES_SECONDS = 30
LONGEST_NOTE, MOST_NOTES = 500, 5  # a cookie holds 4 KB


def keep(service: Service, response: Response, name: str, value: str, seconds: int, path: str = "/") -> None:
    # Lax, since a click in a mail comes from another site, and a Strict cookie would miss the redirect that follows.
    secure = service.settings.base_url.startswith("https:")
    response.set_cookie(name, value, seconds, path=path, secure=secure, httponly=True, samesite="Lax")


def keep_signed(service: Service, response: Response, name: str, value: object, seconds: int, path: str = "/") -> None:
    keep(service, response, name, links.signer(service, name).dumps(value), seconds, path)


def signed(service: Service, name: str) -> list[str]:
    """Empty unless it is ours."""
    try:
        return list(links.signer(service, name).loads(request.cookies[name])) if name in request.cookies else []
    except BadData:
        return []


def leave_notes(service: Service, response: Response, path: str, notes: Sequence[str]) -> None:
    if notes:
        short = [note[:LONGEST_NOTE] for note in notes[-MOST_NOTES:]]
        keep_signed(service, response, NOTES, short, NOTES_SECONDS, path)


def forget_notes(response: Response) -> None:
    if NOTES in request.cookies:
        response.delete_cookie(NOTES, request.path)
