"""A game's options."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, cast

from livingforest_engine.components import DEFAULT_RULES, RULE_SET_NAMES
from livingforest_engine.orders.vocabulary import fold
from livingforest_engine.text import names
from livingforest_engine.view import GameOptions
from livingforest_service.errors import Problem
from livingforest_service.model.stored import Stored, stored_fields
from livingforest_service.model.times import seconds_in
from livingforest_service.translation import _

TURN_LIMIT_PATTERN = r"^(none|[1-9][0-9]{0,5}[smhdw])$"
DRAWS = ("sealed", "open")
ON_TIMEOUT = ("autopilot", "remind")
ON_DECLINE = ("cancel", "reopen")
_CHOICES = {"rules": RULE_SET_NAMES, "draws": DRAWS, "on_timeout": ON_TIMEOUT, "on_decline": ON_DECLINE}
_SWITCHES = dict.fromkeys(("yes", "si", "true", "on"), True) | dict.fromkeys(("no", "false", "off"), False)
LONGEST_IN_A_CONTEST = "30d"
# Longer limits are as good as none, and would run past the year 9999.
_LONGEST_LIMIT = 100 * 365 * 86400


@dataclass(slots=True)
class Options(Stored):
    rules: str = DEFAULT_RULES
    draws: str = "sealed"
    turn_limit: str = "3d"
    on_timeout: str = "autopilot"
    on_decline: str = field(default="cancel", repr=False)  # a receipt holds the repr, and must match after an upgrade
    rated: bool = field(default=False, repr=False)

    @property
    def seconds_a_turn(self) -> int | None:
        return None if self.turn_limit == "none" else min(seconds_in(self.turn_limit), _LONGEST_LIMIT)

    def for_contest(self) -> "Options":
        """With a time limit, or whoever is losing a rated game or a season's could hold it up for ever."""
        is_within = (self.seconds_a_turn or _LONGEST_LIMIT) <= seconds_in(LONGEST_IN_A_CONTEST)
        return self if is_within else replace(self, turn_limit=LONGEST_IN_A_CONTEST)

    @classmethod
    def from_json(cls, options: Mapping[str, Any]) -> "Options":
        return cls(**{name: options[name] for name in stored_fields(cls) if name in options})

    def as_json(self) -> GameOptions:
        return cast(GameOptions, {name: getattr(self, name) for name in stored_fields(Options)})


def is_turn_limit(text: str) -> bool:
    return re.fullmatch(TURN_LIMIT_PATTERN, text) is not None


def chosen_by_hand(chosen: Mapping[str, str]) -> Options:
    """On a page or by mail, where one refusal should not end a table that friends were asked to."""
    return replace(Options(on_decline="reopen"), **{name: _checked(name, value) for name, value in chosen.items()})


def checked_switch(name: str, value: str) -> bool:
    if (switch := _SWITCHES.get(fold(value[:40]))) is None:
        raise _cannot_be(name, value, (_("yes"), _("no")))
    return switch


def _checked(name: str, value: str) -> Any:
    if name == "rated":
        return checked_switch(name, value)
    if not (is_turn_limit(value) if name == "turn_limit" else value in _CHOICES[name]):
        raise _cannot_be(name, value, _CHOICES.get(name, ("12h", "3d", "1w", "none")))
    return value


def _cannot_be(name: str, value: str, allowed: Sequence[str]) -> Problem:
    detail = _(
        '{option} cannot be "{value}". Try {allowed}.',
        option=name,
        value=names.plain(value[:40]),
        allowed=names.either(allowed),
    )
    return Problem("invalid", detail)
