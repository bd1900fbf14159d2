"""Everything that a player can do, done by REST, by `forest`, on a page and by mail."""

import json
import re
from collections.abc import Callable
from contextlib import nullcontext
from functools import cached_property
from typing import NamedTuple

import pytest

from livingforest_engine.orders.verbs import ORDERS
from livingforest_service.model.tables import attendance
from tests.client.shell import Shell
from tests.engine.positions import arrange
from tests.service import club, conftest
from tests.service.late_game import to_the_end
from tests.service.people import Correspondent, Phone, said_in
from tests.service.reviewed_games import reviewed_with
from tests.service.world import text_of
from tests.support.browser import serving
from tests.support.sweeps import sweep

world = conftest.world
NEW, HOOK = "new@example.org", "https://hooks.example.org/x"
CHANNELS = ("rest", "forest", "page", "mail")
SECRET = "A reply is vouched for by an address that a forwarded mail gives away, which is too little for this."


class Gap(NamedTuple):
    reason: str


class Stage:
    """One player, at hand in each channel, and a friend."""

    def __init__(self, world, folder):
        self.world, self.folder = world, folder
        self.me, self.friend, self.game, self.link = world.player("winter"), world.player("spring"), None, None
        self.listed = self.season = None
        self.mail = Correspondent(world, "winter")

    def sit(self, host, **body):
        view = host.post("/v1/games", **body).json
        self.game = self.me.game = self.friend.game = view["id"]
        self.link = view["invite_url"]

    @cached_property
    def phone(self):
        phone = Phone(self.world, "winter")
        phone.cookies.set_cookie("session-8000", self.world.service.store.users.add_token(self.user, is_browser=True))
        return phone

    @property
    def user(self):
        return self.world.service.store.users.by_email(self.me.email)

    @property
    def account(self):
        return self.me.get("/v1/me").json

    @property
    def games(self):
        return self.me.get("/v1/games").json["games"]

    def page(self, path=None):
        path = path and path.format_map(vars(self))
        return self.phone.open(path or (f"/games/{self.game}" if self.game else "/account"))

    def forest(self, *arguments):
        settings = {"FOREST_URL": self.world.service.settings.base_url, "FOREST_TOKEN": self.me.token}
        return Shell(self.folder, **settings | ({"FOREST_GAME": self.game} if self.game else {})).ok(*arguments)

    def reply(self, orders):
        """From the answer of the help address, so with no mail kept."""
        self.world.work()
        answer = self.mail.write()
        if self.game:
            answer = self.mail.tap(re.search(rf"mailto:\S+{self.game}\S+", text_of(answer))[0])
        answer = self.mail.reply(orders, answer)
        return said_in(answer) if answer else ""

    def code(self, address):
        return self.phone.code(address)

    def did(self, event):
        return event in [each["type"] for each in self.me.events()]


def nothing(stage):
    pass


def hosting(stage):
    stage.sit(stage.me, players=["spring", "summer@example.org"])
    stage.friend.play("join")


def invited(stage):
    stage.sit(stage.friend, players=["winter"])


def waiting(stage):
    stage.sit(stage.friend, players=["winter"], open_seats=1, options={"on_decline": "reopen"})
    stage.me.play("join")


def with_a_link(stage):
    stage.sit(stage.friend, open_seats=1)


def with_a_cup(stage):
    stage.friend.post("/v1/games", players=["winter"], title="Cup")


def drawing(stage):
    invited(stage)
    stage.me.play("join")


def drawn(stage):
    drawing(stage)
    stage.me.play("draw")


def stopped(stage):
    drawing(stage)
    stage.me.play("draw; stop")


def with_a_fragment(stage):
    drawn(stage)
    stage.world.edit(stage.game, lambda table: arrange(table.state, stage.me.view()["you"]["seat"], fragments=1))


def acting(*first):
    def set_up(stage):
        drawing(stage)
        if stage.me.view()["you"]["seat"]:  # whoever acts last would end the round by passing
            stage.world.edit(stage.game, lambda table: table.members.reverse())
        stage.world.to_actions([stage.me, stage.friend])
        seat = stage.me.view()["you"]["seat"]
        stage.world.edit(stage.game, lambda table: arrange(table.state, seat, sun=12, water=9, sprout=9, wind=7))
        for orders in first:
            stage.me.play(orders)

    return set_up


