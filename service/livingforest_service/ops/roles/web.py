"""The `web` process: gunicorn with gevent workers, so that a waiting request costs a greenlet and not a worker."""

import gc
import resource
import warnings
from collections.abc import Callable
from contextlib import suppress
from wsgiref.types import WSGIApplication

from gunicorn.app.base import BaseApplication

from livingforest_service.ops.launch.port import listen
from livingforest_service.ops.roles.gunicorn_internals import also_on_sigterm, has_setting
from livingforest_service.settings import Settings

CONNECTIONS_PER_WORKER = 4096
OPEN_FILES = 10240  # The most that macOS grants.
GRACE_SECONDS = 4
KEEP_ALIVE_SECONDS = 125  # Routers reuse a connection for 90 s, and Caddy for 120. They must be the ones to close it.
ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000
# Checking Redis before the fork imports its asyncio half, which is never used. Any other module still gets the warning.
HARMLESS_PATCH_WARNING = r".*\(NOT patched\): \['redis\.asyncio\.connection [^']*'\]\. *$"

Build = Callable[[], tuple[WSGIApplication, Callable[[], object]]]


def serve(settings: Settings, build: Build) -> None:
    """Serve until signalled.

    `build` runs in each worker, after the fork and gevent's patching. It gives the application, and a function that
    ends every waiting request.
    """
    _raise_file_limit()
    warnings.filterwarnings("ignore", HARMLESS_PATCH_WARNING)
    _Gunicorn(settings, build).run()


class _Gunicorn(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings, build: Build) -> None:
        self._settings = settings
        self._build = build
        # Bound here because gunicorn answers a taken port with five retries and a log.
        self._listener = listen(settings.host, settings.port).detach()
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self._listener}",
            "workers": self._settings.web_concurrency,
            "worker_class": "gevent",
            "worker_connections": CONNECTIONS_PER_WORKER,
            "graceful_timeout": GRACE_SECONDS,
            "keepalive": KEEP_ALIVE_SECONDS,
            "loglevel": "warning",
            "post_worker_init": lambda worker: also_on_sigterm(worker, self._release_waiters),
        }
        # Newer versions open a control socket in the home folder, which two services would share.
        if has_setting(self.cfg, "control_socket_disable"):
            options["control_socket_disable"] = True
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIApplication:
        application, self._release_waiters = self._build()
        # A request makes hundreds of short-lived containers and few cycles, so the collector can run far less often.
        gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
        return application


def _raise_file_limit() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
