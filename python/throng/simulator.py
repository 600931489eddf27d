"""One simulation."""

from __future__ import annotations

import math
import os
import tempfile
from typing import Any, Iterable, Literal, Mapping, NamedTuple, Sequence, SupportsIndex

import numpy as np
import numpy.typing as npt

from . import _arguments as arguments
from . import _native, tables
from ._arguments import Row, Setting, whole
from ._native import Checkpoint, InputError
from .results import Results
from .tables import Kind

Path = str | os.PathLike[str]
Waves = Literal["auto", "vulkan", "cpu"]


class Phase(NamedTuple):
    """Of a signal's plan. With a `max_duration` above its `min_duration`, it ends as the traffic thins."""

    state: str
    duration: float
    min_duration: float = 0
    max_duration: float = 0


def _open(
    input: str | bytes, settings: Mapping[str, Setting] | None, waves: Waves, threads: int | None
) -> _native.Simulator:
    """A path comes as bytes, and a scenario's text as a string."""
    texts = [(key, arguments.setting_text(value)) for key, value in (settings or {}).items()]
    backend = arguments.named({"auto": 0, "vulkan": 1, "cpu": 2}, waves, "wave backend")
    return _native.Simulator(input, isinstance(input, str), texts, backend, whole(threads or 0, "threads"))


def _kind_named(name: str) -> Kind:
    return arguments.named({it.name.lower(): it for it in Kind}, name, "kind")