def replaced(stage):
    drawing(stage)
    stage.world.edit(stage.game, lambda table: attendance.hand_to_bot(table, table.numbered(1), "replaced"))


def over(stage):
    drawing(stage)
    to_the_end(stage.world, stage.game)


def reviewed(stage):
    over(stage)
    reviewed_with(stage.me, [])


def away(stage):
    stage.me.post("/v1/me/orders", orders="away 7d")


def blocking(stage):
    stage.me.post("/v1/me/orders", orders="block spring")


def muted(stage):
    stage.me.patch(notices={"mail": "none"})


def with_two_tokens(stage):
    stage.other = stage.world.player("winter")
    stage.other_id = next(each["id"] for each in stage.other.get("/v1/tokens").json["tokens"] if each["current"])


def with_an_open_table(stage):
    stage.listed = club.open_table(stage.friend, title="Cup")


def with_a_rated_game(stage):
    club.finish(stage.world, club.game_of(stage.friend, stage.me, rated=True), "spring")


def with_a_season(is_mine, joining):
    def set_up(stage):
        players = [stage.friend, stage.world.player("summer"), stage.world.player("autumn") if is_mine else stage.me]
        organiser = stage.me if is_mine else stage.friend
        stage.season = club.season_of(organiser, players, joining=players[:joining])[-8:]

    return set_up


def season_has(key, value):
    return lambda stage, _: stage.me.get(f"/v1/seasons/{stage.season}").json[key] == value


def season_step(step, set_up, is_done, label, route=None):
    rest = call("POST", f"/v1/seasons/{{season}}/{route or step}")
    return order(f"season {step} {{season}}", set_up, is_done, tap(label, at="/seasons/{season}"), rest=rest)


def csv_by_mail(stage):
    club.play_season(stage.world, stage.me, f"/v1/seasons/{stage.season}")
    stage.world.work()
    return next(stage.me.mails[-1].iter_attachments()).get_content()


class Ability(NamedTuple):
    set_up: Callable
    is_done: Callable  # of the stage, and of what the player was shown
    rest: Callable | Gap
    forest: Callable | Gap
    page: Callable | Gap
    mail: Callable | Gap


def tap(*labels, at=None, **fields):
    def on_page(stage):
        phone = stage.page(at)
        for label in labels[:-1]:
            phone.tap(label)
        return phone.tap(labels[-1], **fields).text

    return on_page


def shown(at=None):
    return lambda stage: stage.page(at).text


def call(method, path, **body):
    return lambda stage: stage.me.request(method, path.format_map(vars(stage)), json=body or None).text


def command(*words):
    return lambda stage: stage.forest(*(word.format_map(vars(stage)) for word in words))


def reply(text):
    return lambda stage: stage.reply(text.format_map(vars(stage)))


def order(text, set_up, is_done, page, **otherwise):
    """An order is a message by REST and by mail, and a command of `forest`."""

    def by_rest(stage):
        path = f"/v1/games/{stage.game}/orders" if stage.game else "/v1/me/orders"
        return stage.me.post(path, orders=text.format_map(vars(stage))).text

    usual = Ability(set_up, is_done, by_rest, command(*text.replace(":", "").split()), page, reply(text))
    return usual._replace(**otherwise)


def did(event):
    return lambda stage, _: stage.did(event)


def saw(text):
    return lambda stage, seen: text.format_map(vars(stage)) in seen


def account_has(key, value):
    return lambda stage, _: (stage.account | stage.account["notices"])[key] == value


def view_has(test):
    return lambda stage, _: test(stage.me.view())


def pick(verb, **fields):
    def on_page(stage):
        phone = stage.page()
        return phone.tap("Play it now", form=f"pick-{verb}", **fields).text

    return on_page


def sign_in_by_rest(stage):
    stage.world.anyone.post("/v1/login", email=NEW)
    stage.world.anyone.post("/v1/tokens", email=NEW, code=stage.code(NEW), name="new")


