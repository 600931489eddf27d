"""Learns to run the signals, by the cross-entropy method. It needs Gymnasium.

    python3 learn.py [SCENARIO] [--generations N]

Each signal scores its greens by a linear function of what it sees. Each world of the vector environment tries other
weights, and the next generation is drawn round those with which the signal's queues were shortest.
"""

import argparse
from pathlib import Path
from typing import Callable

import numpy as np
import numpy.typing as npt

from throng.gym import SignalVectorEnv

Array = npt.NDArray[np.float64]
Policy = Callable[[npt.NDArray[np.float32]], npt.ArrayLike]

WORLDS = 48
ELITE = 8
EPISODE = 500  # s
TEST_SEED = 1000  # no episode of the training has it


def queues(envs: SignalVectorEnv, policy: Policy, seeds: list[int]) -> Array:
    """Runs an episode. Returns the mean number of vehicles that stood, by world and signal."""
    observations, _ = envs.reset(seed=seeds)
    rewards, is_over = [], False
    while not is_over:
        observations, _, terminated, truncated, info = envs.step(policy(observations))
        rewards.append(info["rewards"])
        is_over = bool((terminated | truncated).any())
    return -np.asarray(np.mean(rewards, axis=0))


def linear(envs: SignalVectorEnv, weights: list[Array]) -> Policy:
    """For each signal, the weights are by world, green and part of the observation."""
    # A few vehicles fill little of a long lane, so the square root makes them count.
    return lambda observations: np.column_stack([
        (own @ np.sqrt(observations[:, signal.observed, None]))[..., 0].argmax(axis=1)
        for signal, own in zip(envs.signals, weights)
    ])


def learn(envs: SignalVectorEnv, generations: int, random: np.random.Generator) -> list[Array]:
    means = [np.zeros((len(it.greens), it.observed.stop - it.observed.start)) for it in envs.signals]
    spreads = [np.ones_like(it) for it in means]
    for generation in range(generations):
        weights = [random.normal(mean, spread, (WORLDS, *mean.shape)) for mean, spread in zip(means, spreads)]
        # All meet the same traffic, so that only the weights tell them apart.
        stood = queues(envs, linear(envs, weights), [generation] * WORLDS)
        elites = [own[np.argsort(queue)[:ELITE]] for own, queue in zip(weights, stood.T)]
        means = [elite.mean(axis=0) for elite in elites]
        spreads = [elite.std(axis=0) + 0.1 for elite in elites]
        print(f"generation {generation + 1:2}: {stood.sum(axis=1).mean():6.1f} vehicles stand")
    return means


def main() -> None:
    parser = argparse.ArgumentParser(description="Learns to run the signals.")
    parser.add_argument("scenario", nargs="?", default=Path(__file__).with_name("crossroads.toml"))
    parser.add_argument("--generations", type=int, default=40)
    options = parser.parse_args()

    envs = SignalVectorEnv(
        options.scenario, WORLDS, seconds=EPISODE, warm_up=120, observation=("phase", "queue"), reward="queue"
    )
    envs.action_space.seed(0)
    learnt = linear(envs, learn(envs, options.generations, np.random.default_rng(0)))
    seeds = list(range(TEST_SEED, TEST_SEED + WORLDS))
    for name, policy in (("at random", lambda _: envs.action_space.sample()), ("as learnt", learnt)):
        print(f"{name}: {queues(envs, policy, seeds).sum(axis=1).mean():.1f} vehicles stand")


if __name__ == "__main__":
    main()
