"""Gymnasium environments for the control of signals, on any map or SUMO scenario.

    env = throng.gym.SignalEnv("cologne1.sumocfg")
    envs = throng.gym.SignalVectorEnv("cologne8.sumocfg", num_envs=64, reward="queue")

Both are registered, as "throng/Signals-v0".
"""

from __future__ import annotations

import math
from typing import Any, Iterable, Mapping, NamedTuple, Sequence

import gymnasium
import numpy as np
import numpy.typing as npt
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from . import _arguments as arguments
from . import _native
from ._arguments import Row, Setting, whole
from ._native import InputError
from .simulator import Path, Simulator

__all__ = ["Signal", "SignalEnv", "SignalVectorEnv"]

Array = npt.NDArray[Any]
Observation = npt.NDArray[np.float32]
Info = dict[str, Any]

_METADATA = {"render_modes": ["rgb_array"], "render_fps": 10}
_PICTURE_SIZE = (640, 480)
_LAST_SEED = 2**63 - 1
_DEFAULT_SECONDS = 60  # of a scenario that names none
# They cost time, and have no bearing on the traffic.
_QUIET = {"boids.count": 0, "lizards.count": 0, "traffic.horns": False}


class Signal(NamedTuple):
    """One that the agent controls."""

    id: str
    greens: list[str]  #: the state that each action asks for
    lanes: list[str]  #: that end at its lights, in the order of the observation
    exits: list[str]
    observed: slice  #: its part of an observation


def _open(scenario: Path, settings: Mapping[str, Setting], warm_up: float, threads: int | None) -> Simulator:
    simulator = Simulator(scenario, {**_QUIET, **settings}, waves="cpu", threads=threads)
    # The default step is made for the eye.
    if "dt" not in settings and simulator.get("dt") == 1 / 60:
        simulator.set("dt", 1)
    simulator.run(warm_up)
    return simulator


def _seconds_left(simulator: Simulator, settings: Mapping[str, Setting]) -> float:
    """Until the scenario's own end; 0 if that is when the last trip ends, and an hour if it has none."""
    seconds = simulator.get("seconds")
    if seconds == 0:
        return 0
    if seconds == _DEFAULT_SECONDS and "seconds" not in settings:
        return 3600
    end: float = simulator.get("begin") + seconds
    if end <= simulator.time:
        raise InputError(f"the scenario ends at {end:g} s, and episodes would start at {simulator.time:g} s: "
                         "start earlier, or give `seconds`")
    return end - simulator.time


