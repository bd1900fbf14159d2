"""What each mail says, in the language being spoken. What is new comes first, since mail programs fold repeats."""

from dataclasses import replace
from functools import partial
from zoneinfo import ZoneInfo

from livingforest_engine.events import Event
from livingforest_engine.text import ahead, names, table
from livingforest_engine.text.ending import how_it_was_won
from livingforest_engine.text.events import Audience, sentence, your_seat_was_removed
from livingforest_engine.view import View, has_begun, has_ended, line_ahead, your_seat
from livingforest_service.letters import board, club, offers, outcomes, review
from livingforest_service.letters.parts import (
    Alert,
    Button,
    Command,
    Item,
    Letter,
    Lines,
    Link,
    Part,
    shell_last,
)
from livingforest_service.letters.reader import Reader, ReplyOutcome, Shown
from livingforest_service.letters.translation import _


def turn(reader: Reader, *, first: bool) -> Letter:
    view = reader.view
    parts = [Part("", [*_button(reader), *board.urgent(reader)]), board.history(reader), *board.for_deciding(view)]
    parts += [*offers.for_turn(reader, first=first), *board.background(view)]
    if first:
        parts.insert(1, offers.its_season(reader))
    return _about_game(reader, _your_turn(view), parts)


def reminder(reader: Reader, *, after_loss: bool = False) -> Letter:
    letter = turn(reader, first=False)
    loss = _("The service has had to go back to an earlier moment. If you had played this turn, play it again.")
    parts = [Part("", [Alert(loss)]), *letter.parts] if after_loss else letter.parts
    return _letter(reader, _("A reminder. {wanted}", wanted=letter.gist), letter.opening, parts)


def reveal(reader: Reader) -> Letter:
    view = reader.view
    if view["your_turn"]:
        return turn(reader, first=False)
    parts = [Part("", [*_button(reader), *board.about_you(reader)]), *board.for_deciding(view)]
    parts += [*offers.planning(reader), board.history(reader), *board.background(view)]
    return _about_game(reader, _("Plan your actions, round {round}", round=view["round"]), parts)


def invitation(reader: Reader) -> Letter:
    ways_out: list[Item] = [*offers.stopping(reader), *offers.blocking_host(reader)]
    parts = [Part("", [*_button(reader), offers.what_it_is()]), offers.joining(reader)]
    parts += [offers.in_the_other_language(reader), *board.whole_table(reader.view), Part("", ways_out)]
    return Letter(
        offers.subject(reader, _("{host} invites you to play", host=names.plain(reader.host))),
        _("An invitation to play"),
        _("{host} invites you to a game of Living Forest.", host=names.plain(reader.host)),
        shell_last(parts),
    )


def ending(reader: Reader) -> Letter:
    view = reader.view
    recent = board.history(reader)
    if view["phase"] == "cancelled":
        parts = [Part("", [*_button(reader), *board.about_you(reader)]), recent, offers.rematch(reader)]
        if not view["you"]["joined"]:
            no_answer = _("Your invitation from {host} needs no answer.", host=names.plain(reader.host))
            parts = [recent, Part("", [no_answer, *offers.own_table(reader)])]
        return _letter(reader, _("Game cancelled"), table.headline(view), parts)
    check = [
        Command(f"forest export --game {view['id']} > game.json"),
        Command(f"forest verify game.json --seed-hash {view['seed_hash']}"),
    ]
    lead = [Lines(how_it_was_won(view)), *_button(reader), *board.about_you(reader)]
    parts = [Part("", lead), board.scores(view), review.in_brief(reader), offers.its_season(reader)]
    parts += [offers.rematch(reader), recent, *board.seats_and_centre(view)]
    parts += [review.in_the_shell(reader), Part(_("To check the shuffles"), check)]
    return _letter(reader, _("Game over"), table.headline(view), parts)


def as_it_stands(reader: Reader, *, first: bool) -> Letter:
    view = reader.view
    if view["your_turn"]:
        return turn(reader, first=first)
    if has_ended(view):
        return ending(reader)
    parts = [Part("", [*_button(reader), *board.about_you(reader)]), *_while_waiting(reader, says_why_left=True)]
    parts += board.whole_table(view)
    return _about_game(reader, _("Your link to this game"), parts)


def late_chat(reader: Reader) -> Letter:
    return _about_game(reader, _("Talk after the game"), [Part("", _button(reader))])


def taken_back(reader: Reader) -> Letter:
    why = _(
        "The player before you took back an action, so your last mail is out of date. Another follows on your turn."
    )
    parts = [Part("", [Alert(why), *_button(reader), *board.about_you(reader)]), board.history(reader)]
    return _about_game(reader, _("It is not your turn after all"), parts)


def with_chat(letter: Letter, said: list[Event], *, has_more: bool) -> Letter:
    """Below what the letter is for, and above the table."""
    if not said:
        return letter
    more = [_("There is more, which comes with your next mail.")] if has_more else []
    chat = Part(_("Said at the table"), [Lines([sentence(event, Audience()) for event in said]), *more])
    return replace(letter, parts=[*letter.parts[:1], chat, *letter.parts[1:]])


