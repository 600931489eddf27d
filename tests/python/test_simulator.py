"""The Python face. What the calls do to the traffic is tested in tests/api."""

import _thread
import gc
import inspect
import pickle
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

import throng
from throng import EventType, InputError, Kind, Simulator

READERS = [name for name, method in vars(Simulator).items()
           if inspect.isfunction(method) and method.__annotations__.get("return", "").startswith("tables.")]
TYPES = {"Ints": np.int32, "Smalls": np.int8, "Floats": np.float32, "Doubles": np.float64, "Flags": bool,
         "Texts": object}


@pytest.fixture
def town():
    with Simulator("town", {"dt": 0.5, "boids.count": 50, "walkers.count": 0}, waves="cpu") as town:
        town.run(10)
        yield town


@pytest.mark.parametrize("reader", READERS)
def test_a_table_has_the_columns_that_its_class_declares(town, reader):
    table = town.agents("boid") if reader == "agents" else getattr(town, reader)()
    declared = {name: it for cls in type(table).__mro__ for name, it in inspect.get_annotations(cls).items()}
    assert sorted(table.columns) == sorted(declared)
    for name, type_name in declared.items():
        column = getattr(table, name)
        assert len(column) == len(table)
        assert isinstance(column, throng.Lists) if type_name == "Lists" else column.dtype == TYPES[type_name]
    assert table.to_pandas().shape == (len(table), len(declared))


def test_an_array_outlives_its_table_and_its_simulator():
    town = Simulator("town", waves="cpu")
    x, route = town.vehicles().x, town.vehicles().route[3]
    expected = x.tolist(), route.tolist()
    town.step(30)
    assert town.vehicles().x.tolist() != expected[0]
    town.close()
    del town
    gc.collect()
    others = [Simulator("ring").vehicles() for _ in range(20)]  # these would take over freed memory
    assert (x.tolist(), route.tolist()) == expected and others
    with pytest.raises(ValueError, match="read-only"):
        x[0] = 0


def test_the_lanes_count_the_vehicles_that_are_on_them(town):
    cars, traffic = town.vehicles(), town.lane_traffic()
    on_lane = cars.movement == -1
    assert 0 < on_lane.sum() < len(cars)
    assert np.array_equal(traffic.vehicles, np.bincount(cars.lane[on_lane], minlength=len(traffic)))
    assert np.array_equal(traffic.queue, np.bincount(cars.lane[on_lane & (cars.speed < 0.1)], minlength=len(traffic)))
    assert np.array_equal(cars.route.items[cars.route.starts[:-1] + cars.route_index], town.lanes().road[cars.lane])


def test_things_are_found_by_their_names(sumo_fixture):
    city = Simulator(sumo_fixture("traffic_light.net.xml"), {"traffic.vehicles": 0, "dt": 1})
    id = city.add_vehicle(["wc", "ce"], name="007", type="bus")
    city.set_state("c", "rrrr")
    city.slow_vehicle("007", 5)
    city.run(30)
    cars = city.vehicles()
    assert (cars.id[0], cars.name[0], city.vehicle_types().id[cars.type[0]]) == (id, "007", "bus")
    assert 4 < cars.speed[0] <= 5
    city.reroute_vehicle("007", "cs")
    assert list(city.roads().id[city.vehicles().route[0]]) == ["wc", "cs"]
    city.set_plan("c", [("GGGG", 5), throng.Phase("rrrr", 7)])
    assert list(city.phases().duration) == [5, 7]
    city.run()
    assert city.finished and EventType.VEHICLE_ARRIVED in city.events().type


def test_parameters_come_and_go_as_python_values(town):
    town.set("traffic.horns", False)
    town.set("traffic.max_velocity", np.float32(12.5))
    assert [town.get(it) for it in ("traffic.horns", "traffic.max_velocity", "boids.count", "world.generate")] == [
        False, 12.5, 50, "town"]
    assert Simulator("field", {"world.size": (300, 200)}).bounds() == ((0, 0), (300, 200))


