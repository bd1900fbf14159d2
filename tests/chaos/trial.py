"""Tables that play game after game while the faults go on, and then finish the games they have begun."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache, partial
from itertools import cycle

from tests.chaos import audit
from tests.chaos.club import Club
from tests.chaos.history import LONGEST_STALL_SECONDS, Game, History, Seat
from tests.chaos.people import Abandoned, Correspondent, Forerunner, Person, Planner, Refused
from tests.support import wait_until

# The people at each table in turn. With two or more, every other game is rated. In the rest a `bot:random` sits too.
COMPANIES = ((Forerunner, Planner), (Forerunner, Correspondent), (Person,), (Planner, Person, Correspondent))
WITHOUT_MAIL = ((Person, Planner), (Person,), (Forerunner, Person))
LONGEST_FINISH_SECONDS = LONGEST_AUDIT_SECONDS = 300


class Trial:
    """`with Trial(...) as trial:` plays during the block. Afterwards `.history` is complete."""

    def __init__(self, fleet, *, tables, seed, companies=COMPANIES):
        self.fleet = fleet
        self.seed = seed
        self.history = History(downtime=fleet.downtime)
        self.abandoned = threading.Event()
        self._last_game = threading.Event()
        self._tables = [
            [kind(self, f"{kind.__name__.lower()}{table}") for kind in companies[table % len(companies)]]
            for table in range(tables)
        ]
        self.club = Club(self)

    def __enter__(self):
        self._threads = ThreadPoolExecutor(1 + sum(len(people) + 1 for people in self._tables))
        self._playing = [self._threads.submit(self._keep_playing, *table) for table in enumerate(self._tables)]
        self._playing.append(self._threads.submit(self.club.play, self._last_game))
        return self

    def __exit__(self, failure, *_):
        self._last_game.set()
        try:
            give_up = time.monotonic() + (0 if failure else LONGEST_FINISH_SECONDS)
            while wait(self._playing, timeout=0.5).not_done and time.monotonic() < give_up and self._shows_life():
                pass
        finally:
            self.abandoned.set()
            self._threads.shutdown()
        for table in self._playing:
            table.result()
        if not failure:
            self._audit()
        self.history.mails = self.fleet.mailbox.messages
        if (start := self.fleet.log.find("Traceback")) >= 0:
            self.history.surprises.append(f"a process logged: {self.fleet.log[max(0, start - 200) : start + 4000]}")

    def await_moves(self, count=30):
        """Wait until so many more moves are acknowledged."""

        def acknowledged():
            return sum(len(seat.acknowledged) for game in self.history.games for seat in game.seats)

        goal = acknowledged() + count
        wait_until(lambda: acknowledged() >= goal, timeout=60)

    def _audit(self):
        """A worker may still be counting a restored game. No wrong count mends itself, so waiting hides none."""
        reader = cache(partial(Person, self))

        def is_sound():
            self.history.books = audit.read_books(self.fleet.redis, lambda name, path: reader(name).ask("GET", path))
            return not self.history.books.findings()

        self.abandoned.clear()
        give_up = threading.Timer(LONGEST_AUDIT_SECONDS, self.abandoned.set)
        give_up.start()
        try:
            with suppress(AssertionError):  # the findings say what is wrong
                wait_until(is_sound, LONGEST_STALL_SECONDS)
        finally:
            give_up.cancel()

    def _shows_life(self):
        latest = max([self.club.last_progress, *(game.signs_of_life[-1] for game in self.history.games)])
        return time.monotonic() - latest < 2 * LONGEST_STALL_SECONDS

    def _keep_playing(self, table, people):
        rated = cycle([table % 2 == 0, table % 2 == 1] if len(people) > 1 else [False])
        with suppress(Abandoned):
            while not self._last_game.is_set():
                game = Game([time.monotonic()], seats=[Seat() for _ in people])
                self.history.games.append(game)
                try:
                    self._play(game, next(rated), *people)
                except Refused as refusal:
                    self.history.surprises.append(str(refusal))
                    return
                finally:
                    game.signs_of_life.append(time.monotonic())

    def _play(self, game, is_rated, host, *guests):
        players = [guest.name for guest in guests] + ([] if is_rated else ["bot:random"])
        view = host.call("", {"players": players, "options": {"rated": is_rated}})
        game.id, game.seed_hash = view["id"], view["seed_hash"]
        for guest in guests:
            game.signs_of_life.append(time.monotonic())
            guest.call(f"/{game.id}/join", {})
        seated = zip((host, *guests), game.seats, strict=True)
        for playing in [self._threads.submit(person.play, game, seat) for person, seat in seated]:
            playing.result()
        game.last_round = host.call(f"/{game.id}")["round"]
        game.record = host.call(f"/{game.id}/record")