class _Worlds:
    """What the two environments share."""

    def __init__(
        self, count: int, render_mode: str | None, scenario: Path | Simulator, *,
        signals: Row | Iterable[Row] | None = None, settings: Mapping[str, Setting] | None = None,
        seconds: float | None = None, warm_up: float = 0, interval: float = 5, amber: float = 2,
        min_green: float = 5, max_green: float = math.inf,
        observation: str | Sequence[str] = ("phase", "min_green", "density", "queue"),
        reward: str = "diff-waiting-time", threads: int | None = None,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise InputError(f"render_mode must be None or 'rgb_array', not {render_mode!r}")
        if isinstance(scenario, Simulator) and (settings or warm_up):
            raise InputError("episodes start from a Simulator as it is, with no settings and no warm_up")
        start = scenario if isinstance(scenario, Simulator) else _open(scenario, settings or {}, warm_up, threads)
        rows = [] if signals is None else [start._signal(it) for it in arguments.one_or_many(signals)]
        if signals is not None and not rows:
            raise InputError("signals must name at least one, or be None for all")
        if not isinstance(reward, str):
            raise TypeError(f"reward must be the name of one, not {reward!r}")
        episode = _seconds_left(start, settings or {}) if seconds is None else seconds
        times = (episode, interval, amber, min_green, max_green)
        features = [observation] if isinstance(observation, str) else list(observation)
        self.count = count
        self.native = _native.SignalWorlds(
            start._native, count, rows, features, reward, times, whole(threads or 0, "threads")
        )

        self.signals: list[Signal] = []
        self.observed = 0
        ids, lane_ids = start.signals().id, start.lanes().id
        for row, greens, lanes, exits, size in self.native.signals():
            part = slice(self.observed, self.observed + size)
            self.signals.append(Signal(ids[row], greens, list(lane_ids[lanes]), list(lane_ids[exits]), part))
            self.observed += size

    def observation_space(self) -> spaces.Space[Any]:
        return spaces.Box(0, 1, (self.observed,), np.float32)

    def action_space(self) -> spaces.Space[Any]:
        greens = [len(it.greens) for it in self.signals]
        return spaces.Discrete(greens[0]) if len(greens) == 1 else spaces.MultiDiscrete(greens)

    def reset(self, seeds: Array) -> tuple[Observation, Info]:
        outcomes = self._blank_outcomes()
        self.native.reset(seeds, outcomes)
        return outcomes[0], dict(zip(_native.figure_names[2:], outcomes[2].T[2:]))

    def step(
        self, given: npt.ArrayLike, leading: tuple[int, ...], resets: bool
    ) -> tuple[Observation, Array, Array, Array, Info]:
        actions = np.asarray(given)
        shapes = [(*leading, len(self.signals))] + [leading] * (len(self.signals) == 1)
        if actions.shape not in shapes or actions.dtype.kind not in "iu":
            raise InputError(
                f"actions must be whole numbers of the shape {shapes[-1]}, not {actions.dtype} of {actions.shape}"
            )
        outcomes = self._blank_outcomes()
        self.native.step(np.ascontiguousarray(actions, np.int64), resets, outcomes)
        observations, rewards, figures = outcomes
        info = dict(zip(_native.figure_names, figures.T), rewards=rewards)
        return observations, rewards.sum(axis=1), info.pop("terminated") > 0, info.pop("truncated") > 0, info

    def picture(self, world: int) -> Array:
        shot = _native.Shot(_PICTURE_SIZE, None, None, "speed", "none")
        return arguments.pixels(self.native.picture(world, shot), _PICTURE_SIZE)

    def _blank_outcomes(self) -> list[Array]:
        return [
            np.empty((self.count, self.observed), np.float32),
            np.empty((self.count, len(self.signals))),
            np.empty((self.count, len(_native.figure_names))),
        ]


class SignalEnv(gymnasium.Env[Observation, Any]):
    """Every `interval` seconds, the agent chooses a green for each of its signals.

    `scenario` is whatever `Simulator` opens, or a `Simulator`, from whose present state each episode then starts.
    The action is `Discrete` for one signal, and `MultiDiscrete` for several. The observation has a part for each
    signal, and the reward is their sum: see `signals`, and `info["rewards"]`. The options are:

    signals: ids or rows; by default all. The others run their own plans.
    settings: as for `Simulator`.
    seconds: of an episode; by default the scenario's own, or else an hour. 0 runs until the last trip has ended.
    warm_up: seconds that pass, once, before the state from which the episodes start.
    interval, amber, min_green, max_green: seconds; by default 5, 2, 5 and no end.
    observation: some of "phase", "min_green", "density", "queue", "waiting", "speed" and "exit_density"; by
        default the first four.
    reward: "diff-waiting-time" (the default), "queue", "pressure" or "average-speed".
    threads: by default one for each core.
    """

    metadata = _METADATA

    def __init__(self, scenario: Path | Simulator, *, render_mode: str | None = None, **options: Any) -> None:
        self._worlds = _Worlds(1, render_mode, scenario, **options)
        self.render_mode = render_mode
        self.signals = self._worlds.signals
        self.observation_space = self._worlds.observation_space()
        self.action_space = self._worlds.action_space()

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        """Goes back to the first state. The seed decides all that is random from there on."""
        super().reset(seed=seed)
        first = self.np_random.integers(_LAST_SEED) if seed is None else seed % _LAST_SEED
        observations, info = self._worlds.reset(np.array([first], np.int64))
        return observations[0], {name: values[0] for name, values in info.items()}

    def step(self, action: npt.ArrayLike) -> tuple[Observation, float, bool, bool, Info]:
        """A signal that is asked for another green changes through amber, once it has had its `min_green`."""
        observations, rewards, terminated, truncated, info = self._worlds.step(action, (), False)
        own = {name: values[0] for name, values in info.items()}
        return observations[0], float(rewards[0]), bool(terminated[0]), bool(truncated[0]), own

    def render(self) -> Any:
        """The map from above, as RGB, if the `render_mode` is "rgb_array"."""
        return self._worlds.picture(0) if self.render_mode else None

    def close(self) -> None:
        """Frees the world."""
        self._worlds.native.close()


class SignalVectorEnv(VectorEnv[Observation, Any, Array]):
    """`num_envs` of `SignalEnv`, with the same options. They share one map, and one call steps them all.

    A world whose episode is over starts another in the next step.
    """

    metadata = {**_METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self, scenario: Path | Simulator, num_envs: int = 1, *, render_mode: str | None = None, **options: Any
    ) -> None:
        self.num_envs = whole(num_envs, "num_envs", 1, 2**16)
        self._worlds = _Worlds(self.num_envs, render_mode, scenario, **options)
        self.render_mode = render_mode
        self.signals = self._worlds.signals
        self.single_observation_space = self._worlds.observation_space()
        self.single_action_space = self._worlds.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._everywhere = np.ones(self.num_envs, bool)
        self._everywhere.flags.writeable = False

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """`seed` is one for each world, or else that of the first, from which the others count on.

        With `options={"reset_mask": flags}`, only those worlds are reset.
        """
        if seed is None:
            seeds = self.np_random.integers(_LAST_SEED, size=self.num_envs)
        else:
            given = seed if isinstance(seed, Iterable) else range(seed, seed + self.num_envs)
            filled = (self.np_random.integers(_LAST_SEED) if it is None else it for it in given)
            seeds = self._for_each_world([whole(it, "a seed", most=_LAST_SEED) for it in filled], "seeds")
            super().reset(seed=int(seeds[0]))
        chosen = self._for_each_world((options or {}).get("reset_mask", self._everywhere), "flags")
        observations, info = self._worlds.reset(np.where(chosen, seeds, -1))
        return observations, self._with_masks(info)

    def step(self, actions: npt.ArrayLike) -> tuple[Observation, Array, Array, Array, Info]:
        """Takes a row of actions for each world."""
        observations, rewards, terminated, truncated, info = self._worlds.step(actions, (self.num_envs,), True)
        return observations, rewards, terminated, truncated, self._with_masks(info)

    def render(self) -> Any:
        """A picture of each world, if the `render_mode` is "rgb_array"."""
        return tuple(map(self._worlds.picture, range(self.num_envs))) if self.render_mode else None

    def close_extras(self, **unused: Any) -> None:
        """Frees the worlds."""
        if hasattr(self, "_worlds"):
            self._worlds.native.close()

    def _for_each_world(self, given: npt.ArrayLike, noun: str) -> Array:
        values = np.asarray(given)
        if values.shape != (self.num_envs,):
            raise InputError(f"{self.num_envs} worlds need as many {noun}, not an array of {values.shape}")
        return values

    def _with_masks(self, info: Info) -> Info:
        """Gymnasium's wrappers ask, under `_name`, which worlds have each entry."""
        return info | {"_" + name: self._everywhere for name in info}


gymnasium.register(
    "throng/Signals-v0", entry_point="throng.gym:SignalEnv", vector_entry_point="throng.gym:SignalVectorEnv"
)
