"""A mail cut into its parts.

The standard parser reads headers only. It would visit every line of a photo, and cannot be stopped at a limit.
"""

import binascii
import codecs
import encodings.aliases
import pkgutil
import re
from collections.abc import Iterator
from email.errors import HeaderParseError
from email.header import decode_header
from email.parser import HeaderParser
from functools import cache
from itertools import islice, pairwise

from livingforest_service.inbox.reading import limits

_END_OF_HEADERS = re.compile(rb"(?:\A|\n)\r?\n")
_PARAMETER = re.compile(r';\s*([\w*-]+)\s*=\s*(?:"([^"]*)"|([^;\s]*))')
_EMBEDDED_PICTURE = re.compile(rb";base64,[A-Za-z0-9+/=\r\n]+")
_LONGEST_BOUNDARY = 200
_LONGEST_LABEL = 60
_LONGEST_DECODED_HEADER = 600  # `decode_header` takes quadratic time
_LABEL_NOISE = re.compile(r"^x-|(?<=8859-[68])-[ie]$")  # the suffix only tells the direction of writing
_PYTHONS_LABELS = {"windows-31j": "cp932", "ks_c_5601-1989": "cp949", "gb_2312-80": "gbk", "macintosh": "mac-roman"}
_MEANT = {
    # Mail programs give the name of a standard to its Windows superset, as the WHATWG's Encoding Standard records.
    **dict.fromkeys(("gb2312", "gbk"), "gb18030"),
    **dict.fromkeys(("tis-620", "iso8859-11"), "cp874"),
    "euc_kr": "cp949",
    "shift_jis": "cp932",
    "big5": "cp950",
    "iso8859-9": "cp1254",
    "iso2022_jp": "iso2022_jp_ext",
    # Western text that is valid UTF-8 is UTF-8, whatever its label says.
    **dict.fromkeys(("ascii", "iso8859-1", "iso8859-15", "cp1252"), "utf-8"),
    # Python knows these names, but they are no charsets: some are slow, and some make broken characters.
    **dict.fromkeys(("idna", "punycode", "unicode-escape", "raw-unicode-escape"), "utf-8"),
}


class Part:
    """A mail or one of its parts. The body is not copied or decoded until it is asked for."""

    def __init__(self, data: memoryview) -> None:
        end = _END_OF_HEADERS.search(data[: limits.MOST_HEADER_BYTES + 1])
        self.header_bytes = end.end() if end else len(data)
        limits.check(self.header_bytes, limits.MOST_HEADER_BYTES, "bytes of headers")
        self._headers = HeaderParser().parsestr(decode(bytes(data[: self.header_bytes]), "utf-8"))
        self._data, self._body = data, data[self.header_bytes :]
        self.type = self.keyword("Content-Type") or "text/plain"
        self.children: list[Part] = []

    def headers(self, name: str) -> list[str]:
        return [" ".join(str(value).split()) for value in self._headers.get_all(name, [])]

    def header(self, name: str) -> str:
        return next(iter(self.headers(name)), "")

    def keyword(self, name: str) -> str:
        """A header's value without its parameters or comment, in lower case."""
        return self.header(name).partition(";")[0].partition("(")[0].strip().lower()

    def parameters(self, name: str = "Content-Type") -> dict[str, str]:
        found = _PARAMETER.findall(self.header(name))
        return {key.lower().partition("*")[0]: quoted or bare for key, quoted, bare in found}

    @property
    def is_attachment(self) -> bool:
        named = "name" in self.parameters() or "filename" in self.parameters("Content-Disposition")
        return named or self.keyword("Content-Disposition") == "attachment"

    def walk(self) -> Iterator["Part"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def content(self) -> bytes:
        encoding = self.keyword("Content-Transfer-Encoding")
        if encoding == "quoted-printable":
            return binascii.a2b_qp(self._body)
        if encoding == "base64":
            try:
                return binascii.a2b_base64(b"".join((self._body, b"==")))
            except binascii.Error:
                return b""
        return bytes(self._body)

    def text_bytes(self) -> bytes:
        content = self.content()
        return _EMBEDDED_PICTURE.sub(b"", content, limits.MOST_PARTS) if self.type == "text/html" else content

    def sections(self) -> Iterator[memoryview]:
        """What stands between the boundaries of a multipart."""
        boundary = self.parameters().get("boundary", "")
        if not self.type.startswith("multipart/") or not 0 < len(boundary) <= _LONGEST_BOUNDARY:
            return
        body = self._data[self.header_bytes - 1 :]  # from the end of the headers, which may begin a delimiter
        delimiter = re.compile(b"\n--" + re.escape(boundary.encode()) + rb"(--)?[ \t\r]{0,80}(?=\n|\Z)")
        marks = islice(delimiter.finditer(body), limits.MOST_PARTS + 1)
        for mark, following in pairwise([*marks, None]):
            if not mark or mark[1]:
                return
            yield body[mark.end() + 1 : following.start() if following else len(body)]


def read_parts(mail: Part) -> None:
    """Fills in `children` at every depth. An enclosed mail stays closed, like any attachment."""
    level, count, header_bytes, depth = [mail], 0, mail.header_bytes, 0
    while level:
        limits.check(depth, limits.DEEPEST_MIME, "levels of parts within parts")
        for part in level:
            for section in part.sections():
                part.children.append(Part(section))
                count, header_bytes = count + 1, header_bytes + part.children[-1].header_bytes
                limits.check(count, limits.MOST_PARTS, "parts")
                limits.check(header_bytes, limits.MOST_HEADER_BYTES, "bytes of headers")
        level, depth = [child for part in level for child in part.children], depth + 1


def decode(data: bytes, charset: str) -> str:
    """Text, whether its charset is named rightly, wrongly or not at all."""
    name = _codec_for(charset)
    last_resort = "cp1252" if name == "utf-8" else name
    for attempt, errors in ((name, "strict"), ("utf-8", "strict"), (last_resort, "replace")):
        try:
            return data.decode(attempt, errors).encode(errors="replace").decode()
        except (LookupError, ValueError):
            continue
    return data.decode("cp1252", errors="replace")


def _codec_for(label: str) -> str:
    label = label[:_LONGEST_LABEL].lower()
    label = _PYTHONS_LABELS.get(label) or _LABEL_NOISE.sub("", label).replace("windows-", "cp")
    try:
        name = codecs.lookup(_codec_modules()[_module_spelling(label)]).name
    except LookupError:
        return "utf-8"
    return _MEANT.get(name, name)


@cache
def _codec_modules() -> dict[str, str]:
    """By each of their names. Python is asked for no other, since it keeps for good each name that it is asked for."""
    modules = {module.name: module.name for module in pkgutil.iter_modules(encodings.__path__)}
    return modules | {_module_spelling(alias): module for alias, module in encodings.aliases.aliases.items()}


def _module_spelling(label: str) -> str:
    return "_".join(re.findall(r"[a-z0-9]+", label.lower()))


def decode_words(header: str) -> str:
    """The start of a header as text, without its "=?charset?...?=" wrappers."""
    header = header[:_LONGEST_DECODED_HEADER]
    try:
        pieces = decode_header(header)
    except (HeaderParseError, ValueError):
        return header
    return "".join(piece if isinstance(piece, str) else decode(piece, charset or "") for piece, charset in pieces)
