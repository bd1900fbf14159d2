"""The notices about a season. Each is written from the season as it stands when it is sent."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from livingforest_engine.club import SeasonView
from livingforest_service.letters import to_season
from livingforest_service.letters.parts import Letter
from livingforest_service.letters.reader import SeasonReader
from livingforest_service.model.limits import Limit
from livingforest_service.model.user import User
from livingforest_service.model.work.account_notices import as_for_invitations
from livingforest_service.model.work.notice_bases import Notice


@dataclass(frozen=True)
class SeasonNotice(Notice):
    """To one of its accounts. The season is the subject of its work."""

    is_awaited: ClassVar[bool] = False  # so that it is kept for an address that is paused
    user: str
    not_before: float = 0

    def still_matters(self, season: SeasonView) -> bool:
        return True

    def limit(self, user: User) -> Limit | None:
        """None is needed for those who have joined."""
        return None

    @abstractmethod
    def letter(self, reader: SeasonReader) -> Letter: ...


class SeasonInvitation(SeasonNotice):
    kind = "season_invitation"
    is_awaited = True

    def still_matters(self, season: SeasonView) -> bool:
        return season["answer"] == "invited"

    def limit(self, user: User) -> Limit:
        return as_for_invitations("invitations", user)

    def letter(self, reader: SeasonReader) -> Letter:
        return to_season.invitation(reader)


class SeasonBegun(SeasonNotice):
    kind = "season_begun"

    def still_matters(self, season: SeasonView) -> bool:
        return season["phase"] == "running"

    def letter(self, reader: SeasonReader) -> Letter:
        return to_season.begun(reader)


class SeasonEnded(SeasonNotice):
    kind = "season_ended"

    def still_matters(self, season: SeasonView) -> bool:
        """A backup can hold this beside the season as it was a moment before."""
        return season["ended_at"] is not None

    def letter(self, reader: SeasonReader) -> Letter:
        return to_season.ended(reader)
