import shutil
import stat
import sys
from contextlib import suppress

import pytest

from livingforest_service.errors import SetupError
from livingforest_service.ops.launch.child import Child
from livingforest_service.ops.own_redis import install_redis, local_redis, redis_program
from livingforest_service.ops.own_redis.redis_program import Release, find_program
from livingforest_service.store.connection import connect


@pytest.fixture
def data(tmp_path):
    """A data folder in which Redis has kept one key."""
    with local_redis.running(tmp_path / "data") as redis:
        connect(redis.url).set("game", "kept")
    return tmp_path / "data"


def stored_game(data):
    with local_redis.running(data) as redis:
        return connect(redis.url).get("game")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_redis_is_private_and_writes_each_change_to_disk(data):
    with local_redis.running(data) as redis:
        config = connect(redis.url).config_get()
    assert stat.S_IMODE(data.stat().st_mode) == 0o700
    assert (config["port"], config["appendonly"], config["appendfsync"]) == ("0", "yes", "always")
    assert stored_game(data) == b"kept"


@pytest.mark.parametrize("name", ["Application Support #1 100%", "deep/" * 30])
def test_an_awkward_or_very_long_path_works(tmp_path, name):
    with local_redis.running(tmp_path / name) as redis:
        connect(redis.url).set("game", "kept")
        assert connect(local_redis.find(tmp_path / name)).get("game") == b"kept"


def test_a_file_in_place_of_the_folder_is_refused(tmp_path):
    (tmp_path / "data").touch()
    with pytest.raises(SetupError, match="Set FOREST_DATA"):
        stored_game(tmp_path / "data")


def test_data_from_a_newer_redis_is_refused_untouched(data):
    (data / "redis/written-by").write_text("Redis 99.0.0\n")
    before = contents(data)
    with pytest.raises(SetupError, match=r"written by Redis 99\.0\.0"):
        stored_game(data)
    assert contents(data) == before


@pytest.mark.parametrize(
    ("reader", "writer", "reads"),
    [
        ("Redis 6.2.9", "Redis 7.0.0", False),
        ("Redis 7.0.1", "Redis 7.0.15", True),
        ("Redis 8.10.0", "Redis 8.2.0", True),
        ("Valkey 8.0.0", "Redis 7.2.4", True),
        ("Valkey 8.0.0", "Redis 7.4.0", False),
        ("Redis 8.0.0", "Valkey 8.0.0", False),
    ],
)
def test_which_release_reads_whose_files(reader, writer, reads):
    assert Release.parse(reader).reads_files_of(Release.parse(writer)) is reads


def test_redis_does_not_start_empty_beside_a_snapshot(tmp_path):
    (tmp_path / "redis").mkdir()
    (tmp_path / "redis/dump.rdb").write_bytes(b"REDIS")
    with pytest.raises(SetupError, match="would start empty"):
        stored_game(tmp_path)


def test_a_damaged_log_is_reported_and_left_alone(data):
    log = max((data / "redis").rglob("*.aof"))
    damaged = log.read_bytes().replace(b"*3", b"??")
    log.write_bytes(damaged)
    with pytest.raises(SetupError, match=r"did not start.*redis\.log"):
        stored_game(data)
    assert log.read_bytes() == damaged


def test_no_second_redis_starts_while_any_heir_of_the_lock_lives(data, monkeypatch):
    monkeypatch.setattr(local_redis, "LOCK_WAIT_SECONDS", 0.1)
    with local_redis.running(data) as redis:
        straggler = Child("straggler", ["sleep", "30"], inherit=[redis.lock])
    with pytest.raises(SetupError, match="in use by another forest-server"):
        stored_game(data)
    straggler.stop()
    assert stored_game(data) == b"kept"


def test_a_single_command_uses_the_running_redis_or_else_its_own(data):
    with local_redis.running(data) as redis, local_redis.found_or_started(data) as url:
        assert url == redis.url
    with local_redis.found_or_started(data) as url:
        assert connect(url).get("game") == b"kept"
        with pytest.raises(SetupError, match="Start `forest-server up`"):
            local_redis.find(data)


@pytest.fixture
def bare_machine(tmp_path, monkeypatch):
    """No Redis and no package manager. Gives a function that adds a package manager with the given script."""
    real_redis, tools = find_program().path, tmp_path / "tools"
    tools.mkdir()
    for tool in ("ln", "mkdir"):
        (tools / tool).symlink_to(shutil.which(tool))
    monkeypatch.setenv("PATH", str(tools))
    for variable in install_redis.CONDA_TOOLS.values():
        monkeypatch.delenv(variable, raising=False)
    for module in (install_redis, redis_program):
        monkeypatch.setattr(module, "private_folder", lambda: tmp_path / "private")

    def add(name, script):
        (tools / name).write_text(f"#!/bin/sh\nredis='{real_redis}'\ncd '{tmp_path}'\n{script}\n")
        (tools / name).chmod(0o755)

    return add


def test_conda_forge_comes_before_the_system_and_is_announced(bare_machine, tmp_path, capfd):
    bare_machine("micromamba", 'mkdir -p private/bin; ln -s "$redis" private/bin/redis-server')
    bare_machine("brew", "exit 1")
    assert install_redis.install().path == str(tmp_path / "private/bin/redis-server")
    install_redis.install()
    [announced] = capfd.readouterr().err.splitlines()
    assert announced.endswith("--override-channels --channel conda-forge redis-server")


def test_the_system_package_is_tried_when_conda_fails(bare_machine, tmp_path):
    bare_machine("conda", "exit 1")
    bare_machine("brew", 'ln -s "$redis" tools/redis-server')
    assert install_redis.install().path == str(tmp_path / "tools/redis-server")


def test_with_no_way_to_install_redis_the_host_is_told_what_to_do(bare_machine):
    with pytest.raises(SetupError, match=r"found none of micromamba.*REDIS_URL"):
        install_redis.install()


def test_off_a_terminal_the_installer_is_named_and_not_run(bare_machine):
    with pytest.raises(SetupError, match="forest-server install-redis"):
        install_redis.offer_if_missing()


@pytest.mark.parametrize(("answer", "installs"), [("\n", True), ("Yes\n", True), ("n\n", False), ("", False)])
def test_on_a_terminal_redis_is_installed_only_with_consent(bare_machine, monkeypatch, answer, installs):
    bare_machine("brew", 'ln -s "$redis" tools/redis-server')
    monkeypatch.setattr(sys.stdin, "readline", lambda: answer)
    for stream in (sys.stdin, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    with suppress(SetupError):
        install_redis.offer_if_missing()
    assert bool(shutil.which("redis-server")) is installs
