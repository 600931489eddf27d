"""Vehicles and their routes."""

from __future__ import annotations

import math
from functools import partial
from typing import Any, Iterable, Sequence, TypeVar

from .._native import InputError
from . import constants
from ._domain import Listed
from ._network import Link
from ._run import refusing
from ._signals import TrafficLights
from .constants import INVALID_DOUBLE_VALUE as NO_NUMBER
from .exceptions import TraCIException, Unsupported

T = TypeVar("T")

_OWN_TYPES = 6  # Throng's, which come before the scenario's
# The arguments of vehicle.add that Throng has no use for, with SUMO's defaults.
_UNUSED = {"arrivalLane": "current", "arrivalPos": "max", "arrivalSpeed": "current", "fromTaz": "", "toTaz": "",
           "line": "", "personCapacity": 0, "personNumber": 0}


def _number(text: str | float, argument: str, words: dict[str, T], least: float = 0) -> float | T:
    if isinstance(text, str) and text in words:
        return words[text]
    try:
        number = float(text)
    except ValueError:
        raise Unsupported(f"vehicle.add with {argument}={text!r}") from None
    if not math.isfinite(number) or number < least:
        raise TraCIException(f"Invalid {argument} {text!r}.")
    return number


def _refuse_unused(given: dict[str, object]) -> None:
    for argument, value in given.items():
        if argument not in _UNUSED:
            raise TypeError(f"vehicle.add got an unexpected keyword argument {argument!r}")
        if value and value != _UNUSED[argument]:
            raise Unsupported(f"vehicle.add with {argument}={value!r}")


class Routes(Listed):
    _name = "route"
    _variables = {constants.VAR_EDGES: "getEdges"}

    def _ids(self) -> Iterable[str]:
        return self._run.routes

    def getEdges(self, routeID: str) -> tuple[str, ...]:
        return tuple(self._run.routes[routeID])

    def add(self, routeID: str, edges: Iterable[str]) -> None:
        roads = [self._run.road_ids[self._run.road_rows[edge]] for edge in edges]
        if routeID in self._run.routes or not roads:
            raise TraCIException(f"Could not add route '{routeID}': it needs a new id and at least one edge")
        self._run.routes[routeID] = roads


