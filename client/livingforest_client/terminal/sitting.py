"""The interactive game, for one player or for several at one keyboard."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from livingforest_client.errors import ForestError
from livingforest_client.order_text import asks_for_rematch, asks_only_for_hint
from livingforest_client.terminal import afterwards, lessons, lobby, screens
from livingforest_client.terminal.completion import completions
from livingforest_client.terminal.ink import Line
from livingforest_client.terminal.lookup import cards_named
from livingforest_client.terminal.player import Player
from livingforest_client.terminal.prompt import Prompt
from livingforest_client.terminal.prose import paragraphs
from livingforest_client.terminal.streams import show
from livingforest_client.terminal.translation import _
from livingforest_engine.language import current_language
from livingforest_engine.orders.vocabulary import MEANINGS, fold
from livingforest_engine.text import ahead, names
from livingforest_engine.view import has_begun, is_offered_ahead, line_ahead, your_seat

# The prompt's own commands, which like orders are understood in both languages at once.
_SPANISH = {
    "moves": "jugadas", "log": "historial", "cards": "cartas", "open": "abrir", "wait": "esperar", "quit": "salir",
    "ok": "vale", "review": "análisis",
}  # fmt: skip
_MEANINGS = MEANINGS | {fold(spanish): english for english, spanish in _SPANISH.items()}
_MEANINGS |= {"?": "help", "exit": "quit"}
QUIET_SECONDS = 2  # A wait shorter than this passes without a word.
HELD_SECONDS = 5
SHORTEST_PAUSE, LONGEST_PAUSE = 0.05, 2.0


class Sitting:
    def __init__(
        self, seats: Sequence[Player], speak: Callable[[str | None], None], *, outlasts_game: bool = False
    ) -> None:
        """`speak` is told the language chosen by whoever has the keyboard."""
        self._prompt = Prompt(self._complete)
        self._speak = speak
        self._outlasts_game = outlasts_game
        self._sit_down(seats)

    def _sit_down(self, seats: Sequence[Player]) -> None:
        self.seats = seats
        self.seat = next((seat for seat in seats if seat.is_asked), seats[0])
        self._must_wait = True
        self._is_new = True
        self._next: Player | None = None  # who gets the keyboard at the next empty line

    def run(self) -> None:
        """Until the player quits or has no more input, or the game ends and the prompt does not outlast it."""
        with suppress(EOFError):
            while True:
                try:
                    if self._must_wait:
                        self._must_wait = False
                        self._wait()
                    if (self.seat.has_ended and not self._stays_on) or self.seat.has_left:
                        return
                    self._obey(self._ask())
                except ForestError as error:
                    self._recover(error)
                except KeyboardInterrupt:
                    advice = _('Type an order, Enter to carry on, or "{quit}".', quit=_word("quit"))
                    show(["", *paragraphs([advice], style="faint")])

    @property
    def _stays_on(self) -> bool:
        return self._outlasts_game and self.seat.view["phase"] == "over"

    def _ask(self) -> str:
        label = self.seat.name if len(self.seats) > 1 else "forest"
        try:
            return self._prompt.ask(f"{label} {names.word('ahead')}> " if self.seat.draws_go_ahead else f"{label}> ")
        except EOFError:
            show([""])
            raise

    def _obey(self, line: str) -> None:
        line = line.removeprefix("forest ")
        seat = self.seat
        words = fold(line).rstrip(".").split()
        match [_MEANINGS.get(word, word) for word in words]:
            case [] | ["wait"] | ["ok"] if seat.has_ended:
                self._offer_what_follows()
            case [] | ["wait"]:
                if self._next:
                    self._hand_over(self._next)
                elif seat.has_moved_elsewhere():
                    self._must_wait = True
                else:
                    self._must_wait = not seat.is_asked
                    show(screens.choices(seat.view) if seat.is_asked else [])
            case ["quit"]:
                raise EOFError
            case ["help"]:
                is_rated = lobby.is_rated(seat.view)
                show(lessons.orders(_commands(has_hints=not is_rated), without=["hint"] if is_rated else []))
            case ["rules"]:
                show(lessons.rules())
            case ["cards", *_names]:
                show(lessons.cards(cards_named(words[1:])))
            case ["status"]:
                seat.look()
                self._show_table()
            case ["moves"]:
                show(screens.move_list(seat.client.moves(seat.game)))
            case ["log"]:
                show(screens.history(seat.client.events(seat.game), seat.view))
            case ["open"]:
                show(
                    [
                        *paragraphs([_("Whoever has this link can play your seat:")]),
                        seat.client.links(seat.game)["seat"],
                    ]
                )
            case ["ok"] if seat.hint:
                self._play(seat.hint)
            case ["ok"] if has_begun(seat.view):
                advice = _('There is no hint to play just now. "{hint}" asks for one.', hint=_word("hint"))
                show(paragraphs([advice]))
            case ["review", *rest]:
                show(afterwards.review(seat, rest, _word("review")))
            case ["language", _name]:
                seat.play(line)
                self._show_table()
            case _:
                self._play(line)

    def _play(self, orders: str) -> None:
        seat, turn, position = self.seat, self.seat.turn, self.seat.view["you"]["position"]
        outcome = seat.play(orders)
        self._next = None
        if seat.has_left:
            show(paragraphs([*outcome["notes"], lobby.seat_given_up(seat.view)]))
            return
        show(screens.played(outcome))
        if seat.hint and asks_only_for_hint(orders):
            self._offer_hint()
            return
        if seat.has_ended and turn == seat.turn:
            self._go_on_to(outcome.get("new_game") or (seat.view["rematch"] if asks_for_rematch(orders) else None))
            return
        if game := outcome.get("new_game"):
            show(paragraphs([_("This prompt stays here. For that game: forest play --game {id}", id=game)]))
        if lobby.is_hosting(seat.view):
            show([*screens.decision(seat.view, at_prompt=True), *self._how_to_wait()])
            return
        if seat.is_asked and seat.turn == turn:
            has_moved = seat.view["you"]["position"] != position
            show([*screens.news(seat.news(), seat.view), *(screens.after_move(outcome) if has_moved else ())])
            self._offer_hint()
            return
        if "draw" in outcome["played"] and not seat.is_asked:
            show(screens.own_cards(seat.view))
        if self._is_worth_drawing_ahead() or line_ahead(seat.view):
            show([*screens.next_line(seat.view, at_prompt=True), *self._how_to_wait()])
            self._offer_hint()
        self._must_wait = not self._is_worth_drawing_ahead()

    def _offer_hint(self) -> None:
        if self.seat.hint:
            show(paragraphs([_('Type "{ok}" to play that, or your own orders.', ok=_word("ok"))], style="faint"))

    def _offer_what_follows(self) -> None:
        show(afterwards.offer(self.seat.view, review=_word("review"), leave=_word("quit")))

    def _go_on_to(self, game: str | None) -> None:
        """With those here who have a seat in it."""
        if game and (seats := [there for seat in self.seats if (there := seat.at(game))]):
            self._sit_down(seats)

    def _is_worth_drawing_ahead(self) -> bool:
        """Bots, and friends at this keyboard, act so soon that it is better to see their moves first."""
        seat, here = self.seat, {your_seat(each.view) for each in self.seats}
        return is_offered_ahead(seat.view) and bool(line_ahead(seat.view) or seat.people_to_act - here)

    def _how_to_wait(self) -> list[Line]:
        if lobby.is_hosting(self.seat.view):
            return paragraphs([_("Enter waits for the others.")], style="faint")
        advice = _('Enter waits for the others. "{never}" stops this offer.', never=names.order("ahead never"))
        return paragraphs([advice], style="faint") if self._is_worth_drawing_ahead() else []

    def _recover(self, error: ForestError) -> None:
        show(paragraphs([error.detail], style="danger"))
        if error.played:
            show(paragraphs([_("Played before that: {moves}.", moves="; ".join(map(names.order, error.played)))]))
        if self.seat.has_ended:
            return
        if error.played or error.is_outage or error.code in ("stale", "game_over"):
            # The screen may no longer show the position. If it stays out of reach, the old one makes a repeat stale.
            with suppress(ForestError):
                turn = self.seat.turn
                self.seat.look()
                if not (self.seat.is_asked or self._is_worth_drawing_ahead()):
                    self._must_wait = True
                elif self.seat.turn == turn:
                    show(screens.decision(self.seat.view, at_prompt=True))
                else:
                    self._show_table()

    def _wait(self) -> None:
        """Until someone here is asked or the game ends, telling what happens meanwhile."""
        began, pause, said = time.monotonic(), SHORTEST_PAUSE, ""
        held = 0
        while True:
            try:
                if ready := self._look_round(held):
                    break
                if time.monotonic() - began >= QUIET_SECONDS:
                    show(screens.news(self.seat.news(), self.seat.view))
                    said = _say_once(said, *screens.headline(self.seat.view), _("Ctrl-C gives you the prompt."))
            except ForestError as error:
                if not (error.is_outage or error.code == "rate_limited"):
                    raise
                said = _say_once(said, _("{why} Still trying.", why=error.detail))
            time.sleep(pause)
            pause = min(pause * 1.5, LONGEST_PAUSE)
            held = 0 if len(self.seats) > 1 else HELD_SECONDS if said else QUIET_SECONDS
        if ready is self.seat or self._is_new:
            self.seat = ready
            self._show_table()
        else:
            self._next = ready
            notice = _("Press Enter to clear the screen, and pass the keyboard to {name}.", name=ready.name)
            show(["", *paragraphs([notice], style="strong")])

    def _look_round(self, held: int) -> Player | None:
        for seat in sorted(self.seats, key=lambda seat: seat is not self.seat):
            seat.look(held)
            if seat.is_asked or self.seat.has_ended:
                return seat
        has_choices = self._is_worth_drawing_ahead() or lobby.is_hosting(self.seat.view)
        return self.seat if self._is_new and has_choices else None

    def _hand_over(self, seat: Player) -> None:
        seat.look()
        self._prompt.wipe()
        self.seat, self._next = seat, None
        if screens.holds_secrets(seat.view):
            show(paragraphs([_("{name}, press Enter when only you can see the screen.", name=seat.name)]))
            self._ask()
        self._show_table()

    def _show_table(self) -> None:
        view = self.seat.view
        self._speak(view["you"].get("language"))
        show(["", *screens.position(view), *screens.meanwhile(self.seat.news(), view)])
        show([*screens.decision(view, at_prompt=True), *self._how_to_wait()])
        if self._is_new and not self.seat.has_ended:
            advice = _(
                'Type an order; Tab completes it. New here? Type "{rules}" or "{help}".',
                rules=_word("rules"),
                help=_word("help"),
            )
            show(paragraphs([advice], style="faint"))
        if not self.seat.has_ended:
            show(self._links())
        elif self._stays_on:
            self._offer_what_follows()
        self._is_new = False

    def _links(self) -> list[Line]:
        """Under each table, which would push them out of sight: at first everyone's, and then the player's own."""
        lines: list[Line] = []
        for seat in self.seats if self._is_new else [self.seat]:
            if seat.link:
                offer = _("{name} can also play in a browser. Enter here catches up.", name=seat.name)
                lines += [*paragraphs([offer], style="faint"), seat.link]
        return lines

    def _complete(self, before: str, begun: str) -> list[str]:
        seat = self.seat
        draws_ahead = [each.name.removeprefix("ahead ") for each in ahead.choices(seat.view)]
        try:
            moves = draws_ahead or seat.client.moves(seat.game)
        except ForestError:
            moves = []
        if seat.has_ended:
            moves = afterwards.orders()
        commands = map(_word, ("status", "help", "rules", *_SPANISH))
        return completions(
            before, begun, moves, commands, [name for row in seat.view.get("reserve", ()) for name in row]
        )


def _word(command: str) -> str:
    return _SPANISH[command] if command in _SPANISH and current_language() == "es" else names.word(command)


def _commands(*, has_hints: bool) -> dict[str, str]:
    return {
        **({_word("ok"): _("play the hint that you have just been given")} if has_hints else {}),
        _word("review"): _("after the game: chances, mistakes and luck"),
        _word("moves"): _("every legal move"),
        _word("log"): _("all that has happened"),
        _word("cards"): _("what each animal and tree gives; or name some"),
        _word("open"): _("a link to your seat, for a browser"),
        _word("wait"): _("until your turn, as an empty line does"),
        _word("quit"): _("leave the prompt, as Ctrl-D does"),
    }


def _say_once(said: str, *sentences: str) -> str:
    if (notice := " ".join(sentences)) != said:
        show(paragraphs([notice], style="faint"))
    return notice
