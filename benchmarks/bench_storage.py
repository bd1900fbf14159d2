"""What a game and its review take of Redis, and whether 100,000 stored games slow requests or the clock."""

import sys
import time
from functools import partial
from itertools import accumulate, pairwise, product
from random import Random

from benchmarks.load import request, seconds_a_request
from benchmarks.pairs import Comparison, compare_measures, report
from benchmarks.rig import DEALS, PLAYERS, Rig, play_through
from livingforest_engine.events import Event
from livingforest_service import tokens
from livingforest_service.model.limits import DAY
from livingforest_service.model.tables.table import Table
from livingforest_service.model.work.owed import owed
from livingforest_service.model.work.queues import queue_of
from livingforest_service.store import codec, keys
from livingforest_service.store.receipts import Receipt
from livingforest_service.store.tables import listings_of
from livingforest_service.usecases import heartbeat, review_work, reviews
from livingforest_service.usecases.service import Service

FEW, MANY = 1000, 100_000
MOST_RUNNING, MOST_FINISHED, MOST_REVIEW = 20_000, 6_000, 2_000  # bytes
TICKS = 500
OF_MEMBERS = (keys.USER, keys.TALLY, keys.MEETINGS, keys.RATING, keys.RANKING)


def gap(rng: Random, *, is_same_seat: bool) -> int:
    """Events keep their times, and uneven ones take room."""
    return rng.randint(1, 30 if is_same_seat else DAY)


def timed(log: list[Event]) -> list[Event]:
    rng = Random(0)
    gaps = (gap(rng, is_same_seat=before["seat"] == event["seat"]) for before, event in pairwise(log))
    return [event | {"logged": at} for event, at in zip(log, accumulate(gaps, initial=int(time.time())), strict=True)]