def sign_in_by_forest(stage):
    shell = Shell(stage.folder, "new", FOREST_URL=stage.world.service.settings.base_url)
    shell.ok("login", NEW)
    shell.ok("login", NEW, "--name", "new", "--code", stage.code(NEW))


def sign_in_by_mail(stage):
    (newcomer := Correspondent(stage.world, "new")).write()
    newcomer.reply("name new")


def token_by_rest(stage):
    stage.world.anyone.post("/v1/login", email=stage.me.email)
    stage.world.anyone.post("/v1/tokens", email=stage.me.email, code=stage.code(stage.me.email))


def token_by_forest(stage):
    shell = Shell(stage.folder, FOREST_URL=stage.world.service.settings.base_url)
    shell.ok("login", shell.email)
    shell.ok("login", shell.email, "--code", stage.code(shell.email))


def move_by_rest(stage):
    stage.me.post("/v1/me/address", email=NEW)
    stage.me.request("PUT", "/v1/me/address", json={"code": stage.code(NEW)})


def move_by_forest(stage):
    stage.forest("address", NEW)
    stage.forest("address", "--code", stage.code(NEW))


def move_on_page(stage):
    stage.page().tap("Mail a code there", email=NEW).tap("Change my address", code=stage.code(NEW))


def scripts_tokens(stage):
    return [each for each in stage.me.get("/v1/tokens").json["tokens"] if each["kind"] == "script"]


def has_table(players, **facts):
    def is_done(stage, _):
        views = [stage.me.get(f"/v1/games/{game['id']}").json for game in stage.games]
        return any(
            sorted(seat["name"] for seat in view["seats"]) == players
            and facts.items() <= (view | view["options"]).items()
            for view in views
        )

    return is_done


