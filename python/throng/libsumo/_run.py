"""One running simulation, with what has been read of it since its last step."""

from __future__ import annotations

import heapq
import itertools
import os
import sys
from functools import cached_property
from typing import Any, Callable, Iterable, TypeVar

from .. import _native
from ._network import Known, Link, Network
from ._options import Options
from ._xml import Attributes, read_elements
from .exceptions import TraCIException

T = TypeVar("T")


def refusing(call: Callable[..., T], *arguments: object) -> T:
    """Turns Throng's refusal into SUMO's."""
    try:
        return call(*arguments)
    except _native.InputError as error:
        raise TraCIException(str(error)) from None


def _rows(noun: str, ids: Iterable[str]) -> Known[int]:
    return Known(noun, zip(ids, itertools.count()))


def _open(options: Options) -> _native.Simulator:
    descriptor = os.memfd_create("sumocfg")
    path = f"/proc/self/fd/{descriptor}"
    with open(descriptor, "w", encoding="utf-8") as file:
        print(options.as_configuration(), file=file, flush=True)
        try:
            return _native.open_sumo(path)
        except _native.InputError as error:
            raise TraCIException(str(error).replace(f"{path}:1", path).replace(path, "the options")) from None


class Present(dict[str, Any]):
    """Reads what is asked for, and keeps it until it is cleared.

    "vehicles" is a table, "vehicles.speed" a column as a list, and "_name" what the run's method of that name makes.
    """

    def __init__(self, run: Run) -> None:
        self._run = run

    def __missing__(self, key: str) -> Any:
        table, _, column = key.partition(".")
        if column:
            value = self[table].values(column)
        else:
            value = getattr(self._run, key)() if key[0] == "_" else self._run.simulator.read(key)
        self[key] = value
        return value

    def forget(self, table: str) -> None:
        if table in self:
            for key in [key for key in self if key.startswith(table)]:
                del self[key]

    def list_in(self, table: str, column: str, row: int) -> list[int]:
        """Of a column that has a list in each row."""
        key = f"{table} {column}"
        if key not in self:
            self[key] = self[table].column(column).starts.values()
        starts = self[key]
        items: list[int] = self[f"{table}.{column}"][starts[row]:starts[row + 1]]
        return items


