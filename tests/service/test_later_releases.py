"""While a host upgrades, a process that is still to be upgraded meets what the next release has stored."""

import pytest

from livingforest_service import jobs
from livingforest_service.inbox.intake import take
from livingforest_service.model.work.names import Work
from livingforest_service.store import codec, keys
from tests.service.test_replies import mailed_table
from tests.service.world import refusal, text_of
from tests.support.replying import reply_to


def read(world, key):
    return codec.unpack(world.redis.get(key))


def rewrite(world, key, change):
    change(stored := read(world, key))
    world.redis.set(key, codec.pack(stored))


def test_an_accounts_new_fields_are_kept_and_not_shown(world):
    winter = world.player("winter")
    before = winter.get("/v1/me").json
    key = keys.USER(world.service.store.users.by_name("winter").id)
    rewrite(world, key, lambda user: user.update(rating={"mu": 25}, unknown=1))
    assert winter.patch(time_zone="Europe/Madrid").json == before | {"time_zone": "Europe/Madrid"}
    assert (read(world, key)["rating"], read(world, key)["unknown"]) == ({"mu": 25}, 1)


def test_a_tables_new_fields_are_kept_through_play(world):
    first, second = players = world.table("winter", "spring")
    world.to_actions(players)
    first.play("fragment")
    before, key = first.view(), keys.TABLE(first.game)

    def add_fields(table):
        table["league"], table["options"]["timed"], table["undo_point"]["at"] = "Cup", True, 5
        for row in table["members"]:
            row += [f"ahead {row[0]}", None]

    rewrite(world, key, add_fields)
    assert first.view() == before
    first.play("undo")
    assert read(world, key)["undo_point"]["at"] == 5
    first.play("pass")
    second.play("pass")
    world.later(61)
    table = read(world, key)
    assert (first.view()["round"], table["league"], table["options"]["timed"]) == (2, "Cup", True)
    assert sorted(row[-2:] for row in table["members"]) == [["ahead 0", None], ["ahead 1", None]]


@pytest.mark.parametrize("grow", [lambda state: state.append(0), lambda state: state[3][0].append(0)])
def test_a_position_that_holds_more_than_our_rules_know_is_left_untouched(world, grow):
    winter, _ = world.table("winter", "spring")
    rewrite(world, key := keys.TABLE(winter.game), lambda table: grow(table["state"]))
    before = world.redis.get(key)
    assert (refusal(winter.send("draw")), world.redis.get(key)) == ((503, "unavailable"), before)


def test_a_damaged_position_is_not_blamed_on_a_later_release(world):
    winter, _ = world.table("winter", "spring")
    rewrite(world, keys.TABLE(winter.game), lambda table: table["state"].pop())
    assert refusal(winter.send("draw")) == (500, "fault")


def test_a_reply_and_its_answer_with_new_facts_still_go_through(world):
    def grow(change):
        ((name, data),) = world.redis.hgetall(keys.WORK_DETAILS()).items()
        world.redis.hset(keys.WORK_DETAILS(), name, codec.pack(change(codec.unpack(data))))

    world.configure(FOREST_INBOUND_PORT=2525)
    winter, _ = mailed_table(world)
    assert take(world.service, reply_to(winter.mails[-1], "draw"))
    grow(lambda reply: [*reply, "es"])
    world.work("resolve")
    grow(lambda answer: answer | {"answer": [*answer["answer"], []], "risk": 1})
    world.work()
    assert "Played: draw." in text_of(winter.mails[-1])


def test_a_kind_of_work_that_we_do_not_know_stays_owed(world):
    work = Work("digest", "anyone")
    world.service.store.queues.add_once(work, world.time)
    jobs.bind(world.service, patience=None)
    with pytest.raises(KeyError, match="digest"):
        jobs.run(str(work))
    assert world.redis.zrange(keys.OWED("notify"), 0, -1) == [str(work).encode()]
