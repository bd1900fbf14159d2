"""Names, addresses and titles within an order. They keep their case and accents, and quotes make any text one."""

import re

_PAIRS = ('""', "«»", "“”", "''", "‘’", "„“", "””", "‹›", "``")
QUOTED = re.compile(r"(?<![^\s,])(?:" + "|".join(f"{pair[0]}.{{0,300}}?{pair[1]}" for pair in _PAIRS) + r")(?![^\s,])")
_WORD = re.compile(rf"{QUOTED.pattern}|[^\s,]+")
_LINK = re.compile(r" ?[<(\[]mailto:[^\s>)\]]{0,300}[>)\]]", re.IGNORECASE)  # as phones write after an address
_BRACKETED_ADDRESS = re.compile(r"<([^\s<>@]+@[^\s<>@]+)>$")
_ARTICLE = re.compile(r"^(?:a |(?:an? |a un |un |the |el |al )(?=bot\b))", re.IGNORECASE)  # also "invitar a Ana"
BOT = re.compile(r"bot(?::\S+)?", re.IGNORECASE)


def words_in(text: str) -> list[str]:
    """A quoted string is one word, and keeps its quotes."""
    return _WORD.findall(_LINK.sub("", text))


def is_quoted(text: str) -> bool:
    """As a whole, which `"A" v "B"` is not."""
    found = QUOTED.match(text)
    return found is not None and found.end() == len(text)


def unquoted(text: str) -> str:
    return text[1:-1].strip() if is_quoted(text) else text


def quoted(text: str) -> str:
    pair = next((pair for pair in _PAIRS if pair[1] not in text), _PAIRS[0])
    return pair[0] + text + pair[1]


def is_address_or_bot(word: str) -> bool:
    return not is_quoted(word) and bool("@" in word or BOT.fullmatch(word))


def player_in(text: str) -> str:
    """A name, an address or a bot."""
    if is_quoted(text := _ARTICLE.sub("", _LINK.sub("", text).strip())):
        return unquoted(text)
    if address := _BRACKETED_ADDRESS.search(text := text.rstrip("! ")):
        return address[1]
    if BOT.fullmatch(bare := text.rstrip(".")):
        return bare.lower()
    return bare if "@" in text else text
