"""Accounts and their API tokens in Redis."""

from collections.abc import Callable, Iterator, Sequence
from hashlib import sha1
from itertools import islice
from typing import NamedTuple

from redis import exceptions

from livingforest_service import tokens
from livingforest_service.errors import Problem
from livingforest_service.model.limits import DAY
from livingforest_service.model.names import look_of, name_key, taken
from livingforest_service.model.user import User
from livingforest_service.model.work.names import Task, Work
from livingforest_service.store import codec, keys, rankings
from livingforest_service.store.client import Client, Pipeline, Transaction
from livingforest_service.store.keys import Erasure, Export, Key
from livingforest_service.store.queues import Queues
from livingforest_service.store.transactions import Values, transact, write
from livingforest_service.translation import _

TOKEN_ID_LENGTH = 12
READ_AT_ONCE = 1000
UNWANTED_SECONDS = 5 * 365 * DAY
TAKE_OVER_SECONDS = 5  # from the request that owes itself the work
_IN_A_BROWSER = ":browser"  # ends a digest, so that a cookie is no API token, nor the other way round

# The account behind a token and, if asked for, one more key, in a single round trip.
_IDENTIFY = f"""
local id = redis.call('GET', KEYS[1])
if not id then return {{}} end
return {{redis.call('GET', '{keys.USER.prefix}' .. id), KEYS[2] and redis.call('GET', KEYS[2]) or false}}
"""
_IDENTIFY_SHA = sha1(_IDENTIFY.encode(), usedforsecurity=False).hexdigest()


class Token(NamedTuple):
    id: str
    digest: str
    created: float

    @property
    def is_browser(self) -> bool:
        return self.digest.endswith(_IN_A_BROWSER)


