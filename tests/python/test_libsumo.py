"""The stand-in beside Debian's libsumo."""

import gzip
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import libsumo
import pytest

from throng import libsumo as stand_in

QUIET = ["--no-warnings", "--no-step-log", "--time-to-teleport", "-1"]
RESCO = ["cologne1", "cologne8", "ingolstadt7"]
DETECTORS = """<additional>
    <inductionLoop id="loop" lane="wc_0" pos="150" period="60" file="NUL"/>
    <laneAreaDetector id="area" lane="wc_0" pos="-100" endPos="-1" period="60" file="NUL"/>
    <vType id="steady" sigma="0" speedDev="0"/><vType id="dawdler" speedDev="0"/><route id="east" edges="wc ce"/>
</additional>"""


def on_both(options, script):
    """Returns what `script(module)` gives on libsumo, and on the stand-in."""
    outcomes = []
    for sumo in (libsumo, stand_in):
        sumo.start(["sumo", *options, *QUIET])
        try:
            outcomes.append(script(sumo))
        finally:
            sumo.close()
    return outcomes


@pytest.fixture
def junction(sumo_fixture, tmp_path):
    """The options for an empty crossroads with a signal 'c', and detectors on the way from the west."""
    (tmp_path / "more.xml").write_text(DETECTORS)
    return ["-n", sumo_fixture("traffic_light.net.xml"), "-a", str(tmp_path / "more.xml")]


def description(sumo):
    calls = {
        "lane": ("getLength", "getMaxSpeed", "getWidth", "getShape", "getEdgeID", "getLinkNumber"),
        "edge": ("getLaneNumber",),
        "junction": ("getPosition",),
        "trafficlight": ("getControlledLanes", "getControlledLinks", "getProgram", "getPhase", "getPhaseDuration",
                         "getRedYellowGreenState", "getNextSwitch"),
    }
    found = {"clock": (sumo.simulation.getTime(), sumo.simulation.getDeltaT(), sumo.simulation.getEndTime())}
    for name, getters in calls.items():
        domain = getattr(sumo, name)
        found[name] = domain.getIDList()
        found.update({(name, it, id): getattr(domain, it)(id) for it in getters for id in found[name]})
    for id in found["trafficlight"]:
        found[id] = [(logic.programID, logic.type, logic.currentPhaseIndex,
                      [(it.duration, it.state, it.minDur, it.maxDur, it.next, it.name) for it in logic.phases])
                     for logic in sumo.trafficlight.getAllProgramLogics(id)]
    return found


def arrivals_under_longest_queue(sumo, seconds=3600):
    lights, signals, arrived = sumo.trafficlight, {}, 0
    for id in lights.getIDList():
        states = [it.state for it in lights.getAllProgramLogics(id)[0].phases if "y" not in it.state]
        lanes = lights.getControlledLanes(id)
        signals[id] = {it: {lane for lane, letter in zip(lanes, it) if letter in "Gg"} for it in states}
    shown = {id: next(iter(greens)) for id, greens in signals.items()}
    for second in range(seconds):
        for id, greens in signals.items():
            if second % 10 == 0:
                queues = {it: sum(map(sumo.lane.getLastStepHaltingNumber, lanes)) for it, lanes in greens.items()}
                old = shown[id]
                new = shown[id] = max([old, *greens], key=queues.get)
                lights.setRedYellowGreenState(id, "".join("y" if a != "r" == b else a for a, b in zip(old, new)))
            elif second % 10 == 3:
                lights.setRedYellowGreenState(id, shown[id])
        sumo.simulationStep()
        arrived += sumo.simulation.getArrivedNumber()
    return arrived


@pytest.mark.parametrize("name", ["min-duration", "length-differs", "phase-next", "shared-left-lane", "zipper"])
def test_both_describe_a_network_alike(sumo_fixture, name):
    theirs, ours = on_both(["-c", sumo_fixture(f"{name}.sumocfg")], description)
    assert ours == theirs


@pytest.mark.real
@pytest.mark.parametrize("name", RESCO)
def test_both_describe_a_city_alike(resco, name):
    theirs, ours = on_both(["-c", resco(name)], description)
    assert ours == theirs


@pytest.mark.real
@pytest.mark.parametrize("name", RESCO)
def test_arrivals_agree_under_a_longest_queue_controller(resco, name):
    theirs, ours = on_both(["-c", resco(name)], arrivals_under_longest_queue)
    assert ours == pytest.approx(theirs, rel=0.05)


