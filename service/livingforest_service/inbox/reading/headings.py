"""The line, such as "On Friday, Living Forest wrote:", that a mail program puts above a quotation."""

import re

from livingforest_engine.orders.vocabulary import fold
from livingforest_service.inbox.reading.body import LETTERS

COLONS = (":", "\uff1a")
ADDRESS = re.compile(r"\w@[\w-]{1,63}\.\w")
_LONGEST = 250  # characters

_YEAR, _DAY = r"(?<!\d)(?:19|20|25)\d\d(?!\d)", r"(?<![\d:])\d{1,2}(?![\d:])"  # Thai years are in the 2500s
_DATE = re.compile(
    rf"(?<![\d./-])\d{{1,4}}([/.-])\d{{1,2}}\1\d{{1,4}}(?![\d/-])|{_DAY}\D{{1,20}}{_YEAR}|{_YEAR}\D{{1,20}}{_DAY}"
    r"(?:\D{1,2}\d{1,2}[日일])?"
)
_TIME = re.compile(r"\d[:.h]\d\d")
_WROTE = re.compile(
    fold(
        r"\b(?:wrote|writes|escribió|escribiste|escreveu|escriure|écrit|scritto|schrieb|schreef|skrev|kirjoitti|pisze"
        r"|napisał\w?|napsal\w?|írta|scris|yazdı|menulis|viết|έγραψε|написал\w?|написав|пишет|כתב|كتب)\b"
        r"|写道|寫道|書きました|작성|เขียน"
    )
)
_LIKE_ORDERS = re.compile(r";|^(?:until|hasta|my|mis?) ", re.IGNORECASE)
_ORIGINAL = re.compile(r"\W*(?:(?:original|forwarded) message|mensaje (?:original|reenviado))\W*")
_DAY_OR_QUOTING = re.compile(
    r"\b(?:quoting|citando|on|at|el|de|a las|[ap]m|\w*day|ayer|hoy|\d[\d/.:-]*(?:st|nd|rd|th)?"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|ene|abr|ago|dic|mon|tue|wed|thu|fri|sat|sun|lun|mie|jue|vie|sab"
    r"|dom)[a-z]{0,7})\b"
)
_CLOCK_WORDS = re.compile(r"[AP]M|UTC|GMT|[A-Z]{1,3}[SD]?T")
_LATEST_DATE = 30  # characters from the start, past such words as "On Wednesday, September"


def ends_heading(text: str) -> bool:
    return text.endswith(COLONS) or bool(_WROTE.search(fold(text[-_LONGEST:])))


def is_heading(text: str, own_name: str) -> bool:
    """Two signs are asked of it, since one alone is common in what people type."""
    if len(text) > _LONGEST or _LIKE_ORDERS.search(text):
        return False
    folded = fold(text)
    if _ORIGINAL.fullmatch(folded):
        return True
    date, wrote = _DATE.search(text), _WROTE.search(folded)
    names_us = bool(ADDRESS.search(text)) or fold(own_name) in folded
    if text.endswith(COLONS):
        return bool(date or wrote or ADDRESS.search(text) or (names_us and _TIME.search(text)))
    if wrote:
        return bool(date or names_us or (_TIME.search(text) and wrote.end() >= len(folded) - 1))
    rest = folded.replace(fold(own_name), " ")
    if fold(own_name) in folded and _DAY_OR_QUOTING.search(rest) and not _DAY_OR_QUOTING.sub("", rest).strip(" ,.-:()"):
        return True
    if not date or date.start() > _LATEST_DATE:
        return False
    # No more than a date and a name.
    before, after = (LETTERS.findall(part) for part in (text[: date.start()], text[date.end() :]))
    has_name = names_us or any(not word[0].islower() and not _CLOCK_WORDS.fullmatch(word) for word in after)
    return has_name and len(before) < 6 and not any(word[0].islower() and len(word) > 3 for word in after)
