from concurrent.futures import ThreadPoolExecutor

import pytest

from livingforest_engine import view as views
from livingforest_service.api import answers
from livingforest_service.store.connection import connect
from tests.service.world import refusal
from tests.support import free_port, wait_until


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"{", (400, "unreadable")),
        (b"\t", (400, "unreadable")),
        (b"\xff\xfe", (400, "unreadable")),
        (b'{"orders": "\\ud800"}', (400, "unreadable")),
        (b'{"orders": "\xff"}', (400, "unreadable")),
        (b'{"orders": "\\udc00"}', (400, "unreadable")),
        (b'{"orders": 1e999}', (400, "unreadable")),
        (b'{"orders": ' + b"9" * 9000 + b"}", (400, "unreadable")),
        (b"[" * 30_000, (400, "unreadable")),
        (b'{"orders": "juggle"}', (400, "unreadable")),
        (b'{"orders": " "}', (400, "unreadable")),
        (b"[]", (422, "invalid")),
        (b'{"orders": 3}', (422, "invalid")),
        (b'{"orders": "draw", "dryrun": true}', (422, "invalid")),
        (b'{"orders": "' + b"draw;" * 201 + b'"}', (413, "too_large")),
        (b'{"orders": "' + b" " * 65_536 + b'draw"}', (413, "too_large")),
    ],
    ids=range(16),
)
def test_a_bad_body_is_refused_and_plays_nothing(world, data, expected):
    (winter,) = world.table("winter", "bot:random")
    answer = winter.request("POST", f"/v1/games/{winter.game}/orders", data=data)
    assert (refusal(answer), answer.json["played"]) == (expected, [])
    assert winter.seat()["line"] == []


def test_errors_outside_the_routes_are_problems_too(world):
    assert refusal(world.anyone.get("/v2")) == (404, "not_found")
    assert "GET" in world.anyone.request("PUT", "/v1/me").headers["Allow"]
    assert world.anyone.get("/v1/me").headers["WWW-Authenticate"] == "Bearer"


def test_without_redis_the_answer_is_503(world):
    winter = world.player("winter")
    world.redis = connect(f"redis://127.0.0.1:{free_port()}")
    world.configure()
    assert refusal(winter.get("/v1/games")) == refusal(winter.get("/healthz")) == (503, "unavailable")


def test_the_etag_changes_with_the_view(world):
    (winter,) = world.table("winter", "bot:random")
    path = f"/v1/games/{winter.game}"
    tag = winter.get(path).headers["ETag"]
    assert winter.get(path, If_None_Match=tag).status_code == 304
    winter.play("draw")
    assert winter.get(path, If_None_Match=tag).status_code == 200


@pytest.mark.parametrize("route", ["/v1/games/{}", "/v1/games"])
def test_a_wait_ends_when_it_is_your_move(world, route):
    first, second = world.table("winter", "spring")
    world.to_actions([first, second])
    path = route.format(first.game)
    assert b'"your_turn":false' in second.get(f"{path}?wait=0.01").data
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(second.get, f"{path}?wait=25")
        wait_until(lambda: world.service.store.wakeups._bells and world.redis.pubsub_numsub("forest:wake")[0][1])
        assert not waiting.done()
        first.play("pass")
        assert b'"your_turn":true' in waiting.result(timeout=10).data


def test_a_stopping_process_ends_its_waits(world):
    first, _ = world.table("winter", "spring")
    first.play("draw; stop")
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(first.get, f"/v1/games/{first.game}?wait=25")
        wait_until(lambda: world.service.store.wakeups._bells)
        world.service.store.wakeups.release_all()
        assert waiting.result(timeout=10).status_code == 200


def test_the_openapi_document_has_every_route_and_its_page_is_local(world):
    document = world.anyone.get("/openapi.json").json
    served = {
        rule.rule.replace("<path:", "<").replace("<", "{").replace(">", "}") for rule in world.app.url_map.iter_rules()
    }
    assert {path for path in served if path.startswith("/v1")} | {"/healthz"} <= document["paths"].keys()
    page = world.anyone.get("/docs")
    assert page.status_code == 200
    assert b"https://" not in page.data


def test_a_request_outlasts_redis_dropping_our_connections_and_forgetting_our_scripts(world):
    (winter,) = world.table("winter", "bot:random")
    before = winter.view()
    world.redis.script_flush()
    assert winter.view() == winter.view() == before
    world.redis.client_kill_filter(_type="normal")
    assert winter.play("draw")["played"] == ["draw"]


def test_the_quick_way_to_a_view_gives_what_the_route_gives(world):
    (winter,) = world.table("winter", "bot:random")
    quick, routed = (winter.get(f"/v1/games/{winter.game}{query}") for query in ("", "?wait=0"))
    assert (quick.status, quick.data, dict(quick.headers)) == (routed.status, routed.data, dict(routed.headers))


@pytest.mark.parametrize(
    ("schema", "shape"),
    [
        (answers.ViewSchema, views.View),
        (answers.SeatSchema, views.SeatView),
        (answers.YouSchema, views.You),
        (answers.SupplySchema, views.Supply),
        (answers.ActionSchema, views.ActionView),
        (answers.GameSummarySchema, views.GameSummary),
    ],
)
def test_the_openapi_document_has_the_keys_of_the_engines_types(schema, shape):
    assert schema().fields.keys() == shape.__annotations__.keys()


def test_head_gives_a_views_headers_and_no_body(world):
    winter, _ = world.table("winter", "spring")
    whole, head = (winter.request(method, f"/v1/games/{winter.game}") for method in ("GET", "HEAD"))
    assert (head.data, head.headers) == (b"", whole.headers)
    assert whole.headers.getlist("Content-Length") == [str(len(whole.data))]