class Users:
    def __init__(self, redis: Client, queues: Queues, now: Callable[[], float]) -> None:
        self._redis = redis
        self._queues = queues
        self._now = now

    def get(self, user_id: str | None) -> User | None:
        data = self._redis.get(keys.USER(user_id)) if user_id else None
        return codec.unpack_object(User, data) if data else None

    def several(self, user_ids: Sequence[str]) -> list[User]:
        """Those that still exist."""
        return self._stored_at(list(map(keys.USER, user_ids)))

    def every(self) -> Iterator[User]:
        """For a host's command: it reads the whole store."""
        found = iter({Key(key.decode()) for key in self._redis.scan_iter(keys.USER("*"), READ_AT_ONCE)})
        while step := list(islice(found, READ_AT_ONCE)):
            yield from self._stored_at(step)

    def scan(self, cursor: int) -> tuple[int, list[User]]:
        """A batch of accounts, and the cursor of the next, which is 0 after the last."""
        cursor, found = self._redis.scan(cursor, keys.USER("*"), READ_AT_ONCE)
        return cursor, self._stored_at([Key(key.decode()) for key in found])

    def by_email(self, email: str) -> User | None:
        return self._found_at(keys.EMAIL(email))

    def by_name(self, name: str) -> User | None:
        user = self._found_at(keys.NAME(key := name_key(name)))
        return user if user and name_key(user.name or "") == key else None

    def has_name_like(self, name: str, *, besides: str = "") -> bool:
        """Whether another account has this name, or one that looks the same."""
        owners = self._redis.mget(map(keys.NAME, {name_key(name), look_of(name)}))
        return any(owner and owner.decode() != besides for owner in owners)

    def by_token(self, token: str, game_id: str | None = None) -> tuple[User | None, bytes | None]:
        """The token's owner, and the stored table of a game."""
        wanted = [keys.TOKEN(tokens.hashed(token)), *([keys.TABLE(game_id)] if game_id else [])]
        try:  # by hand, since every request comes here, and a registered script imports two modules at each call
            found = self._redis.evalsha(_IDENTIFY_SHA, len(wanted), *wanted)
        except exceptions.NoScriptError:
            found = self._redis.eval(_IDENTIFY, len(wanted), *wanted)
        user, table = found or (None, None)
        return (codec.unpack_object(User, user) if user else None), table

    def by_browser(self, token: str) -> User | None:
        return self._found_at(keys.TOKEN(tokens.hashed(token) + _IN_A_BROWSER))

    def host(self) -> User | None:
        return self._found_at(keys.HOST())

    def note_host(self, user: User) -> None:
        self._redis.set(keys.HOST(), user.id)

    def at_address(self, email: str, locale: str) -> User:
        """The account at an address. If there is none, a nameless one is made, which its owner may sign in to."""

        def attempt(pipe: Transaction, read: Values) -> User:
            user_id, is_unwanted = read
            if user_id and (data := pipe.get(keys.USER(user_id.decode()))):
                return codec.unpack_object(User, data)
            user = User(tokens.new_id(12), email, created=self._now(), locale=locale)
            user.notices = {"mail": "none"} if is_unwanted else {}
            pipe.multi()
            pipe.delete(_unwanted(email))
            pipe.set(keys.USER(user.id), codec.pack_object(user)).set(keys.EMAIL(email), user.id).execute()
            return user

        return transact(self._redis, (keys.EMAIL(email), _unwanted(email)), attempt)

    def update(
        self, user_id: str, change: Callable[[User], None], owed: Work | None = None, steps: Sequence[str] = ()
    ) -> User:
        """Change an account, keeping names and addresses unique. `change` may run more than once.

        `owed` is from `following_work`, and is stored with its `steps`.
        """

        def attempt(pipe: Transaction, read: Values) -> User:
            if not (data := read[0]):
                raise Problem("unauthenticated", _("This account was deleted."))
            user = codec.unpack_object(User, data)
            before, ranking = lookups_of(user), rankings.key_of(user)
            change(user)
            rating = rankings.watched_rating(pipe, user_id) if rankings.key_of(user) != ranking else None
            for key in lookups_of(user) - before:
                pipe.watch(key)
                if pipe.exists(key):
                    raise taken(user.email if key == keys.EMAIL(user.email) else user.shown_name)
            pipe.multi()
            pipe.set(keys.USER(user_id), codec.pack_object(user))
            for key in before - lookups_of(user):
                pipe.delete(key)
            for key in lookups_of(user) - before:
                pipe.set(key, user_id)
            if rating:
                rankings.place(pipe, user, rating)
            if owed:
                self._owe(pipe, owed, steps)
            pipe.execute()
            return user

        return transact(self._redis, (keys.USER(user_id),), attempt)

    def exported_as_stored(self, user: User) -> dict[str, object]:
        """By the name of its family, each object of the account's that needs no other form."""
        families = [family for family in keys.FAMILIES if family.export is Export.AS_STORED]
        found = {family.name: self._redis.get(family(user.id)) for family in families}
        return {name: codec.unpack(data) for name, data in found.items() if data}

    def delete(self, user_id: str) -> Work:
        """Gives the work that is now owed, which takes the player out of their tables."""
        owed = following_work(user_id)

        def attempt(pipe: Transaction, read: Values) -> None:
            if data := read[0]:
                self._erase(pipe, codec.unpack_object(User, data), owed)
                pipe.execute()

        transact(self._redis, (keys.USER(user_id), keys.TOKENS_OF(user_id)), attempt)
        return owed

    def delete_unused(self, user_id: str, is_unused: Callable[[User], bool]) -> Work | None:
        """Unless it has a name, a suspension or a sign-in. A wish for no mail is kept, without the address."""

        def attempt(pipe: Transaction, read: Values) -> Work | None:
            user = codec.unpack_object(User, read[0]) if read[0] else None
            if (
                user is None
                or user.name
                or user.suspension
                or pipe.exists(keys.TOKENS_OF(user_id))
                or not is_unused(user)
            ):
                return None
            self._erase(pipe, user, owed := following_work(user_id))
            if not user.wants_mail:
                pipe.set(_unwanted(user.email), 1, ex=UNWANTED_SECONDS)
            pipe.execute()
            return owed

        watched = [family(user_id) for family in (keys.USER, keys.TOKENS_OF, keys.GAMES_OF, keys.SEASONS_OF)]
        return transact(self._redis, watched, attempt)

    def add_token(self, user: User, *, is_browser: bool = False) -> str:
        token = tokens.new_api_token()
        digest = tokens.hashed(token) + (_IN_A_BROWSER if is_browser else "")
        key, listing = keys.TOKEN(digest), keys.TOKENS_OF(user.id)
        write(self._redis, key, lambda pipe: pipe.set(key, user.id).zadd(listing, {digest: self._now()}))
        return token

    def tokens_of(self, user: User) -> list[Token]:
        stored = self._redis.zrange(keys.TOKENS_OF(user.id), 0, -1, withscores=True)
        return [Token(digest.decode()[:TOKEN_ID_LENGTH], digest.decode(), created) for digest, created in stored]

    def revoke(self, user: User, token: Token) -> None:
        key = keys.TOKEN(token.digest)
        write(self._redis, key, lambda pipe: pipe.delete(key).zrem(keys.TOKENS_OF(user.id), token.digest))

    def _owe(self, pipe: Pipeline, work: Work, steps: Sequence[str] = ()) -> None:
        self._queues.owe(pipe, work, self._now() + TAKE_OVER_SECONDS, self._now(), list(steps) or None)

    def _erase(self, pipe: Transaction, user: User, owed: Work) -> None:
        owned = [family(user.id) for family in keys.FAMILIES if family.erasure is Erasure.WITH_ACCOUNT]
        owned += [*lookups_of(user), *(keys.TOKEN(token.digest) for token in self.tokens_of(user))]
        pipe.multi()
        pipe.delete(*owned)
        rankings.remove(pipe, user.id)
        self._owe(pipe, owed)

    def _stored_at(self, wanted: Sequence[Key]) -> list[User]:
        stored = self._redis.mget(wanted) if wanted else []
        return [codec.unpack_object(User, data) for data in stored if data]

    def _found_at(self, key: Key) -> User | None:
        user_id = self._redis.get(key)
        return self.get(user_id.decode()) if user_id else None


def token_id(token: str) -> str:
    return tokens.hashed(token)[:TOKEN_ID_LENGTH]


def lookups_of(user: User) -> set[Key]:
    names = (user.name and name_key(user.name), user.looks_like)
    return {keys.EMAIL(user.email), *(keys.NAME(name) for name in names if name)}


def following_work(user_id: str) -> Work:
    """That the account's tables come to agree with it."""
    return Work(Task.FOLLOW, user_id, step=tokens.new_id())


def _unwanted(email: str) -> Key:
    return keys.UNWANTED(tokens.hashed(email)[:24])
