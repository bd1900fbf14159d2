"""Getting a review, from the service or by making it here, with its progress in sight."""

from contextlib import closing

from livingforest_client import waiting
from livingforest_client.api import Client, review_path
from livingforest_client.errors import ForestError
from livingforest_client.terminal.progress import Progress
from livingforest_client.translation import _
from livingforest_engine.record import Record
from livingforest_engine.review import Review
from livingforest_engine.view import View, has_ended


def of_record(record: Record, *, is_quiet: bool = False) -> Review:
    """Raises the engine's refusals of the record."""
    from livingforest_engine.reviewing import Reviewer
    from livingforest_engine.text.review import explained

    reviewer = Reviewer(record)
    with closing(Progress(_("Reviewing the game"), is_quiet=is_quiet)) as progress:
        while reviewer.done < reviewer.total:
            progress.show(reviewer.done, reviewer.total)
            reviewer.step()
        return explained(reviewer.findings(), record["players"])


def of_game(client: Client, view: View, timeout: float | None = None, *, is_quiet: bool = False) -> Review:
    try:
        with closing(Progress(_("Reviewing the game"), is_quiet=is_quiet)) as progress:

            def tell(error: ForestError) -> None:
                progress.remark(_("{why} Still trying.", why=error.detail))

            watch = progress.show if progress.has_bar or not is_quiet else None
            return waiting.for_review(client.http, review_path(view["id"]), timeout, watch, tell)
    except ForestError as error:
        if error.code != "not_found" or not has_ended(view):
            raise
    # The game is there, so it is the route that is missing: the server is from before reviews.
    return of_record(client.record(view["id"]), is_quiet=is_quiet)
