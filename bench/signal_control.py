"""Times signal control from Python: Throng's vector environment beside a plain loop on libsumo.

    ./dev bench control SCENARIO.sumocfg

Each runs the scenario's whole period, chooses a random green for every signal every 5 s, and observes its
lanes. sumo-rl is timed too if it can be imported. A step is one such choice in one world.
"""

import argparse
import importlib.util
import itertools
import os
import sys
import time
from pathlib import Path
from random import choice, seed
from typing import Any, Callable
from xml.etree import ElementTree

import numpy as np

import throng.libsumo
from throng.gym import SignalVectorEnv

INTERVAL = 5
AMBER = 2
MIN_GREEN = 5


def vector_rate(scenario: str, worlds: int, threads: int | None, episodes: int) -> tuple[float, int]:
    """Steps a second, with the resets; and the steps of an episode."""
    envs = SignalVectorEnv(scenario, worlds, threads=threads)
    random = np.random.default_rng(0)
    greens = [len(signal.greens) for signal in envs.signals]
    steps, start = 0, time.perf_counter()
    for episode in range(episodes):
        envs.reset(seed=episode * worlds)
        for length in itertools.count(1):
            _, _, terminated, truncated, _ = envs.step(random.integers(greens, size=(worlds, len(greens))))
            if terminated[0] or truncated[0]:
                break
        steps += length * worlds
    return steps / (time.perf_counter() - start), length


class PlainSignal:
    def __init__(self, sumo: Any, id: str) -> None:
        self.sumo, self.id = sumo, id
        states: list[str] = [phase.state for phase in sumo.trafficlight.getAllProgramLogics(id)[0].phases]
        self.greens = [state for state in states if "y" not in state and "g" in state.lower()]
        by_link = sumo.trafficlight.getControlledLanes(id)
        self.lanes = list(dict.fromkeys(by_link))
        self.serves = {
            green: {self.lanes.index(lane) for lane, letter in zip(by_link, green) if letter in "Gg"}
            for green in self.greens
        }
        self.green, self.changed = self.greens[0], 0

    def choose(self, green: str, now: int) -> None:
        if green != self.green and now >= self.changed + AMBER + MIN_GREEN:
            amber = "".join("y" if old in "Gg" and new == "r" else old for old, new in zip(self.green, green))
            self.sumo.trafficlight.setRedYellowGreenState(self.id, amber)
            self.green, self.changed = green, now

    def observe(self) -> None:
        lane = self.sumo.lane
        self.counts = [lane.getLastStepVehicleNumber(id) for id in self.lanes]
        self.queues: list[int] = [lane.getLastStepHaltingNumber(id) for id in self.lanes]

    def longest_queue(self) -> str:
        return max([self.green, *self.greens], key=lambda green: sum(self.queues[it] for it in self.serves[green]))

    def any_green(self) -> str:
        return choice(self.greens)


def plain_loop(sumo: Any, scenario: str, steps: int, policy: Callable[[PlainSignal], str]) -> tuple[float, int]:
    """Steps a second, with the start; and the arrivals."""
    seed(0)
    start, arrived = time.perf_counter(), 0
    sumo.start(["sumo", "-c", scenario, "--no-warnings", "--no-step-log", "--time-to-teleport", "-1"])
    signals = [PlainSignal(sumo, id) for id in sumo.trafficlight.getIDList()]
    for second in range(steps * INTERVAL):
        if second % INTERVAL == 0:
            for signal in signals:
                signal.observe()
                signal.choose(policy(signal), second)
        elif second % INTERVAL == AMBER:
            for signal in signals:
                sumo.trafficlight.setRedYellowGreenState(signal.id, signal.green)
        sumo.simulationStep(sumo.simulation.getTime() + 1)
        arrived += sumo.simulation.getArrivedNumber()
    sumo.close()
    return steps / (time.perf_counter() - start), arrived


def sumo_rl_rate(scenario: str, steps: int) -> float:
    os.environ.setdefault("SUMO_HOME", "/usr/share/sumo")
    os.environ["LIBSUMO_AS_TRACI"] = "quiet"
    # libsumo has imported traci already, so the variable alone would leave sumo-rl on a socket.
    sys.modules["traci"] = sys.modules["libsumo"]
    from sumo_rl import SumoEnvironment

    options = {it.tag: it.get("value", "") for it in ElementTree.parse(scenario).iter()}
    net, routes = (str(Path(scenario).parent / options[name]) for name in ("net-file", "route-files"))
    begin = int(float(options.get("begin", 0)))
    env = SumoEnvironment(net, routes, begin_time=begin, num_seconds=steps * INTERVAL, sumo_warnings=False)
    random = np.random.default_rng(0)
    start = time.perf_counter()
    env.reset(seed=0)
    for _ in range(steps):
        env.step({id: random.integers(env.action_spaces(id).n) for id in env.ts_ids})
    env.close()
    return steps / (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description="Times signal control from Python.")
    parser.add_argument("scenario", help="a .sumocfg")
    parser.add_argument("--worlds", type=int, default=16)
    parser.add_argument("--episodes", type=int, default=10, help="of each world")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    import libsumo

    own, steps = vector_rate(options.scenario, options.worlds, options.threads, options.episodes)
    rates = {
        f"throng.gym, {options.worlds} worlds": own,
        "a plain loop on throng.libsumo": plain_loop(throng.libsumo, options.scenario, steps, PlainSignal.any_green)[0],
        "a plain loop on libsumo": plain_loop(libsumo, options.scenario, steps, PlainSignal.any_green)[0],
    }
    if importlib.util.find_spec("sumo_rl"):
        rates["sumo-rl on libsumo"] = sumo_rl_rate(options.scenario, steps)
    print(f"{'':32}{'steps/s':>10}{'throng.gym is':>16}")
    for name, rate in rates.items():
        print(f"{name:32}{rate:10.0f}{own / rate:14.1f} ×")

    ours, theirs = (
        plain_loop(sumo, options.scenario, steps, PlainSignal.longest_queue) for sumo in (throng.libsumo, libsumo)
    )
    print(f"\nUnder a longest-queue controller, throng.libsumo is {ours[0] / theirs[0]:.1f} × as fast as libsumo.")
    print(f"{ours[1]} vehicles arrive, and {theirs[1]} in SUMO.")


if __name__ == "__main__":
    main()
