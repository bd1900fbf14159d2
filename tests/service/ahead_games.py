"""Seeded games in which people draw ahead: in the service's model alone, which is quick, or through the routes."""

from collections import Counter
from copy import copy
from itertools import count, product
from random import Random
from typing import NamedTuple

from livingforest_engine import components as box
from livingforest_engine.rules.history import move_of
from livingforest_engine.rules.moves import DRAW_VERBS
from livingforest_engine.rules.round_end import is_exposed
from livingforest_engine.rules.state import Stage
from livingforest_service.errors import Problem
from livingforest_service.model.orders import at_table, opening, standing
from livingforest_service.model.orders.sorting import read_orders
from livingforest_service.model.tables import deadlines, lobby, next_line, views
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.options import DRAWS, Options
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import User
from livingforest_service.model.work.names import Task
from livingforest_service.model.work.owed import owed
from livingforest_service.store import codec
from livingforest_service.usecases import automatic_moves
from tests.service.late_game import NAMES
from tests.service.world import START

DAY = 86400
GAME = "k7m2x9q4"


class Setting(NamedTuple):
    rules: str
    draws: str
    players: int


SETTINGS = [Setting(*values) for values in product(box.RULE_SET_NAMES, DRAWS, box.PLAYER_COUNTS)]


class InModel:
    """A game whose every change is stored and loaded again, as by a commit, but with no Redis."""

    def __init__(self, setting, seed):
        self.seats, self.time = range(setting.players), START
        members = [Member(n, NAMES[n], NAMES[n], joined=True, entropy=NAMES[n]) for n in self.seats]
        self.table = Table(GAME, Options(setting.rules, setting.draws), members, f"{setting} {seed}", START)
        self.log, self.notices, self._stored = [], [], codec.pack_table(self.table)
        self.commit(lobby.begin_if_full)

    def commit(self, change):
        table = codec.unpack_table(self._stored)
        outcome = change(table)
        table.settle(self.time)
        self.table, self._stored, self.log = table, codec.pack_table(table), self.log + table.new_events
        self.notices = self.notices + [(work.kind, work.member, facts) for work, facts in table.new_notices]
        return outcome

    def view(self, seat):
        return views.view_for(self.table, self.table.members[seat])

    def moves(self, seat):
        return views.moves_for(self.table, self.table.members[seat])

    def record(self):
        return views.record_for(self.table, self.table.members[0], self.log)

    def send(self, seat, orders):
        """The moves, notes and reasons of remarks that come of the orders."""
        user, read = User(self.table.members[seat].user, ""), read_orders(orders)
        try:
            result = self.commit(lambda table: at_table.receive(table, user, read, self.time, find_guest=None))
        except Problem as problem:
            return [], [problem.detail], []
        return result.played, result.notes, [remark.reason for remark in result.remarks]

    def owed(self, *kinds):
        return [work for work in owed(self.table, 0) if work.kind in kinds]

    def due(self):
        return self.owed(Task.RESOLVE, Task.STANDING, Task.BOT)

    def work(self):
        while due := self.due():
            self.perform(due[0])

    def perform(self, work):
        def change(table):
            if work.kind == Task.RESOLVE:
                return opening.resolve(table, self.time)
            member = table.numbered(work.member)
            if work.kind == Task.STANDING:
                return standing.play_unattended(table, member)
            return automatic_moves._play_turn(table, member, "random")

        self.commit(change)

    def time_out(self, work, earlier_timeouts):
        def change(table):
            member = table.numbered(work.member)
            self.time, member.timeouts = max(self.time, member.deadline), earlier_timeouts
            deadlines.time_out(table, member, self.time)

        self.commit(change)

    def go_away(self, seat, days, autopilot):
        user = User("", "", away_until=self.time + days * DAY, away_autopilot=autopilot)
        self.commit(lambda table: deadlines.follow_absence(table, table.members[seat], user, self.time))

    def shown_to_all_but(self, secret):
        """With the whole log and the work owed, from which events, records and mails are made."""
        table, others = self.table, [member for seat, member in enumerate(self.table.members) if seat != secret]
        own = [
            (views.view_for(table, member), views.moves_for(table, member), views.summary_for(table, member))
            for member in others
        ]
        numbers = [member.number for member in others]
        work = {work: due for work, due in owed(table, 0).items() if work.member in numbers}
        return own, views.view_for(table, None), self.log, work, self.notices


