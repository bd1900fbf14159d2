"""A refusal in words: what was refused, why, and what would work."""

from collections.abc import Sequence
from typing import Any

from livingforest_engine.language import N_, _
from livingforest_engine.orders.verbs import ORDERS
from livingforest_engine.rules.refusals import Refusal, UnreadableOrder
from livingforest_engine.text import names

_LONGEST_ECHO = 160  # characters, which is more than any legal move has

REASONS = {
    # Turns
    "actions_later": N_("actions come after everyone has drawn."),
    "line_closed": N_("your Help Line is closed for this round."),
    "other_acts": N_("it is {player}'s turn to act."),
    "drawing_is_over": N_("the drawing is over for this round, and it is your turn to act."),
    "resolving": N_("the table is being resolved. Try again in a moment."),
    "game_over": N_("the game is over."),
    # Drawing
    "three_solitary": N_("your line shows 3 solitary symbols. You can still dismiss the last card, or stop."),
    "no_cards": N_("your deck and discard pile are empty. You can still dismiss the last card, or stop."),
    "nothing_to_dismiss": N_("only the card that you have just drawn can be dismissed."),
    "no_fragment": N_("that takes a Fragment, and you have none."),
    "third_solitary_stays": N_("under the house rules, a third solitary stays unless it is a Varan."),
    "empty_line": N_("a Help Line needs at least one card. Draw first."),
    # Actions
    "steal_owed": N_("first steal a tile from {player}: {kinds}."),
    "bonus_first": N_("a bonus action is on offer. Take it ({verbs}), or skip it."),
    "same_action": N_("your two actions must differ, and you have taken that one."),
    "no_fragments_left": N_("the supply has no Fragments left."),
    "not_in_reserve": N_("{card} is not in the reserve."),
    "card_twice": N_("there is only one {card}."),
    "too_little_sun": N_("that costs {cost} sun and you have {have}."),
    "no_such_fires": N_("those Fires are not in the centre, which holds: {fires}."),
    "too_little_water": N_("that takes {cost} water and you have {have}."),
    "tree_gone": N_("no {tree} is left."),
    "too_little_sprout": N_("that costs {cost} sprout and you have {have}."),
    "cell_taken": N_("{cell} already holds a tree. Free cells: {free}."),
    "cell_apart": N_("{cell} touches none of your trees. Free cells: {free}."),
    "too_little_wind": N_("you have {have} wind: the steps must be at least 1 and at most {have}."),
    "no_wind": N_("moving takes at least 1 wind, and you have {have}."),
    "rock_too_far": N_("getting there takes {cost} wind and you have {have}."),
    "rock_taken": N_("another spirit stands there. Name another rock, or the steps to go."),
    "none_to_attract": N_("none of those is in the reserve for your {have} sun."),
    "no_steal_owed": N_("you have jumped nobody who holds a tile."),
    "no_such_tile": N_("{player} holds no {kind} tile. You can steal: {kinds}."),
    "no_bonus": N_("no bonus action is on offer."),
    "no_fires": N_("there are no Fires in the centre."),
    "turn_is_over": N_("your turn is over by then. Leave this order out, or end it with `or pass`."),
    "no_alternative": N_("none of these is legal."),
    "opponent_at_twelve": N_("{player} has 12 in a score, so this may be your last turn."),
    "bonus_skipped": N_("in round {round}, your plan skipped a bonus action: {verbs}."),
    # Drawing ahead
    "ahead_too_soon": N_(
        "your actions in this round are not over, so nothing was drawn. Put it after them, as in `pass; ahead` or "
        "`plan pass; ahead`."
    ),
    "turn_may_return": N_(
        "your turn was skipped, but {player} can still `undo` and give it back, so nothing was drawn. Try again after "
        "the next move."
    ),
    "no_next_round": N_("the game ends with this round, so nothing was drawn."),
    "closed_ahead": N_("your next Help Line is closed already. You are next asked for your actions."),
    # Reading
    "no_such_order": N_("no such order."),
    "question": N_('"{word}" makes it a question, and a question plays nothing.'),
    "denial": N_('"{word}" denies something, and a denial plays nothing. Say what you do want.'),
    "maybe": N_('"{word}" leaves it in doubt, and only what is certain plays.'),
    "condition": N_('"{word}" sets a condition, and only what is certain plays. For a second choice, use `or`.'),
    "not_now": N_('"{word}" puts it off. To leave orders for your next turn, put `plan` before them.'),
    "past_tense": N_('"{word}" is in the past, and the past plays nothing.'),
    "not_steps": N_('"{word}" may give the steps to go, as in `move 2`, or the rock to reach, as in `move to 2`.'),
    "ahead_comes_first": N_('"{word}" counts only at the start of an order.'),
    "ahead_before_number": N_('"{word}" is no order before a number. Write `move 2` for steps, or `ahead draw 2`.'),
    "fires_counted": N_('a number before "{word}" may be a count. Name their values, as in `extinguish 2 3`.'),
    "second_thought": N_('"{word}" may change or take back the orders beside it.'),
    "maybe_repeated": N_("that may be one draw order or two. Give one number, or put `then` between them."),
    "unexplained": N_("this is not understood, and where it stands it may be an order."),
    "under_prose": N_("this may be an order, or the end of the sentence above it. Leave a blank line above orders."),
    "first_line_only": N_('by mail, "{word}" counts only on the first line, with not even a greeting above it.'),
    "in_signature": N_("this may be an order, or a part of your signature. Put orders above your name."),
    "order_or_prose": N_('"{word}" may begin an order or only a sentence. For the order, put the rest in quotes.'),
    "more_players": N_("this may name more players for the game above. Put them all on one line."),
    "more_entrants": N_(
        "this may name more players for the season above. End each line of the list but the last with a comma, and "
        "leave a blank line below it."
    ),
    "say_needs_colon": N_('by mail, "{word}" needs a colon after it.'),
    "no_such_action": N_('"{word}" is not an action.'),
    "unexpected_word": N_('"{word}" does not belong there.'),
    "needs_separator": N_('put ; or a new line before "{word}", since it starts another order.'),
    "ambiguous": N_("that could mean {readings}. Say which."),
    "said_twice": N_("a draw order takes one count, one risk and one `until`."),
    "needs_count": N_("the number of cards must be 1 or more."),
    "needs_percent": N_("that needs a whole percentage from 0 to 100, as in `draw risk 25` or `stop over 35`."),
    "needs_goal": N_("`until` needs an element and an amount, or `covered`, as in `draw until sun 8 or covered`."),
    "needs_dismissed": N_("while drawing you can `dismiss varans` or `dismiss busts`."),
    "dismiss_needs_draw": N_("that belongs to a draw order, as in `draw safe dismiss varans`."),
    "needs_card": N_("that needs the names of cards."),
    "needs_fires": N_("that needs the values of Fires, as in `extinguish 2 3`, or `extinguish max`."),
    "needs_tree": N_("that needs a tree and a cell, as in `plant sun2 b2`."),
    "needs_cell": N_("that needs a cell from a1 to e3, as in `plant sun2 b2`."),
    "needs_steps": N_("that needs a number of steps, as in `move 2`."),
    "needs_rock": N_("that needs a rock from 0 to 11, or its bonus, as in `move to 4` or `move to plant`."),
    "needs_kind": N_("a tile is `tree`, `fire` or `flower`."),
    "needs_alternative": N_("`or` needs another action after it."),
    "needs_verb": N_("each alternative needs its own verb, as in `or {example}`."),
    "needs_orders": N_("that needs draw or action orders after it, or `off`."),
    "action_under_auto": N_("`auto` takes only draw orders. Put actions before it, or after `plan`."),
    "too_many_words": N_("an order holds at most {limit} words."),
    "too_many_marks": N_("an order holds at most {limit} words and marks. Write it more briefly."),
    "text_too_long": N_("this order takes at most {limit} characters. Write it more briefly."),
    "message_too_long": N_("a message holds at most {limit} characters of orders. Send fewer, or shorter ones."),
    "not_a_move": N_('"{text}" is not a move.'),
    "no_orders": N_("there are no orders in that."),
    "too_many_orders": N_("a message holds at most {limit} orders."),
    **{reason: sentence for entry in ORDERS.values() for reason, sentence in entry.refusals.items()},
    # Records
    "broken_gzip": N_("the gzip data is damaged or cut short."),
    "record_too_large": N_("a record takes at most {megabytes} MB."),
    "too_many_values": N_("a record holds at most {limit} values, far more than any game has. Export the game again."),
    "moves_too_long": N_("a record's moves hold at most {limit} characters in all. Export the game again."),
    "name_too_long": N_('a name in a record holds at most {limit} characters. Shorten it under "players".'),
    "not_json": N_("this is not a record: its JSON breaks at line {line}, column {column}."),
    "not_a_record": N_('this is not a record, which is a JSON object with a "format" number.'),
    "not_a_snapshot": N_("this is not a snapshot of a game."),
    "later_snapshot": N_("this snapshot holds more than this version knows. Upgrade to open it."),
    "unknown_format": N_("this is format {found}, and this version reads format {known}. Upgrade to open it."),
    "bad_key": N_('the record\'s "{key}" is missing or malformed.'),
    "no_deal": N_("the record has no deal. A game's record gains it once the game is over."),
    "bad_move": N_('entry {number} of the record\'s moves, "{text}", is not a move.'),
    "bad_entry": N_("entry {number} of the record's moves is not a pair of a seat and a move."),
    "wrong_pile": N_("pile {pile} of the record's deal does not hold that pile's cards."),
    "wrong_shuffle": N_("shuffle {number} of {player} is missing from the record's deal, or holds the wrong cards."),
    "no_seed": N_("the record has no seed and entropy, so its deal cannot be checked."),
    "wrong_seed": N_("the seed is not the promised one: its hash is {actual}."),
    "wrong_seating": N_("the seating does not follow from the seed and entropy."),
    "wrong_deal": N_("the deal does not follow from the seed and entropy."),
}


