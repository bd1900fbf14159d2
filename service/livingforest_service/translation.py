"""The service's own catalog of translations. Words about the game itself come from the engine."""

from livingforest_engine.language import Catalog

_catalog = Catalog(__file__)
_, ngettext = _catalog.gettext, _catalog.ngettext
