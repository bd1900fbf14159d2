"""The mails' own catalog of translations. Words about the game itself come from the engine."""

from livingforest_engine.language import Catalog

_ = Catalog(__file__).gettext
