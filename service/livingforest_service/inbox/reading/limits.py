"""How much of a mail is read before it is refused. docs/replies.md states the same figures."""

MOST_MAIL_BYTES = 40 * 1024 * 1024
MOST_HEADER_BYTES = 128 * 1024  # of the mail and all its parts together
MOST_PARTS = 100
DEEPEST_MIME = 10
MOST_TEXT_BYTES = 512 * 1024  # with quotations and markup, without pictures
MOST_LINES = 50_000  # with quotations
MOST_TAGS = 50_000
DEEPEST_HTML = 200
MOST_HEADING_CHARACTERS = 5_000  # of all that stand above marked quotations
MOST_TYPED_LINES = 300
MOST_TYPED_SENTENCES = 500
MOST_TYPED_SEMICOLONS = 500  # each starts a statement, which is read several times
MOST_TYPED_CHARACTERS = 20_000


class UnreadableMail(Exception):
    """A mail past one of the limits. The message names the limit and what would work."""


def check(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise UnreadableMail(
            f"This mail has more than {limit:,} {unit}. Send your orders again in a short reply with nothing attached."
        )
