"""Keeps the gettext catalogs in step with the source. `make messages` runs it.

    catalogs.py update [FOLDER...]   extract, update and compile every catalog, or only those of these folders
    catalogs.py compile FILE.po...

A module that makes a `Catalog(__file__)` has a `locale` folder beside it. A source file's messages go to the catalog
whose `_` it imports, or else to the nearest one above it, as do those of a Jinja file in a `templates` folder.
"""

import ast
import os
import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import PoFileError, read_po, write_po

ROOT = Path(__file__).resolve().parents[1]
SOURCES = ("engine", "service", "client")
TEMPLATE_SUFFIXES = (".html", ".txt", ".j2", ".jinja")
# How many of a call's first arguments are messages.
MESSAGES_BY_FUNCTION = {"_": 1, "N_": 1, "gettext": 1, "ngettext": 2}
# Babel's own header holds dates, which change with every update, and gives Spanish a third plural, for millions.
HEADER = """msgid ""
msgstr ""
"Language: {language}\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\\n"

"""

MessageId = str | tuple[str, ...]
Messages = dict[MessageId, list[str]]  # each with the files that use it


class CatalogError(Exception):
    """A source file or a catalog that cannot be used as it is."""


def files(pattern: str, root: Path = ROOT) -> list[Path]:
    return sorted(path for source in SOURCES for path in (root / source).rglob(pattern))


def po_files() -> list[Path]:
    return files("locale/*/LC_MESSAGES/messages.po")


def po_file(folder: Path, language: str) -> Path:
    return folder / "locale" / language / "LC_MESSAGES" / "messages.po"


def extract(root: Path = ROOT) -> dict[Path, Messages]:
    """The messages of each folder that has a catalog."""
    trees = {path: ast.parse(path.read_bytes(), path) for path in files("*.py", root)}
    makers = {
        ".".join(path.relative_to(root).with_suffix("").parts[1:]).removesuffix(".__init__"): path.parent
        for path in trees
        if b"Catalog(__file__)" in path.read_bytes()
    }
    found: dict[Path, Messages] = {folder: {} for folder in makers.values()}
    for path in [*trees, *filter(_is_template, files("*", root))]:
        tree = trees.get(path)
        messages = list(_in_python(tree, path) if tree else _in_template(path))
        imported = [makers[module] for module in _translators(tree) if module in makers] if tree else []
        folders = sorted(set(imported)) or [folder for folder in path.parents if folder in found][:1]
        if messages and len(folders) != 1:
            raise CatalogError(f"{path} has messages, so it must import `_` from exactly one catalog's module.")
        for message in messages:
            found[folders[0]].setdefault(message, []).append(os.path.relpath(path, folders[0]))
    return found


def read(po: Path) -> Catalog:
    try:
        return read_po(BytesIO(po.read_bytes()), po.parents[1].name, abort_invalid=True)
    except (PoFileError, UnicodeError) as error:
        raise CatalogError(f"{po}: {error}") from None


def update(po: Path, messages: Messages) -> int:
    """Make a catalog hold just these messages, keeping their translations. Returns how many have none."""
    language = po.parents[1].name
    known = {message.id: message for message in read(po)} if po.exists() else {}
    catalog = Catalog()  # with no locale it has two plural forms
    for message_id, paths in messages.items():
        entry = catalog.add(message_id, locations=[(path, 0) for path in paths])
        entry.flags.clear()  # Babel takes "25% of" for a format
        if old := known.get(message_id):
            entry.string, entry.user_comments = old.string, old.user_comments
    body = BytesIO()
    write_po(body, catalog, width=120, omit_header=True, include_lineno=False)
    header = HEADER.format(language=language)
    _replace(po, header.encode() + body.getvalue().rstrip() + b"\n")
    return sum(not all(forms(message.string)) for message in catalog if message.id)


def compile_po(po: Path) -> Path:
    compiled = BytesIO()
    write_mo(compiled, read(po))
    _replace(po.with_suffix(".mo"), compiled.getvalue())
    return po.with_suffix(".mo")


def forms(text: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    """A message or a translation as its singular and, if it has one, its plural."""
    return tuple(text) if isinstance(text, tuple | list) else (text or "",)


def _calls(tree: ast.AST) -> list[tuple[str, ast.Call]]:
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    calls.sort(key=lambda call: (call.lineno, call.col_offset))
    return [(getattr(call.func, "id", None) or getattr(call.func, "attr", ""), call) for call in calls]


def _translators(tree: ast.AST) -> Iterator[str | None]:
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and any(alias.name in ("_", "ngettext") for alias in node.names):
            yield node.module


def _in_python(tree: ast.AST, path: Path) -> Iterator[MessageId]:
    """Babel's extractor reads tokens, and misses calls inside f-strings and deep among another call's facts."""
    for name, call in _calls(tree):
        texts = [_literals(argument, path) for argument in call.args[: MESSAGES_BY_FUNCTION.get(name, 0)]]
        yield from texts[0] if len(texts) == 1 else zip(*texts, strict=False)


def _literals(node: ast.expr, path: Path) -> list[str]:
    match node:
        case ast.Constant(str(text)) if text:
            return [text]
        case ast.IfExp():
            return _literals(node.body, path) + _literals(node.orelse, path)
        case ast.JoinedStr():
            raise CatalogError(f"{path}:{node.lineno}: an f-string cannot be translated. Use {{fields}} and facts.")
    return []  # marked with N_ where it is defined


def _is_template(path: Path) -> bool:
    return path.suffix in TEMPLATE_SUFFIXES and "templates" in path.parts[-3:]


def _in_template(path: Path) -> Iterator[MessageId]:
    from jinja2 import Environment, nodes  # a build has no Jinja, and only compiles

    template = Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"]).parse(path.read_text("utf-8"))
    for call in template.find_all(nodes.Call):
        arguments = call.args[: MESSAGES_BY_FUNCTION.get(getattr(call.node, "name", ""), 0)]
        if texts := tuple(argument.value for argument in arguments if isinstance(argument, nodes.Const)):
            yield texts[0] if len(texts) == 1 else texts


def _replace(path: Path, data: bytes) -> None:
    """In one step, since a running service may be reading the file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}.{path.name}")
    draft.write_bytes(data)
    draft.replace(path)


def _update_folders(only: list[str]) -> None:
    from livingforest_engine.language import LANGUAGES

    found = extract()
    for folder in [Path(name).resolve() for name in only] or found:
        if folder not in found:
            choices = ", ".join(str(known.relative_to(ROOT)) for known in found)
            raise CatalogError(f"No module in {folder} makes a Catalog. These folders have one: {choices}.")
        for language in LANGUAGES[1:]:
            po = po_file(folder, language)
            untranslated = update(po, found[folder])
            compile_po(po)
            print(f"{po.relative_to(ROOT)}: {len(found[folder])} messages, {untranslated} to translate")


def main(arguments: list[str]) -> None:
    match arguments:
        case ["update", *folders]:
            _update_folders(folders)
        case ["compile", *names]:
            for name in names:
                compile_po(Path(name))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except CatalogError as error:
        sys.exit(str(error))
