"""The orders that reach beyond any one table: settings, a new game, and what can be asked without a game."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial
from typing import assert_never

from livingforest_engine.language import current_language, speaking
from livingforest_engine.orders.commands import (
    Back,
    Cards,
    Games,
    Help,
    Hint,
    Lobby,
    New,
    Player,
    Ratings,
    Rules,
    Sit,
    Status,
)
from livingforest_engine.orders.verbs import NEED_ACCOUNT
from livingforest_engine.text import guide, names
from livingforest_service.errors import Problem
from livingforest_service.letters import outcomes
from livingforest_service.letters.reader import Look, Shown
from livingforest_service.model import limits
from livingforest_service.model.incoming_mail import Incoming
from livingforest_service.model.limits import Limit
from livingforest_service.model.orders import on_account
from livingforest_service.model.orders.sorting import SortedOrders
from livingforest_service.model.tables import views
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import AccountChange, User
from livingforest_service.translation import _
from livingforest_service.usecases import accounts, blocks, club_orders, games, lobby, sights
from livingforest_service.usecases.following import Step
from livingforest_service.usecases.service import Service


@dataclass
class Done:
    user: User  # as the orders have left the account
    notes: list[str] = field(default_factory=list)
    guides: list[Shown] = field(default_factory=list)
    new_game: Table | None = None
    sat_at: Table | None = None  # by `sit`
    looks: list[Look] = field(default_factory=list)
    refused_verbs: Collection[str] = ()  # where the orders were sent, so that no guide offers them


def carry_out(
    service: Service, user: User, orders: SortedOrders, key: str | None, mail: Incoming | None = None
) -> Done:
    """A message that was sent to no game."""
    if orders.needing_a_game:
        raise _needs_a_game(orders)
    with speaking(on_account.chosen_language(orders.settings) or current_language()):
        settings, notes = foresee(service, user, orders, mail.sender_name if mail else "")
        done = Done(change_account(service, user, settings, orders) if settings else user, notes, asked_to_see(orders))
        if Status() in orders.questions and "games" not in done.guides:
            done.guides.append("games")
        set_table(service, done, orders, key, is_by_mail=mail is not None)
        visit_club(service, done, orders, key)
    return done


def _needs_a_game(orders: SortedOrders) -> Problem:
    order = names.plain(names.order(orders.needing_a_game[0]))[:80]
    others = names.listing(f"`{names.word(verb)}`" for verb in NEED_ACCOUNT)
    detail = _(
        "`{order}` needs a game, so nothing was done. Send it to that game. These need none: {others}.",
        order=order,
        others=others,
    )
    return Problem("invalid", detail)


def foresee(
    service: Service, user: User, orders: SortedOrders, suggested_name: str, table: Table | None = None
) -> tuple[AccountChange, list[str]]:
    """The change to the account, and sentences that say it. Refuses all that can be, before anything is done."""
    settings, notes = on_account.changes(
        user, orders.settings, service.now(), partial(blocks.find_player, service, user, table)
    )
    if "name" in settings:
        accounts.check_name_is_free(service, user, settings["name"])
    elif user.name is None and orders.need_a_name:
        settings |= {"name": accounts.any_name(service, user, suggested_name), "settings_changed": service.now()}
        notes.append(
            _(
                'The others see you as "{name}". To change that, reply with "{order}" on the first line.',
                name=settings["name"],
                order=names.order("name Ana"),
            )
        )
    if len(orders.new_games) > 1:
        raise Problem("invalid", _("A message sets one new game. Send one for each."))
    if len(orders.new_games) + sum(isinstance(order, Sit) for order in orders.in_club) > 1:
        raise Problem("invalid", _("A message takes a seat at one table. Send one for each."))
    for order in orders.new_games:
        lobby.guests_of(service, user, *lobby.as_ordered(service, order))
    club_orders.check(service, user, orders)
    if "blocked" in settings:
        settings["blocked"] = blocks.within_limits(service, user, settings["blocked"])
    if settings.get("away_until"):  # each one writes to all the player's games, and mails all their tables
        refusal = _("You have sent `away` as often as a day allows.")
        service.enforce(Limit(f"away:{user.id}", limits.ABSENCES), refusal)
    return settings, notes


def change_account(service: Service, user: User, settings: AccountChange, orders: SortedOrders) -> User:
    return accounts.update(service, user, settings, [Step.TAKE_SEAT_BACK] if Back() in orders.settings else [])


def set_table(service: Service, done: Done, orders: SortedOrders, key: str | None, *, is_by_mail: bool) -> None:
    for order in orders.new_games:
        try:
            done.new_game = lobby.create(
                service, done.user, *lobby.as_ordered(service, order), None, key and f"new {key}", is_told=is_by_mail
            )
        except Problem as problem:
            if problem.code == "unavailable" or all(isinstance(each, New) for each in orders.all):
                raise
            done.notes.append(problem.detail)  # the rest of the message stands, and must not seem refused
        else:
            done.notes.append(_("Your new game is {id}.", id=done.new_game.id))


def visit_club(service: Service, done: Done, orders: SortedOrders, key: str | None) -> None:
    visit = club_orders.carry_out(service, done.user, orders, key)
    done.notes += visit.notes
    done.sat_at, done.looks = visit.sat_at, visit.looks


def asked_to_see(orders: SortedOrders) -> list[Shown]:
    shown: list[Shown] = []
    for question in dict.fromkeys(orders.questions):
        match question:
            case Status() | Hint():
                pass  # they are about one table
            case Lobby() | Ratings() | Player():
                pass  # club_orders.py has them
            case Help():
                shown.append("help")
            case Rules():
                shown.append("rules")
            case Cards():
                shown.append("cards")
            case Games():
                shown.append("games")
            case _:
                assert_never(question)
    return shown


def notes_with_guides(service: Service, done: Done) -> list[str]:
    def lines(name: Shown) -> list[str]:
        if name != "games":
            return guide.as_lines(name, done.refused_verbs)
        listed = [views.summary_for(table, table.member_for(user.id)) for table in games.in_brief(service, user)]
        return [outcomes.game_line(game, user.time_zone, service.now()) for game in listed] or [outcomes.no_games()]

    if not (done.guides or done.looks):
        return done.notes
    user = done.user
    with speaking(user.language or current_language()):
        return (
            done.notes
            + sights.as_lines(service, user, done.looks)
            + [line for name in done.guides for line in lines(name)]
        )