def test_signals_obey_alike(junction):
    def script(sumo):
        lights, seen = sumo.trafficlight, []
        plan = lights.Logic("mine", 0, 1, [lights.Phase(3, "GGrr"), lights.Phase(3, "rrsG"), lights.Phase(2, "rryy")])
        changes = {
            3: lambda: lights.setPhase("c", 1), 9: lambda: lights.setPhaseDuration("c", 2),
            20: lambda: lights.setRedYellowGreenState("c", "GrGr"), 30: lambda: lights.setProgramLogic("c", plan),
            45: lambda: lights.setPhase("c", 0), 46: lambda: lights.setPhase("c", 0),
        }
        for second in range(60):
            changes.get(second, list)()
            switch = lights.getProgram("c") == "online" or lights.getNextSwitch("c")
            seen.append((lights.getProgram("c"), lights.getPhase("c"), lights.getRedYellowGreenState("c"), switch))
            sumo.simulationStep()
        return seen

    theirs, ours = on_both(junction, script)
    assert ours == theirs


def test_a_program_that_comes_back_has_kept_its_time(junction):
    def script(sumo):
        sumo.trafficlight.setRedYellowGreenState("c", "rrrr")
        sumo.simulationStep(50)
        sumo.trafficlight.setProgram("c", "0")
        sumo.simulationStep()
        return sumo.trafficlight.getPhase("c"), sumo.trafficlight.getNextSwitch("c")

    assert on_both(junction, script) == [(2, 87)] * 2


def test_a_program_that_comes_back_goes_on_from_the_phase_that_it_was_given(junction):
    def script(sumo):
        sumo.trafficlight.setPhase("c", 2)
        sumo.trafficlight.setRedYellowGreenState("c", "rrrr")
        sumo.simulationStep(step=3)
        sumo.trafficlight.setProgram("c", "0")
        return sumo.trafficlight.getPhase("c"), sumo.trafficlight.getNextSwitch("c")

    assert on_both(junction, script) == [(2, 42)] * 2


def test_a_given_speed_is_kept_and_counts_as_a_delay(junction):
    def script(sumo):
        car, speeds = sumo.vehicle, []
        car.add("a", "east", "dawdler")
        sumo.simulationStep()
        for speed in (2, 0):
            car.setSpeed("a", speed)
            sumo.simulationStep(step=sumo.simulation.getTime() + 10)
            speeds += [car.getSpeed("a"), car.getAllowedSpeed("a")]
        return speeds, car.getTimeLoss("a")

    theirs, ours = on_both(junction, script)
    assert ours[0] == pytest.approx(theirs[0], abs=0.01)
    assert ours[1] == pytest.approx(theirs[1], abs=1.1)


def test_subscriptions_and_removals_are_told_alike(junction):
    def script(sumo):
        car = sumo.vehicle
        car.add("a", "east")
        sumo.simulationStep()
        for variable in (sumo.constants.VAR_ROAD_ID, sumo.constants.VAR_LENGTH):
            car.subscribe("a", [variable])
        sumo.lane.subscribe("wc_0")
        seen = [sumo.simulationStep(), sumo.inductionloop.getTimeSinceDetection("loop")]
        car.subscribe("a", [])
        seen.append(sumo.simulationStep())
        car.remove("a")
        return seen, sumo.simulation.getArrivedIDList()

    theirs, ours = on_both([*junction, "-b", "100"], script)
    assert ours == theirs


def test_a_queue_at_red_reads_alike(junction):
    def script(sumo):
        car, lane, area = sumo.vehicle, sumo.lane, sumo.lanearea
        sumo.trafficlight.setRedYellowGreenState("c", "rrrr")
        for number in range(3):
            car.add(f"car{number}", "east", "steady", depart=str(5 * number))
        waiting = car.getSpeed("car0"), car.getLaneID("car0"), sumo.simulation.getMinExpectedNumber()
        passed = set()
        for _ in range(100):
            sumo.simulationStep()
            passed.update(sumo.inductionloop.getLastStepVehicleIDs("loop"))
        (signal, link, distance, state), = car.getNextTLS("car1")
        words = (waiting, passed, car.getIDList(), lane.getLastStepVehicleIDs("wc_0"), signal, link, state,
                 car.getLaneID("car1"), car.getRoadID("car1"), car.getTypeID("car1"), car.getRoute("car1"),
                 lane.getLastStepHaltingNumber("wc_0"), sumo.edge.getLastStepVehicleNumber("wc"),
                 area.getLastStepHaltingNumber("area"), car.getAccumulatedWaitingTime("car0"),
                 sumo.inductionloop.getLastStepMeanSpeed("loop"))
        near = (distance, car.getLanePosition("car2"), *car.getPosition("car0"), car.getAngle("car0"),
                car.getAllowedSpeed("car0"), car.getAcceleration("car0"), lane.getLastStepLength("wc_0"),
                100 * lane.getLastStepOccupancy("wc_0"), area.getLastStepOccupancy("area"), car.getDistance("car0"))
        return words, near, (car.getWaitingTime("car0"), sumo.inductionloop.getTimeSinceDetection("loop"))

    theirs, ours = on_both([*junction, "--waiting-time-memory", "30"], script)
    assert ours[0] == theirs[0]
    assert ours[1] == pytest.approx(theirs[1], abs=0.3)
    assert ours[2] == pytest.approx(theirs[2], abs=3)


