"""The doctor's checks of Redis, and of the processes and work that it shows."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, suppress
from functools import partial

from redis import ResponseError

from livingforest_service.errors import SetupError
from livingforest_service.model.work.names import Work
from livingforest_service.model.work.notices import Webhook
from livingforest_service.model.work.queues import QUEUES
from livingforest_service.ops.doctor import room_checks, traffic_checks
from livingforest_service.ops.doctor.report import Caution, Check
from livingforest_service.settings import Settings
from livingforest_service.store import formats, keys
from livingforest_service.store.client import Client
from livingforest_service.store.codec import FORMAT
from livingforest_service.store.uptime import LONGEST_GAP_SECONDS
from livingforest_service.usecases.service import Service

NEARLY_FULL = 0.8
LATE_SECONDS = 30
WITHOUT = {
    "web": "nobody can reach the service",
    "clock": "deadlines, delayed mail and retries wait",
    "resolve": "games stay in `resolving`, and replies by mail are not played",
    "bots": "bots do not move",
    "notify": "no mail or sign-in code goes out",
    "inbox": "replies by mail are not read",
}


def checks(settings: Settings, opened: Callable[[], AbstractContextManager[Client]]) -> Iterator[Check]:
    """Run each before asking for the next: one that fails can make the rest pointless."""
    with ExitStack() as stack:
        passed: list[Client] = []

        def answers() -> str:
            passed.append(stack.enter_context(opened()))
            return "It answers, and is a primary."

        def has_our_format() -> str:
            formats.check(redis := passed.pop())
            passed.append(redis)
            return f"This release reads it, and writes format {FORMAT}."

        if not settings.redis_url:
            yield Check("Disk", partial(room_checks.disk, settings.data_dir))
        yield Check("Redis", answers)
        if passed:
            yield Check("Format", has_our_format)
        if not passed:
            return
        redis = passed[0]
        service = Service(settings, redis)
        yield Check("Persistence", partial(_persistence, redis))
        if settings.redis_replicas:
            yield Check("Replicas", partial(_replicas, redis, settings.redis_replicas))
        yield Check("Eviction", partial(_eviction, redis))
        yield Check("Memory", partial(_memory, service, redis))
        yield Check("Connections", partial(room_checks.connections, service, redis))
        yield Check("Secret", partial(_secret, settings, redis))
        for role in ("web", "clock", *QUEUES, *(["inbox"] if settings.needs_inbox else [])):
            yield Check(f"Worker {role}" if role in QUEUES else role.title(), partial(_running, service, role))
        yield Check("Backlog", partial(_backlog, service))
        yield Check("Failing work", partial(_failing, service))
        yield from traffic_checks.checks(service)


def _persistence(redis: Client) -> str:
    info = redis.info("persistence")
    remedy = "Set `appendonly yes` and `appendfsync always` in Redis, or choose a plan that has them."
    if "aof_enabled" not in info:
        raise Caution(f"This Redis does not say how it keeps data. {remedy}")
    if not info["aof_enabled"]:
        raise SetupError(f"Redis keeps no append-only file, so a crash loses all since its last snapshot. {remedy}")
    if info.get("aof_last_write_status", "ok") != "ok":
        raise SetupError("Redis cannot write its append-only file. Free space on its disk, and see its log.")
    sync = None
    with suppress(ResponseError):
        sync = redis.config_get("appendfsync").get("appendfsync")
    if sync is None:
        raise Caution("It keeps an append-only file. CONFIG is disabled, so ask its provider if appendfsync is always.")
    if sync != "always":
        raise Caution(f"appendfsync is {sync}, so a power cut can lose the last moves. Set `appendfsync always`.")
    return "Each write reaches the disk before it is acknowledged."


def _replicas(redis: Client, wanted: int) -> str:
    # Not connected_slaves, which counts a replica that is still copying and can confirm nothing.
    listed = [facts for name, facts in redis.info("replication").items() if re.fullmatch(r"slave\d+", name)]
    online = sum(facts.get("state") == "online" for facts in listed)
    found = f"{online} online, and FOREST_REDIS_REPLICAS asks for {wanted}"
    if online < wanted:
        raise SetupError(
            f"{found}, so no move is acknowledged. Start or reconnect a replica, "
            "or lower FOREST_REDIS_REPLICAS and restart the service."
        )
    return f"{found}."


def _eviction(redis: Client) -> str:
    """An `allkeys-*` policy has failed the first check."""
    if (policy := redis.info("memory").get("maxmemory_policy", "not shown")) != "noeviction":
        raise Caution(
            f"The policy is {policy}. If a full Redis drops receipts, a repeated request can play twice. "
            "Set its maxmemory-policy to noeviction."
        )
    return "It evicts nothing."


def _memory(service: Service, redis: Client) -> str:
    info = redis.info("memory")
    used, most = info.get("used_memory", 0), info.get("maxmemory", 0)
    usage = f"{used / 2**20:,.0f} MB used" + (f" of {most / 2**20:,.0f} MB" if most else ", with no limit set")
    try:
        service.store.check_writable()
    except ResponseError as error:
        remedy = "Raise its maxmemory." if "maxmemory" in str(error) else "See its log."
        raise SetupError(f"{usage}, and Redis refuses writes: {str(error).rstrip('.')}. {remedy}") from None
    if most and used > NEARLY_FULL * most:
        raise Caution(f"{usage}. A full Redis refuses orders, so raise its maxmemory.")
    return f"{usage}. It takes writes."


def _secret(settings: Settings, redis: Client) -> str:
    if not settings.secret:
        return "It is kept in Redis."
    if redis.get(keys.SECRET()) not in (None, settings.secret.encode()):
        raise Caution(
            "FOREST_SECRET is not the one kept in Redis, so reply addresses and links made with that one fail. "
            "Unset it, unless you changed it on purpose."
        )
    return "It comes from FOREST_SECRET, which every process needs, `backup` included."


def _running(service: Service, role: str) -> str:
    alive = service.store.stats.processes()
    beat = service.store.uptime.last_beats().get(role)
    silence = service.now() - beat if beat else 0
    if silence < -LONGEST_GAP_SECONDS:
        raise SetupError(f"Its last heartbeat is {-silence:,.0f} s in the future. Set every machine's time by NTP.")
    if alive[role] and silence <= LONGEST_GAP_SECONDS:
        return f"{alive[role]} running."
    since = f", and the last heartbeat was {silence:,.0f} s ago" if silence > 1 else ""
    command = f"worker {role}" if role in QUEUES else role
    outcome = WITHOUT.get(role, "its work waits")  # a notice may bring a queue of its own
    finding = f"None is running{since}, so {outcome}. Start `forest-server up` or `forest-server {command}`."
    # Before its first start, a host checks the settings alone.
    raise SetupError(finding) if service.store.uptime.last_beats() else Caution(finding)


def _backlog(service: Service) -> str:
    backlogs = service.store.stats.backlogs()
    late = {name: each for name, each in backlogs.items() if each.late_seconds > LATE_SECONDS}
    if late:
        found = "; ".join(
            f"{name} is {b.late_seconds:,.0f} s late, with {b.queued:,} queued" for name, b in late.items()
        )
        more = " and ".join(f"`forest-server worker {name}`" for name in late)
        raise SetupError(f"{found}. If the clock and workers are running, add another {more}.")
    return "Nothing is late. Queued: " + ", ".join(f"{name} {each.queued:,}" for name, each in backlogs.items()) + "."


def _failing(service: Service) -> str:
    if not (failing := service.store.stats.some_failing()):
        return "None."
    kinds = Counter(Work.named(name).kind for name in failing)
    found = f"{service.store.stats.failing():,} waiting for another try ({', '.join(sorted(kinds))})"
    if set(kinds) == {Webhook.kind}:
        raise Caution(f"{found}. Those are players' own servers, and are given up after about two hours.")
    refusal = service.store.relay.refusal().rstrip(".")
    cause = (
        f"The last try of a mail ended in: {refusal}. `Mail out` below tries all but the mail itself. See also"
        if refusal
        else "See"
    )
    raise SetupError(
        f"{found}, after up to {max(failing.values())} failures. {cause} the workers' log. Once the cause is mended, "
        "the work is done without more ado. A turn's clock stops while its mail waits, for a week at most."
    )
