"""Holding a Redis to the families that store/keys.py declares."""

from livingforest_service.store.keys import Erasure, family_of


def undeclared(redis):
    """The keys that have no family, or are not what their family says."""
    wrong = []
    for key in sorted(redis.keys()):
        family = family_of(key.decode("latin-1"))
        if family is None:
            wrong.append(key)
        elif family.type != "any":
            kind, life = redis.type(key).decode(), redis.ttl(key)
            if kind not in (family.type, "none") or (family.erasure is Erasure.EXPIRES and life == -1):
                wrong.append(key)
    return wrong