class Run:
    def __init__(self, arguments: Iterable[object]) -> None:
        self.options = options = Options(arguments)
        self.is_quiet = options.flag("no-warnings")
        self._longest_delay = options.seconds("max-depart-delay", -1)
        self.simulator = _open(options)
        self.ledger = _native.SumoRun(self.simulator, options.seconds("waiting-time-memory", 100))
        self.network = Network(options.files["net-file"] + options.files["additional-files"])
        self.now = Present(self)
        self.dt: float = self.simulator.get("dt")
        self.begin: float = self.simulator.time()
        self.time = self.begin
        self.lane_ids: list[str] = self.now["lanes.id"]
        self.road_ids: list[str] = self.now["roads.id"]
        self.lane_rows = _rows("Lane", self.lane_ids)
        self.road_rows = _rows("Edge", self.road_ids)
        self.signal_rows = _rows("Traffic light", self.now["signals.id"])
        self.subscriptions: dict[str, dict[str, tuple[int, ...]]] = {}  #: by domain and id
        self.planned_vehicles: set[str] = set()  #: added with a later time
        self.slowings: dict[str, object] = {}  #: by vehicle: the slowDown that is under way
        self._plans: list[tuple[float, int, Callable[[], object]]] = []
        self._turns = itertools.count()
        self._start(options)

    def _start(self, options: Options) -> None:
        if (patience := options.seconds("time-to-teleport", -1)) > 0:
            refusing(self.simulator.set, "traffic.remove_after", str(patience))
        if tripinfo := options.text("tripinfo-output"):
            refusing(self.ledger.start_tripinfo, tripinfo, options.flag("tripinfo-output.write-unfinished"))
        # A script may mean to add all of its vehicles itself.
        self.warn(it for it in self.simulator.take_warnings() if "no vehicle departs" not in it)
        if self.network.asks_for_outputs:
            self.warn(["the detectors' files are not written; `throng run --out` writes them"])

    def warn(self, warnings: Iterable[str]) -> None:
        for warning in () if self.is_quiet else warnings:
            print("Warning:", warning, file=sys.stderr)

    def close(self) -> None:
        try:
            self.ledger.finish()
        finally:
            self.simulator.close()

    def step(self, goes_on: bool) -> None:
        while self._plans and self.has_reached(self._plans[0][0]):
            heapq.heappop(self._plans)[2]()
        if warnings := self.ledger.step(goes_on):
            self.warn(warnings)
        self.time = round((self.time + self.dt) * 1000) / 1000  # SUMO counts milliseconds
        self.now.clear()
        if self._longest_delay >= 0:
            for id, delay in zip(self.now["backlog.id"], self.now["backlog.delay"]):
                if delay > self._longest_delay:
                    self.simulator.remove_vehicle(id)
            self.now.clear()

    def has_reached(self, time: float) -> bool:
        return self.time + self.dt / 1000 >= time

    def plan(self, time: float, action: Callable[[], object]) -> None:
        """For before the first step that starts then or later."""
        heapq.heappush(self._plans, (time, next(self._turns), action))

    @cached_property
    def routes(self) -> Known[list[str]]:
        """Those with ids, which Throng does not keep."""
        routes: Known[list[str]] = Known("Route")

        def take(name: str, it: Attributes) -> None:
            if name == "route" and "id" in it and "edges" in it:
                routes[it["id"]] = it["edges"].split()

        for path in self.options.files["additional-files"] + self.options.files["route-files"]:
            read_elements(path, take)
        return routes

    @cached_property
    def lane_scales(self) -> list[float]:
        """By row: SUMO measures a lane by its stated length, and Throng by its shape."""
        return [self.network.lanes[id].length / it for id, it in zip(self.lane_ids, self.now["lanes.length"])]

    @cached_property
    def crossings(self) -> list[tuple[Link, float]]:
        """By movement: SUMO's link, and the length of Throng's way along it."""
        found = []
        for start, end, length in zip(*(self.now[f"movements.{it}"] for it in ("from_lane", "to_lane", "length"))):
            lane: str = self.lane_ids[end]
            # Throng adds ways into the other lanes of an edge that is too short to change lanes on.
            links = [it for it in self.network.links[self.lane_ids[start]] if it.edge == self.network.lanes[lane].edge]
            found.append((max(links, key=lambda link: link.end == lane), length))
        return found

    def _vehicle_rows(self) -> dict[str, int]:
        return dict(zip(self.now["vehicles.name"], itertools.count()))

    def _places(self) -> list[tuple[str, float]]:
        """By vehicle: its lane and its position, as SUMO has them."""
        columns = (self.now[f"vehicles.{it}"] for it in ("lane", "movement", "position"))
        ids, scales = self.lane_ids, self.lane_scales
        return [
            (ids[lane], position * scales[lane]) if movement < 0 else self._inner_place(movement, position)
            for lane, movement, position in zip(*columns)
        ]

    def _inner_place(self, movement: int, position: float) -> tuple[str, float]:
        link, length = self.crossings[movement]
        inner = [(id, self.network.lanes[id].length) for id in self.network.inner_lanes(link)]
        position = min(position / length, 1) * sum(it for _, it in inner)
        for id, part in inner:
            if position <= part or id == inner[-1][0]:
                return id, position
            position -= part
        return link.end, 0

    def _lane_vehicles(self) -> dict[str, list[int]]:
        """By lane: the rows of its vehicles, from the last to the first."""
        places = self.now["_places"]
        lanes: dict[str, list[int]] = {}
        for row in sorted(range(len(places)), key=places.__getitem__):
            lanes.setdefault(places[row][0], []).append(row)
        return lanes
