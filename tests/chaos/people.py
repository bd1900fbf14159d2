"""Four ways to play: move by move, drawing ahead, with a standing order, and by mail. Each tries until answered."""

import smtplib
import time
import uuid
from contextlib import suppress
from random import Random

import requests

from livingforest_engine import Move, rules
from livingforest_engine.bots import BOTS
from livingforest_engine.viewing import as_if_drawing, state_seen
from tests.chaos.history import ShownLine
from tests.support.replying import hand_over, reply_to

PAUSE_SECONDS = 0.2
LOOK_AGAIN_SECONDS = 2
LONGEST_THOUGHT_SECONDS = 0.2
SHARE_OF_TURNS_LEFT_FOR_THE_MAIL = 0.1
SHARE_OF_STEPS_THAT_LEAVE_A_LINE_OPEN = 0.05


class Abandoned(Exception):
    """The trial's time is up."""


class Refused(Exception):
    """The service refused what it had offered, or has forgotten the game."""


class Person:
    """Sends each move with an idempotency key and no position, so that only the receipt stops a double."""

    def __init__(self, trial, name):
        self.name = name
        self.address = f"{name}@example.org"
        self._trial = trial
        self._random = Random(f"{trial.seed} {name}")
        self._session = requests.Session()
        self._session.trust_env = False
        self._session.headers["Authorization"] = f"Bearer {trial.fleet.add_user(name, self.address)}"

    def call(self, path, body=None):
        return self.ask("GET" if body is None else "POST", f"/v1/games{path}", body)

    def ask(self, method, path, body=None):
        history, headers = self._trial.history, {} if body is None else {"Idempotency-Key": uuid.uuid4().hex}
        while not self._trial.abandoned.is_set():
            url = f"http://127.0.0.1:{self._random.choice(self._trial.fleet.web_ports)}{path}"
            with suppress(requests.RequestException):
                response = self._session.request(method, url, json=body, headers=headers, timeout=30)
                if response.ok:
                    return response.json()
                if response.status_code != 503:
                    raise Refused(f"{method} {path} {body} got {response.status_code}: {response.text}")
                history.unavailable.append(response.json()["detail"])
            history.repeats += headers.values()
            self._pause()
        raise Abandoned

    def play(self, game, seat):
        """To the end of the game."""
        while (view := self.call(f"/{game.id}?wait=25"))["phase"] != "over":
            if view["your_turn"]:
                seat.number = view["you"]["seat"]
                game.signs_of_life.append(time.monotonic())
                try:
                    self._move(game, seat, view)
                except Refused as refusal:
                    self._trial.history.refusals.append(str(refusal))
                    self._pause()

    def _move(self, game, seat, view):
        is_new_turn = view["phase"] == "draw" and not view["seats"][seat.number]["line"]
        if is_new_turn and self._random.random() < SHARE_OF_TURNS_LEFT_FOR_THE_MAIL:
            self._await_mail(game, seat, view)
        self._pause(self._random.uniform(0, LONGEST_THOUGHT_SECONDS))
        self._order(game, seat, self._choose(view, self.call(f"/{game.id}/moves")["moves"]))

    def _choose(self, view, moves):
        try:
            return str(BOTS["greedy"](view, list(map(Move.parse, moves)), self._random))
        except Exception as error:  # If the game went back between the two requests, a bot can fail in any way.
            raise Refused(f"{self.name}'s moves in {view['id']} did not fit the view: {error!r}") from None

    def _order(self, game, seat, orders):
        answer = self.call(f"/{game.id}/orders", {"orders": orders})
        seat.acknowledged += answer["played"]
        game.signs_of_life.append(time.monotonic())
        return answer

    def _await_mail(self, game, seat, view):
        turn = f"{view['round']}{view['phase'][0]}"
        seat.awaited_mails.append((self.address, turn))
        look_again = time.monotonic() + LOOK_AGAIN_SECONDS
        while (mail := self._trial.fleet.mailbox.turns.get((self.address, game.id, turn))) is None:
            self._pause(0.05)
            if time.monotonic() > look_again:
                if self.call(f"/{game.id}")["you"]["position"] != view["you"]["position"]:
                    seat.awaited_mails.pop()
                    raise Refused(f"{self.name}'s turn {turn} in {game.id} was taken back.")
                look_again = time.monotonic() + LOOK_AGAIN_SECONDS
        game.signs_of_life.append(time.monotonic())
        return mail

    def _pause(self, seconds=PAUSE_SECONDS):
        if self._trial.abandoned.wait(seconds):
            raise Abandoned


