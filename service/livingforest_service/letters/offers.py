"""What the reader can send next: replies ready to tap or copy, or shell commands where we take no replies."""

import shlex
from urllib.parse import quote

from livingforest_engine.components import PLAYER_COUNTS
from livingforest_engine.language import LANGUAGES, current_language, speaking
from livingforest_engine.rules.round_end import winners_now
from livingforest_engine.suggestions import Turn, plans_in_time, whole_turns
from livingforest_engine.text import ahead, forecast, levels, names, table, why_not
from livingforest_engine.text.facts import Fact
from livingforest_engine.text.options import options
from livingforest_engine.view import View, line_ahead, own_seat
from livingforest_service.letters.parts import Command, Facts, Item, Link, Part, Reply
from livingforest_service.letters.reader import AccountReader, Reader, ReplyOutcome
from livingforest_service.letters.translation import _

MILD_RISK = 25  # per cent


def subject(reader: Reader, wanted: str = "") -> str:
    """It begins alike for a whole game and in every language, so that a filter or a search finds all its mails."""
    return f"Living Forest {reader.view['id']}" + (f": {wanted}" if wanted else "")


def ready(reader: Reader, orders: str, detail: str = "") -> Item:
    orders = as_typed(orders)
    if reader.reply_to is None:
        return Command(shlex.join(["forest", "play", "--game", reader.view["id"], orders]), detail)
    return Reply(orders, detail, mailto(reader.reply_to, subject(reader), orders) if reader.can_tap else None)


def account_subject(season: str | None = None) -> str:
    return f"Living Forest {season}" if season else "Living Forest"


def ready_for_account(reader: AccountReader, season: str | None, orders: str, detail: str = "") -> Reply:
    orders = as_typed(orders)
    tappable = reader.reply_to if reader.can_tap else None
    return Reply(orders, detail, tappable and mailto(tappable, account_subject(season), orders))


def as_typed(orders: str) -> str:
    """`orders` may be in English or in the reader's language, and may end in a `say:`."""
    orders, say, said = names.plain(orders).partition("say:")
    return " ".join(filter(None, (names.order(orders).strip(), say and f"{names.word('say')}:{said}")))


def mailto(address: str, answered: str, orders: str) -> str:
    return (
        f"mailto:{quote(address, safe='@')}?subject={quote('Re: ' + answered, safe='')}&body={quote(orders, safe='')}"
    )


def what_it_is() -> str:
    return _(
        "Living Forest is a board game for 2 to 4 players. You push your luck drawing animals, then use what they "
        "give to plant trees, put out fires and gather flowers. Here it is played over days, a turn at a time."
    )


def other_language(language: str) -> str:
    return next(code for code in LANGUAGES if code != language)


def signing_in(email: str, url: str | None, *more: str) -> Command:
    if url is None:
        return Command(shlex.join(["forest", "login", email, *more]), _("on the machine that runs the service"))
    return Command(shlex.join(["forest", "login", email, "--url", url, *more]))


def readings(reader: Reader, outcome: ReplyOutcome) -> Part:
    rest = [ready(reader, outcome.rest, _("the rest of your reply, without that line"))] if outcome.rest else []
    return Part(_("If this is what you meant, send it"), [*(ready(reader, each) for each in outcome.likely), *rest])


def hinted(reader: Reader, outcome: ReplyOutcome) -> list[Item]:
    return [ready(reader, outcome.hinted, _("play the hint"))] if outcome.hinted else []


def in_the_other_language(reader: Reader) -> Part:
    """An invitation comes in its host's language, which its reader may not know."""
    other = other_language(current_language())
    with speaking(other):
        if reader.reply_to is None and reader.seat_url:
            return Part(
                "", [Link(_("In English: your invitation to Living Forest"), f"{reader.seat_url}?lang={other}")]
            )
        line = _("In English: you are invited to play the board game Living Forest. To accept, send this.")
        return Part("", [line, ready(reader, f"join; language {other}")])


def rematch(reader: Reader) -> Part:
    again = ready(reader, "rematch", _("the same players and options, in a new game"))
    return Part(_("Play again"), [*_next_level(reader), again])


def _next_level(reader: Reader) -> list[Item]:
    if not (suggested := levels.next_game(reader.view)):
        return []
    order, detail = f"new {bot(suggested.level)}", f"{bot(suggested.level)} {levels.manner(suggested.level)}"
    return [suggested.why, ready(reader, order, detail) if reader.reply_to else Command(f"forest {order}", detail)]


def bot(level: str = levels.FIRST_LEVEL) -> str:
    return f"bot:{levels.level_name(level)}"


def about_first_bot() -> str:
    return _("a game against the gentlest bot. {others} are stronger", others=_stronger_bots())


def _stronger_bots() -> str:
    return names.together([bot(level) for level in levels.LEVELS[1:]])