def explain(refusal: Refusal, players: Sequence[str] = ()) -> str:
    facts = refusal.facts
    sentence = _(REASONS[refusal.reason], **_fields(facts, players))
    if "within" in facts:
        within = names.priced(facts["within"])
        sentence += " " + (_("Within reach: {list}.", list=within) if within else _("Nothing is within reach."))
    if facts.get("most"):
        sentence += " " + _("Within reach: {list}.", list=" ".join(map(str, facts["most"])))
    if "unknown" in facts and not facts.get("guesses") and not quotes(sentence, facts["unknown"]):
        sentence += " " + _('The word "{word}" is not understood.', word=names.plain(facts["unknown"]))
    if guesses := facts.get("guesses") or [names.order(reading) for reading in facts.get("likely", ())]:
        sentence += " " + _("Did you mean {guesses}?", guesses=names.either([f'"{guess}"' for guess in guesses]))
    elif refusal.reason == "no_such_order":
        sentence += " " + _("`help` lists the orders.")
    if facts.get("see_plan"):
        sentence += " " + _("Put `plan` before it, and it is played when your turn comes.")
    if facts.get("see_ahead"):
        sentence += " " + pointer_to_ahead()
    for each in facts.get("each", ()):
        sentence += " " + explain(Refusal.from_data(each), players)
    if refusal.order is None:
        return sentence[0].upper() + sentence[1:]
    order = refusal.order if len(refusal.order) <= _LONGEST_ECHO else refusal.order[:_LONGEST_ECHO] + "..."
    # What could not be read is quoted as it was typed.
    sentence = f"{names.plain(order if isinstance(refusal, UnreadableOrder) else names.order(order))}: {sentence}"
    if "move_number" in facts:
        mover = names.player(players, facts["mover"])
        return _("Move {number}, by {player}: {why}", number=facts["move_number"], player=mover, why=sentence)
    return sentence


def pointer_to_ahead() -> str:
    return _("To draw your next line straight after your actions, send `ahead draw`.")


def quotes(sentence: str, word: str) -> bool:
    return f'"{word}"' in sentence or f"«{word}»" in sentence


def _fields(facts: dict[str, Any], players: Sequence[str]) -> dict[str, Any]:
    fields = {key: names.plain(value) if isinstance(value, str) else value for key, value in facts.items()}
    if "seat" in facts:
        fields["player"] = names.player(players, facts["seat"])
    if "readings" in facts:
        fields["readings"] = names.either([f'"{names.order(reading)}"' for reading in facts["readings"]])
    for key in facts.keys() & {"card", "tree", "kind", "example"}:
        fields[key] = names.order(facts[key])
    for key in facts.keys() & {"kinds", "verbs"}:
        fields[key] = names.either([names.word(name) for name in facts[key]])
    for key in facts.keys() & {"fires", "free"}:
        fields[key] = names.listing(facts[key]) or _("none")
    return fields
