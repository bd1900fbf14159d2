"""The doctor's checks that there is room: on the disk of our own Redis, and among any Redis's connections."""

import shutil
from collections import Counter
from contextlib import suppress
from pathlib import Path

from redis import ResponseError

from livingforest_service.errors import SetupError
from livingforest_service.model.work.queues import QUEUES
from livingforest_service.ops.doctor.report import Caution
from livingforest_service.ops.own_redis.data_folder import DataFolder
from livingforest_service.store.budget import FOR_A_COMMAND, budget_for
from livingforest_service.store.client import Client
from livingforest_service.usecases.service import Service

LITTLE_ROOM = 200 * 2**20  # Redis lets its file grow to 64 MB, and then writes another beside it


def disk(data_dir: Path) -> str:
    if lack := DataFolder(data_dir).lack_of_room():
        raise SetupError(lack)
    free = shutil.disk_usage(next(folder for folder in (data_dir, *data_dir.parents) if folder.exists())).free
    found = f"{free / 2**20:,.0f} MB are free for {data_dir}."
    if free < LITTLE_ROOM:
        raise Caution(f"{found} On a full disk Redis stops, so free some space.")
    return found


def connections(service: Service, redis: Client) -> str:
    """For the processes that are running, or that `up` would run if those are more."""
    settings = service.settings
    usual = Counter(["clock", *QUEUES, *["inbox"] * settings.needs_inbox, *["web"] * settings.web_concurrency])
    processes = service.store.stats.processes() | usual
    needed = sum(budget_for(settings, [role]).connections * count for role, count in processes.items())
    found = f"The service opens at most {needed}, and a command {FOR_A_COMMAND.connections} more"
    info = redis.info("clients")
    if (allowed := info.get("maxclients")) is None:
        with suppress(ResponseError):
            allowed = redis.config_get("maxclients").get("maxclients")
    if allowed is None:
        raise Caution(f"{found}. This Redis does not say how many it allows, so see that its plan has as many.")
    remedy = "Raise its maxclients, run fewer processes, or set FOREST_WEB_REDIS_CONNECTIONS as low as 3."
    if needed > int(allowed):
        raise SetupError(f"{found}, but Redis allows {allowed}. {remedy}")
    if needed + FOR_A_COMMAND.connections > int(allowed):
        raise Caution(f"{found}, but Redis allows {allowed}, so a backup may be turned away. {remedy}")
    return f"{found}. Redis allows {int(allowed):,}, and has {info.get('connected_clients', 0):,} now."