def joining(reader: Reader) -> Part:
    if reader.reply_to is None:
        game = reader.view["id"]
        answers = [Command(f"forest {answer} {game}") for answer in ("join", "decline")]
        return Part(_("Sign in, then join or decline"), [signing_in(reader.email, reader.base_url), *answers])
    return Part(
        _("Reply with one word"),
        [
            ready(reader, "join", _("take your seat, and get the rules in one short mail")),
            ready(reader, "decline", _("not this time")),
            *about_replies(has_name=reader.has_name),
        ],
    )


def about_replies(*, has_name: bool) -> list[str]:
    naming = _(
        'The others will see the name that your mail is sent with. To choose another, reply "{example}".',
        example=names.order("name Ana; join"),
    )
    return [_("You need no account and no app: your replies are your moves."), *([] if has_name else [naming])]


def in_lobby(reader: Reader) -> list[Part]:
    view, game = reader.view, reader.view["id"]
    if not view["you"]["joined"]:
        return [joining(reader)]
    if not view["you"]["is_host"]:
        leaving = ready(reader, "decline", _("leave the table"))
        return [Part("", [_("You get a mail when the game begins."), *_about_listing(view), leaving])]
    seats, is_rated, items = view["seats"], view["options"]["rated"], _about_listing(view)
    if sum(seat["joined"] for seat in seats) > 1:
        items.append(ready(reader, f"start {game}", _("begin now, with those who have joined")))
    if len(seats) < max(PLAYER_COUNTS) and is_rated:
        items.append(_('To ask someone, send "{order}" and a name or an address.', order=names.word("invite")))
    elif len(seats) < max(PLAYER_COUNTS):
        detail = _("seat a bot. {others} are stronger. A name or an address works too", others=_stronger_bots())
        items.append(ready(reader, f"invite {bot()}", detail))
    for seat in seats:
        if not seat["joined"] and is_rated:
            detail = _("free the seat of {name}", name=names.plain(seat["name"]))
            items.append(ready(reader, f"replace {seat['number']}", detail))
        elif not seat["joined"]:
            detail = _("a bot in place of {name}. A name or an address works too", name=names.plain(seat["name"]))
            items.append(ready(reader, f"replace {seat['number']} with {bot()}", detail))
    items.append(ready(reader, f"cancel {game}", _("call the game off")))
    link = view["invite_url"] if reader.base_url else None
    passing = [Part("", [Link(_("Whoever has this link can take an open seat"), link)])] if link else []
    return [*passing, Part(_("Wait, or change the table"), items)]


def _about_listing(view: View) -> list[Item]:
    if not (view["listed"] and view["open_seats"]):
        return []
    order = names.order(f"sit {view['id']}")
    return [_('This table is listed in the lobby, so any member can take a seat with "{order}".', order=order)]


def its_season(reader: Reader) -> Part:
    if not (season := reader.view["season"]):
        return Part("", [])
    title = names.plain(reader.view["title"] or season)
    link = [Link(_("Open the season in your browser"), reader.season_url)] if reader.season_url else []
    asking = [ready(reader, f"season {season}", _("its standings and games"))] if reader.reply_to or not link else []
    return Part("", [_('This game belongs to the season "{title}".', title=title), *link, *asking])


def own_table(reader: Reader) -> list[Item]:
    if reader.reply_to:
        return [ready(reader, f"new {bot()}", about_first_bot())]
    return [Link(_("Set a table of your own"), f"{reader.base_url}/")] if reader.base_url else []


def for_turn(reader: Reader, *, first: bool) -> list[Part]:
    return _drawing(reader, first) if reader.view["phase"] == "draw" else _acting(reader)


def planning(reader: Reader) -> list[Part]:
    """For a reader whose action turn is still to come in this round."""
    plans = [ready(reader, plan) for plan in plans_in_time(reader.view)]
    why = _(
        "Send a plan now, and it is played when your turn comes, so nobody waits for you. "
        "If it no longer fits by then, you are asked as usual."
    )
    return [Part(_("Plan your turn"), [why, *plans, _about_or()])] if plans else []


def drawing_ahead(reader: Reader) -> list[Part]:
    """For an answer. Once it shows a line, its address takes plain draws."""
    view = reader.view
    if not (choices := ahead.choices(view)):
        return []
    if not line_ahead(view):
        return [
            Part(_("Draw ahead"), [ahead.invitation(), *(ready(reader, each.name, each.detail) for each in choices)])
        ]
    return [Part(_("Your options"), [*_how(reader), *(ready(reader, each.example, each.detail) for each in choices)])]


def at_any_time(reader: Reader) -> Part:
    if reader.reply_to is None:
        return Part("", [Command(f"forest status --game {reader.view['id']}", _("the table as it stands"))])
    words = {word: names.word(word) for word in ("status", "games", "rules", "help", "say")}
    text = _(
        'At any time, reply "{status}", "{games}", "{rules}" or "{help}". To talk to the table, start a line with '
        '"{say}:", colon included.',
        **words,
    )
    return Part("", [text, *stopping(reader)])


