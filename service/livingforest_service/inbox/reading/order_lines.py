"""The orders among the lines that a person typed: all of them, or if any line is in doubt, none."""

import re
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from itertools import dropwhile, islice, takewhile
from typing import NamedTuple

from livingforest_engine.orders.everyday.clauses import clauses
from livingforest_engine.orders.everyday.tokens import language_in, language_of_orders, tokens_of
from livingforest_engine.orders.kinds import GameOrder
from livingforest_engine.orders.parse import steps_of
from livingforest_engine.orders.statements import completes, statements
from livingforest_engine.orders.steps import Opening, Step
from livingforest_engine.orders.verbatim import QUOTED, is_address_or_bot, words_in
from livingforest_engine.orders.vocabulary import fold
from livingforest_service.inbox.reading import cues, doubt, limits
from livingforest_service.inbox.reading.body import LETTERS
from livingforest_service.inbox.reading.placing import FIRST_LINE_ONLY, Place, Verdict, verdict
from livingforest_service.inbox.reading.quoting import Line
from livingforest_service.inbox.reading.shapes import (
    FREE_TEXT,
    Shape,
    as_prose,
    is_club_prose,
    openings_in,
    sets_a_season,
    shape_of,
)
from livingforest_service.inbox.reading.unclear import NO_COMMENT, Doubted, lacks_colon, what_to_ask
from livingforest_service.inbox.reading.wrapping import unwrapped
from livingforest_service.model.incoming_mail import Unclear

_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?…])\s+(?![:;=]-?[DP()])")
_NO_SENTENCE_END = re.compile(rf"{QUOTED.pattern}|\b(?:\w|Mrs?|Ms|Dra?|Sra?|St|Jr)\.")  # as in `name J. Smith`
_POSTSCRIPT = re.compile(r"^p\.? ?[sd]\.?:? ", re.IGNORECASE)
_NUMBER_SIGN = re.compile(r"#(?=\S)")  # as in "Stop #1", where it starts no comment
_LONG_NUMBER = re.compile(r"\W*\d{3}")  # a telephone's or a year, and not the end of an order
_NO, _SOFTENER = "no|nope|not this time|esta vez no", "thanks|thank you|sorry|gracias|lo siento"
_MERE_NO = re.compile(rf"\W*(?:(?:{_SOFTENER})\W+)?(?:{_NO})(?:\W+(?:{_NO}|{_SOFTENER})){{0,3}}[.! ]*")
_MOST_LINES_AN_ORDER = 20
_MOST_TRIES_AN_ORDER = 5  # each reads all of its lines again
_LONGEST_ENDING = 40  # characters of an order that a sentence may only round off
_LONGEST_NAME = 4  # words
_LONGEST_SIGNATURE = 8  # lines


class Typed(NamedTuple):
    orders: str
    unclear: Unclear | None
    language: str  # if it shows
    is_mere_no: bool


def read_typed(lines: list[Line], sender_name: str, sender: str) -> Typed:
    reply = _Reply(lines, sender_name, sender)
    for number in range(len(reply.passages)):
        reply.read(number)
    orders = "\n".join(piece for piece in reply.pieces if isinstance(piece, str))
    asked = [piece.text for piece in reply.pieces if isinstance(piece, Doubted) and piece.has_opening]
    language = language_of_orders(orders) or language_of_orders("\n".join(asked))
    language = language or language_in(tokens_of("\n".join(line.text for line in lines)))
    unclear = what_to_ask(reply.pieces)
    return Typed("" if unclear else orders, unclear, language, reply.is_mere_no())


class _Passage(NamedTuple):
    text: str
    touches_above: bool
    tail: str = ""  # its last line, if that may only look wrapped


