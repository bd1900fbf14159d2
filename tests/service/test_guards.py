"""A stranger can neither keep a player out nor pass for them."""

import unicodedata

import pytest

from livingforest_service.model.limits import HOUR, MINUTE
from tests.service.people import Phone, link_in
from tests.service.world import refusal


def ask(world, address):
    response = world.anyone.post("/v1/login", email=address)
    world.work()
    return response


def test_codes_for_other_spellings_use_up_none_of_a_players_and_flood_no_mailbox(world):
    bob = world.player("bob")
    for tag in range(8):
        assert ask(world, f"bob+{tag}@example.org").status_code == 202
        assert ask(world, "b.ob@example.org").status_code == (202 if tag < 5 else 429)
    assert len(world.mailbox.messages) == 10
    assert ask(world, bob.email).status_code == 202
    assert world.anyone.post("/v1/tokens", email=bob.email, code=Phone(world, "bob").code()).status_code == 201


def test_asking_to_move_to_a_players_address_uses_up_none_of_their_codes(world):
    bob, stranger = world.player("bob"), world.player("stranger")
    for _ in range(6):
        stranger.post("/v1/me/address", email=bob.email)
    assert ask(world, bob.email).status_code == 202


def test_the_latest_link_outlasts_guesses_and_the_limit_and_frees_the_limit(world):
    bob, phone = world.player("bob"), Phone(world, "bob")
    for _ in range(25):
        ask(world, bob.email)
    for guess in range(5):
        world.anyone.post("/v1/tokens", email=bob.email, code=f"0000000{guess}")
    assert world.anyone.post("/v1/tokens", email=bob.email, code=phone.code()).status_code == 401
    world.time += 10 * HOUR
    refused = ask(world, bob.email)
    assert refusal(refused) == (429, "rate_limited")
    assert "Open the link in the latest" in refused.json["detail"]
    assert phone.open(link_in(bob.mails[-2], "sign-in")).status == 404
    assert "bob" in phone.open(link_in(bob.mails[-1], "sign-in")).tap("Sign in").text
    assert ask(world, bob.email).status_code == 202


def test_a_link_works_until_the_next_is_mailed_and_otherwise_for_15_minutes(world):
    bob, phone = world.player("bob"), Phone(world, "bob")
    ask(world, bob.email)
    world.anyone.post("/v1/login", email=bob.email)
    assert phone.open(link_in(bob.mails[0], "sign-in")).status == 200
    world.work()
    assert [phone.open(link_in(mail, "sign-in")).status for mail in bob.mails] == [404, 200]
    world.time += 15 * MINUTE
    assert phone.open(link_in(bob.mails[1], "sign-in")).status == 404
    world.anyone.post("/v1/login", email=bob.email)
    assert phone.open(link_in(bob.mails[1], "sign-in")).status == 404


@pytest.mark.parametrize(("domain", "is_invited"), [("example.org", False), ("gmail.com", True)])
def test_other_dots_keep_no_newcomer_out(world, domain, is_invited):
    if is_invited:
        world.player("winter").post("/v1/games", players=[f"maria@{domain}"])
    for place in (1, 2, 3) * 2:
        ask(world, f"{'maria'[:place]}.{'maria'[place:]}@{domain}")
    ask(world, f"maria@{domain}")
    assert "code" in world.mailbox.to(f"maria@{domain}")[-1]["Subject"]


@pytest.mark.parametrize("step", [1, -1])
def test_a_name_with_its_own_address_is_answered_as_with_any_other(world, step):
    host, bob = world.player("winter"), world.player("bob")

    def seen(address):
        host.game = host.post("/v1/games", players=["bob", address][::step]).json["id"]
        bob.post(f"/v1/games/{host.game}/join")
        return [(seat["name"].replace(address, "address"), seat["joined"]) for seat in host.view()["seats"]]

    assert seen(bob.email) == seen("other@example.org")


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("bob\u034f", "U+034F"),
        ("bob\ufe0f", "U+FE0F"),
        ("b\u200bob", "printable"),
        ("b\u043eb", "U+043E"),
        ("\u0391na", "U+0391"),
        ("\u3164", "U+3164"),
        ("\u2800\u2800", "U+2800"),
        ("\u0301", "U+0301"),
        ("z" + "\u0336" * 9, "U+0336"),
        ("(deleted)", "reserved"),
        ("\uff08Deleted\uff09", "reserved"),
        ("\u0412\u041e\u0422", "reserved"),
        ("\u0440\u043e\u0440", "taken"),
        ("p0p", "taken"),
        ("\u1d18\u1d0f\u1d18", "taken"),
        ("\ufffc", "U+FFFC"),
        ("\U0001d41b\U0001d428\U0001d41b", "taken"),
    ],
)
def test_a_name_that_is_blank_reserved_or_in_disguise_is_refused(world, name, why):
    _bob, _pop, ana = map(world.player, ("bob", "pop", "player"))
    for response in (ana.patch(name=name), ana.post("/v1/me/orders", orders=f"name {name}")):
        assert response.status_code in (400, 422)
    assert why in ana.patch(name=name).json["detail"]


@pytest.mark.parametrize(
    "name", ["Íñigo", "Вера", "Ana Вера", "Σοφία", "Işık", "Nguyễn", "田中taro", "हिन्दी", "محمد", "Eva ❤️", "🦊", "bób"]
)
def test_names_in_any_alphabet_are_taken(world, name):
    world.player("bob")
    assert world.player("player").patch(name=name).json["name"] == name


def test_a_look_alike_holds_the_latin_name_until_it_is_given_up_and_is_not_invited_by_it(world):
    first, second = world.player("first"), world.player("second")
    first.patch(name="\u0440\u043e\u0440")
    assert "taken" in second.patch(name="pop").json["detail"]
    assert "Nobody is named" in second.post("/v1/games", players=["pop"]).json["detail"]
    first.patch(name="first")
    assert second.patch(name="pop").status_code == 200


def test_an_account_keeps_a_name_that_an_earlier_release_allowed(world):
    player, users = world.player("bob"), world.service.store.users
    users.update(users.by_name("bob").id, lambda user: user.apply({"name": "b\u043eb"}))
    assert player.patch(name="b\u043eb", language="es").json["language"] == "es"


def test_a_long_name_is_never_normalised(world, monkeypatch):
    player, accents, lengths, normalize = world.player("bob"), "a" + "\u0301\u0316" * 5000, [], unicodedata.normalize
    monkeypatch.setattr(unicodedata, "normalize", lambda form, text: lengths.append(len(text)) or normalize(form, text))
    assert refusal(world.anyone.post("/v1/tokens", email="a@example.org", code="1", name=accents)) == (422, "invalid")
    assert refusal(player.patch(name=accents)) == (422, "invalid")
    assert world.service.store.users.by_name(accents) is None
    assert max(lengths) <= 254
