"""Trains a duellist against `builtin:warrior` by PPO, with NumPy alone, and exports it as a bot's folder.

python train.py mybot
scriptbot balance mybot builtin:warrior --generate 50 --games 200
"""

import argparse
import json
import shutil
from pathlib import Path
from typing import Any

import duellist
import numpy as np
from numpy.typing import NDArray

import scriptbot

Array = NDArray[Any]

ENVS = 256  # The matches that are played at once.
HORIZON = 32  # The steps of each match between two updates.
MINIBATCH = 512  # The steps that one step of Adam learns from.
EPOCHS = 3  # How often an update goes over its steps.
HIDDEN = 96  # The units of the hidden layer.
DISCOUNT = 0.99
SMOOTHING = 0.8  # The lambda of generalised advantage estimation.
CLIP = 0.2  # How far PPO lets an update change the chance of a command.
ENTROPY = 0.01  # The weight of the bonus for keeping several commands likely.
RATE = 0.003  # The learning rate.
# Each is named many times, so that it is drawn often enough among the generated maps.
MAPS = ["duel", "maze", "pit", "plaza"] * 20
INPUTS = duellist.OFFSETS[-1]
OUTPUTS = len(duellist.COMMANDS)


class Network:
    """One hidden layer, from which come a score for each command and, last, the value of the position."""

    def __init__(self, rng: np.random.Generator) -> None:
        shapes = [((INPUTS, HIDDEN), 0.15), ((HIDDEN, OUTPUTS + 1), 0.01)]
        self.weights = [rng.normal(0, spread, shape).astype(np.float32) for shape, spread in shapes]
        self.means = [np.zeros_like(layer) for layer in self.weights]
        self.squares = [np.zeros_like(layer) for layer in self.weights]
        self.updates = 0

    def forward(self, inputs: Array, options: Array) -> tuple[Array, Array, Array]:
        """The hidden layer, the logarithm of each command's chance, and the value."""
        hidden = np.maximum(inputs @ self.weights[0], 0)
        outputs = hidden @ self.weights[1]
        scores = np.where(options, outputs[:, :-1], np.float32(-1e4))
        scores -= scores.max(1, keepdims=True)
        return hidden, scores - np.log(np.exp(scores).sum(1, keepdims=True)), outputs[:, -1]

    def learn(
        self, rate: float, inputs: Array, options: Array, chosen: Array, old: Array, gain: Array, aim: Array
    ) -> None:
        """One step of Adam up PPO's objective. `old` is the logarithm of the chance that `chosen` had then."""
        hidden, logs, values = self.forward(inputs, options)
        chances = np.exp(logs)
        rows = np.arange(len(chosen))
        ratio = np.exp(logs[rows, chosen] - old)
        push = np.where((ratio - 1) * np.sign(gain) < CLIP, ratio * gain, 0)
        slope = -chances * (push[:, None] + ENTROPY * (logs - (chances * logs).sum(1, keepdims=True)))
        slope[rows, chosen] += push
        slope = np.column_stack([slope, aim - values]).astype(np.float32)
        gradients = [inputs.T @ (slope @ self.weights[1].T * (hidden > 0)), hidden.T @ slope]
        self.updates += 1
        rate *= (1 - 0.999**self.updates) ** 0.5 / (1 - 0.9**self.updates)
        for layer, mean, square, gradient in zip(self.weights, self.means, self.squares, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient**2 - square)
            layer += rate * mean / (np.sqrt(square) + 1e-3)


def read_duels(layout: scriptbot.Layout, seen: scriptbot.Observation) -> list[duellist.Duel]:
    walls, traps = (seen["board"][:, layout.planes.index(name)] for name in ("wall", "trap.pit"))
    boards = ord(" ") + walls * (ord("#") - ord(" ")) + traps * (ord("!") - ord(" "))
    get = dict(zip(layout.features, seen["observation"].astype(int).T, strict=True))
    width = layout.board_shape[2]
    me, foe = (get[f"{row}.y"] * width + get[f"{row}.x"] for row in ("me", "rival1"))
    # A foe that has died has no cell, and nothing is played in a match that is over.
    foe = np.where(get["rival1.alive"], foe, me)
    lead = get["me.dealt"] - get["rival1.dealt"]
    progress = get["round"] / get["rounds"]
    columns = [column.tolist() for column in (me, foe, get["ep"], get["me.hp"], get["rival1.hp"], lead, progress)]
    return [duellist.Duel(board.tobytes(), width, *rest) for board, *rest in zip(boards, *columns, strict=True)]