class ThroughRoutes:
    """The same game as `InModel` would deal, on real Redis and RQ."""

    def __init__(self, world, setting, seed):
        self.world, self.seats = world, range(setting.players)
        people = world.table(*NAMES[: setting.players], rules=setting.rules, draws=setting.draws)

        def deal(table):
            table.seed = f"{setting} {seed}"
            table.members.sort(key=lambda member: member.number)
            for member in table.members:
                member.entropy = member.name
            lobby.begin_if_full(table)
            table.new_events.clear()

        world.edit(people[0].game, deal)
        self.people = sorted(people, key=lambda person: person.view()["you"]["seat"])

    def view(self, seat):
        return self.people[seat].view()

    def moves(self, seat):
        return self.people[seat].moves()

    def record(self):
        return self.people[0].get(f"/v1/games/{self.people[0].game}/record").json

    def send(self, seat, orders):
        return self.people[seat].send(orders)

    def work(self):
        self.world.work("resolve")


def some_draws(rng, solitary=0, can_dismiss=False):
    """A message of draw orders whose first move is legal."""
    if solitary >= box.SOLITARY_LIMIT:
        return rng.choice(["dismiss", "stop"])
    if can_dismiss and rng.random() < 0.15:
        return "dismiss"
    goal = f"{rng.choice(box.ELEMENTS[:4])} {rng.randint(2, 7)}"
    untils = [f"until {goals}" for goals in ("covered", "covered", goal, f"{goal} or covered", f"{goal} and covered")]
    kinds = ["1", str(rng.randint(2, 6)), "safe", "safe", f"risk {rng.randint(10, 50)}", "until covered risk 40"]
    draws = [
        f"draw {rng.choice(kinds + untils)}{rng.choice(['', '', ' dismiss varans', ' dismiss busts'])}"
        for _ in range(rng.choice([1, 1, 2]))
    ]
    return "; ".join(draws + rng.choice([[], ["stop"], ["stop"], [f"stop over {rng.randint(0, 40)}"]]))


def some_action(rng, moves):
    """Fires are put out less often than they could be, so that Varans come."""
    verbs = sorted({move.split()[0] for move in moves} - {"skip", "pass"}) or ["pass"]
    (verb,) = rng.choices(verbs, [4 if verb == "plant" else 1 for verb in verbs])
    return rng.choice([move for move in moves if move.split()[0] == verb])


class SteadyPlayers:
    """People whose choices follow from the seed and their own cards, whenever they are asked for them."""

    def __init__(self, game, seed, *, draw_ahead):
        self.game, self.seed, self.draw_ahead = game, seed, draw_ahead
        self.timing = Random(seed)
        self.cases, self._choices = Counter(), Counter()
        self.decided_from = {}  # what each choice of draws was made from

    def play_out(self):
        game = self.game
        while (view := game.view(0))["phase"] != "over":
            if view["phase"] == "resolving":
                game.work()
            elif view["phase"] == "draw":
                for seat in view["waiting_for"]:
                    own = game.view(seat)
                    game.send(seat, self._draws(seat, own["round"], own["seats"][seat] | own["you"]))
            else:
                (seat,) = view["waiting_for"]
                game.send(seat, some_action(self._next_choice(seat, view["round"], "action")[1], game.moves(seat)))
                for other in game.seats if self.draw_ahead else ():
                    self._perhaps_draw_ahead(other)
        return view

    def _perhaps_draw_ahead(self, seat):
        while self.timing.random() < 0.7 and (view := self.game.view(seat))["you"]["can_draw_ahead"]:
            line = view["you"]["ahead"]
            self.game.send(seat, "ahead " + self._draws(seat, view["round"] + 1, line))
            line = self.game.view(seat)["you"]["ahead"]
            self.cases.update(set(line["moves"]))
            if line["waiting"]:
                self.cases[f"orders wait for the {line['paused_for']}"] += 1
            self.cases["bust"] += line["solitary"] >= box.SOLITARY_LIMIT

    def _draws(self, seat, round_number, line):
        key, rng = self._next_choice(seat, round_number, "draws")
        if key[-1] == 1:  # nobody is shown a line ahead before they begin it
            return some_draws(rng)
        self.decided_from[key] = [line[part] for part in ("line", "elements", "odds", "deck", "top", "fragments")]
        return some_draws(rng, line["solitary"], line["can_dismiss"])

    def _next_choice(self, *turn):
        self._choices[turn] += 1
        key = (*turn, self._choices[turn])
        return key, Random(f"{self.seed} {key}")


