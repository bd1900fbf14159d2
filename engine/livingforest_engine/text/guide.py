"""The game and its orders in a few lines, for someone who has nothing else to read."""

from livingforest_engine.language import _
from livingforest_engine.text import names
from livingforest_engine.text.table import Section


def rules_summary() -> list[Section]:
    return [
        Section(
            _("The aim"),
            [
                _("Be the first to end a round with 12 different trees, 12 Fires put out, or 12 flowers showing."),
                _(
                    "Each Victory tile counts as one more of its kind, and you start with one of each. If several "
                    "players reach 12, the highest sum of the three scores wins."
                ),
            ],
        ),
        Section(
            _("1. Everyone draws at once"),
            [
                _(
                    "Draw animals from your own deck into your Help Line, and stop when you like. They give sun, "
                    "water, sprout, wind and flowers for this round, and your trees add theirs."
                ),
                _(
                    "Some are solitary (!), and each gregarious one (+) cancels one of those. A third solitary "
                    "closes your line and leaves you one action instead of two."
                ),
                _(
                    "A Fragment dismisses the card that you have just drawn. Under the house rules, a third "
                    "solitary can be dismissed only if it is a Varan."
                ),
            ],
        ),
        Section(
            _("2. In turn, take two different actions"),
            [
                _("attract: buy cards from the reserve with sun. They go on top of your deck."),
                _("extinguish: put out Fires whose values add up to no more than your water."),
                _(
                    "plant: buy one tree with sprout, beside one of yours. Corners, and a full row 2 or column b, c "
                    "or d, give bonuses."
                ),
                _(
                    "move: go up to as many rocks as you have wind. Steal a Victory tile from each player that you "
                    "jump, then take the bonus of your rock: a free action or a Fragment."
                ),
                _("fragment: take a Fragment."),
                _("Elements are never spent: each action sees your whole total."),
            ],
        ),
        Section(
            _("3. The round ends"),
            [
                _(
                    "If your water is less than the sum of the Fires left, you take a Varan for each Fire. Varans "
                    "are solitary and give nothing; dismissing one is the only way to be rid of it."
                ),
                _(
                    "Each card attracted adds a Fire of 2, 3 or 4, by its row. Lines are discarded, and the next "
                    "player goes first."
                ),
            ],
        ),
    ]


def orders_help() -> list[Section]:
    return [
        _explained(
            _("Drawing"),
            {
                "draw": _("one card"),
                "draw 3": _("up to three cards, whatever the risk"),
                "draw safe": _("while the next card cannot be your third solitary"),
                "draw risk 25": _("while that chance is at most 25%"),
                "draw until sun 8 or covered": _("safely, until you have 8 sun or enough water for the Fires"),
                "draw safe dismiss varans": _("spending Fragments on Varans on the way"),
                "dismiss": _("spend a Fragment on the card just drawn"),
                "stop": _("close your line, which a draw order never does for you"),
                "stop over 35": _("stop only if the risk is over 35%"),
            },
        ),
        _explained(
            _("Actions"),
            {
                "attract wolf raven": _("the last card named is drawn first"),
                "extinguish max": _("as many Fires as you can, or name their values"),
                "plant sun2 b2": _("a tree and its cell"),
                "move 3 steal fire": _("with a steal for each player jumped"),
                "attract wolf or fragment": _("the first that is legal"),
                "skip": _("decline a bonus action"),
                "pass": _("end your turn"),
                "undo": _("take back your last action, if nothing has happened since"),
            },
        ),
        _explained(
            _("One message a round"),
            {
                "auto draw safe; stop": _("your draws, this round and every round"),
                "plan plant sun2 b2 or fragment": _("played once, when your turn comes"),
                "auto off; plan off": _("forget them"),
            },
        ),
        _explained(
            _("At any time"),
            {
                "say:": _("the rest of the line goes to the table"),
                "status; rules; help": _("the table, the rules, this list"),
                _("language es"): _("play in Spanish"),
                "hint": _("a good move, and the reason for it"),
                "away 7d; back": _("stop your clocks in all your games, and start them again"),
                "away 7d autopilot": _("have a bot play your turns meanwhile"),
                "nudge; rematch": _("remind whoever is slow, or play again"),
                "resign ID": _("hand your seat in the game with that id to a bot"),
                "notify reveal": _("also a mail at each reveal, to answer with a plan"),
                "notify confirm": _("an answer to every reply"),
                "notify off; notify turn": _("no mail, or one for each turn"),
                "join; decline": _("answer an invitation"),
            },
        ),
    ]


def _explained(title: str, meanings: dict[str, str]) -> Section:
    spelt = (f"{names.word(order[:-1])}: ..." if order.endswith(":") else names.order(order) for order in meanings)
    return Section(title, [f"{order} - {meaning}" for order, meaning in zip(spelt, meanings.values(), strict=True)])