def test_vehicles_obey_alike(junction):
    def script(sumo):
        car, seen = sumo.vehicle, []
        sumo.trafficlight.setRedYellowGreenState("c", "GGGG")
        sumo.route.add("mine", ["wc", "ce"])
        car.add("a", "mine", "steady")
        car.add("b", "mine")
        changes = {8: lambda: car.remove("b"), 9: lambda: car.setSpeed("a", 4), 14: lambda: car.setSpeed("a", -1),
                   20: lambda: car.slowDown("a", 2, 4), 30: lambda: car.changeTarget("a", "cs")}
        roads = []
        while sumo.simulation.getMinExpectedNumber() > 0:
            changes.get(sumo.simulation.getTime(), list)()
            sumo.simulationStep()
            if "a" in car.getIDList():
                seen.append(car.getSpeed("a"))
                roads.append(car.getRoadID("a"))
        return [it for it in dict.fromkeys(roads) if it[0] != ":"], sumo.simulation.getArrivedIDList(), seen

    theirs, ours = on_both(junction, script)
    assert ours[:2] == theirs[:2] == (["wc", "cs"], ("a",))
    assert ours[2][8:29] == pytest.approx(theirs[2][8:29], abs=0.01)


def test_each_vehicle_is_on_one_lane_and_is_counted_in_and_out(sumo_fixture):
    sumo = stand_in
    sumo.start(["sumo", "-c", sumo_fixture("shared-left-lane.sumocfg")])
    present, inner = set(), 0
    for _ in range(100):
        sumo.simulationStep(sumo.simulation.getTime() + 3)
        present = (present | set(sumo.simulation.getDepartedIDList())) - set(sumo.simulation.getArrivedIDList())
        listed = {lane: sumo.lane.getLastStepVehicleIDs(lane) for lane in sumo.lane.getIDList()}
        assert sorted(sum(listed.values(), ())) == sorted(present) == list(sumo.vehicle.getIDList())
        assert all(sumo.lane.getLastStepVehicleNumber(lane) == len(ids) for lane, ids in listed.items())
        inner += sum(len(ids) for lane, ids in listed.items() if lane[0] == ":")
    assert inner > 0


def test_tripinfo_has_the_unfinished_trips_too(sumo_fixture, tmp_path):
    def script(sumo):
        sumo.simulationStep(120)
        sumo.close()
        sumo.start(["sumo", "-n", sumo_fixture("traffic_light.net.xml")])
        trips = ElementTree.parse(tmp_path / "trips.xml").getroot()
        return sorted(it.get("id") for it in trips), sum(it.get("arrival") == "-1.00" for it in trips)

    theirs, ours = on_both(["-c", sumo_fixture("min-duration.sumocfg"), "--tripinfo-output",
                            str(tmp_path / "trips.xml"), "--tripinfo-output.write-unfinished"], script)
    assert ours[0] == theirs[0] and ours[1] == pytest.approx(theirs[1], abs=2) and ours[1] > 5


def test_options_come_in_all_of_sumos_forms(sumo_fixture, tmp_path):
    packed = tmp_path / "a & b.net.xml.gz"
    packed.write_bytes(gzip.compress(Path(sumo_fixture("traffic_light.net.xml")).read_bytes()))
    stand_in.start(["sumo", "-n", packed, f"--route-files={sumo_fixture('min-duration.rou.xml')}", "-b 100",
                    "--max-depart-delay", 0, "--step-length", "0.5", "--random", "--no-warnings", "true"])
    stand_in.trafficlight.setRedYellowGreenState("c", "rrrr")
    assert stand_in.simulation.getTime() == 100
    stand_in.simulationStep(400)
    assert stand_in.simulation.getDeltaT() == 0.5 and len(stand_in.simulation.getPendingVehicles()) <= 1


def test_subscriptions_and_connections(sumo_fixture):
    for label, seed in (("one", 1), ("two", 2)):
        stand_in.start(["sumo", "-c", sumo_fixture("turn-lane.sumocfg"), "--seed", seed], label=label)
    one = stand_in.getConnection("one")
    one.simulationStep(30)
    first = one.vehicle.getIDList()[0]
    one.vehicle.subscribe(first, [stand_in.constants.VAR_SPEED])
    assert one.vehicle.getAllSubscriptionResults() == {first: {0x40: one.vehicle.getSpeed(first)}}
    one.simulationStep(600)
    assert (one.vehicle.getAllSubscriptionResults(), stand_in.simulation.getTime()) == ({}, 0)
    one.close()
    stand_in.close()
    for closed in (one, stand_in):
        with pytest.raises(stand_in.FatalTraCIError, match="closed"):
            closed.lane.getIDList()


