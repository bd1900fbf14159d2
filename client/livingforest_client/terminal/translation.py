"""The terminal's own translations."""

from livingforest_engine.language import Catalog

_catalog = Catalog(__file__)
_ = _catalog.gettext
