"""A table's link, which its host passes round."""

import re
from typing import NamedTuple

from livingforest_client.errors import ForestError
from livingforest_client.translation import _

_LINK = re.compile(r"(?:(?P<server>https?://\S+)/join/)?(?P<game>[a-z0-9]{8})-[a-z0-9]+/?")


class Invite(NamedTuple):
    link: str
    game: str
    server: str | None  # None if only the link's last part was given


def invite_in(text: str) -> Invite | None:
    found = _LINK.fullmatch(text.strip())
    return Invite(found[0], found["game"], found["server"]) if found else None


def checked_invite(text: str) -> Invite:
    if not (invite := invite_in(text)):
        detail = _("That is not a game's link, which ends like /join/k3f9xq2w-... Ask its sender for the whole of it.")
        raise ForestError("usage", detail)
    return invite