def test_the_constants_are_sumos():
    names = [name for name in vars(stand_in.constants) if name.isupper()]
    assert [getattr(stand_in, it) for it in names] == [getattr(libsumo.constants, it) for it in names]


@pytest.mark.parametrize("call, error, words", [
    (lambda it: it.vehicle.moveToXY, "Unsupported", "vehicle.moveToXY"),
    (lambda it: it.person.getIDList(), "Unsupported", "person.getIDList"),
    (lambda it: it.addStepListener, "Unsupported", "addStepListener"),
    (lambda it: it.vehicle.add("a", "east", departPos="free"), "Unsupported", "departPos='free'"),
    (lambda it: it.vehicle.add("a", "east", arrivalPos="3"), "Unsupported", "arrivalPos"),
    (lambda it: it.vehicle.add("a", "east", "DEFAULT_BIKETYPE"), "Unsupported", "DEFAULT_BIKETYPE"),
    (lambda it: it.vehicle.add("a", ""), "Unsupported", "without a route"),
    (lambda it: it.vehicle.add("a", "east", depart="nan"), "TraCIException", "depart 'nan'"),
    (lambda it: it.vehicle.add("a", "east", departLane="0.5"), "TraCIException", "departLane '0.5'"),
    (lambda it: it.vehicle.add("a", "east", depart="9", departLane="9"), "TraCIException", "'wc' has 1"),
    (lambda it: (it.vehicle.add("a", "east"), it.simulationStep(), it.vehicle.setRoute("a", ["wc", "ce", "cs"])),
     "TraCIException", "no connection between edge 'ce' and edge 'cs'"),
    (lambda it: it.lane.subscribe("wc_0", [0x60]), "Unsupported", "0x60"),
    (lambda it: it.load(["--lateral-resolution", "1"]), "Unsupported", "--lateral-resolution"),
    (lambda it: it.load(["-n", __file__, "--time-to-teleport", "300"]), "Unsupported", "--time-to-teleport"),
    (lambda it: it.load(["-n", "nowhere.xml"]), "TraCIException", "no file nowhere.xml"),
    (lambda it: it.vehicle.getSpeed("nobody"), "TraCIException", "Vehicle 'nobody' is not known"),
    (lambda it: it.lane.getLastStepHaltingNumber("x"), "TraCIException", "Lane 'x' is not known"),
    (lambda it: it.inductionloop.getLastStepVehicleNumber("area"), "TraCIException", "'area' is not known"),
    (lambda it: it.trafficlight.setPhase("c", 9), "TraCIException", "phase index 9"),
    (lambda it: it.trafficlight.setRedYellowGreenState("c", "rr"), "TraCIException", "has 4 letters"),
])
def test_what_is_wrong_or_unsupported_is_named(junction, call, error, words):
    stand_in.start(["sumo", *junction])
    with pytest.raises(getattr(stand_in, error), match=words):
        call(stand_in)


def test_a_script_runs_as_it_is(sumo_fixture, tmp_path):
    (tmp_path / "beside.py").write_text("import libsumo as other")
    (tmp_path / "script.py").write_text(
        "import sys, sumolib, traci, traci.constants as tc\n"
        "from traci.exceptions import TraCIException\n"
        "from beside import other\n"
        "traci.start([sumolib.checkBinary('sumo'), '-c', sys.argv[1]])\n"
        "other.simulationStep()\n"
        "print(__name__, traci.getVersion()[1][:6], traci.simulation.getTime(), tc.VAR_SPEED)\n"
        "sys.exit(7)\n")
    run = subprocess.run([sys.executable, "-m", "throng.libsumo", tmp_path / "script.py",
                          sumo_fixture("zipper.sumocfg")], capture_output=True, text=True)
    assert (run.stdout, run.returncode) == ("__main__ Throng 1.0 64\n", 7)


def test_the_processes_of_a_script_get_the_stand_in_too(tmp_path):
    (tmp_path / "script.py").write_text(
        "import multiprocessing, subprocess, sys, traci.constants\n"
        "def name(): return traci.__name__\n"
        "if __name__ == '__main__':\n"
        "    for method in ('spawn', 'forkserver'):\n"
        "        with multiprocessing.get_context(method).Pool(1) as pool: print(pool.apply(name), flush=True)\n"
        "    subprocess.run([sys.executable, '-c', 'import libsumo; print(libsumo.__name__)'])\n")
    run = subprocess.run([sys.executable, "-m", "throng.libsumo", tmp_path / "script.py"], capture_output=True,
                         text=True, timeout=120)
    assert run.stdout.split() == ["throng.libsumo"] * 3