def draws_by_line(events):
    """By round and seat, each draw move with the line that it left."""
    lines = {}
    for event in events:
        if (move := move_of(event)) and move.verb in DRAW_VERBS:
            steps = lines.setdefault((event["round"], event["seat"]), [])
            line = steps[-1][1] if steps else []
            line = [*line, event["card"]] if move.verb == "draw" else line[:-1] if move.verb == "dismiss" else line
            steps.append((move.verb, line))
    return lines


def _thin_decks(table, sizes):
    """So that many lines reach a shuffle, where the Varans matter."""
    for seat, size in zip(table.game.seats, sizes, strict=True):
        while len(seat.deck) > max(size, seat.known):
            seat.discard.append(seat.deck.pop(0))


class Turmoil:
    """A few rounds at a table short of Varans and Fragments, where anything that can happen to a seat does.

    With a `secret` seat there is a twin game, in which all the same happens but that this seat never draws ahead.
    """

    ROUNDS = 6

    def __init__(self, setting, seed, secret=None):
        self.rng, self.game, self.secret = Random(f"{setting} {seed}"), InModel(setting, seed), secret
        self.game.commit(self._make_scarce)
        self.twin = None if secret is None else copy(self.game)
        self.cases, self._undone_turns = Counter(), set()
        self.answers = ()  # to the latest orders of a seat that is not the secret one, in the game and its twin

    def _make_scarce(self, table):
        state, rng = table.game, self.rng
        state.varans, state.fragments, state.fires = rng.randint(1, 7), 0, rng.choice([[2], [2, 2], [2, 3]])
        for seat in state.seats:
            seat.fragments, seat.extinguished = rng.choice([0, 0, 1]), rng.choice([0, 0, 0, 9])
        state.open_round()
        state.take_events()

    def steps(self):
        """Yields after each commit."""
        for step in count():
            before = self.game.table
            if before.ended or before.round > self.ROUNDS:
                return
            assert step < 5000, "the game is stuck"
            self.answers = ()
            self._count(self._step(), before, self.game.table)
            if self.twin and self.game.table.round > before.round:
                self.twin, self.answers = copy(self.game), ()
            yield

    def _step(self):
        game, rng, table = self.game, self.rng, self.game.table
        seat, asked = rng.choice(game.seats), [seat for seat in game.seats if table.is_asked(table.members[seat])]
        acted = [seat for seat in game.seats if next_line.has_acted(table, table.members[seat])]
        weights = {
            "work": 12 * bool(game.due()),
            "move": 20 * bool(asked),
            "ahead": 14 * bool(acted),
            "undo": 8 * bool(table.undo_point),
            "timeout": 1.2 * bool(game.owed(Task.TIMEOUT)),
            "away": 0.5,
            "away with autopilot": 0.4,
            "back": 2,
            "resign": 0.3 * bool(table.members[seat].ahead),
            "standing": 1,
        }
        (what,) = rng.choices(list(weights), list(weights.values()))
        match what:
            case "work":
                work, sizes = rng.choice(game.due()), [rng.choice([0, 1, 2, 20]) for _ in game.seats]
                for each in self._games():
                    if table.game.stage is Stage.REVEAL:
                        each.commit(lambda table: _thin_decks(table, sizes))
                    each.perform(work)
            case "timeout":
                work, earlier = rng.choice(game.owed(Task.TIMEOUT)), rng.choice([0, 0, 0, 2])
                for each in self._games():
                    each.time_out(work, earlier)
            case "move":
                self._move(rng.choice(asked))
            case "ahead":
                self._send(rng.choice(acted), "", self._ahead())
            case "undo":
                undoer = table.numbered(table.undo_point.member)
                if table.seat_of(undoer) != self.secret or not undoer.ahead:  # else the twins would rightly part
                    self._send(table.seat_of(undoer), "undo")
            case "away" | "away with autopilot":
                for each in self._games():
                    each.go_away(seat, 2, autopilot=what != "away")
            case "back":
                self._send(seat, "back")
                for each in self._games():
                    each.go_away(seat, 0, autopilot=False)
            case "resign":
                self._send(seat, f"resign {table.id}")
            case "standing":
                habits = [] if seat == self.secret else ["ahead always", "ahead off"]
                orders = rng.choice([f"auto {some_draws(rng)}", "auto off", "plan pass", *habits])
                self._send(seat, orders, self._ahead() if orders == "plan pass" else "")
        return what

    def _move(self, seat):
        rng, state = self.rng, self.game.table.game
        if state.stage is Stage.DRAW:
            self._send(seat, rng.choice(["draw; stop", "stop", some_draws(rng, state.seats[seat].solitary)]))
            return
        moves = self.game.moves(seat)
        putting_out = [move for move in moves if move.startswith("extinguish")]
        action = putting_out[-1] if putting_out and rng.random() < 0.8 else some_action(rng, moves)
        self._send(seat, action, self._ahead() if rng.random() < 0.25 else "")

    def _ahead(self):
        return "ahead " + self.rng.choice(["", "draw", "draw 3", "dismiss", "stop", some_draws(self.rng)])

    def _games(self):
        return filter(None, (self.game, self.twin))

    def _send(self, seat, orders, ahead=""):
        whole = "; ".join(filter(None, (orders, ahead)))
        answer = self.game.send(seat, whole)
        if self.twin and seat != self.secret:
            self.answers = answer, self.twin.send(seat, whole)
        elif self.twin:
            self.twin.send(seat, orders or "status")

    def _count(self, what, before, after):
        """What happened while a card of the next round had been seen."""
        seen = [seat for seat, member in enumerate(before.members) if member.has_seen_ahead]
        if not seen:
            return
        was, now, cases = before.game, after.game, self.cases
        if what == "undo" and after is before and before.numbered(before.undo_point.member).has_seen_ahead:
            cases["own undo refused"] += 1
        if after is before:
            return
        kinds = {event["type"] for event in after.new_events}
        if "undid" in kinds:
            undoer = after.numbered(after.undo_point.member)
            done = [member.number for member in before.members if next_line.has_acted(before, member)]
            cases["undo"] += 1
            cases["repeated undo"] += (was.round, undoer.number) in self._undone_turns
            cases["undo brings Fires back"] += len(now.fires) > len(was.fires)
            cases["undo restores a skipped turn"] += any(
                not next_line.has_acted(after, after.numbered(number)) for number in done if number != undoer.number
            )
            self._undone_turns.add((was.round, undoer.number))
        for event in after.new_events:
            if event["type"] in ("timed_out", "replaced", "away", "resigned"):
                cases[what if event["type"] == "away" else event["type"]] += 1
        if now.round > was.round:
            exposed = [seat for seat, own in enumerate(was.seats) if is_exposed(own.elements[box.WATER], was.fires)]
            cases["short supply"] += bool({*exposed} & {*seen}) and 0 < was.varans < len(exposed) * len(was.fires)
            cases.update(f"line of a seat {left}" for seat in seen if (left := after.members[seat].left))
            cases["line of an autopilot"] += any(after.members[seat].piloted for seat in seen)
        cases["game ends instead"] += "game_over" in kinds
