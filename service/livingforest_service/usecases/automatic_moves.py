"""What workers do to a game: resolve its simultaneous phases, and play its standing orders and bots."""

from random import Random

from livingforest_engine import rules
from livingforest_engine.bots import BOTS, DEFAULT_BOT
from livingforest_service.model.orders import opening, standing
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.table import Table
from livingforest_service.model.tables.views import view_for
from livingforest_service.model.work.names import Task, Work
from livingforest_service.usecases.service import Service


def resolve(service: Service, work: Work) -> None:
    service.store.tables.perform(work, lambda table: opening.resolve(table, service.now()))


def resolve_if_due(service: Service, table: Table) -> None:
    """Without waiting for its job, which will then find nothing to do."""
    for work in service.store.tables.owed_to(table):
        if work.kind == Task.RESOLVE:
            resolve(service, work)


def count(service: Service, work: Work) -> None:
    """A game that an earlier release ended, or that a backup caught ending. Any commit counts one."""
    service.store.tables.perform(work, lambda _table: None)


def play_standing_orders(service: Service, work: Work) -> None:
    def change(table: Table) -> None:
        standing.play_unattended(table, table.numbered(work.member))

    service.store.tables.perform(work, change)


def move_bot(service: Service, work: Work) -> None:
    def change(table: Table) -> None:
        member = table.numbered(work.member)
        _play_turn(table, member, member.bot or DEFAULT_BOT)

    service.store.tables.perform(work, change)


def _play_turn(table: Table, member: Member, bot: str) -> None:
    rng = Random(f"{table.seed}:bot:{table.position(member)}")
    while moves := rules.legal_moves(table.game, table.seat_of(member)):
        table.play(member, BOTS[bot](view_for(table, member), moves, rng))
