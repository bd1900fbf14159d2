"""The receipt of a request, which is stored in the transaction that carries it out."""

from typing import Any, NamedTuple

from livingforest_service import tokens
from livingforest_service.errors import Problem
from livingforest_service.store import codec, keys
from livingforest_service.store.client import Transaction
from livingforest_service.translation import _

KEYED_RECEIPT_SECONDS = 24 * 3600
OWN_RECEIPT_SECONDS = 120


class Receipt(NamedTuple):
    """Names one request, so that it takes effect once however often it is tried."""

    key: str
    request: str
    seconds: int
    by: str  # the account

    @classmethod
    def for_request(cls, user_id: str, key: str | None, *request: object) -> "Receipt":
        digest = tokens.hashed(f"{user_id}\n{key or tokens.new_secret()}")[:32]
        seconds = KEYED_RECEIPT_SECONDS if key else OWN_RECEIPT_SECONDS
        return cls(digest, tokens.hashed(repr(request))[:16], seconds, user_id)


def keep(pipe: Transaction, receipt: Receipt, outcome: object) -> None:
    pipe.set(keys.RECEIPT(receipt.key), codec.pack([receipt.request, outcome]), ex=receipt.seconds)


def outcome_in(kept: bytes, receipt: Receipt) -> Any:
    request, outcome = codec.unpack(kept)
    if request != receipt.request:
        raise Problem("key_reused", _("That idempotency key was used for another request. Send a new key."), played=[])
    if "problem" in outcome:
        raise Problem(*outcome["problem"])
    return outcome
