"""What a mail about a finished game says of its review."""

from livingforest_engine.text import names
from livingforest_engine.view import own_seat
from livingforest_service.letters.parts import Command, Item, Lines, Link, Part
from livingforest_service.letters.reader import Reader
from livingforest_service.letters.translation import _


def in_brief(reader: Reader) -> Part:
    """Three lines if it is made, and in any case a way to the rest."""
    if not reader.can_be_reviewed:
        return Part("", [])
    return Part(_("A review of your game"), [*_lines(reader), *_way_to_it(reader)])


def in_the_shell(reader: Reader) -> Part:
    """A part of its own, since those with commands go last."""
    if not reader.can_be_reviewed:
        return Part("", [])
    return Part(_("The review in a shell"), [Command(f"forest review {reader.view['id']}")])


def _lines(reader: Reader) -> list[Item]:
    if reader.review:
        from livingforest_engine.text import review as words  # loads the bots, which most mails do without

        made, seat = reader.review, own_seat(reader.view)
        notes = [*words.how_to_read_them(made, seat), made["opinion"], *words.caveats(reader.view)]
        return [Lines(words.three_lines(made, seat)), " ".join(notes)]
    offer = _("A bot can give its opinion of the decisions that cost you most, and of how much was luck.")
    if reader.reply_to is None:
        return [offer]
    return [offer, _('Reply "{status}" to get that in three lines, once it is ready.', status=names.word("status"))]


def _way_to_it(reader: Reader) -> list[Item]:
    label = _("The full review, with each better move on the table")
    return [Link(label, f"{reader.seat_url}#review")] if reader.seat_url else []