class VehicleReadings(Listed):
    """As in SUMO, one that has yet to set off has no lane, and INVALID_DOUBLE_VALUE for its numbers."""

    _name = "vehicle"
    _variables = {
        constants.VAR_ROAD_ID: "getRoadID", constants.VAR_LANEPOSITION: "getLanePosition",
        constants.VAR_SPEED: "getSpeed", constants.VAR_POSITION: "getPosition", constants.VAR_ANGLE: "getAngle",
        constants.VAR_LENGTH: "getLength", constants.VAR_TYPE: "getTypeID", constants.VAR_LANE_ID: "getLaneID",
        constants.VAR_LANE_INDEX: "getLaneIndex", constants.VAR_EDGES: "getRoute",
        constants.VAR_NEXT_TLS: "getNextTLS", constants.VAR_ACCELERATION: "getAcceleration",
        constants.VAR_WAITING_TIME: "getWaitingTime", constants.VAR_DISTANCE: "getDistance",
        constants.VAR_ACCUMULATED_WAITING_TIME: "getAccumulatedWaitingTime",
        constants.VAR_ALLOWED_SPEED: "getAllowedSpeed",
    }

    def __init__(self, lights: TrafficLights) -> None:
        self._lights = lights

    def _ids(self) -> Iterable[str]:
        names: list[str] = self._run.now["vehicles.name"]
        return names

    def _default_variables(self) -> Iterable[int]:
        return list(self._variables)[:2]

    def _waits(self, name: str) -> bool:
        return name in self._run.planned_vehicles or name in self._run.now["backlog.name"]

    def _read_or(self, name: str, key: str, of_waiting: T) -> T:
        now = self._run.now
        row = now["_vehicle_rows"].get(name)
        if row is not None:
            value: T = now[key][row]
            return value
        if self._waits(name):
            return of_waiting
        raise TraCIException(f"Vehicle '{name}' is not known.")

    def _on_road(self, name: str, call: str) -> int:
        if self._read_or(name, "vehicles.id", -1) < 0:
            raise Unsupported(f"vehicle.{call} before the vehicle has set off")
        row: int = self._run.now["_vehicle_rows"][name]
        return row

    def _column(self, name: str, call: str, column: str) -> Any:
        return self._run.now[f"vehicles.{column}"][self._on_road(name, call)]

    def getSpeed(self, vehID: str) -> float:
        return self._read_or(vehID, "vehicles.speed", NO_NUMBER)

    def getAllowedSpeed(self, vehID: str) -> float:
        return self._read_or(vehID, "vehicles.wanted_speed", NO_NUMBER)

    def getAcceleration(self, vehID: str) -> float:
        id = self._read_or(vehID, "vehicles.id", -1)
        return NO_NUMBER if id < 0 else self._run.ledger.acceleration(id)

    def getWaitingTime(self, vehID: str) -> float:
        return self._read_or(vehID, "vehicles.waiting", 0.0)

    def getAccumulatedWaitingTime(self, vehID: str) -> float:
        id = self._read_or(vehID, "vehicles.id", -1)
        return 0.0 if id < 0 else self._run.ledger.waited(id)

    def getDistance(self, vehID: str) -> float:
        return self._read_or(vehID, "vehicles.distance", NO_NUMBER)

    def getTimeLoss(self, vehID: str) -> float:
        return self._read_or(vehID, "vehicles.time_lost", 0.0)

    def getLaneID(self, vehID: str) -> str:
        return self._read_or(vehID, "_places", ("", NO_NUMBER))[0]

    def getLanePosition(self, vehID: str) -> float:
        return self._read_or(vehID, "_places", ("", NO_NUMBER))[1]

    def getRoadID(self, vehID: str) -> str:
        lane = self.getLaneID(vehID)
        return lane and self._run.network.lanes[lane].edge

    def getLaneIndex(self, vehID: str) -> int:
        lane = self.getLaneID(vehID)
        return self._run.network.lanes[lane].place if lane else constants.INVALID_INT_VALUE

    def getPosition(self, vehID: str) -> tuple[float, float]:
        """Of the middle of its front."""
        x, y, heading, length = (self._read_or(vehID, f"vehicles.{it}", 0.0) for it in ("x", "y", "heading", "length"))
        if length == 0:
            return NO_NUMBER, NO_NUMBER
        return x + math.cos(heading) * length / 2, y + math.sin(heading) * length / 2

    def getAngle(self, vehID: str) -> float:
        """Degrees clockwise from north."""
        heading = self._read_or(vehID, "vehicles.heading", NO_NUMBER)
        return heading if heading == NO_NUMBER else (90 - math.degrees(heading)) % 360

    def getLength(self, vehID: str) -> float:
        return round(float(self._column(vehID, "getLength", "length")), 5)

    def getWidth(self, vehID: str) -> float:
        return round(float(self._column(vehID, "getWidth", "width")), 5)

    def getTypeID(self, vehID: str) -> str:
        return str(self._run.now["vehicle_types.id"][self._column(vehID, "getTypeID", "type")])

    def getRoute(self, vehID: str) -> tuple[str, ...]:
        roads = self._run.now.list_in("vehicles", "route", self._on_road(vehID, "getRoute"))
        return tuple(self._run.road_ids[road] for road in roads)

    def getRouteIndex(self, vehID: str) -> int:
        """Inside a junction, that of the edge before it."""
        index = self._read_or(vehID, "vehicles.route_index", constants.INVALID_INT_VALUE)
        return index - (index > 0 and self._read_or(vehID, "vehicles.movement", -1) >= 0)

    def getNextTLS(self, vehID: str) -> tuple[tuple[str, int, float, str], ...]:
        """The signals on the rest of its route: the id, the link, the distance and what that link shows."""
        lane = self.getLaneID(vehID)
        if not lane:
            return ()
        network = self._run.network
        distance = network.lanes[lane].length - self.getLanePosition(vehID)
        edges = self.getRoute(vehID)[self._column(vehID, "getNextTLS", "route_index"):]
        # From inside a junction, the first link is the rest of the way across it.
        onward = edges[1:] if network.lanes[lane].edge == edges[0] else edges
        found = []
        for index in range(len(onward)):
            link = self._link_on(lane, onward[index:index + 2])
            if link is None:
                break
            if link.signal:
                state = self._lights.getRedYellowGreenState(link.signal)
                found.append((link.signal, link.group, distance, state[link.group]))
            lane = link.end
            distance += sum(network.lanes[it].length for it in [*network.inner_lanes(link), lane])
        return tuple(found)

    def _link_on(self, lane: str, edges: Sequence[str]) -> Link | None:
        """Into the first of `edges`: from the nearest lane that has one, and if it can to a lane for the second."""
        network = self._run.network
        own = network.lanes[lane]

        def unfitness(link: Link) -> tuple[int, bool]:
            leads_on = any(it.edge == edges[-1] for it in network.links.get(link.end, ()))
            return abs(network.lanes[link.start].place - own.place), not leads_on

        links = [it for beside in network.edges[own.edge] for it in network.links.get(beside, ())]
        return next((it for it in sorted(links, key=unfitness) if it.edge == edges[0]), None)


