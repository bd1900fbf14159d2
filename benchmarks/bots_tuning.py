"""Fit the expert's network: `python -m benchmarks.bots_tuning FOLDER --generations N`.

Generation 0 is played by the heuristic bots, and each later one by a narrow search over the network so far. FOLDER
keeps the positions and each generation's weights, so a run can be continued. Copy the last over the bot's weights.json.
"""

import argparse
import json
import pickle
import time
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from benchmarks.bots_styles import STYLES
from livingforest_engine import components as box
from livingforest_engine import rules
from livingforest_engine.bots import greedy
from livingforest_engine.bots.expert import drawing, turns
from livingforest_engine.bots.expert.features import features
from livingforest_engine.bots.expert.judge import Judge, Network
from livingforest_engine.rules.state import Stage, State
from livingforest_engine.shuffle import SeededDeal
from livingforest_engine.viewing import view_of

TABLE_SIZES = (2, 2, 2, 2, 2, 2, 3, 2, 3, 4)
HEURISTICS = [greedy.choose, greedy.choose, *STYLES.values()]
HASTY = drawing.Care(depth=1, samples=3, tables=1)
UNLIMITED = 10**6
HIDDEN_UNITS = 48
LAMBDA = 0.65
GENERATIONS_KEPT = 16


class Games(NamedTuple):
    """The positions between turns of games at one table size, end to end."""

    inputs: np.ndarray  # by position, seat and feature
    results: np.ndarray  # by position and seat: the share of the win
    to_go: np.ndarray  # by position: how many more its game has


def heuristic_turn(state: State, index: int, bot, rng: Random) -> None:
    stage = state.stage
    while state.stage is stage and index in state.waiting_for:
        moves = rules.legal_moves(state, index)
        if rng.random() < (0.02 if stage is Stage.DRAW else 0.12):
            verb = rng.choice(moves).verb
            move = rng.choice([move for move in moves if move.verb == verb])
        else:
            move = bot(view_of(state, index), moves, rng)
        rules.play(state, index, move)


def searched_turn(state: State, index: int, network: Network, rng: Random) -> None:
    """A turn with some noise, so that the network also meets what it would not choose."""
    judge = Judge(network, UNLIMITED)
    if state.stage is Stage.ACTION:
        plans = turns.Search(state, judge, turns.NARROW).plans()
        noise = 0.5 if rng.random() < 0.15 else 0.06
        for move in max(plans, key=lambda plan: rng.gauss(plan.odds, noise)).moves:
            rules.play(state, index, move)
        return
    while moves := rules.legal_moves(state, index):
        if not (move := drawing.obvious_move(state.seats[index], moves)):
            chances = drawing.chances(state, index, moves, judge, rng, HASTY)
            move = max(chances, key=lambda move: rng.gauss(chances[move], 0.006))
        rules.play(state, index, move)


def play_game(seed: str, players: int, network: Network | None) -> tuple[list, State]:
    rng = Random(seed)
    state = State.set_up(players, rng.choice(box.RULE_SET_NAMES), SeededDeal.from_seed(seed))
    heuristic = [rng.choice(HEURISTICS) if not network or rng.random() < 0.1 else None for _ in range(players)]
    positions = []

    def note(to_act: list[int]) -> None:
        positions.append([features(state, index, to_act) for index in range(players)])

    while state.stage is not Stage.OVER:
        if state.resolving:
            if state.stage is Stage.ROUND_END:
                note([])
            rules.resolve(state)
            continue
        index, order = state.waiting_for[0], state.turn_order()
        if state.stage is Stage.ACTION:
            note(order[order.index(index) :])
        if heuristic[index]:
            heuristic_turn(state, index, heuristic[index], rng)
        else:
            searched_turn(state, index, network, rng)
    return positions, state


def play_generation(number: int, count: int, network: Network | None) -> dict[int, Games]:
    columns = {players: ([], [], []) for players in box.PLAYER_COUNTS}
    for game in range(count):
        players = TABLE_SIZES[game % len(TABLE_SIZES)]
        positions, end = play_game(f"tuning {number} {game}", players, network)
        inputs, results, to_go = columns[players]
        inputs.append(np.array(positions, np.float32))
        results += [[(seat in end.winners) / len(end.winners) for seat in range(players)]] * len(positions)
        to_go += reversed(range(len(positions)))
    return {
        players: Games(np.concatenate(inputs), np.array(results, np.float32), np.array(to_go))
        for players, (inputs, results, to_go) in columns.items()
    }


