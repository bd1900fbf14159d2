"""The table of orders. The parser, the guide, the commands of `forest` and both its completers are made from it."""

from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

from livingforest_engine import components as box
from livingforest_engine.language import LANGUAGES, N_


class Scope(Enum):
    """What an order acts on."""

    DRAW = "draw"  # your Help Line
    ACTION = "action"  # your action turn
    STANDING = "standing"  # the draw and action orders after it, which are not for now
    TABLE = "table"  # one game, outside its rules
    ACCOUNT = "account"  # all your games, so it needs none
    QUESTION = "question"  # nothing: it only asks
    NEW = "new"  # a game that does not exist yet
    CLUB = "club"  # an open table or a season, which it names


HEADINGS = {
    Scope.DRAW: N_("Drawing"),
    Scope.ACTION: N_("Actions"),
    Scope.STANDING: N_("One message a round"),
}
ANY_TIME = N_("At any time")
SETTING_UP = N_("Setting up a game")
THE_CLUB = N_("The club")

AFTER_DRAW = ("safe", "risk", "until", "dismiss")
AFTER_DISMISS = ("varans", "busts")
AFTER_NOTIFY = ("turn", "reveal", "confirm", "off")


class Entry(NamedTuple):
    spanish: str
    scope: Scope
    # For `forest VERB --help`. A verb whose command does more than send the order has no summary.
    summary: str = ""
    examples: tuple[str, ...] = ()
    # Lines of the guide, each an example with its meaning, under the scope's heading or else the one given.
    guide: Mapping[str, str] = {}
    heading: str = ""
    # For an order that is no move: by each reason for which its words are refused, the sentence.
    refusals: Mapping[str, str] = {}
    # For Tab in a shell: by a word of this order, the words that may come next.
    after: Mapping[str, tuple[str, ...]] = {}
    # For Tab at the prompt, which knows the legal moves: longer forms, and whether to offer the verb at all.
    phrases: tuple[str, ...] = ()
    is_prompted: bool = True
    # For a verb that is common in prose and in moves: the phrases, "English / Spanish", that make a statement this
    # order when it opens with one. Such a verb is no word of the vocabulary.
    openings: str = ""
    takes_text: bool = False  # the player's own, which ends only at a `;` or with its line
    longest_text: int = 1000  # after its opening: three of the longest addresses fit, with every option


