"""Finished games with a review, for the tests and screenshots of pages."""

from livingforest_engine.advice.findings import Mistake
from livingforest_engine.advice.reasons import Reason
from livingforest_engine.game import replay
from livingforest_engine.reviewing import Reviewer
from livingforest_engine.rules.moves import DRAW_VERBS
from livingforest_service.model.tables.review import StoredReview


def record_of(player):
    return player.get(f"/v1/games/{player.game}/record").json


def make_review(player):
    """As the service does, which takes seconds."""
    while (answer := player.get(f"/v1/games/{player.game}/review")).status_code == 202:
        player.world.work("reviews")
    return answer.json


def decisions_of(record):
    """Each draw move and each whole action turn as a mistake, in which what was played is the better move."""
    found = []
    for after, ((seat, move), game) in enumerate(zip(record["moves"], replay(record), strict=False)):
        is_draw = move in DRAW_VERBS
        if not is_draw and found[-1].seat == seat and found[-1].played == "pass":
            found[-1] = found[-1]._replace(better=f"{found[-1].better}; {move}")
        else:
            played = "pass" if not is_draw else "draw" if move == "stop" else "stop"
            found.append(Mistake(after, game.view()["round"], seat, played, move, 0.12, [Reason("overall")]))
    return found


def judge_as(player, mistakes, *, left=0):
    """Store a review that has found these mistakes, with that many decisions still to judge."""
    reviewer = Reviewer(record_of(player))
    draft = reviewer.draft() | {"done": reviewer.total - left, "mistakes": mistakes}
    reviews = player.world.service.store.reviews
    reviews.end_slice(reviews.ask_for(player.game, "test").next_slice(player.game), StoredReview(draft=draft))


def reviewed_with(player, mistakes):
    """The chances are real, and the slow search for mistakes is left out."""
    judge_as(player, mistakes)
    return make_review(player)


def first_with(verb, decisions):
    return next(each for each in decisions if verb in each.better.replace(";", "").split())
