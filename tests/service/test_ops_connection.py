import select

import pytest
from redis import ConnectionError as RedisConnectionError

from livingforest_service.errors import SetupError
from livingforest_service.store.connection import check, connect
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


@pytest.mark.parametrize("path", ["/healthz", "/v1/me"])
def test_a_request_outlasts_connections_that_were_cut_and_scripts_that_were_forgotten(redis_url, world, path):
    winter = world.player("winter")
    assert winter.get(path).status_code == 200
    other = connect(redis_url)
    assert other.client_kill_filter(_type="normal", skipme=True) >= 1
    other.script_flush()
    assert winter.get(path).status_code == 200


@pytest.mark.parametrize("replies_read", [0, 1])
def test_a_reply_that_was_left_unread_goes_to_nobody_else(redis_url, replies_read):
    redis = connect(f"{redis_url}?protocol=2")
    connection = redis.connection_pool.get_connection()
    connection.send_packed_command(connection.pack_commands([("ECHO", "stale")] * 2))
    assert select.select([connection._sock], [], [], 5)[0]
    assert [connection.read_response() for _ in range(replies_read)] == [b"stale"] * replies_read
    redis.connection_pool.release(connection)
    assert redis.echo("fresh") == b"fresh"