ORDERS = {
    "draw": Entry(
        "robar",
        Scope.DRAW,
        "Draw cards into your Help Line.",
        ("draw", "draw safe", "draw risk 25", "draw until sun 8 or water 4"),
        guide={
            "draw": N_("one card"),
            "draw 3": N_("up to three cards, whatever the risk"),
            "draw safe": N_("while the next card cannot be your third solitary"),
            "draw risk 25": N_("while that chance is at most 25%"),
            "draw until sun 8 or covered": N_("safely, until you have 8 sun or enough water for the Fires"),
            "draw safe dismiss varans": N_("spending Fragments on Varans on the way"),
        },
        after={
            "draw": AFTER_DRAW,
            "safe": ("dismiss",),
            "until": (*box.ELEMENTS, "covered", "or", "and", "risk", "dismiss"),
        },
        phrases=(
            *(f"draw safe dismiss {what}" for what in AFTER_DISMISS),
            "draw risk",
            *(f"draw until {goal}" for goal in ("covered", *box.ELEMENTS)),
        ),
    ),
    "dismiss": Entry(
        "descartar",
        Scope.DRAW,
        "Spend a Fragment to remove the card just drawn.",
        ("dismiss",),
        guide={"dismiss": N_("spend a Fragment on the card just drawn")},
        after={"dismiss": AFTER_DISMISS},
    ),
    "stop": Entry(
        "parar",
        Scope.DRAW,
        "Close your Help Line.",
        ("stop", "stop over 35"),
        guide={
            "stop": N_("close your line, which a draw order never does for you"),
            "stop over 35": N_("stop only if the risk is over 35%"),
        },
        after={"stop": ("over",)},
        phrases=("stop over",),
    ),
    "fragment": Entry("fragmento", Scope.ACTION, "Take a Fragment.", ("fragment",)),
    "attract": Entry(
        "atraer",
        Scope.ACTION,
        "Spend sun on animals from the reserve.",
        ("attract wolf raven", "attract wolf or attract horse or fragment", "attract from wolf raven owl"),
        guide={
            "attract wolf raven": N_("the last card named is drawn first"),
            "attract from wolf raven": N_("each in turn that is still there and affordable"),
        },
        after={"attract": (*(name for pile in box.PILES for name in pile), "from", "or")},
    ),
    "extinguish": Entry(
        "apagar",
        Scope.ACTION,
        "Spend water on Fires, named by their values.",
        ("extinguish 2 3", "extinguish max"),
        guide={"extinguish max": N_("as many Fires as you can, or name their values")},
        after={"extinguish": ("max", "or")},
        phrases=("extinguish max",),
    ),
    "plant": Entry(
        "plantar",
        Scope.ACTION,
        "Spend sprout on a tree for a cell of your forest.",
        ("plant sun2 b2",),
        guide={"plant sun2 b2": N_("a tree and its cell")},
        after={"plant": tuple(box.TREES), **dict.fromkeys(box.TREES, (*box.CELLS, "or"))},
    ),
    "move": Entry(
        "mover",
        Scope.ACTION,
        "Spend wind on steps round the Circle.",
        ("move 2", "move 3 steal fire", "move to 4", "move to plant steal any fire or tree"),
        guide={
            "move 3 steal fire": N_("with a steal for each player jumped"),
            "move to 4; move to plant": N_("to that rock, or to the nearest with that bonus"),
            "move 3 steal any fire or tree": N_("for however many steals are owed"),
            "attract wolf or fragment": N_("the first that is legal"),  # `or` is no verb, and follows those it joins
        },
        after={"move": ("to", "steal", "or"), "to": tuple(dict.fromkeys(box.ROCK_BONUSES))},
        phrases=tuple(f"move to {bonus}" for bonus in dict.fromkeys(box.ROCK_BONUSES)),
    ),
    "steal": Entry(
        "quitar",
        Scope.ACTION,
        "Take a tile from a player whom you jumped.",
        ("steal fire", "steal any fire or tree"),
        after={"steal": (*box.TILE_KINDS, "any")},
        is_prompted=False,  # it follows its move
    ),
    "skip": Entry(
        "omitir",
        Scope.ACTION,
        "Decline the bonus action on offer.",
        ("skip",),
        guide={"skip": N_("decline a bonus action")},
    ),
    "pass": Entry("pasar", Scope.ACTION, "End your action turn.", ("pass",), guide={"pass": N_("end your turn")}),
    "ahead": Entry(
        "adelantar",
        Scope.STANDING,
        "Draw next round's Help Line now, once your actions are over.",
        ("ahead", "ahead draw", "ahead stop", 'ahead "draw risk 25; stop"', "ahead always"),
        guide={
            "ahead draw safe": N_("after your actions: begin next round's line now. It ends your `undo`"),
            "ahead draw; ahead stop": N_("go on with that line"),
            "ahead always; ahead never": N_("begin it after every turn, or stop being offered it"),
        },
        refusals={
            "needs_draws": N_("that takes draw orders, as in `ahead draw safe`, or `always`, `never` or `off`."),
            "action_under_ahead": N_("`ahead` takes only draw orders. Put your actions before it."),
        },
        after={"ahead": ("draw", "dismiss", "stop", "always", "never", "off")},
    ),
    "auto": Entry(
        "auto",
        Scope.STANDING,
        "Set your draw orders for this and every later round.",
        ('auto "draw safe; stop over 35"', "auto off"),
        guide={"auto draw safe; stop": N_("your draws, this round and every round")},
    ),
    "plan": Entry(
        "plan",
        Scope.STANDING,
        "Leave orders for when you are next asked.",
        ('plan "plant sun2 b2 or fragment; extinguish max"', "plan off"),
        guide={
            "plan plant sun2 b2 or fragment": N_("played once, when your turn comes"),
            "auto off; plan off": N_("forget them"),
        },
    ),
    "undo": Entry(
        "deshacer",
        Scope.TABLE,
        "Take back your last action.",
        ("undo",),
        guide={"undo": N_("take back your last action, if nothing has happened since")},
        heading=HEADINGS[Scope.ACTION],
    ),
    "say": Entry(
        "decir",
        Scope.TABLE,
        "Say something to the table.",
        ('say "Good luck; you will need it."',),
        guide={"say: ...": N_("the rest of the line goes to the table")},
        refusals={
            "needs_text": N_("that needs something to say, on the same line."),
            "say_too_long": N_("that takes at most {limit} characters."),
        },
    ),
    # The prompt answers these three itself.
    "status": Entry(
        "estado",
        Scope.QUESTION,
        guide={"status; rules; help": N_("the table, the rules, this list")},
        is_prompted=False,
    ),
    "help": Entry("ayuda", Scope.QUESTION, is_prompted=False),
    "rules": Entry("reglas", Scope.QUESTION, is_prompted=False),
    "language": Entry(
        "idioma",
        Scope.ACCOUNT,
        guide={N_("language es"): N_("play in Spanish")},
        after={"language": LANGUAGES},
        refusals={"needs_language": N_("the languages are `en` and `es`.")},
    ),
    "hint": Entry(
        "pista",
        Scope.QUESTION,
        "Get a good turn, ready to send, and the reason for it.",
        ("hint",),
        guide={"hint": N_("a good turn, and the reason for it")},
        is_prompted=False,
    ),
    "away": Entry(
        "ausente",
        Scope.ACCOUNT,
        "Stop your clocks in all your games.",
        ("away 7d", "away until 2027-08-20", "away 2w autopilot    # a bot plays"),
        guide={
            "away 7d; back": N_("stop your clocks in all your games, and start them again"),
            "away 7d autopilot": N_("have a bot play your turns meanwhile"),
        },
        refusals={"needs_absence": N_("say for how long, as in `away 7d` or `away until 2027-08-20`.")},
        is_prompted=False,
    ),
    "back": Entry(
        "volver",
        Scope.ACCOUNT,
        "End an absence, and take back any seat that you lost by running out of time.",
        ("back",),
        is_prompted=False,
    ),
    "nudge": Entry(
        "avisar",
        Scope.TABLE,
        "Remind those whom the game is waiting for.",
        ("nudge",),
        guide={"nudge; rematch": N_("remind whoever is slow, or play again")},
        is_prompted=False,
    ),
    "rematch": Entry("revancha", Scope.TABLE, is_prompted=False),
    "resign": Entry(
        "abandonar",
        Scope.TABLE,
        guide={"resign ID": N_("hand your seat in the game with that id to a bot")},
        refusals={
            "needs_game": N_(
                "to resign, name the game by its id, which is in each mail's subject and in your list of games."
            )
        },
        is_prompted=False,
    ),
    "notify": Entry(
        "notificar",
        Scope.ACCOUNT,
        "Choose which mails you get.",
        ("notify reveal", "notify confirm off", "notify off"),
        guide={
            "notify reveal": N_("also a mail at each reveal, to answer with a plan"),
            "notify confirm": N_("an answer to every reply"),
            "notify off; notify turn": N_("no mail, or one for each turn"),
        },
        after={"notify": AFTER_NOTIFY},
        refusals={"needs_notice": N_("that needs `turn`, `reveal` or `confirm`, with `off` to stop it.")},
        is_prompted=False,
    ),
    "join": Entry("aceptar", Scope.TABLE, guide={"join; decline": N_("answer an invitation")}, is_prompted=False),
    "decline": Entry("rechazar", Scope.TABLE, is_prompted=False),
    "games": Entry(
        "partidas",
        Scope.QUESTION,
        guide={"games": N_("your games, and which of them wait for you")},
        is_prompted=False,
        openings="games, my games / partidas, mis partidas",
    ),
    "cards": Entry(
        "cartas",
        Scope.QUESTION,
        guide={"cards": N_("what each animal and tree costs and gives")},
        is_prompted=False,
        openings="cards / cartas",
    ),
    "name": Entry(
        "nombre",
        Scope.ACCOUNT,
        "Choose the name that other players see.",
        ("name Ana", "name Ana Pérez"),
        guide={"name Ana": N_("the name that others see. By mail, on the first line")},
        refusals={"needs_name": N_("that needs your name on the same line, as in `name Ana`.")},
        is_prompted=False,
        openings="name / nombre",
        takes_text=True,
    ),
    "timezone": Entry(
        "zona horaria",
        Scope.ACCOUNT,
        "Set the time zone of your deadlines and quiet hours.",
        ("timezone Europe/Madrid", "timezone New York"),
        guide={"timezone Europe/Madrid": N_("for your deadlines and quiet hours")},
        refusals={"needs_zone": N_("that needs a zone or its city, as in `time zone Europe/Madrid`.")},
        is_prompted=False,
        openings="timezone, time zone / zona horaria, huso horario",
        takes_text=True,
    ),
    "quiet": Entry(
        "silencio",
        Scope.ACCOUNT,
        "Set the hours in which you are sent nothing.",
        ("quiet 22:00-08:00", "quiet 10pm to 8am", "quiet off"),
        guide={"quiet 22:00-08:00; quiet off": N_("no mail in those hours, or mail at any hour")},
        refusals={
            "needs_hours": N_(
                "that needs two different times of day, as in `quiet 22:00-08:00` or `quiet 10pm to 8am`, or `off`."
            )
        },
        after={"quiet": ("off",)},
        is_prompted=False,
        openings="quiet, quiet hours / silencio, horas de silencio",
    ),
    "block": Entry(
        "bloquear",
        Scope.ACCOUNT,
        "Get no chat or invitation from a player, who is not told.",
        ("block Ana", "block Ana Pérez"),
        guide={"block Ana; unblock Ana": N_("no chat or invitation from that player, or allow them again")},
        refusals={"needs_blocked": N_("that needs a player's name on the same line, as in `block Ana`.")},
        is_prompted=False,
        openings="block / bloquear",
        takes_text=True,
    ),
    "unblock": Entry(
        "desbloquear",
        Scope.ACCOUNT,
        "Get a blocked player's chat and invitations again.",
        ("unblock Ana",),
        refusals={"needs_unblocked": N_("that needs a player's name on the same line, as in `unblock Ana`.")},
        is_prompted=False,
        openings="unblock / desbloquear",
        takes_text=True,
    ),
    "new": Entry(
        "nueva",
        Scope.NEW,
        guide={"new Ana luis@example.org bot": N_("a game with these players. By mail, on the first line")},
        heading=SETTING_UP,
        refusals={
            "needs_players": N_("say whom to play, by name or address, as in `new bot` or `new Ana luis@example.org`."),
            "no_such_option": N_('"{word}" sets no option. Write one as in `turn_limit=2d`. They are: {options}.'),
        },
        is_prompted=False,
        openings="new, new game / nueva, nuevo, nueva partida, nuevo juego, partida nueva",
        takes_text=True,
    ),
    "invite": Entry(
        "invitar",
        Scope.TABLE,
        "Add a player to a game that you host, before it starts.",
        ("invite bot", "invite ana@example.org", "invite Ana Pérez"),
        guide={"invite bot": N_("as its host, add a bot, a name or an address")},
        heading=SETTING_UP,
        refusals={
            "needs_guest": N_("that needs a name, an address or `bot`, as in `invite ana@example.org`."),
            "one_guest": N_("name one player at a time, as in `invite bot; invite ana@example.org`."),
        },
        after={"invite": ("bot",)},
        is_prompted=False,
        openings="invite / invitar, invita",
        takes_text=True,
    ),
    "replace": Entry(
        "sustituir",
        Scope.TABLE,
        "Give a seat to someone else, or free it, before a game that you host starts.",
        ("replace 2 with bot", "replace ana@example.org with Luis", "replace Ana    # frees the seat"),
        guide={"replace Ana with bot": N_("give that seat to another. Name no other, and the seat is freed")},
        heading=SETTING_UP,
        refusals={"needs_seated": N_("say whose seat, and who takes it if anyone does, as in `replace Ana with bot`.")},
        is_prompted=False,
        openings="replace / sustituir, sustituye, reemplazar",
        takes_text=True,
    ),
    "title": Entry(
        "título",
        Scope.TABLE,
        "Give a title to a game that you host.",
        ("title Friday league", "title off"),
        guide={"title Copa 2027; title off": N_("give the game a title, or none")},
        heading=SETTING_UP,
        refusals={"needs_title": N_("that needs a title on the same line, as in `title Friday league`, or `off`.")},
        is_prompted=False,
        openings="title / título",
        takes_text=True,
    ),
    "start": Entry(
        "empezar",
        Scope.TABLE,
        guide={"start ID": N_("begin the game with that id, with those who have joined")},
        heading=SETTING_UP,
        refusals={
            "needs_game_to_start": N_(
                "to start a game or a season, name it by its id, which is in each mail's subject."
            ),
        },
        is_prompted=False,
        openings="start, start game, start the game / empezar, empezar partida, empezar la partida, comenzar",
    ),
    "cancel": Entry(
        "cancelar",
        Scope.TABLE,
        guide={"cancel ID": N_("call off the game with that id, before it starts")},
        heading=SETTING_UP,
        refusals={
            "needs_game_to_cancel": N_(
                "to cancel a game or a season, name it by its id, which is in each mail's subject. "
                "`undo` takes back an action."
            ),
        },
        is_prompted=False,
        openings="cancel, cancel game, cancel the game / cancelar, cancelar partida, cancelar la partida",
    ),
    "lobby": Entry(
        "mesas",
        Scope.QUESTION,
        guide={"lobby": N_("the open tables. `new listed=yes rated=yes` opens a rated one of your own")},
        heading=THE_CLUB,
        is_prompted=False,
        openings="lobby / mesas, mesas abiertas",
    ),
    "sit": Entry(
        "sentarse",
        Scope.CLUB,
        guide={"sit ID": N_("take a seat at the open table with that id")},
        heading=THE_CLUB,
        refusals={"needs_game_to_sit": N_("to take a seat, name the table by its id. `lobby` lists the open tables.")},
        is_prompted=False,
        openings="sit, sit at / sentarse, sentarse en, sentarme, sentarme en",
    ),
    "ratings": Entry(
        "clasificación",
        Scope.QUESTION,
        guide={"ratings; ratings scripts": N_("the ratings of people, or of scripts")},
        heading=THE_CLUB,
        refusals={"needs_ranking": N_("send `ratings` or `ratings scripts`. For one member, send `player Ana`.")},
        is_prompted=False,
        openings="ratings, standings / clasificación",
    ),
    "player": Entry(
        "jugador",
        Scope.QUESTION,
        guide={"player Ana; player": N_("that member's record, or your own")},
        heading=THE_CLUB,
        is_prompted=False,
        openings="player / jugador, jugadora",
        takes_text=True,
    ),
    "script": Entry(
        "programa",
        Scope.ACCOUNT,
        guide={"script on; script off": N_("mark your account as played by a script, which is ranked apart, or not")},
        heading=THE_CLUB,
        refusals={"needs_switch": N_("send `script on` if a script plays for your account, or else `script off`.")},
        is_prompted=False,
        openings="script / programa",
    ),
    "season": Entry(
        "temporada",
        Scope.CLUB,
        guide={
            "season; season ID": N_("your seasons, or the standings and games of one"),
            "season join ID; season decline ID": N_("answer an invitation to a season"),
            "season leave ID": N_("leave it, and lose your games in it"),
            N_("season new Winter league: me, Ana, luis@example.org"): N_(
                "organise one. Add options as in `table_size=3 games_each=4 rated=yes`"
            ),
            "season start ID; season cancel ID": N_(
                "as its organiser, begin with those who have joined, or call it off"
            ),
        },
        heading=THE_CLUB,
        refusals={
            "needs_season": N_(
                "name the season by its id, as in `season ID` or `season join ID`. `season` lists yours, and "
                "`season new` sets one."
            ),
            "needs_entrants": N_(
                "give a title, a colon and the players, as in `season new Winter league: me, Ana, luis@example.org`."
            ),
        },
        is_prompted=False,
        openings="season, seasons, my seasons / temporada, temporadas, mis temporadas",
        takes_text=True,
        longest_text=4000,  # for 40 players
    ),
}


def verbs_in(*scopes: Scope) -> tuple[str, ...]:
    return tuple(verb for verb, entry in ORDERS.items() if entry.scope in scopes)


VERBS = tuple(verb for verb, entry in ORDERS.items() if not entry.openings)  # those that are verbs wherever they stand
DRAWING_VERBS = verbs_in(Scope.DRAW)
ACTION_VERBS = verbs_in(Scope.ACTION)
GAME_VERBS = (*DRAWING_VERBS, *ACTION_VERBS)
STANDING_VERBS = verbs_in(Scope.STANDING)
CLUB_VERBS = tuple(verb for verb, entry in ORDERS.items() if entry.heading == THE_CLUB)
# They reach beyond one seat.
NEED_ACCOUNT = tuple(dict.fromkeys((*verbs_in(Scope.ACCOUNT, Scope.NEW), "games", *CLUB_VERBS)))