def answer(reader: Reader, answer: ReplyOutcome, *, first: bool) -> Letter:
    """While it is the reader's turn, this is their turn mail too."""
    view = reader.view
    lead = [*outcomes.told(answer), *offers.hinted(reader, answer), *_button(reader)]
    asked = [offers.readings(reader, answer), *(part for name in answer.guides for part in _shown(reader, name))]
    showing = club.Showing(partial(offers.ready, reader), ZoneInfo(reader.time_zone), reader.now)
    asked += club.of_sights(reader.sights, showing)
    recent = board.history(reader)
    if view["your_turn"]:
        parts = [Part("", [*lead, *board.urgent(reader)]), *asked, *board.for_deciding(view)]
        parts += [*offers.for_turn(reader, first=first), recent, *board.background(view)]
        is_idle = answer.refusal and not answer.played
        wanted = _("Nothing was played. {wanted}", wanted=_your_turn(view)) if is_idle else _your_turn(view)
        return _about_game(reader, wanted, parts)

    parts = [Part("", [*lead, *how_it_was_won(view), *board.about_you(reader)]), *asked]
    parts += _while_waiting(reader, says_why_left=not (answer.refusal or answer.notes))
    if has_begun(view):
        parts.append(recent)
    if "rules" not in answer.guides and view["phase"] != "cancelled":
        parts += board.whole_table(view)
    arrived = ahead.title(view) if line_ahead(view) else _("Your reply arrived")
    return _about_game(reader, _("Your reply was refused") if answer.refusal else arrived, parts)


def news(reader: Reader, event: Event) -> Letter:
    view = reader.view
    opening = sentence(event, Audience(table.players_of(view), zone=ZoneInfo(reader.time_zone)))
    hosting = offers.in_lobby(reader) if view["phase"] == "lobby" else []
    lead = [*_button(reader), table.headline(view)]
    if event["type"] == "resigned" and (view["options"]["rated"] or view["season"]):
        lead.append(_("Play on to the end yourself, and you finish ahead of them, however their bot does."))
    parts = [Part("", lead), *hosting, offers.at_any_time(reader)]
    if event["type"] == "replaced" and event["seat"] == your_seat(view):
        opening = _(
            "Your time ran out three times running, so a bot plays your seat. You will get no more mail about this "
            "game."
        )
        back = offers.ready(reader, "back", _("take your seat again, for as long as the game lasts"))
        lead = [
            *([_("To play on, open your table and take the seat back.")] if reader.seat_url else []),
            *_button(reader),
        ]
        return _letter(reader, _("A bot has taken your seat"), opening, [Part("", lead), Part("", [back])])
    if event["type"] == "removed" and event["seat"] is not None and event["seat"] == your_seat(view):
        return _letter(reader, _("A bot has taken your seat"), your_seat_was_removed(), [Part("", _button(reader))])
    return _letter(reader, _("News from your table"), opening, parts)


def wrong_sender(reader: Reader, other_address: str) -> Letter:
    why = _(
        "It came from {other}. Answer the same mail again from {email}, the address that you play from.",
        other=other_address,
        email=reader.email,
    )
    change: list[Item] = [_("If the reply was not yours, ignore this mail.")]
    if reader.address_url:
        link = Link(_("Change your address"), reader.address_url(other_address))
        change = [_("Only if that other address is yours:"), link, *change]
    opening = _("A reply from another address played nothing.")
    return _letter(reader, _("Nothing was played"), opening, [Part("", [why]), Part("", change)])


def probe(word: str) -> Letter:
    return Letter(
        _("Living Forest test mail {word}", word=word),
        _("A test"),
        _("Living Forest can send mail to this address."),
        [Part("", [_("forest-server doctor sent this mail. Its test word is {word}.", word=word)])],
    )


def _about_game(reader: Reader, gist: str, parts: list[Part]) -> Letter:
    return _letter(reader, gist, table.headline(reader.view), [*parts, offers.at_any_time(reader)])


def _letter(reader: Reader, gist: str, opening: str, parts: list[Part]) -> Letter:
    # Whoever has not joined may not know the host, who should not get to write their subject lines.
    title = reader.view["title"] if reader.view["you"]["joined"] else None
    subject = offers.subject(reader, gist) + (f" ({names.plain(title)})" if title else "")
    return Letter(subject, gist, opening, shell_last(parts))


def _button(reader: Reader) -> list[Item]:
    if not reader.seat_url:
        return []
    label = _("Play in your browser")
    if has_ended(reader.view):
        label = _("See the game, or play again")
    return [Button(label, reader.seat_url), _("Do not forward this mail: whoever has the link can play your seat.")]


def _while_waiting(reader: Reader, *, says_why_left: bool) -> list[Part]:
    view = reader.view
    if view["phase"] == "lobby":
        return offers.in_lobby(reader)
    if has_ended(view):
        is_open_to_more = view["you"]["joined"] and not view["rematch"]
        again = [offers.rematch(reader)] if is_open_to_more else []
        return [review.in_brief(reader), *again, review.in_the_shell(reader)]
    if left := table.seat_left(view):
        return [Part("", [*left])] if says_why_left else []
    next_line = [*board.next_line(view), *offers.drawing_ahead(reader)]
    return next_line or [Part("", [_("There is nothing more to do until your turn comes.")])]


def _your_turn(view: View) -> str:
    if view["phase"] == "draw":
        return _("Your turn to draw, round {round}", round=view["round"])
    return _("Your turn to act, round {round}", round=view["round"])


def _shown(reader: Reader, name: Shown) -> list[Part]:
    if name == "games":
        return [outcomes.of_games(reader.games(), reader.time_zone, reader.now)]
    return outcomes.of_guide(name, outcomes.closed_to(reader.view["options"]))