ABILITIES = {
    "sign up": Ability(
        nothing,
        lambda stage, _: stage.world.service.store.users.by_name("new"),
        sign_in_by_rest,
        sign_in_by_forest,
        lambda stage: Phone(stage.world, "new").sign_up(),
        sign_in_by_mail,
    ),
    "name": order("name Ana", nothing, account_has("name", "Ana"), tap("Save", name="Ana")),
    "language": order("language es", nothing, account_has("language", "es"), tap("Save", language="es")),
    "timezone": order(
        "timezone Asia/Tokyo", nothing, account_has("time_zone", "Asia/Tokyo"), tap("Save", time_zone="Asia/Tokyo")
    ),
    "quiet": order(
        "quiet 23:00-07:00",
        nothing,
        account_has("quiet", "23:00-07:00"),
        tap("Save", quiet="on", quiet_from="23:00", quiet_to="07:00"),
        forest=command("quiet", "23:00-07:00"),
    ),
    "notify": order("notify reveal", nothing, account_has("reveal", True), tap("Save", reveal="on")),
    "turn mail off": order("notify off", nothing, account_has("mail", "none"), tap("Save", mail=None)),
    "turn mail on": order("notify turn", muted, account_has("mail", "turn"), tap("Save", mail="on")),
    "away": order(
        "away until 2027-01-20",
        nothing,
        account_has("away_until", "2027-01-20T23:59:59Z"),
        tap("Go away", until="2027-01-20"),
    ),
    "back": order("back", away, account_has("away_until", None), tap("I am back")),
    "block": order("block spring", nothing, account_has("blocked", ["spring"]), tap("Block", block="spring")),
    "block at a table": order("block spring", drawing, account_has("blocked", ["spring"]), tap("Block spring")),
    "unblock": order("unblock spring", blocking, account_has("blocked", []), tap("Unblock")),
    "set a webhook": Ability(
        nothing,
        lambda stage, _: HOOK in str(stage.account),
        call("PATCH", "/v1/me", notices={"webhook": {"url": HOOK}}),
        command("me", "--webhook", HOOK),
        tap("Save", url=HOOK),
        Gap(SECRET),
    ),
    "change address": Ability(
        nothing,
        account_has("email", NEW),
        move_by_rest,
        move_by_forest,
        move_on_page,
        Gap("A reply from the new address brings a link that does it. Both proofs meet on its page."),
    ),
    "make a token": Ability(
        nothing,
        lambda stage, _: len(scripts_tokens(stage)) == 2,
        token_by_rest,
        token_by_forest,
        tap("Make a token"),
        Gap(SECRET),
    ),
    "revoke a token": Ability(
        with_two_tokens,
        lambda stage, _: stage.other.get("/v1/me").status_code == 401,
        lambda stage: stage.me.request("DELETE", f"/v1/tokens/{stage.other_id}"),
        lambda stage: stage.forest("tokens", "revoke", stage.other_id),
        lambda stage: stage.page().tap("Revoke", form=f"token-{stage.other_id}"),
        Gap(SECRET),
    ),
    "revoke links": Ability(
        nothing,
        lambda stage, _: stage.user.revocations,
        call("DELETE", "/v1/me/links"),
        command("me", "--revoke-links"),
        tap("Revoke my mailed links"),
        Gap(SECRET),
    ),
    "export": Ability(
        drawing,
        lambda stage, seen: seen and json.loads(seen)["games"][0]["view"]["id"] == stage.game,
        call("GET", "/v1/me/export"),
        command("account", "export"),
        lambda stage: stage.page("/account").tap("Download").page.text,
        Gap("It can be larger than a mail. The sign-in mail's button leads to it."),
    ),
    "delete the account": Ability(
        nothing,
        lambda stage, _: stage.user is None,
        call("DELETE", "/v1/me"),
        command("account", "delete", "winter"),
        tap("Delete my account", confirm_name="winter"),
        Gap(SECRET),
    ),
    "new": order(
        "new bot",
        nothing,
        has_table(["bot", "winter"]),
        tap("Play the expert bot", at="/"),
        rest=call("POST", "/v1/games", players=["bot"]),
    ),
    "new, with friends and options": order(
        f"new spring {NEW} turn_limit=1d",
        nothing,
        has_table([NEW, "spring", "winter"], turn_limit="1d"),
        tap("New game", "Set the table", at="/", player=["spring", NEW], turn_limit="1d"),
        forest=command("new", "spring", NEW, "--turn-limit", "1d"),
    ),
    "open seats": order(
        "new open_seats=2",
        nothing,
        has_table(["winter"], open_seats=2),
        tap("Set the table", at="/new", open_seats="2"),
        rest=call("POST", "/v1/games", open_seats=2),
        forest=command("new", "--open-seats", "2"),
    ),
    "take an open seat": Ability(
        with_a_link,
        has_table(["spring", "winter"]),
        lambda stage: stage.me.post(f"/v1/games/{stage.game}/join", invite=stage.link),
        command("join", "{link}"),
        lambda stage: stage.page(stage.link).tap("Join as winter"),
        Gap("The link is for a browser. The host gives the seat to an address with `invite`."),
    ),
    "join": order("join", invited, did("joined"), tap("Join the game"), rest=call("POST", "/v1/games/{game}/join")),
    "decline": order(
        "decline", invited, did("declined"), tap("Decline"), rest=call("POST", "/v1/games/{game}/decline")
    ),
    "leave a lobby": order(
        "decline",
        waiting,
        lambda stage, _: not stage.games,
        tap("Leave the table"),
        forest=command("decline", "{game}"),
    ),
    "invite": order(f"invite {NEW}", hosting, view_has(lambda view: NEW in str(view)), tap("Invite", player=NEW)),
    "seat a bot": order(
        "invite bot", hosting, view_has(lambda view: len(view["seats"]) == 4), tap("Seat a bot: expert")
    ),
    "replace": order(
        f"replace 2 with {NEW}",
        hosting,
        has_table([NEW, "spring", "winter"]),
        tap("Invite", form="replacing-2", player=NEW),
    ),
    "start": order("start {game}", hosting, did("round_began"), tap("Start now")),
    "cancel": order(
        "cancel {game}",
        hosting,
        did("cancelled"),
        tap("Cancel it for everyone"),
        rest=call("POST", "/v1/games/{game}/cancel"),
    ),
    "title": order("title Cup", hosting, view_has(lambda view: view["title"] == "Cup"), tap("Save", title="Cup")),
    "games": order("games", with_a_cup, saw("Cup"), shown("/"), rest=call("GET", "/v1/games")),
    "status": order(
        "status",
        drawn,
        lambda stage, seen: stage.me.seat()["line"][0] in seen,
        shown(),
        rest=call("GET", "/v1/games/{game}"),
    ),
    "see the choices": Ability(
        drawn,
        saw("stop"),
        call("GET", "/v1/games/{game}/moves"),
        command("moves"),
        lambda stage: stage.page().offers("Stop") * "stop",
        reply("status"),
    ),
    "see what happened": Ability(
        drawing, saw("joined"), call("GET", "/v1/games/{game}/events"), command("log"), shown(), reply("status")
    ),
    "draw": order("draw", drawing, did("drew"), tap("Draw")),
    "stop": order("stop", drawn, did("stopped"), tap("Stop")),
    "dismiss": order("dismiss", with_a_fragment, did("dismissed"), tap("Dismiss")),
    "fragment": order("fragment", acting(), did("took_fragment"), pick("fragment")),
    "attract": Ability(
        acting(),
        did("attracted"),
        lambda stage: stage.me.play(f"attract {a_card(stage)}"),
        lambda stage: stage.forest("attract", a_card(stage)),
        lambda stage: pick("attract", pick=a_card(stage))(stage),
        lambda stage: stage.reply(f"attract {a_card(stage)}"),
    ),
    "extinguish": order("extinguish 2", acting(), did("extinguished"), pick("extinguish", pick="2")),
    "plant": order("plant sun2 b2", acting(), did("planted"), pick("plant", pick="sun2", cell="b2")),
    "move": order("move 1", acting(), did("moved"), pick("move", pick="1")),
    "steal": order("steal fire", acting("move 6"), did("stole"), tap("Steal fire")),
    "skip": order("skip", acting("move 2"), did("skipped"), tap("Skip", "Play this")),
    "pass": order("pass", acting(), lambda stage, _: not stage.me.view()["your_turn"], tap("Pass", "Play this")),
    "undo": order("undo", acting("fragment"), did("undid"), tap("Undo")),
    "try an action out": Ability(
        acting(),
        lambda stage, seen: "fragment" in seen.lower() and not stage.did("took_fragment"),
        call("POST", "/v1/games/{game}/orders", orders="fragment", dry_run=True),
        command("fragment", "--dry-run"),
        tap("See the result", form="pick-fragment"),
        Gap("It would cost a mail each way. The turn mail gives the scores that its ready replies lead to."),
    ),
    "ahead": order(
        "ahead draw", acting("pass"), view_has(lambda view: view["you"]["ahead"]), tap("Send", typed="ahead draw")
    ),
    "auto": order("auto draw safe", stopped, view_has(lambda view: view["you"]["auto"]), tap("Never take a risk")),
    "plan": order(
        "plan fragment",
        stopped,
        view_has(lambda view: view["you"]["plan"]["action"]),
        tap("Send", typed="plan fragment"),
    ),
    "hint": order("hint", drawing, saw("Try "), tap("Hint")),
    "say": order("say: hello", drawing, did("said"), tap("Send", say="hello")),
    "nudge": order("nudge", stopped, did("nudged"), tap("Nudge")),
    "take a seat back": order("back", replaced, did("back"), tap("Take your seat back")),
    "resign": order("resign {game}", drawing, did("resigned"), tap("Resign")),
    "rematch": order("rematch", over, did("rematch"), tap("Play again")),
    "review": Ability(
        reviewed,
        saw("opinion"),
        call("GET", "/v1/games/{game}/review"),
        command("review"),
        shown(),
        reply("status"),
    ),
    "rules": order("rules", drawing, saw("Be the first"), shown()),
    "cards": order("cards", drawing, saw("platypus"), shown()),
    "help": order("help", drawing, saw("draw until"), shown()),
    "lobby": order("lobby", with_an_open_table, saw("Cup"), shown("/lobby"), rest=call("GET", "/v1/lobby")),
    "sit": order(
        "sit {listed}",
        with_an_open_table,
        has_table(["spring", "winter"]),
        tap("Take a seat", at="/lobby"),
        rest=call("POST", "/v1/games/{listed}/join"),
    ),
    "list a rated table": order(
        "new listed=yes rated=yes",
        nothing,
        has_table(["winter"], listed=True, rated=True),
        tap("Rated, for two", at="/lobby"),
        rest=call("POST", "/v1/games", open_seats=1, listed=True, options={"rated": True}),
        forest=command("new", "--listed", "--rated"),
    ),
    "ratings": order("ratings", with_a_rated_game, saw("1605"), shown("/ratings"), rest=call("GET", "/v1/ratings")),
    "player": order(
        "player spring",
        with_a_rated_game,
        saw("1605"),
        shown("/players/spring"),
        rest=call("GET", "/v1/players/spring"),
    ),
    "script": order("script on", nothing, account_has("script", True), tap("Save", script="on")),
    "set a season": order(
        f"season new spring {NEW}",
        nothing,
        lambda stage, _: stage.me.get("/v1/seasons").json["seasons"],
        tap("Invite the players", at="/seasons/new", players=f"spring\n{NEW}"),
        rest=call("POST", "/v1/seasons", players=["spring", NEW]),
    ),
    "list seasons": order(
        "season", with_a_season(False, 1), saw("Winter league"), shown("/seasons"), rest=call("GET", "/v1/seasons")
    ),
    "season": order(
        "season {season}",
        with_a_season(True, 3),
        saw("autumn"),
        shown("/seasons/{season}"),
        rest=call("GET", "/v1/seasons/{season}"),
    ),
    "join a season": season_step("join", with_a_season(False, 1), season_has("answer", "joined"), "Join"),
    "decline a season": season_step("decline", with_a_season(False, 1), season_has("answer", "declined"), "Decline"),
    "leave a season": season_step("leave", with_a_season(False, 3), season_has("answer", "left"), "Resign", "decline"),
    "start a season": season_step("start", with_a_season(True, 2), season_has("phase", "running"), "Start"),
    "cancel a season": season_step("cancel", with_a_season(True, 2), season_has("phase", "cancelled"), "Cancel"),
    "get the standings as CSV": Ability(
        with_a_season(True, 3),
        saw("name,games,wins,points"),
        call("GET", "/v1/seasons/{season}/standings.csv"),
        command("season", "{season}", "--csv"),
        lambda stage: stage.page("/seasons/{season}/standings.csv").page.text,
        csv_by_mail,
    ),
    "get a link for onlookers": Ability(
        drawing,
        saw("/watch/"),
        call("POST", "/v1/games/{game}/links"),
        command("open", "--watch"),
        lambda stage: stage.page().page.text,
        Gap("It is for a browser, and stands at the foot of the seat's page."),
    ),
    "get the record": Ability(
        over,
        saw('"deal"'),
        call("GET", "/v1/games/{game}/record"),
        command("export"),
        lambda stage: stage.page("/account").tap("Download").page.text,
        Gap("It is for `forest verify` and other programs."),
    ),
}


def a_card(stage):
    return stage.me.view()["reserve"][0][0]


@pytest.mark.parametrize(
    ("name", "channel"),
    sweep(
        [
            (name, channel)
            for name, ability in ABILITIES.items()
            for channel in CHANNELS
            if not isinstance(getattr(ability, channel), Gap)
        ],
        lambda name, channel: channel == CHANNELS[[*ABILITIES].index(name) % len(CHANNELS)],
    ),
)
def test_a_player_can_do_everything_in_every_channel(world, tmp_path, name, channel):
    world.configure(FOREST_INBOUND_PORT=2525)
    with serving(world) if channel == "forest" else nullcontext():
        ability, stage = ABILITIES[name], Stage(world, tmp_path)
        ability.set_up(stage)
        assert not ability.is_done(stage, "")
        seen = getattr(ability, channel)(stage)
        assert ability.is_done(stage, seen), seen


def test_the_table_has_every_order_and_only_mail_has_gaps():
    assert ORDERS.keys() <= ABILITIES.keys()
    assert {
        channel for each in ABILITIES.values() for channel in each._fields if isinstance(getattr(each, channel), Gap)
    } == {"mail"}