def test_outside_bodies_raise_contacts(town):
    cars = town.vehicles()
    town.set_bodies(cars.x[:2], cars.y[:2], id=[70, 71], kind=[Kind.PLAYER, Kind.WALKER], length=30, width=30)
    town.step()
    contacts = town.contacts()
    rows = set(zip(contacts.body, contacts.body_kind, contacts.agent, contacts.agent_kind))
    assert {(70, Kind.PLAYER, cars.id[0], Kind.VEHICLE), (71, Kind.WALKER, cars.id[1], Kind.VEHICLE)} <= rows
    town.set_bodies([], [])
    town.step()
    assert len(town.contacts()) == 0


def test_a_walker_goes_where_it_is_sent():
    field = Simulator.from_text("dt = 0.1\n[world]\nsize = [30, 30]")
    walker = field.add_walker((5, 5))
    field.send_walker(walker, np.array([15, 5]))
    field.run()
    assert 6 < field.time < 14 and list(field.events().id) == [walker]


@pytest.mark.parametrize("call, words", [
    (lambda it: it.set_state(999, "r"), "no signal 999"),
    (lambda it: it.set_state(-1, "r"), "signal's row"),
    (lambda it: it.set_state("nowhere", "r"), "no signal 'nowhere'"),
    (lambda it: it.set_state(0, "r"), "letters"),
    (lambda it: it.set_phase(0, 99), "no phase 99"),
    (lambda it: it.set_phase(0, 0, float("nan")), "seconds"),
    (lambda it: it.remove_vehicle(2**40), "vehicle's id"),
    (lambda it: it.slow_vehicle("nobody", 3), "no vehicle 'nobody'"),
    (lambda it: it.add_vehicle([]), "at least one road"),
    (lambda it: it.add_vehicle([0, 10**6]), "no road 1000000"),
    (lambda it: it.add_vehicle(0, type="bsu"), "did you mean 'bus'"),
    (lambda it: it.add_walker((1, 2, 3)), "two finite numbers"),
    (lambda it: it.set_bodies([1, 2], [1, 2, 3]), r"y has the shape \(3,\)"),
    (lambda it: it.set_bodies([[1, 2]], [1, 2]), r"x has the shape \(1, 2\)"),
    (lambda it: it.set_bodies([1, 2], [1, 2], id=5), "two outside bodies have the id 5"),
    (lambda it: it.set_bodies(1, 1, kind=9), "kind"),
    (lambda it: it.set_bodies(np.nan, 1), "finite pose"),
    (lambda it: it.agents("fish"), "no kind 'fish'"),
    (lambda it: it.picture((10, 10)), "size"),
    (lambda it: it.picture(colour="pink"), "colour takes one of"),
    (lambda it: it.run(), "never finishes"),
    (lambda it: it.step(-1), "steps"),
    (lambda it: it.finish_results(), "start them first"),
    (lambda it: it.restore(Simulator("ring").checkpoint()), "another simulator"),
])
def test_a_wrong_call_says_what_is_wrong_and_changes_nothing(town, call, words):
    before = town.hash()
    with pytest.raises(InputError, match=words):
        call(town)
    assert town.hash() == before


def test_a_closed_simulator_says_so(town):
    town.close()
    for call in (town.step, town.vehicles, town.hash, town.picture, lambda: town.time, lambda: town.set_phase(0, 0)):
        with pytest.raises(InputError, match="the simulator is closed"):
            call()


def test_other_threads_run_during_steps_and_ctrl_c_ends_them():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job starts with it ignored
    ring = Simulator("ring")
    refusals = []

    def meddle():
        while not refusals:
            try:
                ring.time
            except RuntimeError as error:  # only while the steps run without the GIL
                refusals.append(str(error))
        _thread.interrupt_main()

    other = threading.Thread(target=meddle)
    with pytest.raises(KeyboardInterrupt):
        other.start()
        ring.step(10**15)
    other.join()
    assert "one thread at a time" in refusals[0]
    ring.step()
    assert ring.time > 0 and ring.check() == []


def test_threads_do_not_change_the_result():
    towns = [Simulator("town", waves="cpu", threads=threads) for threads in (1, 2)]
    for town in towns:
        town.step(20)
    assert towns[0].hash() == towns[1].hash()