class Simulator:
    """One simulation. Any number can live in a process, and one thread at a time may use each.

    `input` is whatever `throng run` takes: a scenario, a map, a SUMO file, a snapshot or a scene's name.
    `settings` are scenario keys, such as `{"traffic.vehicles": 200}`. By default it uses every core, and the
    result is the same on any number of `threads`.

    A signal, a road or a type is given by its row or by its id, and a vehicle by its id or by its name. A call
    that is refused raises `InputError`, and changes nothing.
    """

    def __init__(
        self, input: Path, settings: Mapping[str, Setting] | None = None, *, waves: Waves = "auto",
        threads: int | None = None,
    ) -> None:
        self._take(_open(os.fsencode(input), settings, waves, threads))

    @classmethod
    def from_text(
        cls, scenario: str, settings: Mapping[str, Setting] | None = None, *, waves: Waves = "auto",
        threads: int | None = None,
    ) -> Simulator:
        """From the text of a scenario. Paths in it are relative to the working directory."""
        simulator = cls.__new__(cls)
        simulator._take(_open(scenario, settings, waves, threads))
        return simulator

    def _take(self, native: _native.Simulator) -> None:
        self._native = native
        self._road_rows: dict[str, int] = {}
        self._results: tuple[Path, object] = ("", None)

    def close(self) -> None:
        """Frees its memory. The tables that were read stay as they are."""
        self._native.close()

    def __enter__(self) -> Simulator:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    # ---- Running

    def step(self, steps: int = 1) -> None:
        """Advances by the parameter `dt`, that many times. Other threads run meanwhile, and Ctrl-C works."""
        self._native.step(whole(steps, "steps", most=2**62))

    def run(self, seconds: float | None = None) -> None:
        """Steps for that long, or else until it has `finished`."""
        if seconds is not None and not seconds >= 0:
            raise InputError(f"seconds must be 0 or more, not {seconds}")
        if seconds is None and any(map(self.get, ("traffic.vehicles", "traffic.trips_per_hour", "walkers.count"))):
            raise InputError("a kept population never finishes: say for how many seconds to run")
        self._native.run(None if seconds is None else self.time + seconds)

    @property
    def time(self) -> float:
        """What the clock reads."""
        return self._native.time()

    @property
    def finished(self) -> bool:
        """No vehicle or walker is under way, and none is still to come."""
        return self._native.finished()

    def set(self, key: str, value: Setting) -> None:
        """Changes a parameter that can change during a run."""
        self._native.set(key, arguments.setting_text(value))

    def get(self, key: str) -> Any:
        """A parameter: a number, a flag, a pair or a text."""
        return self._native.get(key)

    def send(self, entry: str) -> None:
        """Carries out, now, one entry of a scenario that could have a `time`, such as a `[[rock]]`."""
        self._native.send(entry)

    def take_warnings(self) -> list[str]:
        """Those since the last call."""
        return self._native.take_warnings()

    def check(self) -> list[str]:
        """Each invariant that the last step broke, as `--check` reports it."""
        return self._native.check()

    def hash(self) -> int:
        """Of the whole state."""
        return self._native.hash()

    # ---- Keeping

    def save(self, path: Path) -> None:
        """Writes a snapshot, which `Simulator(path)` continues bit for bit."""
        self._native.save(os.fsencode(path))

    def checkpoint(self) -> Checkpoint:
        """The state, in memory, for this simulator to go back to."""
        return self._native.checkpoint()

    def restore(self, checkpoint: Checkpoint) -> None:
        """Goes back to a checkpoint. Any recording starts again from there."""
        self._native.restore(checkpoint)

    def start_recording(self) -> None:
        """Notes each change from now on."""
        self._native.start_recording()

    def save_recording(self, path: Path) -> None:
        """Writes what has been recorded so far, which `Simulator(path)` and `throng run` replay."""
        self._native.save_recording(os.fsencode(path))

    def start_results(self, folder: Path | None = None, sample_seconds: float = 0) -> None:
        """Gathers the files of `--out`, with trajectories every `sample_seconds` unless that is 0.

        Without a `folder`, they go into a temporary one. The summary's figures, and a detector's interval that is
        under way, also count what came before this call.
        """
        scratch = None
        if folder is None:
            scratch = tempfile.TemporaryDirectory(prefix="throng-")
            folder = scratch.name
        self._native.start_results(os.fsencode(folder), sample_seconds)
        self._results = (os.path.abspath(folder), scratch)

    def finish_results(self) -> Results:
        """Ends what `start_results` began, and returns it as tables."""
        self._native.finish_results()
        gathered, self._results = self._results, ("", None)
        return Results(*gathered)

    def picture(
        self, size: Sequence[int] = (1280, 720), *, centre: npt.ArrayLike | None = None, width: float | None = None,
        colour: Literal["natural", "speed", "state"] = "natural",
        heat_map: Literal["none", "density", "congestion", "exposure"] = "none",
    ) -> npt.NDArray[np.uint8]:
        """From above, as RGB of the shape (height, width, 3). It needs a Vulkan device, but no display.

        `size` is its width and height in pixels. It spans `width` metres round `centre`, by default the whole map.
        """
        pixels = arguments.picture_size(size)
        middle = None if centre is None else arguments.place(centre, "centre")
        return arguments.pixels(self._native.picture(_native.Shot(pixels, middle, width, colour, heat_map)), pixels)

    # ---- The world

    def bounds(self) -> tuple[tuple[float, float], tuple[float, float]]:
        """The south-west and the north-east corner."""
        return self._native.bounds()

    def roads(self) -> tables.Roads:
        """Each direction of each street."""
        return tables.Roads(self._native.read("roads"))

    def lanes(self) -> tables.Lanes:
        """With their shapes."""
        return tables.Lanes(self._native.read("lanes"))

    def movements(self) -> tables.Movements:
        """The ways across the junctions."""
        return tables.Movements(self._native.read("movements"))

    def junctions(self) -> tables.Junctions:
        """Wherever roads meet or end."""
        return tables.Junctions(self._native.read("junctions"))

    def buildings(self) -> tables.Buildings:
        """With their outlines."""
        return tables.Buildings(self._native.read("buildings"))

    def courtyards(self) -> tables.Courtyards:
        """The holes in the buildings."""
        return tables.Courtyards(self._native.read("courtyards"))

    def walls(self) -> tables.Walls:
        """Those that are no sides of buildings."""
        return tables.Walls(self._native.read("walls"))

    def rocks(self) -> tables.Rocks:
        """Those that came with the map, and those that were placed."""
        return tables.Rocks(self._native.read("rocks"))

    def vehicle_types(self) -> tables.VehicleTypes:
        """What a vehicle's `type` points to."""
        return tables.VehicleTypes(self._native.read("vehicle_types"))

    # ---- The state

    def agents(self, kind: Kind | str) -> tables.Agents:
        """The poses of one kind, such as `Kind.BOID` or "boid"."""
        found = _kind_named(kind) if isinstance(kind, str) else Kind(kind)
        return tables.Agents(self._native.read(found.name.lower()))

    def vehicles(self) -> tables.Vehicles:
        """All that is known of those on the road."""
        return tables.Vehicles(self._native.read("vehicles"))

    def backlog(self) -> tables.Backlog:
        """The vehicles that wait to set off."""
        return tables.Backlog(self._native.read("backlog"))

    def lane_traffic(self) -> tables.LaneTraffic:
        """Each lane's count, queue and mean speed."""
        return tables.LaneTraffic(self._native.read("lane_traffic"))

    def signals(self) -> tables.Signals:
        """What each shows."""
        return tables.Signals(self._native.read("signals"))

    def lights(self) -> tables.Lights:
        """Which movements the signals control."""
        return tables.Lights(self._native.read("lights"))

    def phases(self) -> tables.Phases:
        """The signals' plans."""
        return tables.Phases(self._native.read("phases"))

    def detectors(self) -> tables.Detectors:
        """What the loops and lane areas saw in the last step."""
        return tables.Detectors(self._native.read("detectors"))

    def arcs(self) -> tables.Arcs:
        """The waves' fronts."""
        return tables.Arcs(self._native.read("arcs"))

    def contacts(self) -> tables.Contacts:
        """The agents that the outside bodies touch."""
        return tables.Contacts(self._native.read("contacts"))

    def events(self) -> tables.Events:
        """Those of the last step."""
        return tables.Events(self._native.read("events"))

    def hearings(self) -> tables.Hearings:
        """The events of the type HEARD, in full."""
        return tables.Hearings(self._native.read("hearings"))

    # ---- Control. The lights change at once, with no amber but what they are given.

    def set_phase(self, signal: Row, phase: SupportsIndex, seconds: float | None = None) -> None:
        """Starts a phase of the signal's plan, which goes on from there. It lasts `seconds`, or else its own time."""
        if seconds is not None and not seconds >= 0:
            raise InputError(f"seconds must be 0 or more, not {seconds}")
        self._native.set_phase(self._signal(signal), whole(phase, "phase"), -1 if seconds is None else seconds)

    def set_state(self, signal: Row, state: str) -> None:
        """Stops the signal's plan, and shows a state such as "GGrr" until it is told otherwise."""
        self._native.set_state(self._signal(signal), state)

    def set_plan(self, signal: Row, phases: Iterable[Phase | tuple[str, float]] = ()) -> None:
        """Starts the first of the phases. With none, the signal gets its own plan back."""
        self._native.set_plan(self._signal(signal), [Phase(*it) for it in phases])

    def add_vehicle(
        self, route: Row | Iterable[Row], *, name: str = "", type: Row = "car", lane: int | None = None,
        position: float | None = None, speed: float = 0,
    ) -> int:
        """Returns the id of a vehicle that sets off as soon as there is room.

        `route` has its first road, any that it must pass, and its last. `lane` counts from 0 at the kerb, and is
        by default the one that suits the route. `position` is of its front, and by default at the lane's start.
        It takes as much of `speed` as its driver wants and is safe.
        """
        if position is not None and not position >= 0:
            raise InputError(f"position must be 0 or more, not {position}")
        return self._native.add_vehicle(
            self._roads(route), name, self._row("vehicle_types", type, "vehicle type"),
            None if lane is None else whole(lane, "lane"), -1 if position is None else position, speed,
        )

    def remove_vehicle(self, vehicle: Row) -> None:
        """Takes it off the road, or out of the backlog."""
        self._native.remove_vehicle(self._vehicle(vehicle))

    def reroute_vehicle(self, vehicle: Row, roads: Row | Iterable[Row]) -> None:
        """It takes the quickest way through `roads`, and leaves at the end of the last."""
        self._native.reroute_vehicle(self._vehicle(vehicle), self._roads(roads))

    def slow_vehicle(self, vehicle: Row, speed: float = math.inf) -> None:
        """It brakes to `speed`, and goes no faster until it is given another. Meanwhile it does not dawdle."""
        self._native.slow_vehicle(self._vehicle(vehicle), speed)

    def add_walker(self, at: npt.ArrayLike, floor: int = 0) -> int:
        """Returns the id of a walker, who strolls until it is sent somewhere."""
        return self._native.add_walker(*arguments.place(at, "at"), whole(floor, "floor", -128, 127))

    def send_walker(self, walker: SupportsIndex, goal: npt.ArrayLike | str, floor: int = 0) -> None:
        """It finds its way to a place on that floor, or to the scenario's goal of that name, and leaves there."""
        id = whole(walker, "a walker's id")
        if isinstance(goal, str):
            self._native.send_walker_to_goal(id, goal)
        else:
            self._native.send_walker(id, *arguments.place(goal, "goal"), whole(floor, "floor", -128, 127))

    def set_bodies(
        self, x: npt.ArrayLike, y: npt.ArrayLike, *, id: npt.ArrayLike | None = None,
        kind: npt.ArrayLike = Kind.VEHICLE, heading: npt.ArrayLike = 0, speed: npt.ArrayLike = 0,
        length: npt.ArrayLike = 4.5, width: npt.ArrayLike | None = None, layer: npt.ArrayLike = 0,
    ) -> None:
        """Places the bodies that the caller moves, until the next call replaces them.

        Traffic brakes for them, crowds keep clear of them, and `contacts` says what they touch. Each argument has
        one value for all, or one for each. The ids count from 0 unless they are given. Walkers, boids and lizards
        are discs of their `width`, by default 0.5 m. The others are rectangles, by default 1.8 m wide.
        """
        if isinstance(kind, str):
            kind = _kind_named(kind)
        if width is None:
            width = np.where(np.isin(kind, (Kind.VEHICLE, Kind.PLAYER)), 1.8, 0.5)
        self._native.set_bodies(arguments.body_rows(
            id=np.arange(np.size(x)) if id is None else id, kind=kind, layer=layer, x=x, y=y, heading=heading,
            speed=speed, length=length, width=width,
        ))

    def _row(self, table: str, given: Row, noun: str) -> int:
        if not isinstance(given, str):
            return whole(given, f"a {noun}'s row")
        return arguments.named(arguments.rows_by_id(self._native.read(table).values("id")), given, noun)

    def _signal(self, given: Row) -> int:
        return self._row("signals", given, "signal")

    def _roads(self, given: Row | Iterable[Row]) -> list[int]:
        self._road_rows = self._road_rows or arguments.rows_by_id(self._native.read("roads").values("id"))
        return [
            arguments.named(self._road_rows, it, "road") if isinstance(it, str) else whole(it, "a road's row")
            for it in arguments.one_or_many(given)
        ]

    def _vehicle(self, given: Row) -> int:
        if not isinstance(given, str):
            return whole(given, "a vehicle's id")
        named: list[tuple[str, int]] = []
        for table in map(self._native.read, ("backlog", "vehicles")):
            named += zip(table.values("name"), table.values("id"))
        if len(alike := sorted(id for name, id in named if name == given)) > 1:
            raise InputError(f"the vehicles {alike} all have the name {given!r}: give the id of one")
        return arguments.named(dict(named), given, "vehicle")
