"""HTML as lines of text, with quotations marked as they are in plain mail.

`html.parser` takes quadratic time on unclosed tags in the Pythons that we support, so this cuts the markup itself.
Every branch of `_MARKUP` accepts the end of the text, and so none is ever tried twice.
"""

import re
from collections import Counter
from html import unescape
from typing import NamedTuple

from livingforest_service.inbox.reading import limits
from livingforest_service.model.incoming_mail import ReplyToken

_MARKUP = re.compile(
    r"""<!--.*?(?:-->|\Z)
      | <(?P<raw>style|script|title)\b.*?(?:</(?P=raw)\s{0,9}>|\Z)
      | <(?P<closing>/?)(?P<tag>[a-z][^\s/>]*)(?P<attributes>(?:="[^"]*"|='[^']*'|[^>])*+)(?:>|\Z)
      | <[!?][^>]*(?:>|\Z)""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""\s(class|id|style|href)=("[^"]*"|'[^']*'|\S*)""")
_UNSEEN_STYLE = re.compile(r"display: ?none|mso-list: ?ignore|line-through")
_QUOTED_NAME = re.compile(r"yahoo_quoted|divrplyfwdmsg")
_HUGE_REFERENCE = re.compile(r"&#[0-9]{9,}")  # `unescape` fails on thousands of digits
_SPACES = re.compile(r"\s+")

_VOID = re.compile(r"area|base|br|col|embed|hr|img|input|link|meta|source|wbr")
_BLOCK = re.compile(
    r"address|article|blockquote|center|d[dlt]|div|footer|h[1-6r]|header|li|[ou]l|p|pre|section|table|tr"
)
_END_IS_OPTIONAL = ("p", "li", "td", "tr")
_STRUCK_OUT = ("s", "strike", "del")
_RULE = "-----"


class _Element(NamedTuple):
    tag: str = ""
    quoted: bool = False
    unseen: bool = False
    preformatted: bool = False


def html_lines(html: str) -> list[str]:
    page = _Page()
    place = 0
    for markup in _MARKUP.finditer(html):
        page.write(html[place : markup.start()])
        place = markup.end()
        if markup["closing"]:
            page.close(markup["tag"].lower())
        elif markup["tag"]:
            page.open(markup["tag"].lower(), markup["attributes"].lower())
    page.write(html[place:])
    page.end_line()
    return page.lines


class _Page:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._pieces: list[str] = []
        self._open = [_Element()]
        self._open_tags: Counter[str] = Counter()

    def write(self, source: str) -> None:
        if not source or self._open[-1].unseen:
            return
        text = unescape(_HUGE_REFERENCE.sub("?", source))
        first, *others = text.split("\n") if self._open[-1].preformatted else [_SPACES.sub(" ", text)]
        self._pieces.append(first)
        limits.check(len(self.lines) + len(others), limits.MOST_LINES, "lines")
        for line in others:
            self.end_line(even_if_empty=True)
            self._pieces.append(line)

    def end_line(self, *, even_if_empty: bool = False) -> None:
        line = "".join(self._pieces)
        self._pieces.clear()
        if line.strip() or even_if_empty:
            self.lines.append(f"> {line}" if self._open[-1].quoted else line)

    def open(self, tag: str, source: str) -> None:
        attributes = dict(_ATTRIBUTE.findall(source))
        names, style = attributes.get("class", "") + attributes.get("id", ""), attributes.get("style", "")
        if tag in _END_IS_OPTIONAL and self._open[-1].tag == tag:
            self.close(tag)
        is_block = bool(_BLOCK.fullmatch(tag))
        if is_block or tag == "br":
            self.end_line(even_if_empty=tag == "br")
        # A link that holds a token is one of our own examples, however it came to be here.
        if tag == "hr" or _QUOTED_NAME.search(names) or ReplyToken.find(attributes.get("href", "").partition("?")[0]):
            self._pieces.append(_RULE)
        if tag == "hr":
            self.end_line()
        if _VOID.fullmatch(tag):
            return
        outer = self._open[-1]
        unseen = tag in _STRUCK_OUT or bool(_UNSEEN_STYLE.search(style)) or (is_block and "signature" in names)
        preformatted = tag == "pre" or "pre-wrap" in style
        self._open.append(
            _Element(
                tag, outer.quoted or tag == "blockquote", outer.unseen or unseen, outer.preformatted or preformatted
            )
        )
        self._open_tags[tag] += 1
        limits.check(len(self._open) - 1, limits.DEEPEST_HTML, "levels of HTML")

    def close(self, tag: str) -> None:
        while self._open_tags[tag]:
            innermost = self._open[-1].tag
            if _BLOCK.fullmatch(innermost):
                self.end_line()
            self._open.pop()
            if innermost in ("p", "blockquote"):
                self.end_line(even_if_empty=True)
            elif innermost in ("td", "th"):
                self._pieces.append(" ")
            self._open_tags[innermost] -= 1
            if innermost == tag:
                return
