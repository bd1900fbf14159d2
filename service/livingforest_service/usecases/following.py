"""Bringing an account's tables and seasons into line with it. That is owed from the commit that changes the account."""

from collections.abc import Collection
from enum import StrEnum

from livingforest_service.model.club import entering
from livingforest_service.model.tables import attendance, resending
from livingforest_service.model.tables.table import Table
from livingforest_service.model.tables.views import LEFT, OPEN
from livingforest_service.model.work.names import Work
from livingforest_service.usecases import season_work
from livingforest_service.usecases.service import Service


class Step(StrEnum):
    """What is done besides. The values are stored."""

    TAKE_SEAT_BACK = "take_seat_back"
    MAIL_AFRESH = "mail_afresh"
    EVERYWHERE = "everywhere"  # and not only at the open tables


def follow(service: Service, work: Work, steps: Collection[str] = ()) -> None:
    """The request that changed the account does this itself, so that its answer shows the result."""
    user_id, store = work.subject, service.store

    def take_steps(table: Table) -> None:
        if table.seats(user_id):
            if Step.TAKE_SEAT_BACK in steps:
                attendance.take_seat_back(table, table.member_for(user_id))
            if Step.MAIL_AFRESH in steps:
                resending.send_afresh(table, table.member_for(user_id))

    is_for_all = Step.EVERYWHERE in steps or not store.users.get(user_id)
    for game_id in store.tables.ids_of(user_id, up_to=LEFT if is_for_all else OPEN):
        store.tables.follow(game_id, user_id, take_steps)
    if Step.MAIL_AFRESH in steps:
        season_work.at_each_season(service, user_id, lambda season: entering.invite_afresh(season, user_id))
    if is_for_all:
        season_work.follow(service, user_id)
    store.queues.finish(work)


def take_over(service: Service, work: Work) -> None:
    """From a request that was cut short."""
    with service.store.queues.claim(work) as ours:
        if ours:
            follow(service, work, service.store.queues.details(work) or ())
