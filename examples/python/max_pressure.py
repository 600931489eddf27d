"""Max-pressure control of every signal, beside the fixed plans.

    python3 max_pressure.py [SCENARIO]

Every few seconds, each signal takes the green under which most vehicles can move from full lanes to empty ones.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

import throng

GREEN = 7  # s between the end of an amber and the next choice
AMBER = 3
REACH = 60  # m before a stop line in which vehicles count
WORTH = {"G": 1, "g": 0.5}  # a green that gives way lets fewer through

Numbers = npt.NDArray[Any]


class MaxPressure:
    """A turn is a pair of roads with a light between them."""

    def __init__(self, city: throng.Simulator) -> None:
        self.city = city
        lanes, lights, movements, phases = city.lanes(), city.lights(), city.movements(), city.phases()
        self.lanes = lanes
        self.road_lengths = np.zeros(len(city.roads()))
        self.road_lengths[lanes.road] = lanes.length
        ends = (lanes.road[it[lights.movement]] for it in (movements.from_lane, movements.to_lane))
        self.turns, turn_of_light = np.unique(self.turn_between(*ends), return_inverse=True)

        self.greens: list[list[str]] = []
        self.lets_go = []  # for each signal: by green and turn
        for signal in range(len(city.signals())):
            greens = [it for it in phases.state[phases.signal == signal] if "y" not in it and "g" in it.lower()]
            lets_go = np.zeros((len(greens), len(self.turns)))
            for light in np.flatnonzero(lights.signal == signal):
                lets_go[:, turn_of_light[light]] = [WORTH.get(it[lights.group[light]], 0) for it in greens]
            self.greens.append(greens)
            self.lets_go.append(lets_go)
        self.chosen = [0] * len(self.greens)

    def turn_between(self, road: Numbers, next_road: Numbers) -> Numbers:
        return road.astype(np.int64) * len(self.road_lengths) + next_road

    def pressures(self) -> Numbers:
        """By turn: the vehicles that are about to take it, less those that stand just beyond it."""
        cars = self.city.vehicles()
        position = np.where(cars.movement < 0, cars.position, 0)
        place, last = cars.route.starts[:-1] + cars.route_index, cars.route.starts[1:] - 1
        distance, wanted = -position, []
        while len(place):  # road by road along the routes, of all vehicles at once
            distance = distance + self.road_lengths[cars.route.items[place]]
            goes_on = (distance < REACH) & (place < last)
            place, last, distance = place[goes_on] + 1, last[goes_on], distance[goes_on]
            wanted.append(self.turn_between(cars.route.items[place - 1], cars.route.items[place]))
        before = (np.concatenate([[], *wanted])[:, None] == self.turns).sum(axis=0)
        blocking = self.lanes.road[cars.lane[(position < REACH / 4) & (cars.waiting > 0)]]
        beyond = np.bincount(blocking, minlength=len(self.road_lengths))[self.turns % len(self.road_lengths)]
        return np.asarray(np.maximum(before - beyond, 0))

    def run_one_round(self) -> None:
        pressures = self.pressures()
        for signal, greens in enumerate(self.greens):
            scores, old = self.lets_go[signal] @ pressures, self.chosen[signal]
            if scores.max() > scores[old]:
                self.chosen[signal] = int(scores.argmax())
            pairs = zip(greens[old], greens[self.chosen[signal]])
            self.city.set_state(signal, "".join("y" if now != "r" and then == "r" else now for now, then in pairs))
        self.city.run(AMBER)
        for signal, greens in enumerate(self.greens):
            self.city.set_state(signal, greens[self.chosen[signal]])
        self.city.run(GREEN)


def mean_journey(scenario: str, controls: bool) -> float:
    """In seconds. It counts the vehicles that have not arrived, too."""
    with throng.Simulator(scenario) as city:
        end = city.time + (city.get("seconds") or 3600)
        city.start_results()
        controller = MaxPressure(city)
        while controls and city.time < end:
            controller.run_one_round()
        city.run(max(end - city.time, 0))
        return float(city.finish_results().summary["traffic"]["mean_journey_seconds"])


if __name__ == "__main__":
    scenario = sys.argv[1] if len(sys.argv) > 1 else str(Path(__file__).with_name("crossroads.toml"))
    print(f"fixed plan:   {mean_journey(scenario, False):.1f} s a journey")
    print(f"max pressure: {mean_journey(scenario, True):.1f} s a journey")