class _Reply:
    def __init__(self, lines: list[Line], sender_name: str, sender: str) -> None:
        self.pieces: list[str | Doubted] = []
        self._names = set(LETTERS.findall(fold(sender_name)))
        self._mailbox_names = set(LETTERS.findall(fold(sender.partition("@")[0])))
        self._sender = sender
        self._is_signature = False  # below the orders and a name or a closing word
        self._is_under_name = False  # even with no orders above that
        self._is_under_prose = False  # or under a closing word
        self._is_small_print = False  # until the next blank line
        self._tail = ""
        self._sentences = 0
        self._heads_signature = cache(self._has_signature_below)  # each sentence of a line asks
        self._is_one_sentence = cache(_is_one_sentence)
        # Since the last orders.
        self._courtesies: list[str] = []
        self._unexplained = ""  # a sentence that shows nothing of what it is, and is prose unless its place says so
        self.passages = list(self._passages_of(lines))

    def _passages_of(self, lines: list[Line]) -> Iterator[_Passage]:
        """Each line as it was typed, with those that only complete its order."""
        run: list[_Passage] = []
        for passage in map(_passage, unwrapped(lines)):
            if run and not (len(run) < _MOST_LINES_AN_ORDER and self._completes(run[-1], passage)):
                yield from _as_far_as_understood(run)
                run = []
            run.append(passage)
        yield from _as_far_as_understood(run)

    def read(self, number: int) -> None:
        passage = self.passages[number]
        text = passage.text
        self._is_small_print = (self._is_small_print and passage.touches_above) or cues.is_small_print(text)
        count = len(self.pieces)
        if self._is_senders_name(text) and not self._may_add_entrants(passage):
            self._is_signature = bool(self.pieces)
        elif self._keep(text) or (_is_one_sentence(text) and self._take_by_opening(text, number)):
            if self._tail and passage.touches_above and len(self.pieces) > count:
                # A wrapped sentence would have ended its paragraph, so this may be a list of orders.
                self.pieces.insert(-1, Doubted(self._tail, self._tail, "under_prose"))
        elif self._may_add_players(passage):
            self.pieces.append(Doubted(text, text.split()[0], "more_players"))
        elif self._may_add_entrants(passage):
            self.pieces.append(Doubted(text, text.split()[0], "more_entrants"))
        elif not self._is_small_print and not self._signs(passage):
            self._read_sentences(text, number)
        if len(self.pieces) > count:
            self._is_under_name = self._is_under_prose = False
        elif number or not _is_greeting(text):
            is_name = _steps(text) is None and not text.endswith(",") and _is_like_a_name(text)
            self._is_under_name |= is_name or self._is_senders_name(text)
            self._is_under_prose = True
        self._tail = passage.tail

    def is_mere_no(self) -> bool:
        """Whether, once it is all read, it opens with a "no" and holds nothing else that matters."""
        first = next(dropwhile(_is_greeting, (each.text for each in self.passages)), "")
        is_all = all(isinstance(piece, Doubted) and piece.text in first for piece in self.pieces)
        return is_all and _MERE_NO.fullmatch(fold(first)) is not None

    def _take_by_opening(self, text: str, number: int) -> bool:
        """Whether it has an order such as `name`, which is then kept or doubted."""
        text = _without_lead_in(text)
        if (shape := shape_of(text)) is Shape.PROSE or self._is_small_print:
            return False
        openings = openings_in(text)
        if (found := verdict(shape, openings, self._place(number))) is Verdict.PROSE:
            return False
        steps = _steps(text, with_openings=True)
        if steps and found is Verdict.COUNTS:
            self._add_orders(text, steps)
            return True
        reason = found.name.lower() if steps else ""
        if steps and shape is Shape.DOUBTFUL and not any(each.verb in FREE_TEXT for each in openings):
            reason = "unexplained"  # as players, its words would make a silly reading to offer
        blamed = next((each for each in openings if each.verb in FIRST_LINE_ONLY), openings[0])
        self.pieces.append(Doubted(text, blamed.opening.rstrip(":, "), reason, has_opening=True))
        return True

    def _place(self, number: int) -> Place:
        return Place(
            is_first=number == 0,
            shares_line=not self._is_one_sentence(self.passages[number].text),
            starts_paragraph=not self.passages[number].touches_above,
            is_under_prose=self._is_under_prose,
            is_under_name=self._is_under_name,
            is_under_orders=bool(self.pieces),
            heads_signature=self._heads_signature(number),
            is_beside_orders=bool(self._other_steps),
            is_beside_move=any(isinstance(step, GameOrder | Opening) for step in self._other_steps),
        )

    def _has_signature_below(self, number: int) -> bool:
        below = takewhile(self._goes_on_signing, self.passages[number + 1 : number + _LONGEST_SIGNATURE])
        return any(cues.has_contact_details(each.text) for each in below)

    def _goes_on_signing(self, passage: _Passage) -> bool:
        """A name or a closing word would begin a signature, and an order shows that this is none."""
        is_understood = _steps(passage.text, with_openings=not is_club_prose(passage.text)) is not None
        return passage.touches_above and not (is_understood or self._is_senders_name(passage.text.split()[0]))

    @cached_property
    def _other_steps(self) -> list[Step]:
        """Of the whole reply, those that count wherever they stand."""
        sentences = (sentence for passage in self.passages for sentence in _sentences_of(passage.text))
        parts = (part for sentence in sentences for part in sentence.split(";"))
        return [step for part in islice(parts, limits.MOST_TYPED_SENTENCES) for step in _steps(part) or ()]

    def _may_add_players(self, passage: _Passage) -> bool:
        """Whether it may go on with a `new` directly above. A game must not start without its last player."""
        above = self._orders_directly_above(passage)
        if [each.verb for each in openings_in(above)][-1:] != ["new"]:
            return False
        words = [word for word in words_in(passage.text) if self._sender not in word.lower()]
        return above.endswith(",") or (bool(words) and all(map(is_address_or_bot, words)))

    def _may_add_entrants(self, passage: _Passage) -> bool:
        """The same for `season new`, whose list is long enough to be typed on several lines."""
        is_under_one = any(map(sets_a_season, openings_in(self._orders_directly_above(passage))[-1:]))
        above = self.pieces[-1] if self.pieces and passage.touches_above else None
        is_under_one |= isinstance(above, Doubted) and above.reason == "more_entrants"
        return is_under_one and not (self._is_small_print or cues.is_footer(passage.text))

    def _orders_directly_above(self, passage: _Passage) -> str:
        above = self.pieces[-1] if self.pieces and passage.touches_above and not self._is_under_prose else ""
        return above if isinstance(above, str) else ""

    def _signs(self, passage: _Passage) -> bool:
        """Whether it is a name or an address, which may well have a Fox or a Plant in it."""
        words = tokens_of(passage.text)
        begins_one = bool(self.pieces) and not passage.touches_above and len(words) > 1 and not words[0].is_known
        signs = (self._is_signature or begins_one) and _is_like_a_name(passage.text)
        self._is_signature |= signs
        return signs

    def _read_sentences(self, text: str, number: int) -> None:
        sentences = _sentences_of(text)
        self._sentences += len(sentences)
        limits.check(self._sentences, limits.MOST_TYPED_SENTENCES, "sentences of your own")
        if len(sentences) > 1 and self._comments_on_an_order(sentences):
            sentences = [text]
        count = len(self.pieces)
        for sentence in sentences:
            is_read = self._is_senders_name(sentence) or self._keep(sentence) or self._take_by_opening(sentence, number)
            if not (is_read or self._adds_nothing(sentence)):
                if word := doubt.move_word_in(sentence, is_signature=self._is_signature):
                    self.pieces.append(Doubted(sentence, word))
                elif word := cues.second_thought_in(sentence):
                    self.pieces.append(Doubted(sentence, word, "second_thought"))
                elif LETTERS.search(sentence) and not cues.is_plainly_prose(sentence):
                    self._unexplained = sentence
        self._is_signature |= 0 < count == len(self.pieces) and _is_like_a_name(text)

    def _comments_on_an_order(self, sentences: list[str]) -> bool:
        """Prose that follows on an order's own line is likelier to be about it, as in `Stop! You are too good`."""
        others = [each for each in sentences if not self._is_senders_name(each) and shape_of(each) is not Shape.ORDER]
        read = [(sentence, _steps(sentence)) for sentence in others]
        following = list(dropwhile(lambda each: not each[1], read))
        words = [word for sentence, steps in following if steps for word in sentence.split()]
        return any(len(words) == 1 or doubt.has_hedge(sentence) for sentence, steps in following if steps is None)

    def _keep(self, text: str) -> bool:
        """Whether it is understood, if need be without the name that ends it."""
        steps, words = _steps(text), text.split(" ")
        for length in range(1, min(len(self._names) + 1, _LONGEST_NAME + 1, len(words))):
            if steps is None and self._is_senders_name(" ".join(words[-length:])):
                steps = _steps(text := " ".join(words[:-length]).rstrip(",-–— "))
        if steps is None or (not steps and cues.second_thought_in(text)):
            return False
        if steps:
            self._add_orders(text, steps)
        else:
            self._courtesies.append(text)
        self._is_signature = bool(self.pieces) and not steps
        return True

    def _add_orders(self, text: str, steps: list[Step]) -> None:
        is_ending = str(steps[0]) in ("stop", "pass")
        if self._unexplained and (self.pieces or is_ending or doubt.follows_on(text)):
            self.pieces.append(Doubted(self._unexplained, self._unexplained.split()[0].strip(".!¡"), "unexplained"))
        if word := self._repeats_or_corrects(text):
            self.pieces.append(Doubted(text, word, "second_thought"))
        else:
            self.pieces.append(text)
        self._unexplained, self._courtesies = "", []

    def _repeats_or_corrects(self, text: str) -> str | None:
        """The word for which it would be refused on one line with the orders above, as "Sorry, draw 3" would."""
        above = self.pieces[-1] if self.pieces else None
        if not isinstance(above, str) or "#" in above or any(each.said for each in statements(above)):
            return None
        line = ". ".join([above.rpartition(";")[2], *self._courtesies, text.partition(";")[0]])
        left_over = {word for clause in clauses(tokens_of(line)) for word in clause}
        return text.split()[0].strip(",.!¡") if left_over & {"SORRY", "REPEAT"} else None

    def _adds_nothing(self, sentence: str) -> bool:
        """As "that's all" does under `stop`."""
        above = self.pieces[-1] if self.pieces else None
        last = (_steps(above) or [])[-1:] if isinstance(above, str) else []
        if not last or len(ending := str(last[0])) > _LONGEST_ENDING:
            return False
        return _steps(sentence) is None and _steps(f"{ending}. {sentence}") == last

    def _completes(self, above: _Passage, line: _Passage) -> bool:
        if self._is_senders_name(line.text) and (line.text[0].isupper() or _steps(above.text)):
            return False
        return completes(above.text, line.text) and not _LONG_NUMBER.match(line.text)

    def _is_senders_name(self, text: str) -> bool:
        words = set(LETTERS.findall(fold(text)))
        if not words or any(map(str.isdigit, text)) or not words <= self._names | self._mailbox_names:
            return False
        return not _steps(text, with_openings=True) or (text.istitle() and words <= self._names)