def test_results_keep_their_true_ids(sumo_fixture, tmp_path):
    names = ["007", "-12#3", "=1+1", "NA", "1e3", 'a,"b"', "'quoted", "naïve"]
    city = Simulator(sumo_fixture("traffic_light.net.xml"), {"traffic.vehicles": 0, "dt": 1})
    city.start_results(tmp_path, sample_seconds=10)
    for name in names:
        city.add_vehicle(["wc", "ce"], name=name)
    city.run()
    for results in (city.finish_results(), throng.read_results(tmp_path)):
        assert list(results.trips.name) == names
        assert results.summary["traffic"]["arrived"] == len(names)
        assert set(results["roads"].road) == {"wc", "ce"} and results.roads.flow.sum() > 0


def test_results_need_no_folder(town):
    town.start_results(sample_seconds=1)
    town.run(2)
    assert sorted(set(town.finish_results().trajectories.time)) == [10, 11, 12]


def test_results_keep_their_own_run(crossroads, tmp_path, monkeypatch):
    runs = []
    with Simulator(crossroads) as city:
        start = city.checkpoint()
        for seconds in (1, 100, 300):
            monkeypatch.chdir(tmp_path)
            city.restore(start)
            city.start_results("out")
            monkeypatch.chdir(tmp_path.parent)
            city.run(seconds)
            runs.append(city.finish_results())
    assert [len(it.trips) for it in runs] == [it.summary["traffic"]["arrived"] for it in runs]
    assert 0 == len(runs[0].trips) < len(runs[1].trips) and runs[0].trips.arrive.dtype == float


def test_results_and_tables_can_be_pickled(town):
    town.start_results()
    town.run(5)
    pickled = pickle.dumps((town.finish_results(), town.vehicles()))
    gc.collect()
    results, cars = pickle.loads(pickled)
    assert results.roads.flow.sum() > 0
    assert np.array_equal(cars.route.items, town.vehicles().route.items) and len(cars) == len(cars.to_pandas()) > 0


def test_a_snapshot_replaces_another_but_not_the_scenario(tmp_path):
    scenario, snapshot = tmp_path / "mine.toml", tmp_path / "mine.snap"
    scenario.write_text("seed = 3\n")
    with Simulator(scenario, waves="cpu") as field:
        field.start_recording()
        for save in (field.save, field.save_recording):
            with pytest.raises(InputError, match="an input of this run"):
                save(scenario)
        field.save(snapshot)
    assert scenario.read_text() == "seed = 3\n"
    with Simulator(snapshot, waves="cpu") as field:
        field.step()
        field.save(snapshot)
    assert Simulator(snapshot, waves="cpu").time > 0


def test_a_name_that_two_vehicles_have_picks_neither(sumo_fixture):
    with Simulator(sumo_fixture("traffic_light.net.xml"), waves="cpu") as city:
        for _ in range(2):
            city.add_vehicle(["wc", "ce"], name="twin")
        with pytest.raises(InputError, match="all have the name 'twin'"):
            city.remove_vehicle("twin")


def test_python_exits_while_a_daemon_thread_steps():
    script = ("import threading, time, throng\n"
              "town = throng.Simulator('town', waves='cpu')\n"
              "threading.Thread(target=lambda: [town.step() for _ in iter(int, 1)], daemon=True).start()\n"
              "time.sleep(0.2)\n")
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert (run.returncode, run.stderr) == (0, "")


def test_a_picture_shows_a_rock_where_it_is():
    field = Simulator.from_text("[world]\nsize = [200, 100]", waves="cpu")
    shot = {"size": (200, 100), "centre": (100, 50), "width": 200}
    before = field.picture(**shot)
    field.send("[[rock]]\nat = [150, 75]\nradius = 10")
    rows, columns = np.nonzero((field.picture(**shot) != before).any(axis=2))
    assert before.shape == (100, 200, 3) and before.dtype == np.uint8
    assert (columns.mean(), rows.mean()) == pytest.approx((150, 25), abs=3)


def test_the_extras_are_optional():
    script = "import sys, throng.libsumo; assert 'numpy' not in sys.modules; throng.Simulator('ring').vehicles().x;" \
             "assert not {'pandas', 'gymnasium'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
