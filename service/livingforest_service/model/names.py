"""What makes an account's name acceptable, and when two names are the same to a reader."""

import re
import unicodedata

from livingforest_engine.text.names import plain
from livingforest_service.errors import Problem
from livingforest_service.translation import _

LONGEST_NAME = 40
FORMER_PLAYER = "(deleted)"
_LONGEST_SPELLING = 4 * LONGEST_NAME  # before accents are joined to their letters
_MOST_MARKS = 3  # on one letter; more spill over other lines
# What draws nothing and is printable to Python: Unicode's default-ignorable marks and fillers, and two blank symbols.
_UNSEEN = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\ufffc\U0001d159\U000e0100-\U000e01ef]"
)
_AMONG_SMALL_LETTERS = re.compile("(?<=[a-z])[I10](?=[a-z])")
_EMOJI_STYLES = "\ufe0e\ufe0f"


def name_key(name: str) -> str:
    """Names that differ only in case, spacing or Unicode form are one name."""
    # Normalising is quadratic in a run of accents, and no name is this long.
    return " ".join(unicodedata.normalize("NFKC", " ".join(name.split())[:_LONGEST_SPELLING]).casefold().split())


def look_of(name: str) -> str:
    """The key of the name that this one can be taken for, with Latin letters in place of their look-alikes."""
    seen = unicodedata.normalize("NFKC", _UNSEEN.sub("", name))
    latin = "".join(map(_as_latin, seen))
    return name_key(_AMONG_SMALL_LETTERS.sub(lambda found: "o" if found[0] == "0" else "l", latin))


def checked_name(name: str) -> str:
    """For a new name. An account keeps one that an earlier release allowed."""
    name = name.strip()
    if len(name) <= _LONGEST_SPELLING:
        name = unicodedata.normalize("NFC", name)
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise Problem("invalid", _("A name takes 1 to {most} printable characters.", most=LONGEST_NAME))
    if unseen := _first_unseen(name):
        code = f"U+{ord(unseen):04X}"
        raise Problem("invalid", _("That name holds a blank or stray mark ({code}). Type it afresh.", code=code))
    if foreign := _first_disguised(name):
        detail = _(
            'In that name, "{letter}" ({code}) only looks like a Latin letter. Keep each word to one alphabet.',
            letter=foreign,
            code=f"U+{ord(foreign):04X}",
        )
        raise Problem("invalid", detail)
    if {"@", ":"} & set(name_key(name)):
        raise Problem("invalid", _("A name cannot hold @ or a colon."))
    if (look := look_of(name)) in ("bot", FORMER_PLAYER):
        raise Problem("invalid", _('The name "{name}" is reserved.', name=look))
    return name


def taken(name: str) -> Problem:
    return Problem("invalid", _('"{name}" is taken. Choose another.', name=plain(name)))


def _first_unseen(name: str) -> str | None:
    base, marks = " ", 0
    for character in name:
        is_mark = unicodedata.category(character).startswith("M")
        base, marks = (base, marks + 1) if is_mark else (character, 0)
        is_emoji_style = character in _EMOJI_STYLES and marks == 1 and unicodedata.category(base).startswith("S")
        if (_UNSEEN.match(character) and not is_emoji_style) or marks > _MOST_MARKS or (is_mark and base == " "):
            return character
    return None


def _first_disguised(name: str) -> str | None:
    """In a word that has Latin letters too. Only alphabets with capitals count: Japanese mixes with Latin freely."""
    for word in re.findall(r"\w+", name):
        if any(map(_is_latin, word)):
            for letter in word:
                if letter.lower() != letter.upper() and not _is_latin(letter) and _as_latin(letter).isascii():
                    return str(letter)
    return None


def _is_latin(letter: str) -> bool:
    return unicodedata.name(letter, "").startswith("LATIN")


def _as_latin(character: str) -> str:
    if character.isascii():
        return character
    if small_capital := re.fullmatch("LATIN LETTER SMALL CAPITAL (.)", unicodedata.name(character, "")):
        return small_capital[1].lower()
    from confusable_homoglyphs.confusables import confusables_data  # slow to load, and most names do without

    twins = (twin["c"] for twin in confusables_data.get(character, ()))
    return next((twin for twin in twins if twin.isascii()), character)