def perceive(layout: scriptbot.Layout, seen: scriptbot.Observation) -> tuple[Array, Array, Array]:
    """The inputs, the options, and the moment of the match if a kill is within reach in it."""
    duels = read_duels(layout, seen)
    on, options = zip(*map(duellist.sense, duels), strict=True)
    inputs = np.zeros((len(on), INPUTS), np.float32)
    np.put_along_axis(inputs, np.array(on), 1, axis=1)
    return inputs, np.array(options), np.array([duel.progress if duellist.has_kill(duel) else 0 for duel in duels])


def train(updates: int, seed: int) -> Network:
    rng = np.random.default_rng(seed)
    network = Network(rng)
    env = scriptbot.VectorEnv(ENVS, "classic", MAPS, opponents="warrior", generate=100)
    actions = np.array([env.layout.actions.index(command) for command in duellist.COMMANDS])
    inputs, options, kills = perceive(env.layout, env.reset(seed=seed)[0])
    was_over = np.zeros(ENVS, bool)
    results: list[float] = []
    for update in range(updates):
        steps = []
        for _ in range(HORIZON):
            _, logs, values = network.forward(inputs, options)
            chosen = (logs + rng.gumbel(size=logs.shape)).argmax(1)
            seen, rewards, over, _, _ = env.step(actions[chosen])
            results += rewards[over].tolist()
            choice = inputs, options, chosen, logs[np.arange(ENVS), chosen]
            inputs, options, next_kills = perceive(env.layout, seen)
            # Wins are too rare to learn from at first, so each step towards a kill that is within reach counts too.
            hints = np.where((next_kills == kills) | over, 0.1, -0.1) * (kills > 0)
            steps.append((*choice, values, rewards + hints, over, was_over))
            kills = next_kills
            was_over = over
        *played, values, rewards, ends, ignored = map(np.array, zip(*steps, strict=True))

        # How much better each step went than was expected, by generalised advantage estimation.
        gains = np.zeros_like(values)
        gain = np.zeros(ENVS)
        _, _, next_value = network.forward(inputs, options)
        for time in reversed(range(HORIZON)):
            gain = rewards[time] - values[time] + DISCOUNT * ~ends[time] * (next_value + SMOOTHING * gain)
            gains[time] = gain
            next_value = values[time]
        scaled = (gains - gains.mean()) / (gains.std() + 1e-6)
        samples = [column[~ignored] for column in (*played, scaled, gains + values)]
        count = len(samples[0])
        for _ in range(EPOCHS):
            for batch in np.array_split(rng.permutation(count), count // MINIBATCH):
                network.learn(RATE * min(1, 2 - 2 * update / updates), *(column[batch] for column in samples))
        if update % 20 == 19:
            print(f"{(update + 1) * ENVS * HORIZON:>9,} steps: won {results.count(1)} of {len(results)}", flush=True)
            results.clear()
    return network


def export(network: Network, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(duellist.__file__, folder / "main.py")
    (folder / "bot.toml").write_text('mode = "resident"\n')
    layers = [network.weights[0], network.weights[1][:, :-1].T]
    (folder / "weights.json").write_text(json.dumps([layer.astype(float).round(3).tolist() for layer in layers]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="the bot's folder, new or empty")
    parser.add_argument("--updates", type=int, default=200, help=f"each after {ENVS * HORIZON} steps (default: 200)")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if args.folder.exists() and (args.folder.is_file() or any(args.folder.iterdir())):
        parser.error(f"{args.folder} is not an empty folder")
    export(train(args.updates, args.seed), args.folder)
    print(f"Try it: scriptbot balance {args.folder} builtin:warrior --generate 50 --games 200")