def stock(rig: Rig, games: int) -> None:
    """Half running and half finished, written in bulk as commits would leave them. Each player has 20."""
    logs = {id(m): codec.pack_events(timed(m.log), deflate=True) for moments in rig.moments for m in moments.values()}
    with rig.redis.pipeline(transaction=False) as pipe:
        for number in range(games):
            table, moment, _ = rig.table(("draw", "over", "action", "over")[number // DEALS % 4])
            for member in table.members:
                member.user = f"stocked{number // 20}-{member.number}"
            pipe.set(keys.TABLE(table.id), codec.pack_table(table)).rpush(keys.LOG(table.id), logs[id(moment)])
            for key, listing in listings_of(table):
                pipe.zadd(key, {listing: 0})
            for work, due in owed(table, rig.service.settings.mail_delay).items() if table.ended is None else ():
                pipe.zadd(keys.OWED(queue_of(work)), {str(work): due})
            if number % 500 == 0:
                pipe.execute()
        pipe.execute()


def requests_at(rig: Rig, port: int) -> float:
    """Orders, views and lists of games."""
    lists = [[request("/v1/games", token)] for quartet in rig.quartets[:10] for _, token in quartet]
    return seconds_a_request(port, rig.rounds_of_orders(16) + rig.views(64) + lists)


def ticks_at(rig: Rig) -> float:
    began = time.perf_counter()
    for _ in range(TICKS):
        heartbeat.tick(rig.service)
    return (time.perf_counter() - began) / TICKS


def scale() -> list[Comparison]:
    with Rig() as many, Rig() as few:
        empty = many.redis.info("memory")["used_memory"]
        stock(many, MANY)
        stock(few, FEW)
        print(f"{MANY:,} games take {(many.redis.info('memory')['used_memory'] - empty) / 1e6:.0f} MB.")
        against = f"with {MANY:,} games, against {FEW:,}"
        ticks = compare_measures(f"a tick {against}", partial(ticks_at, many), partial(ticks_at, few), target=1.2)
        measures = (partial(requests_at, rig, rig.web()) for rig in (many, few))
        return [ticks, compare_measures(f"a request {against}", *measures, target=1.2, pairs=11)]


def sizes(rig: Rig, deal: int, bot: str, *, rated: bool) -> tuple[int, int]:
    """The most that one game takes while it runs, committed move by move, and what it takes when finished.

    That is every key of ours in an otherwise empty Redis, but for receipts and what goes by the number of members.
    """
    rig.redis.flushall()
    for user in PLAYERS:
        rig.redis.set(keys.USER(user.id), codec.pack_object(user))
    now, mover, rng, taken = rig.service.now(), None, Random(deal), []
    tables = Service(rig.service.settings, rig.redis, lambda: now).store.tables
    for table, move in play_through(deal, bot, now, rated=rated):
        now += gap(rng, is_same_seat=move is None or move[0] == mover)
        mover = move and move[0]
        copy = codec.unpack_table(codec.pack_table(table))
        copy.new_events, table.new_events = table.new_events, []

        def become(stored: Table, copy: Table = copy) -> None:
            for name in Table.__slots__:
                setattr(stored, name, getattr(copy, name))

        receipt = Receipt.for_request(tokens.new_id(), None)
        tables.commit(table.id, receipt, become) if taken else tables.create(copy, receipt)
        rig.redis.delete(keys.RECEIPT(receipt.key))
        if table.ended:
            rig.redis.delete(keys.OWED("notify"), keys.WORK_ORIGINS())  # as once the results are mailed
        ours = [key for key in rig.redis.keys(f"{keys.PREFIX}*") if keys.family_of(key.decode()) not in OF_MEMBERS]
        taken.append(sum(rig.redis.memory_usage(key, samples=0) for key in ours))
    return max(taken[:-1]), taken[-1]


def review_size(rig: Rig) -> int:
    """Of the one game that `sizes` has left, made as a worker makes it."""
    (table,), store = rig.service.store.tables.every(), rig.service.store
    while work := store.reviews.ask_for(table.id, PLAYERS[0].id).next_slice(table.id):
        review_work.do_slice(rig.service, work)
    assert reviews.if_made(rig.service, table, PLAYERS[0])
    return rig.redis.memory_usage(keys.REVIEW(table.id), samples=0)


def memory_of_reviews() -> bool:
    """Random players make the longest games, and the most mistakes."""
    met = True
    with Rig(quartets=0) as rig:
        for bot in ("greedy", "random"):
            taken = []
            for deal in range(5):
                sizes(rig, deal, bot, rated=False)
                taken.append(review_size(rig))
            is_met = max(taken) <= MOST_REVIEW
            print(
                f"largest review of 5 four-player {bot} games: {max(taken):,} bytes."
                f" Target {MOST_REVIEW:,}: {'met' if is_met else 'MISSED'}"
            )
            met &= is_met
    return met


def memory() -> bool:
    met = True
    with Rig() as rig:
        for bot, rated in product(("greedy", "random"), (False, True)):
            running, finished = map(max, zip(*(sizes(rig, deal, bot, rated=rated) for deal in range(10)), strict=True))
            is_met = running <= MOST_RUNNING and finished <= MOST_FINISHED
            print(
                f"largest of 10 {'rated' if rated else 'unrated'} four-player {bot} games:"
                f" {running:,} bytes running, {finished:,} finished."
                f" Targets {MOST_RUNNING:,} and {MOST_FINISHED:,}: {'met' if is_met else 'MISSED'}"
            )
            met &= is_met
    return met


def redis_cost() -> None:
    """Redis runs commands on one core, so its CPU time for each request bounds what one Redis can serve."""
    with Rig() as rig:
        port = rig.web()

        def spent() -> float:
            used = rig.redis.info("cpu")
            return used["used_cpu_sys"] + used["used_cpu_user"]

        for name, scripts in (("an order", rig.rounds_of_orders(160)), ("a view", rig.views() * 4)):
            before = spent()
            seconds_a_request(port, scripts)
            print(f"{name} takes {(spent() - before) / sum(map(len, scripts)) * 1e6:.0f} microseconds of Redis's CPU.")


def main() -> int:
    redis_cost()
    is_small = memory() & memory_of_reviews()
    return report(scale()) or int(not is_small)


if __name__ == "__main__":
    sys.exit(main())