class Learner:
    """The network in NumPy, on standardised features, fitted by Adam to TD(lambda) targets."""

    def __init__(self, sample: np.ndarray) -> None:
        self.rng = np.random.default_rng(0)
        self.mean, self.scale = sample.mean(0), sample.std(0) + 0.05
        size = len(self.mean)
        shapes = {(size, HIDDEN_UNITS): 0.08, (HIDDEN_UNITS,): 0.05}
        hidden, output = (self.rng.normal(0, spread, shape).astype(np.float32) for shape, spread in shapes.items())
        self.weights = [hidden, np.zeros(HIDDEN_UNITS, np.float32), output, np.zeros(size, np.float32)]

    def forward(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        hidden, biases, output, direct = self.weights
        rows = (inputs.reshape(-1, len(self.mean)) - self.mean) / self.scale
        units = np.maximum(rows @ hidden + biases, 0)
        strengths = (units @ output + rows @ direct).reshape(inputs.shape[:2])
        chances = np.exp(strengths - strengths.max(1, keepdims=True))
        return rows, units, chances / chances.sum(1, keepdims=True)

    def chances(self, games: Games) -> np.ndarray:
        return np.concatenate([self.forward(part)[2] for part in np.array_split(games.inputs, 100)])

    def loss(self, games: Games) -> float:
        return float(-(games.results * np.log(self.chances(games) + 1e-6)).sum(1).mean())

    def targets(self, games: Games, trace: float) -> np.ndarray:
        chances, targets = self.chances(games), games.results.copy()
        for to_go in range(2, games.to_go.max() + 1):
            (rows,) = np.nonzero(games.to_go == to_go)
            targets[rows] = (1 - trace) * chances[rows + 1] + trace * targets[rows + 1]
        return targets

    def fit(self, tables: list[Games], epochs: int, trace: float = LAMBDA) -> None:
        means, squares = ([np.zeros_like(weights) for weights in self.weights] for _ in range(2))
        step = 0
        for epoch in range(epochs):
            rate = 0.002 * (1 - epoch / epochs) ** 2
            batches = []
            for games in tables:
                targets, order = self.targets(games, trace), self.rng.permutation(len(games.to_go))
                batches += [(games, targets, rows) for rows in np.array_split(order, len(order) // 512 + 1)]
            for batch in self.rng.permutation(len(batches)):
                games, targets, rows = batches[batch]
                step += 1
                slopes = self.slopes(games.inputs[rows], targets[rows])
                for weights, slope, mean, square in zip(self.weights, slopes, means, squares, strict=True):
                    slope += 1e-4 * weights
                    mean += 0.1 * (slope - mean)
                    square += 0.01 * (slope * slope - square)
                    weights -= rate * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)

    def slopes(self, inputs: np.ndarray, targets: np.ndarray) -> list[np.ndarray]:
        rows, units, chances = self.forward(inputs)
        errors = (chances - targets).reshape(-1) / len(inputs)
        unit_errors = np.outer(errors, self.weights[2]) * (units > 0)
        return [rows.T @ unit_errors, unit_errors.sum(0), errors @ units, errors @ rows]

    def exported(self) -> dict[str, list]:
        """The weights for raw features, without the units that the fit let die."""
        hidden, biases, output, direct = (weights.astype(float) for weights in self.weights)
        alive = np.abs(output) * np.linalg.norm(hidden, axis=0) > 1e-3
        hidden = hidden.T / self.scale
        parts = {"hidden": hidden[alive], "biases": (biases - hidden @ self.mean)[alive], "output": output[alive]}
        return {name: part.round(4).tolist() for name, part in (parts | {"direct": direct / self.scale}).items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--generations", type=int, default=1)
    parser.add_argument("--games", type=int, default=1000, help="in each generation")
    options = parser.parse_args()
    options.folder.mkdir(exist_ok=True)
    saved = options.folder / "progress.pickle"
    first, learner, kept = pickle.loads(saved.read_bytes()) if saved.exists() else (0, None, [])
    for number in range(first, first + options.generations):
        began = time.process_time()
        fresh = play_generation(number, options.games, learner and Network(**learner.exported()))
        played = time.process_time()
        learner = learner or Learner(np.concatenate([np.concatenate(games.inputs) for games in fresh.values()]))
        loss = learner.loss(fresh[2])
        # The heuristic games only start things off.
        kept = [*kept[number == 3 :], fresh][-GENERATIONS_KEPT:]
        tables = [Games(*map(np.concatenate, zip(*(games[size] for games in kept), strict=True))) for size in fresh]
        learner.fit(tables, epochs=6 if number else 16)
        (options.folder / f"weights-{number}.json").write_text(json.dumps(learner.exported()) + "\n")
        saved.write_bytes(pickle.dumps((number + 1, learner, kept)))
        print(
            f"generation {number}: two-player log loss {loss:.3f} before fitting, {learner.loss(fresh[2]):.3f} after;"
            f" {played - began:.0f} s playing, {time.process_time() - played:.0f} s fitting",
            flush=True,
        )


if __name__ == "__main__":
    main()
