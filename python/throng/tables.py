"""The tables in which the world and the state are read.

Each column is a read-only NumPy array that shares memory with nothing that changes, so it may be kept for good.
Roads, lanes, signals and the like are named by their rows, and -1 stands for none. Their `id` is the map's own
word for them.
"""

from __future__ import annotations

from enum import IntEnum
from typing import TYPE_CHECKING, Any, Iterator

import numpy as np
import numpy.typing as npt

from . import _native

if TYPE_CHECKING:
    import pandas

Ints = npt.NDArray[np.int32]
Smalls = npt.NDArray[np.int8]
Floats = npt.NDArray[np.float32]
Doubles = npt.NDArray[np.float64]
Flags = npt.NDArray[np.bool_]
Texts = npt.NDArray[np.object_]


class Kind(IntEnum):
    """Of an agent, or of an outside body."""

    VEHICLE = 0
    BOID = 1
    WALKER = 2
    LIZARD = 3
    PLAYER = 4


class Turn(IntEnum):
    """Of a movement."""

    STRAIGHT = 0
    LEFT = 1
    RIGHT = 2
    BACK = 3


class EventType(IntEnum):
    """See `Events`. Later releases may add types."""

    VEHICLE_ARRIVED = 0
    WALKER_ARRIVED = 1
    HEARD = 2
    HORN = 3
    SIREN = 4
    CRASH = 5
    VEHICLE_DEPARTED = 6
    CONTACT = 7


class Lists:
    """A column with an array in each row. Row i is `items[starts[i]:starts[i + 1]]`.

    The items of a shape or an outline are places, of the shape (n, 2).
    """

    def __init__(self, items: npt.NDArray[Any], starts: Ints) -> None:
        self.items = items
        self.starts = starts

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> npt.NDArray[Any]:
        row = range(len(self))[row]
        return self.items[self.starts[row]:self.starts[row + 1]]

    def __iter__(self) -> Iterator[npt.NDArray[Any]]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<{len(self)} lists, with {len(self.items)} items>"


def _array_of(column: _native.Column) -> npt.NDArray[Any]:
    if not column.is_text:
        return np.asarray(memoryview(column))  # type: ignore[arg-type]
    texts = np.array(column.values(), dtype=object)
    texts.flags.writeable = False
    return texts


class Table:
    """Columns of equal length, as `table.speed` or `table["speed"]`."""

    def __init__(self, table: _native.Table) -> None:
        self._table = table
        self._names = table.names()
        self._rows = len(table)

    def __getstate__(self) -> dict[str, Any]:
        return {"_names": self._names, "_rows": self._rows} | {name: self[name] for name in self._names}

    @property
    def columns(self) -> list[str]:
        """Their names."""
        return list(self._names)

    def __len__(self) -> int:
        return self._rows

    def __getitem__(self, name: str) -> Any:
        if name not in self._names:
            raise KeyError(f"{type(self).__name__} has no column {name!r}")
        if name not in vars(self):
            column = self._table.column(name)
            items, starts = _array_of(column), column.starts
            vars(self)[name] = items if starts is None else Lists(items, _array_of(starts))
        return vars(self)[name]

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name.startswith("_") or name not in self.columns:
                raise AttributeError(f"{type(self).__name__} has no column {name!r}")
            return self[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.columns]

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self)} rows of {', '.join(self.columns)}>"

    def to_pandas(self) -> pandas.DataFrame:
        """A copy, with the rows as its index. It needs pandas."""
        import pandas

        columns = {name: self[name] for name in self.columns}
        return pandas.DataFrame({name: list(it) if isinstance(it, Lists) else it for name, it in columns.items()})


class Roads(Table):
    """A road is one direction of a street, from one junction to the next. Its `lanes` begin at the kerb.

    A `layer` is above 0 on a bridge, and below 0 in a tunnel.
    """

    id: Texts
    name: Texts
    from_junction: Ints
    to_junction: Ints
    lanes: Lists
    layer: Smalls


class Lanes(Table):
    """A lane's `shape` is its middle, as far as the stop line. The `speed_limit` is the map's."""

    id: Texts
    road: Ints
    length: Floats
    width: Floats
    speed_limit: Floats
    shape: Lists


class Movements(Table):
    """A movement is one way across a junction. Its `turn` is a `Turn`."""

    from_lane: Ints
    to_lane: Ints
    junction: Ints
    turn: Smalls
    length: Floats
    shape: Lists


class Junctions(Table):
    """An `outline` runs anticlockwise, and may be empty."""

    id: Texts
    x: Doubles
    y: Doubles
    outline: Lists
    layer: Smalls


class Buildings(Table):
    """An `outline` runs anticlockwise."""

    height: Floats
    outline: Lists


