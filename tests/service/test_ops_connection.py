from concurrent.futures import ThreadPoolExecutor

import pytest
from redis import ConnectionError as RedisConnectionError

from livingforest_service.errors import SetupError
from livingforest_service.store.connection import check, connect
from livingforest_service.store.redis_internals import Pool
from tests.support import free_port
from tests.support.redis_server import RedisServer
from tests.support.tls import HostedRedis


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    with HostedRedis(tmp_path_factory.mktemp("tls")) as server:
        yield server


def refusal(url):
    with pytest.raises(SetupError) as caught:
        check(connect(url))
    assert "hunter2" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    "url",
    [
        "127.0.0.1:1",
        "http://127.0.0.1:1",
        "redis://:hunter2@127.0.0.1:port",
        "redis://:hunter2/x@127.0.0.1:1",
        "redis://127.0.0.1:1#hunter2@127.0.0.1:1",
        "redis://:hunter2@127.0.0.1:1/games",
        "redis://:hunter2@127.0.0.1:1?colour=green",
        "rediss://:hunter2@127.0.0.1:1?ssl_cert_reqs=perhaps",
    ],
)
def test_a_malformed_url_is_refused_without_being_echoed(url):
    assert refusal(url).startswith("REDIS_URL must look like")


def test_an_unreachable_redis_is_named():
    port = free_port()
    assert f"Cannot reach Redis at 127.0.0.1:{port}: Connection refused" in refusal(
        f"redis://:hunter2@127.0.0.1:{port}"
    )


def test_a_hosted_redis_without_config_is_accepted(hosted):
    redis = connect(hosted.url)
    check(redis)
    assert redis.echo("bytes") == b"bytes"


def test_a_self_signed_certificate_gets_both_remedies(hosted):
    message = refusal(hosted.url.partition("?")[0])
    assert "ssl_ca_certs" in message
    assert "ssl_cert_reqs" in message


def test_leaving_out_tls_gets_a_hint(hosted):
    assert "rediss://" in refusal(f"redis://:{hosted.password}@127.0.0.1:{hosted.port}")


@pytest.mark.parametrize("password", ["hunter2-wrong", ""])
def test_a_wrong_or_missing_password_is_named(hosted, password):
    assert "refused the user or password" in refusal(hosted.url.replace(hosted.password, password))


def test_a_redis_that_may_evict_games_is_refused_even_without_config():
    with RedisServer("--maxmemory-policy", "allkeys-lru", "--rename-command", "CONFIG", "renamed") as server:
        assert "noeviction" in refusal(server.url)


def test_a_replica_is_refused():
    with RedisServer("--replicaof", "127.0.0.1", free_port()) as server:
        assert "is a replica" in refusal(server.url)


def test_a_command_whose_answer_is_lost_is_not_repeated(redis_url, monkeypatch):
    redis = connect(redis_url)
    redis.ping()
    read_answer = redis.parse_response

    def lose_answer(*arguments, **options):
        read_answer(*arguments, **options)
        raise RedisConnectionError

    monkeypatch.setattr(redis, "parse_response", lose_answer)
    with pytest.raises(RedisConnectionError):
        redis.incr("moves")
    assert connect(redis_url).get("moves") == b"1"


@pytest.fixture
def trusting(monkeypatch):
    """However slow the machine, each connection has only just worked."""
    monkeypatch.setattr(Pool, "JUST_NOW_SECONDS", 3600)


def cut_all(redis_url, redis, count=3):
    for connection in [redis.connection_pool.get_connection() for _ in range(count)]:
        redis.connection_pool.release(connection)
    assert connect(redis_url).client_kill_filter(_type="normal", skipme=True) >= count


def test_a_connection_that_was_cut_while_it_lay_idle_is_made_again(redis_url, monkeypatch):
    monkeypatch.setattr(Pool, "JUST_NOW_SECONDS", 0)
    cut_all(redis_url, redis := connect(redis_url))
    assert redis.incr("moves") == 1


@pytest.mark.usefixtures("trusting")
def test_a_view_and_an_order_outlast_connections_that_were_cut_a_moment_ago(redis_url, world):
    winter, _ = world.table("winter", "spring")
    cut_all(redis_url, world.redis)
    assert winter.view()["phase"] == "draw"
    cut_all(redis_url, world.redis)
    assert winter.play("draw")["played"] == ["draw"]


@pytest.mark.usefixtures("trusting")
def test_more_callers_than_connections_all_get_their_turn(redis_url):
    redis = connect(f"{redis_url}?max_connections=2")
    with ThreadPoolExecutor(12) as threads:
        counts = list(threads.map(lambda _: redis.incr("moves"), range(600)))
    assert sorted(counts) == list(range(1, 601))
    assert len(redis.connection_pool._connections) == 2
