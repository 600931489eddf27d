import numpy as np
import pytest

from throng import InputError, Simulator

gymnasium = pytest.importorskip("gymnasium")
gym = pytest.importorskip("throng.gym")
check_env = pytest.importorskip("gymnasium.utils.env_checker").check_env

ALL = ("phase", "min_green", "density", "queue", "waiting", "speed", "exit_density")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", [{}, {"signals": 1, "observation": ALL}])
def test_gymnasium_finds_no_fault(crossroads, options):
    check_env(gymnasium.make("throng/Signals-v0", scenario=crossroads, **options).unwrapped)


@pytest.mark.real
def test_gymnasium_finds_no_fault_on_cologne(resco):
    check_env(gymnasium.make("throng/Signals-v0", scenario=resco("cologne8")).unwrapped, skip_render_check=True)


def test_the_vector_form_does_what_gymnasiums_own_does_with_single_ones(crossroads):
    options = {"id": "throng/Signals-v0", "num_envs": 3, "scenario": crossroads, "seconds": 100, "warm_up": 60}
    own, plain = (gymnasium.make_vec(vectorization_mode=mode, **options) for mode in ("vector_entry_point", "sync"))
    assert isinstance(own, gym.SignalVectorEnv)
    assert (own.observation_space, own.action_space) == (plain.observation_space, plain.action_space)
    assert np.array_equal(own.reset(seed=5)[0], plain.reset(seed=5)[0])
    own.action_space.seed(0)
    for step in range(21):
        actions = own.action_space.sample()
        (*ours, our_info), (*theirs, their_info) = own.step(actions), plain.step(actions)
        assert all(map(np.array_equal, ours, theirs)) and ours[0] in own.observation_space
        assert list(ours[3]) == [step == 19] * 3
        assert all(np.array_equal(our_info[name], their_info[name]) for name in ("time", "_time"))
        if step == 19:
            assert not np.array_equal(ours[0][0], ours[0][1])
    assert list(our_info["time"]) == [60] * 3


def test_an_episode_does_not_depend_on_the_one_before_or_on_the_threads(crossroads):
    def episode(envs, seed):
        envs.action_space.seed(seed)
        envs.reset(seed=seed)
        return np.array([envs.step(envs.action_space.sample())[0] for _ in range(60)])

    fresh, used = (gym.SignalVectorEnv(crossroads, 4, threads=threads) for threads in (1, 2))
    episode(used, 9)
    assert np.array_equal(episode(fresh, 1), episode(used, 1))


@pytest.mark.parametrize("reward", ["queue", "pressure", "average-speed", "diff-waiting-time"])
def test_observations_and_rewards_follow_from_the_tables(sumo_fixture, reward):
    """The same lights are set by hand on a plain simulator."""
    city = Simulator(sumo_fixture("min-duration.sumocfg"), {"seed": 3})
    env = gym.SignalEnv(city, reward=reward, seconds=600)
    signal, lanes = env.signals[0], city.lanes()
    rows, exits = ([list(lanes.id).index(id) for id in ids] for ids in (signal.lanes, signal.exits))
    assert signal.greens == ["rrGG", "GGrr"] and env.action_space.n == 2
    env.reset(seed=3)
    city.set_state(0, "rrGG")
    green, changed, waited, rewards = 0, 0, 0, []
    for action in [0] * 6 + [1, 0] + [1] * 12 + [0, 1, 0, 0] * 4:
        observation, got, *_ = env.step(action)
        if action != green and city.time >= changed + 7:
            city.set_state(0, signal.greens[green].replace("G", "y"))
            green, changed = action, city.time
        city.run(2)
        city.set_state(0, signal.greens[green])
        city.run(3)

        traffic, cars = city.lane_traffic(), city.vehicles()
        room = lanes.length[rows] / (2.5 + 5)
        assert observation == pytest.approx([green == 0, green == 1, city.time >= changed + 7,
                                             *traffic.vehicles[rows] / room, *traffic.queue[rows] / room])
        here = np.isin(cars.lane, rows) & (cars.movement < 0)
        before, waited = waited, cars.total_waiting[here].sum()
        rewards.append(got)
        assert got == pytest.approx({
            "queue": -traffic.queue[rows].sum(),
            "pressure": traffic.vehicles[exits].sum() - traffic.vehicles[rows].sum(),
            "average-speed": (cars.speed / cars.wanted_speed)[here].mean(),
            "diff-waiting-time": (before - waited) / 100,
        }[reward], abs=1e-5)
    assert len(set(rewards)) > 3


def test_the_change_between_two_stages_is_no_choice():
    town = Simulator("town", {"walkers.count": 0})
    phases, signal = town.phases(), gym.SignalEnv(town).signals[0]
    between = [it for it in phases.state[phases.signal == 0] if set(it) == {"r", "g"}]
    assert between and all("G" in green for green in signal.greens)


def test_max_green_moves_a_signal_on(crossroads):
    env = gym.SignalEnv(crossroads, signals=0, max_green=18, observation="phase")
    env.reset(seed=0)
    assert [env.step(0)[0].argmax() for _ in range(5)] == [0, 0, 0, 0, 1]


def test_a_scenario_without_an_end_terminates_when_it_is_empty(sumo_fixture):
    env = gym.SignalEnv(sumo_fixture("min-duration.sumocfg"))
    env.reset(seed=0)
    outcomes = [env.step(0) for _ in range(150)]
    last = next(info for _, _, terminated, _, info in outcomes if terminated)
    assert (last["arrived"], last["running"]) == (240, 0)


def test_an_episode_ends_with_its_scenario(crossroads):
    env = gym.SignalEnv(crossroads, settings={"seconds": 60}, warm_up=20)
    env.reset(seed=0)
    assert [env.step(env.action_space.sample())[3] for _ in range(8)] == [False] * 7 + [True]
    with pytest.raises(InputError, match="ends at 60 s"):
        gym.SignalEnv(crossroads, settings={"seconds": 60}, warm_up=60)


def test_only_the_masked_worlds_are_reset(crossroads):
    envs = gym.SignalVectorEnv(crossroads, 2)
    envs.reset(seed=0)
    envs.step(envs.action_space.sample())
    assert list(envs.reset(options={"reset_mask": np.array([False, True])})[1]["time"]) == [5, 0]


def test_faults_are_named(crossroads):
    for options, words in [({"reward": "joy"}, "reward takes one of"), ({"signals": "x"}, "no signal 'x'"),
                           ({"signals": [0, 0]}, "twice"), ({"interval": 2.5}, "whole number of steps"),
                           ({"observation": ()}, "at least one"), ({"amber": -1}, "amber")]:
        with pytest.raises(InputError, match=words):
            gym.SignalEnv(crossroads, **options)
    with pytest.raises(InputError, match="no signal to control"):
        gym.SignalEnv("ring")
    envs = gym.SignalVectorEnv(crossroads, 2)
    actions = np.zeros(envs.action_space.shape, int)
    with pytest.raises(InputError, match="reset"):
        envs.step(actions)
    envs.reset()
    for wrong, words in [(actions[0], "shape"), (actions + 0.5, "whole"), (actions - 1, "-1 is no action")]:
        with pytest.raises(InputError, match=words):
            envs.step(wrong)
    assert list(envs.step(actions)[4]["time"]) == [5, 5]
    envs.close()
    with pytest.raises(InputError, match="closed"):
        envs.step(actions)
