"""What each mail about a season says."""

from livingforest_engine.text import club
from livingforest_service.letters.parts import Letter
from livingforest_service.letters.reader import SeasonReader


def invitation(reader: SeasonReader) -> Letter:
    title = club.season_title(reader.season)
    return Letter(f"Living Forest {reader.season['id']}", title, club.season_headline(reader.season), [])


begun = ended = invitation
