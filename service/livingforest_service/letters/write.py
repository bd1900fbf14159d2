"""What each mail says, in the language being spoken. What is new comes first, since mail programs fold repeats."""

from dataclasses import replace

from livingforest_engine.events import Event
from livingforest_engine.text import ahead, guide, names, table
from livingforest_engine.text.events import sentence
from livingforest_engine.text.guide import Guide
from livingforest_engine.view import View, has_begun, has_ended, line_ahead, your_seat
from livingforest_service.letters import board, offers
from livingforest_service.letters.parts import Alert, Command, Facts, Item, Letter, Lines, Link, Part
from livingforest_service.letters.reader import Reader, ReplyOutcome
from livingforest_service.letters.translation import _


def turn(reader: Reader, *, first: bool) -> Letter:
    view = reader.view
    parts = [Part("", board.urgent(reader)), *_seat_link(reader), board.history(reader), *board.for_deciding(view)]
    parts += [*offers.for_turn(reader, first=first), *board.background(view)]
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
    parts = [*board.for_deciding(view), *offers.planning(reader), *_seat_link(reader)]
    parts += [board.history(reader), *board.background(view)]
    return _about_game(reader, _("Plan your actions, round {round}", round=view["round"]), parts)


def invitation(reader: Reader) -> Letter:
    what = _(
        "Living Forest is a board game for 2 to 4 players. You push your luck drawing animals, then use what they "
        "give to plant trees, put out fires and gather flowers. Here it is played over days, a turn at a time."
    )
    parts = [Part("", [what]), offers.joining(reader), offers.in_the_other_language(reader), *_seat_link(reader)]
    return Letter(
        offers.subject(reader, _("{host} invites you to play", host=names.plain(reader.host))),
        _("An invitation to play"),
        _("{host} invites you to a game of Living Forest.", host=names.plain(reader.host)),
        [*parts, *board.whole_table(reader.view), Part("", offers.stopping(reader))],
    )


def ending(reader: Reader) -> Letter:
    view = reader.view
    recent = board.history(reader)
    if view["phase"] == "cancelled":
        following = offers.rematch(reader)
        if not view["you"]["joined"]:
            following = Part("", [_("Your invitation from {host} needs no answer.", host=names.plain(reader.host))])
        return _letter(reader, _("Game cancelled"), table.headline(view), [recent, following])
    check = [
        Command(f"forest export --game {view['id']} > game.json"),
        Command(f"forest verify game.json --seed-hash {view['seed_hash']}"),
    ]
    parts = [board.scores(view), offers.rematch(reader), *_seat_link(reader), recent, *board.seats_and_centre(view)]
    parts.append(Part(_("To check the shuffles"), check))
    return _letter(reader, _("Game over"), table.headline(view), parts)


def late_chat(reader: Reader) -> Letter:
    return _about_game(reader, _("Talk after the game"), [])


def taken_back(reader: Reader) -> Letter:
    why = _(
        "The player before you took back an action, so your last mail is out of date. Another follows on your turn."
    )
    return _about_game(reader, _("It is not your turn after all"), [Part("", [Alert(why)]), board.history(reader)])


def with_chat(letter: Letter, said: list[Event], *, has_more: bool) -> Letter:
    """Below what the letter is for, and above the table."""
    if not said:
        return letter
    more = [_("There is more, which comes with your next mail.")] if has_more else []
    chat = Part(_("Said at the table"), [Lines([sentence(event, ()) for event in said]), *more])
    place = 1 if len(letter.parts) > 1 else 0
    return replace(letter, parts=[*letter.parts[:place], chat, *letter.parts[place:]])


def answer(reader: Reader, answer: ReplyOutcome, *, first: bool) -> Letter:
    """While it is the reader's turn, this is their turn mail too."""
    view = reader.view
    outcome = _outcome(answer)
    guides = [offers.readings(reader, answer), *(part for name in answer.guides for part in _guide(name))]
    recent = board.history(reader)
    if view["your_turn"]:
        parts = [Part("", [*outcome, *board.urgent(reader)]), *guides, *board.for_deciding(view)]
        parts += [*offers.for_turn(reader, first=first), *_seat_link(reader), recent, *board.background(view)]
        is_idle = answer.refusal and not answer.played
        wanted = _("Nothing was played. {wanted}", wanted=_your_turn(view)) if is_idle else _your_turn(view)
        return _about_game(reader, wanted, parts)
    parts = [Part("", outcome), *guides]
    if view["phase"] == "lobby" and not view["you"]["joined"]:
        parts.append(offers.joining(reader))
    elif left := table.seat_left(view):
        if not (answer.refusal or answer.notes):  # which would say it already
            parts.append(Part("", [*left]))
    elif next_line := [*board.next_line(view), *offers.drawing_ahead(reader)]:
        parts += next_line
    elif not has_ended(view):
        parts.append(Part("", [_("There is nothing more to do until your turn comes.")]))
    if has_begun(view):
        parts += [*_seat_link(reader), recent, *([] if "rules" in answer.guides else board.whole_table(view))]
    arrived = ahead.title(view) if line_ahead(view) else _("Your reply arrived")
    return _about_game(reader, _("Your reply was refused") if answer.refusal else arrived, parts)


def news(reader: Reader, event: Event) -> Letter:
    opening = sentence(event, table.players_of(reader.view))
    parts = [Part("", [table.headline(reader.view)]), offers.at_any_time(reader)]
    if event["type"] == "replaced" and event["seat"] == your_seat(reader.view):
        opening = _(
            "Your time ran out three times running, so a bot plays your seat. You will get no more mail about this "
            "game."
        )
        parts = [Part("", [offers.ready(reader, "back", _("take your seat again, for as long as the game lasts"))])]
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


def code(digits: str, email: str, url: str | None) -> Letter:
    return Letter(
        _("Your Living Forest sign-in code: {code}", code=digits),
        _("Signing in"),
        _("Your code is {code}.", code=digits),
        [
            Part("", [_("It works once, for 15 minutes. If you did not ask for it, ignore this mail.")]),
            Part(_("From a shell"), [offers.signing_in(email, url, "--code", digits)]),
        ],
    )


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
    return Letter(offers.subject(reader, gist), gist, opening, parts)


def _seat_link(reader: Reader) -> list[Part]:
    if not reader.seat_url:
        return []
    label = _("Step through the game in your browser") if reader.view["phase"] == "over" else _("Play in your browser")
    warning = _("Do not forward this mail: whoever has the link can play your seat.")
    return [Part("", [Link(label, reader.seat_url), warning])]


def _your_turn(view: View) -> str:
    if view["phase"] == "draw":
        return _("Your turn to draw, round {round}", round=view["round"])
    return _("Your turn to act, round {round}", round=view["round"])


def _outcome(answer: ReplyOutcome) -> list[Item]:
    items: list[Item] = [Alert(_("Refused: {why}", why=answer.refusal))] if answer.refusal else []
    if answer.played:
        items.append(_("Played: {moves}.", moves=names.order("; ".join(answer.played))))
    return [*items, *answer.notes]


def _guide(name: Guide) -> list[Part]:
    match name:
        case "rules":
            return [Part(title, [Lines(lines)]) for title, lines in guide.rules_summary()]
        case "help":
            return [Part(title, [Facts(facts)]) for title, facts in guide.orders_help()]