class Forerunner(Person):
    """Draws its next line as soon as it has acted, one move an order, and races the opening of the round."""

    def _move(self, game, seat, view):
        is_left_open = view["phase"] == "draw" and seat.ahead.get(len(seat.acknowledged) - 1) == view["round"]
        if is_left_open:
            self._await_mail(game, seat, view)
        super()._move(game, seat, view)

    def _order(self, game, seat, orders):
        view = super()._order(game, seat, orders)["view"]
        while move := self._choose_ahead(seat, view):
            try:
                view = self._order_ahead(game, seat, move, view["round"] + 1)
            except Refused as refusal:
                if '"game_over"' in str(refusal):  # a later seat has won meanwhile
                    return
                raise
            if self._random.random() < SHARE_OF_STEPS_THAT_LEAVE_A_LINE_OPEN:
                return

    def _choose_ahead(self, seat, view):
        line = view["you"]["ahead"]
        if not view["you"]["can_draw_ahead"]:
            # This one waits for the commit that opens the round.
            return "draw" if line and line["paused"] and not line["waiting"] else None
        if line is None:
            return "draw"
        drawing = as_if_drawing(view, line)
        return self._choose(drawing, map(str, rules.legal_moves(state_seen(drawing), seat.number)))

    def _order_ahead(self, game, seat, move, round_number):
        answer = super()._order(game, seat, f"ahead {move}")
        # The 200 is the acknowledgement: a repeat's answer has the view of now, from which the line may be gone.
        if not answer["played"]:
            seat.ahead[len(seat.acknowledged)] = round_number
            seat.acknowledged.append(move)
        if line := answer["view"]["you"]["ahead"]:
            seat.lines_shown.append(ShownLine(line["round"], sum(m != "stop" for m in line["moves"]), line["line"]))
        return answer["view"]


class Planner(Person):
    """Leaves the draws to a standing order."""

    def _move(self, game, seat, view):
        if view["phase"] != "draw":
            super()._move(game, seat, view)
            return
        if seat.draws_unseen:
            self._trial.history.surprises.append(f"game {game.id}: a standing order was not played")
        seat.draws_unseen = True
        self._order(game, seat, "auto draw safe; stop")


class Correspondent(Person):
    """Moves only in reply to a turn mail. The API serves just to look, and to rehearse the turn."""

    def _move(self, game, seat, view):
        mail = self._await_mail(game, seat, view)
        moves = ["draw", "draw", "stop"] if view["phase"] == "draw" else self._rehearse(game, view)
        reply = reply_to(mail, "\n".join(moves))
        while not self._is_accepted(mail, reply):
            self._trial.history.repeats.append(str(mail["Message-ID"]))
            self._pause()
        seat.acknowledged += moves
        game.signs_of_life.append(time.monotonic())
        while self.call(f"/{game.id}")["you"]["position"] == view["you"]["position"]:
            self._pause()

    def _rehearse(self, game, view):
        answer = {"played": [], "view": view, "moves": self.call(f"/{game.id}/moves")["moves"]}
        while answer["moves"]:
            orders = [*answer["played"], self._choose(answer["view"], answer["moves"])]
            answer = self.call(f"/{game.id}/orders", {"orders": "\n".join(orders), "dry_run": True})
        return answer["played"]

    def _is_accepted(self, mail, reply):
        try:
            code = hand_over(self._trial.fleet.inbox_port, mail["Reply-To"], reply, self.address)
        except (OSError, smtplib.SMTPException):
            return False
        if code >= 500:
            raise Refused(f"The listener answered {code} to a reply to {mail['Reply-To']}.")
        return code == 250