def stopping(reader: Reader | AccountReader) -> list[str]:
    """For a mail that can have no link to do it."""
    if reader.base_url or reader.reply_to is None:
        return []
    return [_('To stop these mails, reply "{order}".', order=names.order("notify off"))]


def blocking_host(reader: Reader) -> list[Command]:
    return blocking(reader.host) if reader.reply_to else []


def blocking(name: str) -> list[Command]:
    if {";", '"'} & set(name):  # only the pages can block such a name
        return []
    order = f'{names.word("block")} "{names.plain(name)}"'  # in quotes, no name is taken for prose
    return [Command(order, _("Reply with this to get no more invitations from this player."))]


def _how(reader: Reader) -> list[str]:
    if reader.reply_to is None:
        return []
    how = _("Reply with one of these, or with your own orders, on the first line.")
    if reader.can_tap:
        how = _("Tap or copy one of these, or reply with your own orders on the first line.")
    if reader.view["options"]["rated"]:
        return [how]
    return [how + " " + _('For advice, reply "{hint}".', hint=names.word("hint"))]


def _drawing(reader: Reader, first: bool) -> list[Part]:
    view = reader.view
    singles = options(view)
    can_draw = any(option.name == "draw" for option in singles)
    risk = view["you"]["odds"]["bust"] * 100
    offers = []
    if can_draw and not risk:
        offers += [
            ready(reader, "draw safe; stop", _("draw while there is no risk, then close your line")),
            ready(reader, "draw safe", _("draw while there is no risk, then see your cards and decide")),
        ]
    if can_draw and risk <= MILD_RISK:
        detail = _("draw while the risk is at most {risk}%, then close your line", risk=MILD_RISK)
        offers.append(ready(reader, f"draw risk {MILD_RISK}; stop", detail))
    offers += [ready(reader, option.example, option.detail) for option in singles]
    if not first or view["you"]["auto"] or not can_draw:
        return [Part(_("Your options"), [*_how(reader), *offers])]
    by_hand = _("Two mails a round, one to draw and one to act, and one more each time you leave your line open.")
    return [
        Part(_("Either draw by hand"), [by_hand, *_how(reader), *offers]),
        Part(
            _("Or draw with auto"),
            [
                _(
                    'One mail a round: your cards are drawn for you, and you only act. "{off}" ends it.',
                    off=names.order("auto off"),
                ),
                ready(reader, "auto draw safe; stop", _("never take a risk")),
                ready(
                    reader,
                    "auto draw safe; stop over 35",
                    _("be asked, in one more mail, whenever the risk is 35% or less"),
                ),
            ],
        ),
    ]


def _acting(reader: Reader) -> list[Part]:
    turns = whole_turns(reader.view)
    whole = [
        ready(
            reader,
            "; ".join([*turn.orders, *_then_ahead(reader.view, turn)]),
            _outcome(reader.view, turn),
        )
        for turn in turns
    ]
    about_ahead = [_about_ahead()] if any(_then_ahead(reader.view, turn) for turn in turns) else []
    singles = [
        ready(reader, option.example, f"{option.order}: {option.detail}" if option.has_choice else option.detail)
        for option in options(reader.view)
    ]
    closed = [Fact(why, names.word(verb)) for verb, why in why_not.closed_moves(reader.view).items()]
    joining_up = _('Join actions with ";". If your turn is not over after them, you are asked again.')
    return [
        Part(_("Your whole turn at once"), [*_how(reader), *whole, *about_ahead]),
        Part(_("Or choose your own actions"), [*singles, f"{joining_up} {_about_or()}"]),
        Part(_("Not open to you now"), [Facts(closed)] if closed else []),
    ]


def _then_ahead(view: View, turn: Turn) -> list[str]:
    """Whoever has a habit needs no order for it."""
    is_wanted = view["you"]["draws_ahead"] is None and not winners_now(turn.after)
    return [ahead.usual_order(view)] if is_wanted else []


def _about_ahead() -> str:
    return _(
        '"{ahead}" begins your next line at once, and the answer shows it, so that one sitting a round is enough. '
        'It ends your undo. "{always}" does it after every turn, and "{never}" leaves it out of these replies.',
        ahead=names.word("ahead"),
        always=names.order("ahead always"),
        never=names.order("ahead never"),
    )


def _outcome(view: View, turn: Turn) -> str:
    own = _("leaves you with {score}", score=_race_after(turn, own_seat(view)))
    losses = forecast.losses(view, (seat.score() for seat in turn.after.seats))
    return "; ".join([own, *(loss.removesuffix(".") for loss in losses)])


def _race_after(turn: Turn, seat: int) -> str:
    return table.race(turn.after.seats[seat].score())


def _about_or() -> str:
    return _(
        'With "{word}", the first that is legal is played: "{example}".',
        word=names.word("or"),
        example=names.order("extinguish max or fragment"),
    )