class Vehicles(VehicleReadings):
    def _id(self, name: str) -> int:
        """Throng's."""
        id, now = self._read_or(name, "vehicles.id", -1), self._run.now
        if name in self._run.planned_vehicles:
            raise Unsupported(f"changing the vehicle '{name}' before the time at which it departs")
        return id if id >= 0 else int(now["backlog.id"][now["backlog.name"].index(name)])

    def add(
        self, vehID: str, routeID: str, typeID: str = "DEFAULT_VEHTYPE", depart: str | float | None = "now",
        departLane: str | int = "first", departPos: str | float = "base", departSpeed: str | float = "0",
        **others: object,
    ) -> None:
        """It takes as much of `departSpeed` as is safe."""
        run = self._run
        _refuse_unused(others)
        if vehID in run.now["_vehicle_rows"] or self._waits(vehID):
            raise TraCIException(f"The vehicle '{vehID}' to add already exists.")
        if not routeID:
            raise Unsupported("vehicle.add without a route")
        roads = [run.road_rows[edge] for edge in run.routes[routeID]]
        arguments = (
            roads, vehID, self._type_row(typeID, vehID), *self._start(run.routes[routeID][0], departLane, departPos),
            _number(departSpeed, "departSpeed", dict.fromkeys(("max", "desired", "speedLimit"), math.inf)),
        )

        def set_off() -> None:
            run.planned_vehicles.discard(vehID)
            try:
                run.simulator.add_vehicle(*arguments)
            except InputError as error:
                raise TraCIException(f"Vehicle '{vehID}' cannot be added: {error}") from None
            run.now.forget("backlog")

        time = run.time if depart in (None, "now") else _number(str(depart), "depart", {})
        if run.has_reached(time):
            set_off()
        else:
            run.planned_vehicles.add(vehID)
            run.plan(time, set_off)

    addFull = add

    def _type_row(self, typeID: str, vehID: str) -> int:
        types: list[str] = self._run.now["vehicle_types.id"]
        if typeID in types[_OWN_TYPES:]:
            return types.index(typeID, _OWN_TYPES)
        if typeID.startswith("DEFAULT_"):
            raise Unsupported(f"vehicle.add with typeID={typeID!r}")
        raise TraCIException(f"Invalid type '{typeID}' for vehicle '{vehID}'.")

    def _start(self, edge: str, departLane: str | int, departPos: str | float) -> tuple[int | None, float]:
        """The lane and the position, as Throng takes them."""
        run = self._run
        lanes = run.network.edges[edge]
        lane = _number(departLane, "departLane", {"first": 0, "best": None})
        if lane is not None and lane not in range(len(lanes)):
            raise TraCIException(f"Invalid departLane {departLane!r}: the edge '{edge}' has {len(lanes)}.")
        position = _number(departPos, "departPos", {"base": None}, -math.inf)
        if position is not None:
            position += run.network.lanes[lanes[0]].length * (position < 0)
            position /= run.lane_scales[run.lane_rows[lanes[0]]]
        return None if lane is None else int(lane), -1 if position is None else position

    def remove(self, vehID: str, reason: int = constants.REMOVE_VAPORIZED) -> None:
        id = self._id(vehID)
        self._run.simulator.remove_vehicle(id)
        self._run.ledger.note_removal(id)
        self._run.now.clear()

    def setSpeed(self, vehID: str, speed: float) -> None:
        """It goes that fast where that is safe and allowed. Below 0, it drives by itself again."""
        self._run.slowings.pop(vehID, None)
        refusing(self._run.simulator.slow_vehicle, self._id(vehID), math.inf if speed < 0 else speed)

    def slowDown(self, vehID: str, speed: float, duration: float) -> None:
        """As in SUMO, it comes evenly to `speed` one step after the `duration`, and then drives by itself again."""
        run = self._run
        steps, start = 1 + max(0, round(duration / run.dt)), max(self.getSpeed(vehID), 0)

        def take(step: int) -> None:
            if run.slowings.get(vehID) is not take or vehID not in run.now["_vehicle_rows"]:
                return
            self.setSpeed(vehID, start + (speed - start) * step / steps if step <= steps else -1)
            if step <= steps:
                run.slowings[vehID] = take
                run.plan(run.time + run.dt, partial(take, step + 1))

        self._on_road(vehID, "slowDown")
        run.slowings[vehID] = take
        take(1)

    def changeTarget(self, vehID: str, edgeID: str) -> None:
        self._reroute(vehID, [edgeID])

    def setRoute(self, vehID: str, edgeList: Iterable[str]) -> None:
        edges = [edgeList] if isinstance(edgeList, str) else list(edgeList)
        own = self.getRoute(vehID)[self._column(vehID, "setRoute", "route_index")]
        if own not in edges:
            raise TraCIException(f"Route replacement failed for vehicle '{vehID}': the route must hold '{own}'")
        onward = edges[edges.index(own):]
        for edge, following in zip(onward, onward[1:]):
            if self._link_on(self._run.network.edges[edge][0], [following]) is None:
                raise TraCIException(f"Route replacement failed for vehicle '{vehID}': "
                                     f"no connection between edge '{edge}' and edge '{following}'")
        self._reroute(vehID, onward)

    def setRouteID(self, vehID: str, routeID: str) -> None:
        self.setRoute(vehID, self._run.routes[routeID])

    def rerouteTraveltime(self, vehID: str, currentTravelTimes: bool = True) -> None:
        self._reroute(vehID, self.getRoute(vehID)[-1:])

    def _reroute(self, name: str, edges: Iterable[str]) -> None:
        run = self._run
        refusing(run.simulator.reroute_vehicle, self._id(name), [run.road_rows[edge] for edge in edges])
        run.now.forget("vehicles")