class Courtyards(Table):
    """The holes in buildings. An `outline` runs clockwise."""

    building: Ints
    outline: Lists


class Walls(Table):
    """Those that are no sides of buildings."""

    x1: Doubles
    y1: Doubles
    x2: Doubles
    y2: Doubles


class Rocks(Table):
    """Discs that stop agents and waves."""

    x: Doubles
    y: Doubles
    radius: Doubles


class VehicleTypes(Table):
    """First car, van, bus, lorry, emergency and bicycle, and then the scenario's. Each `looks_like` one of the six."""

    id: Texts
    looks_like: Ints


class Agents(Table):
    """In order of `id`, which lasts for life. `x` and `y` are of the centre. A walker's `layer` is its floor."""

    id: Ints
    x: Doubles
    y: Doubles
    heading: Floats
    speed: Floats
    length: Floats
    width: Floats
    layer: Smalls


class Vehicles(Agents):
    """Those on the road.

    `name` is the scenario's, or else the id. `movement` is -1 unless the front is crossing a junction to `lane`,
    and `position` is the front's, along the movement or else the lane. `route` has roads, of which the lane's is
    at `route_index`. `waiting` is for how long the vehicle has been slower than 0.1 m/s. `total_waiting`,
    `distance` and `time_lost` are of its whole trip.
    """

    name: Texts
    type: Ints
    lane: Ints
    movement: Ints
    position: Floats
    route: Lists
    route_index: Ints
    wanted_speed: Floats
    waiting: Floats
    total_waiting: Floats
    distance: Floats
    time_lost: Floats
    braking: Flags
    wrecked: Flags
    siren: Flags


class Backlog(Table):
    """The vehicles that are due to set off and have found no room, in their order."""

    id: Ints
    name: Texts
    road: Ints
    delay: Floats


class LaneTraffic(Table):
    """A row for each lane, of the vehicles whose front is on it.

    `queue` counts those that stand, and `waiting` sums theirs. `mean_speed` is 0 on an empty lane. `occupancy`
    is the sum of their lengths, over the lane's.
    """

    vehicles: Ints
    queue: Ints
    mean_speed: Floats
    waiting: Floats
    occupancy: Floats


class Signals(Table):
    """A signal runs the lights of one junction, or of several.

    Its `state` has a letter for each group of lights: r for red, y for amber, G for green, and g for a green that
    gives way. `remaining` is the time until its `phase` may end. While `set_state` holds, these two are infinite
    and -1.
    """

    id: Texts
    state: Texts
    phase: Ints
    elapsed: Doubles
    remaining: Doubles


class Lights(Table):
    """A row for each movement that has a light. Its `group` is the place of its letter in its signal's state."""

    signal: Ints
    group: Ints
    movement: Ints


class Phases(Table):
    """The phases of the plans that the signals run, signal by signal."""

    signal: Ints
    state: Texts
    duration: Floats
    min_duration: Floats
    max_duration: Floats


class Detectors(Table):
    """The scenario's loops, whose `length` is 0, and its lane areas.

    `passed` counts since the start. `vehicles` has the ids of those that were on it in the last step, and the
    columns after that are of those. `occupancy` is the share of that step, or of a lane area's length.
    """

    id: Texts
    lane: Ints
    position: Floats
    length: Floats
    passed: Ints
    vehicles: Lists
    queue: Ints
    mean_speed: Floats
    occupancy: Floats


class Arcs(Table):
    """The waves' fronts and their echoes. Each runs anticlockwise round `x` and `y`, from `start` to `end`."""

    wave: Ints
    x: Doubles
    y: Doubles
    radius: Doubles
    start: Doubles
    end: Doubles
    intensity: Doubles
    bounces: Ints
    diffractions: Ints


class Contacts(Table):
    """A row for each agent that an outside body touched when the last step ended.

    `speed` is of one against the other. A contact `began` if they did not touch a step earlier.
    """

    body: Ints
    body_kind: Smalls
    agent: Ints
    agent_kind: Smalls
    x: Doubles
    y: Doubles
    depth: Floats
    speed: Floats
    began: Flags


class Events(Table):
    """Those of the last step, each with an `EventType`.

    An arrival or a departure has the agent's `id`, and an arrival the distance as its `value`. HEARD has the
    listener and the intensity, and CONTACT the outside body and the speed.
    """

    type: Smalls
    id: Ints
    time: Doubles
    x: Doubles
    y: Doubles
    value: Doubles


class Hearings(Table):
    """The fronts that passed a listener in the last step. `x` and `y` are of the wave's origin."""

    time: Doubles
    listener: Ints
    wave: Ints
    x: Doubles
    y: Doubles
    intensity: Doubles
    direction: Doubles
    path_length: Doubles
    bounces: Ints
    diffractions: Ints