def _as_far_as_understood(run: list[_Passage]) -> list[_Passage]:
    """A line that could go on with the one above may still be prose: "No worries", or "Sol"."""
    for length in range(len(run), 1, -1)[:_MOST_TRIES_AN_ORDER]:
        if _steps(text := "\n".join(passage.text for passage in run[:length])):
            return [run[0]._replace(text=text), *run[length:]]
    return run


def _is_greeting(text: str) -> bool:
    """With or without a name."""
    first = [token.meaning for token in tokens_of(text)[:1]]
    return _steps(text) == [] or (first == ["GREETING"] and _steps(text) is None and _is_like_a_name(text))


def _without_lead_in(text: str) -> str:
    """Such as "Hi," or "PS"."""
    lead_in, _, rest = text.partition(", ")
    return rest if rest and openings_in(rest) and _is_greeting(lead_in) else _POSTSCRIPT.sub("", text)


def _is_one_sentence(text: str) -> bool:
    return len(_sentences_of(_NO_SENTENCE_END.sub("x", text))) == 1


def _sentences_of(text: str) -> list[str]:
    """Chat is one, to the end of its line."""
    said = next((each.said for each in statements(text) if each.said and not lacks_colon(text)), "")
    *sentences, last = _BETWEEN_SENTENCES.split(text.removesuffix(said))
    return [*sentences, last + said]


