"""The language being spoken, and the catalogs that translate into it."""

import os
import re
from collections.abc import Mapping
from contextvars import ContextVar
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gettext import NullTranslations

LANGUAGES = ("en", "es")

_language = ContextVar("language", default="en")


def current_language() -> str:
    return _language.get()


def language_of(locale: str) -> str:
    """The `es` of es_MX.UTF-8 or es-419."""
    return re.split(r"[_.@-]", locale.strip().lower())[0]


def preferred_language(environ: Mapping[str, str], *choices: str | None) -> str:
    """The first of the choices that we speak, else the language of the environment's locale, else English."""
    locale = next(filter(None, map(environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return next((code for code in (*choices, language_of(locale)) if code and code in LANGUAGES), "en")


class speaking:  # noqa: N801 (used as a function is, and a class because every request enters it)
    def __init__(self, language: str) -> None:
        self._wanted = language

    def __enter__(self) -> None:
        self._token = _language.set(self._wanted)

    def __exit__(self, *error: object) -> None:
        _language.reset(self._token)


@cache
def _translations(folder: str, language: str) -> "NullTranslations":
    import gettext  # English, the source language, does without it

    return gettext.translation("messages", folder, [language], fallback=True)


class Catalog:
    """The translations in the `locale` folder beside a module. Facts fill the {fields} of a message."""

    def __init__(self, module_file: str) -> None:
        self._folder = os.path.join(os.path.dirname(module_file), "locale")

    def gettext(self, message: str, /, **facts: Any) -> str:
        if (language := _language.get()) != "en":
            message = _translations(self._folder, language).gettext(message)
        return message.format(**facts)

    def ngettext(self, singular: str, plural: str, n: int, /, **facts: Any) -> str:
        if (language := _language.get()) != "en":
            return _translations(self._folder, language).ngettext(singular, plural, n).format(n=n, **facts)
        return (singular if n == 1 else plural).format(n=n, **facts)


def N_(message: str) -> str:  # noqa: N802
    """Mark a message for the catalog where it is defined, to be translated where it is used."""
    return message


_catalog = Catalog(__file__)
_, ngettext = _catalog.gettext, _catalog.ngettext
