"""Every message has a translation that takes the same facts, and the tool that keeps it so."""

from string import Formatter

import pytest

from livingforest_engine.language import LANGUAGES, Catalog, speaking
from tools import catalogs
from tools.catalogs import forms

MAKES_A_CATALOG = "_ = Catalog(__file__).gettext\n"


def fields(text):
    return {field[1:] for field in Formatter().parse(text) if field[1] is not None}


def faults(po, messages):
    translations = {message.id: message for message in catalogs.read(po)} if po.exists() else {}
    for message in messages:
        if message not in translations:
            yield f"missing (run `make messages`): {message}"
        elif translations[message].fuzzy or not all(forms(translations[message].string)):
            yield f"untranslated: {message}"
        else:
            # A plural message is always given its count, which a language may or may not show.
            optional = {("n", "", None)} if isinstance(message, tuple) else set()
            pairs = zip(forms(message), forms(translations[message].string), strict=True)
            if any((fields(source) ^ fields(translated)) - optional for source, translated in pairs):
                yield f"other fields: {message}"


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_every_message_is_translated_with_the_same_fields(language):
    found = catalogs.extract()
    assert found
    assert all(found.values())
    wrong = [
        f"{folder.relative_to(catalogs.ROOT)}: {fault}"
        for folder, messages in found.items()
        for fault in faults(catalogs.po_file(folder, language), messages)
    ]
    assert not wrong, "\n".join(wrong)


def test_a_missing_empty_or_mismatched_translation_is_a_fault(tmp_path):
    po = catalogs.po_file(tmp_path, "es")
    write(tmp_path, {po: 'msgid "a"\nmsgstr ""\n\nmsgid "{b}"\nmsgstr "{be}"\n\nmsgid "{c}"\nmsgstr "la {c}"\n'})
    assert [fault.split()[0] for fault in faults(po, ["a", "{b}", "{c}", "d"])] == ["untranslated:", "other", "missing"]


def test_messages_go_to_the_imported_catalog_or_else_the_nearest(tmp_path):
    sources = {
        "service/app/words.py": MAKES_A_CATALOG,
        "service/app/web/words.py": MAKES_A_CATALOG,
        "service/app/web/errors.py": "from app.words import _\nf\"{_('outer {x}', x=str(_('inner')))}\"",
        "service/app/web/labels.py": "N_('yes' if sure else 'no')",
        "service/app/web/templates/page.html": "{{ _('title') }} {{ ngettext('card', 'cards', 2) }}",
    }
    write(tmp_path, sources)
    assert {folder.name: list(messages) for folder, messages in catalogs.extract(tmp_path).items()} == {
        "app": ["outer {x}", "inner"],
        "web": ["yes", "no", "title", ("card", "cards")],
    }


@pytest.mark.parametrize(
    ("source", "cause"), [(MAKES_A_CATALOG + "_(f'{x}')", "f-string"), ("_('astray')", "exactly one catalog")]
)
def test_a_message_that_could_never_be_translated_is_refused(tmp_path, source, cause):
    write(tmp_path, {"client/app/words.py": source})
    with pytest.raises(catalogs.CatalogError, match=cause):
        catalogs.extract(tmp_path)


def test_an_update_keeps_translations_drops_the_unused_and_compiles(tmp_path):
    po = catalogs.po_file(tmp_path, "es")
    write(tmp_path, {po: 'msgid "tree"\nmsgstr "árbol"\n\nmsgid "gone"\nmsgstr "ido"\n'})
    assert catalogs.update(po, {"tree": ["a.py"], "trees": ["a.py"], ("{n} Fire", "{n} Fires"): ["a.py"]}) == 2
    assert "gone" not in po.read_text()
    catalogs.compile_po(po)
    catalog = Catalog(str(tmp_path / "words.py"))
    with speaking("es"):
        said = catalog.gettext("tree"), catalog.gettext("trees"), catalog.ngettext("{n} Fire", "{n} Fires", 2)
    assert said == ("árbol", "trees", "2 Fires")