def _passage(lines: list[Line]) -> _Passage:
    texts = [line.text for line in lines]
    joined, apart, touches_above = " ".join(texts), "\n".join(texts), bool(lines[0].above)
    if len(texts) == 1:
        return _Passage(joined, touches_above)
    if _steps(joined) is None and _steps(apart):
        return _Passage(apart, touches_above)
    is_dropped = _steps(texts[-1]) and (_steps(joined) is None or any(each.said for each in statements(joined)))
    return _Passage(joined, touches_above, texts[-1] if is_dropped else "")


@lru_cache(maxsize=32)  # each test of a line asks
def _steps(text: str, *, with_openings: bool = False) -> list[Step] | None:
    """None unless it is all understood. Mere courtesies have no steps.

    Orders such as `name` are understood only `with_openings`, since whether they count depends on where they stand.
    """
    if lacks_colon(text):
        return None
    steps: list[Step] = []
    for statement in statements(_NUMBER_SIGN.sub(NO_COMMENT, text)):
        if (found := steps_of(statement if with_openings else as_prose(statement))) is None:
            return None
        steps += found
    return steps


def _is_like_a_name(text: str) -> bool:
    words = LETTERS.findall(text)
    is_capitalised = all(word[0].isupper() or len(word) < 4 for word in words) and any(map(str.istitle, words))
    return is_capitalised and not text[0].islower() and not doubt.has_hedge(text) and not cues.second_thought_in(text)
