"""What hostile input costs in CPU time, against ordinary input of the same size, by the ways that users come in.

It also compares the slowest of ten fuzzed inputs of each kind, or of more with FUZZ_TIMES, as in tests/test_fuzz.py.
"""

import gzip
import io
import json
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import partial
from itertools import count
from pathlib import Path
from string import ascii_lowercase

from benchmarks.pairs import FEWEST_PAIRS, Comparison, compare, report
from livingforest_client.app import run
from livingforest_service.errors import SetupError
from livingforest_service.inbox import intake
from livingforest_service.inbox.reading import UnreadableMail
from livingforest_service.ops import backup
from livingforest_service.store.backup import archive
from tests.engine.positions import provable_record
from tests.service.world import World
from tests.support import hostile
from tests.support.hostile import ACCENTS, HTML, filled, mail
from tests.support.mailbox import Mailbox
from tests.support.redis_server import RedisServer

TARGET = 4
BODY, TYPED, QUOTED, MARKUP = 60_000, 19_000, 100_000, 200_000  # bytes
PROSE = "The weather has been lovely here all week, and we walked to {} by the river. "
SEEDS = hostile.seeds(10)

Way = Callable[[bytes], object]


def varied(pattern: str, size: int) -> str:
    """No two pieces are alike, so that no cache hides what they cost."""
    words = ("".join(ascii_lowercase[n // 26**place % 26] for place in range(3)) for n in count())
    return "".join(pattern.format(next(words)) for _ in range(size // (len(pattern) + 1)))


def against(
    way: Way, ordinary: bytes, inputs: dict[str, bytes], fuzzed: Callable[[str], bytes] | None = None
) -> Iterator[Comparison]:
    def seconds(seed: str) -> float:
        began = time.process_time()
        way(fuzzed(seed))
        return time.process_time() - began

    if fuzzed:
        slowest = max(SEEDS, key=seconds)
        inputs = inputs | {
            f"{next(iter(inputs)).partition(':')[0]}: the slowest fuzzed, seed {slowest}": fuzzed(slowest)
        }
    for name, data in inputs.items():
        tasks = partial(way, data), partial(way, ordinary)
        yield compare(name, *tasks, target=TARGET, pairs=FEWEST_PAIRS, clock=time.process_time)


def as_json(**fields: str) -> bytes:
    return json.dumps(fields, ensure_ascii=False).encode()


def requests(world: World) -> Iterator[Comparison]:
    winter, _ = world.table("winter", "spring")
    yield from against(
        lambda body: winter.request("POST", f"/v1/games/{winter.game}/orders", data=body),
        as_json(orders=filled(f"attract the wolf and the raven, please # {'a comment ' * 26}\n", BODY)),
        {
            "Orders: accents": as_json(orders=filled(ACCENTS, BODY)),
            "Orders: accents, just within the limit": as_json(orders=f"yes{ACCENTS * 9900} #{'x' * 20_000}"),
            "Orders: one that goes on for ever": as_json(orders="games\n" + "3\n" * (BODY // 3)),
            "Orders: marks": as_json(orders=filled("a@", BODY)),
            "Orders: a plan": as_json(orders="plan " + filled("pass or " * 99 + "pass;", BODY)),
        },
        lambda seed: as_json(orders=hostile.orders_from(seed, TYPED)),
    )
    name = partial(as_json, email="new@example.org", code="0")
    yield from against(
        lambda body: world.anyone.request("POST", "/v1/tokens", data=body),
        name(name=filled("é", BODY)),
        {"A name, with no account: accents": name(name=filled(ACCENTS, BODY))},
    )


def mails(world: World) -> Iterator[Comparison]:
    def take(data: bytes) -> None:
        with suppress(UnreadableMail):
            intake.take(world.service, data)

    yield from against(
        take,
        mail(varied(PROSE, TYPED)),
        {
            "Typed mail: accents": mail("name a" + filled(ACCENTS, TYPED)),
            "Typed mail: semicolons": mail(filled(" 2020:);", TYPED)),
            "Typed mail: sentences above a long line": mail("Games. " * 480 + "\n" + "é" * 7500),
            "Typed mail: sentences under a long order": mail(f"{'pass or ' * 99}pass\n{varied('xy{}z. ', 3900)}"),
            "Typed mail: lines that may go on": mail(f"{'ok, ' * 150};" * 30 + "zork\n" + varied("3 {}\n", 115)),
        },
        partial(hostile.plain_mail_from, size=TYPED),
    )
    reply = varied(PROSE, 2000) + "\n\n"
    yield from against(
        take,
        mail(reply + varied(f"> {PROSE}\n", QUOTED)),
        {
            "Quoted mail: accents under a rule": mail(f"{reply}-----\n{filled(ACCENTS, QUOTED)}"),
            "Quoted mail: headings": mail(reply + filled("On 1 Jan 2020 a@b.co wrote:\n> x\n", QUOTED)),
        },
    )
    row = '<tr><td style="padding:4px">{}</td><td><b>sun</b> 3</td></tr>'
    yield from against(
        take,
        mail(f"{reply}<blockquote>{varied(row, MARKUP)}", HTML),
        {"HTML: empty paragraphs": mail(filled("<p>", MARKUP), HTML)},
        partial(hostile.html_mail_from, size=MARKUP),
    )


def files(world: World, path: Path) -> Iterator[Comparison]:
    def replay(data: bytes) -> None:
        path.write_bytes(data)
        with suppress(SystemExit), redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            run(["replay", str(path)])

    def check(data: bytes) -> None:
        path.write_bytes(data)
        with suppress(SetupError), backup.checked(world.service.settings, str(path)):
            pass

    def record(**changes: object) -> bytes:
        return gzip.compress(json.dumps(provable_record() | changes, ensure_ascii=False).encode())

    def backup_of(values: list[bytes]) -> bytes:
        archive.write(file := io.BytesIO(), 0, (archive.Entry(b"forest:new", "string", [each]) for each in values))
        return file.getvalue()

    size = 3_000_000
    yield from against(
        replay, record(note=filled("é", BODY)), {"Record: a name": record(players=[filled(ACCENTS, BODY), "b", "c"])}
    )
    yield from against(
        replay,
        record(note=filled("é", size)),
        {
            "Record: empty lists": record(note=[[]] * (size // 4)),
            "Record: one move": record(moves=[[0, "attract" + filled(" wolf", size)]]),
        },
    )
    header = gzip.decompress(backup_of([])).splitlines(keepends=True)[0]
    yield from against(
        check,
        backup_of([b"a" * 3000] * (size // 3000)),
        {"Backup: empty lists": gzip.compress(header + b"[" + b"[]," * (size // 3) + b"[]]\n")},
    )


def main() -> int:
    with RedisServer() as redis, Mailbox() as mailbox, tempfile.TemporaryDirectory() as folder:
        world = World(redis.url, mailbox, FOREST_RATE_LIMITS="off")
        return report([*requests(world), *mails(world), *files(world, Path(folder, "input"))])


if __name__ == "__main__":
    sys.exit(main())
