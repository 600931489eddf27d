"""A network in SUMO's own words."""

from __future__ import annotations

from typing import Any, Iterable, NamedTuple, TypeVar

from . import constants
from ._xml import Attributes, read_elements, seconds
from .exceptions import TraCIException

T = TypeVar("T")

_ENDLESS = 2147483.647
_PROGRAM_TYPES = {
    "actuated": constants.TRAFFICLIGHT_TYPE_ACTUATED, "delay_based": constants.TRAFFICLIGHT_TYPE_DELAYBASED,
}


class Known(dict[str, T]):
    """By id. An unknown one is refused in SUMO's words."""

    def __init__(self, noun: str, items: Iterable[tuple[str, T]] = ()) -> None:
        super().__init__(items)
        self.noun = noun

    def __missing__(self, id: str) -> T:
        raise TraCIException(f"{self.noun} '{id}' is not known")


class _Record:
    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"


class Phase(_Record):
    """Of a signal's program."""

    def __init__(
        self, duration: float = constants.INVALID_DOUBLE_VALUE, state: str = "",
        minDur: float = constants.INVALID_DOUBLE_VALUE, maxDur: float = constants.INVALID_DOUBLE_VALUE,
        next: Iterable[int] = (), name: str = "",
    ) -> None:
        self.duration = float(duration)
        self.state = state
        self.minDur = float(minDur)
        self.maxDur = float(maxDur)
        self.next = tuple(next)
        self.name = name


class Logic(_Record):
    """A signal's program."""

    def __init__(
        self, programID: str = "", type: int = 0, currentPhaseIndex: int = 0, phases: Iterable[Phase] | None = None,
        subParameter: Attributes | None = None,
    ) -> None:
        self.programID = programID
        self.type = type
        self.currentPhaseIndex = currentPhaseIndex
        self.phases = tuple(phases or ())
        self.subParameter = dict(subParameter or {})

    def getPhases(self) -> tuple[Phase, ...]:
        return self.phases

    def getSubID(self) -> str:
        return self.programID

    def getType(self) -> int:
        return self.type


def copy_of(logic: Logic) -> Logic:
    phases = [Phase(**vars(phase)) for phase in logic.phases]
    return Logic(logic.programID, logic.type, logic.currentPhaseIndex, phases, logic.subParameter)


class Lane(NamedTuple):
    edge: str
    place: int  #: on its edge
    length: float
    attributes: Attributes


class Link(NamedTuple):
    start: str  #: lane
    end: str
    via: str  #: its first internal lane, or ""
    edge: str  #: that it leads into
    signal: str
    group: int


class Signal:
    def __init__(self) -> None:
        self.programs: dict[str, Logic] = {}
        self.offsets: dict[str, float] = {}  #: by program: a time at which its cycle starts
        self.links: list[list[Link]] = []
        self.running = ""
        self.shifted: set[str] = set()  #: the programs whose cycles a call has moved
        self.own: Logic | None = None  #: the program that Throng has read for it


class Network:
    """The first of `paths` is the network, and the others are additional files."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.edges: Known[list[str]] = Known("Edge")
        self.lanes: Known[Lane] = Known("Lane")
        self.junctions: Known[Attributes] = Known("Junction")
        self.signals: Known[Signal] = Known("Traffic light")
        self.links: dict[str, list[Link]] = {}  #: by the lane that they leave
        self.boundary = ""
        self.asks_for_outputs = False
        self._edge = ""
        self._program: tuple[Signal, Logic] | None = None
        for number, path in enumerate(paths):
            self._takers = self._NETWORK if number == 0 else self._ADDITIONS
            read_elements(path, self._take)

    def inner_lanes(self, link: Link) -> list[str]:
        lanes = []
        while link.via and link.via not in lanes:
            lanes.append(link.via)
            link = self.links.get(link.via, [link])[0]
        return lanes

    def _take(self, name: str, it: Attributes) -> None:
        if name != "param" and name != "phase":
            self._program = None
        if take := self._takers.get(name):
            take(self, it)

    def _take_location(self, it: Attributes) -> None:
        self.boundary = it.get("convBoundary", "")

    def _take_edge(self, it: Attributes) -> None:
        self._edge = it["id"]
        self.edges[self._edge] = []

    def _take_lane(self, it: Attributes) -> None:
        beside = self.edges[self._edge]
        self.lanes[it["id"]] = Lane(self._edge, len(beside), float(it.get("length", 0)), it)
        beside.append(it["id"])

    def _take_junction(self, it: Attributes) -> None:
        self.junctions[it["id"]] = it

    def _take_connection(self, it: Attributes) -> None:
        group = int(it.get("linkIndex", -1))
        signal = it["tl"] if group >= 0 and it.get("tl") in self.signals else ""
        start, end = f"{it['from']}_{it['fromLane']}", f"{it['to']}_{it['toLane']}"
        link = Link(start, end, it.get("via", ""), it["to"], signal, group)
        self.links.setdefault(start, []).append(link)
        if signal:
            groups = self.signals[signal].links
            groups.extend([] for _ in range(len(groups), group + 1))
            groups[group].append(link)

    def _take_program(self, it: Attributes) -> None:
        signal = self.signals.setdefault(it["id"], Signal())
        logic = Logic(it.get("programID", "<unknown>"), _PROGRAM_TYPES.get(it.get("type", ""), 0))
        signal.offsets[logic.programID] = seconds(it.get("offset", "0"))
        self._program = signal, logic

    def _take_phase(self, it: Attributes) -> None:
        if self._program is None:
            return
        signal, logic = self._program
        duration = seconds(it["duration"])
        least = seconds(it["minDur"]) if "minDur" in it else duration
        most = seconds(it["maxDur"]) if "maxDur" in it else _ENDLESS if "minDur" in it else duration
        following = map(int, it.get("next", "").split())
        logic.phases += (Phase(duration, it["state"], least, most, following, it.get("name", "")),)
        signal.programs[logic.programID] = signal.own = logic
        signal.running = logic.programID

    def _take_parameter(self, it: Attributes) -> None:
        if self._program is not None:
            self._program[1].subParameter[it.get("key", "")] = it.get("value", "")

    def _take_detector(self, it: Attributes) -> None:
        self.asks_for_outputs |= it.get("file", "nul").lower() not in ("nul", "/dev/null")

    _PROGRAMS: dict[str, Any] = {"tlLogic": _take_program, "phase": _take_phase, "param": _take_parameter}
    _NETWORK = _PROGRAMS | {
        "location": _take_location, "edge": _take_edge, "lane": _take_lane, "junction": _take_junction,
        "connection": _take_connection,
    }
    _ADDITIONS = _PROGRAMS | dict.fromkeys(
        ("inductionLoop", "e1Detector", "laneAreaDetector", "e2Detector", "edgeData", "laneData"), _take_detector
    )
