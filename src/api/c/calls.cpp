// The C interface's calls that run and change a simulator.
#include "api/c/handles.hpp"

using throng::Simulator;
using throng::c::attempt;
using throng::c::given;
using throng::c::OpenSimulator;
using throng::c::with;

namespace {

std::vector<Simulator::Setting> settings_from(const ThrongSetting* settings, size_t count) {
    std::vector<Simulator::Setting> all;
    for (const ThrongSetting& it : given(settings, count, "settings"))
        all.push_back({given(it.key, "key"), given(it.value, "value")});
    return all;
}

const ThrongTexts* show_texts(std::vector<std::string> strings, throng::c::ShownTexts& shown) {
    shown = {std::move(strings)};
    for (const std::string& text : shown.strings) shown.pointers.push_back(text.c_str());
    shown.texts = {shown.pointers.size(), shown.pointers.data()};
    return &shown.texts;
}

auto checkpoint_in(OpenSimulator& open, ThrongCheckpoint checkpoint) {
    const auto found = open.checkpoints.find(checkpoint.handle);
    if (found == open.checkpoints.end())
        throw throng::c::BadHandle("the checkpoint has been released, or is another simulator's");
    return found;
}

/// Looks at `result` first, so that nothing is done whose outcome would be lost.
template <class Result, class Ask>
ThrongStatus answer(ThrongSimulator simulator, Result* result, const Ask& ask) {
    return with(simulator, [&](OpenSimulator& open) {
        given(result, "result");
        *result = ask(open);
    });
}

}  // namespace

ThrongStatus throng_open(const char* input, const ThrongSetting* settings, size_t count, uint8_t waves,
                         ThrongSimulator* simulator) {
    return attempt([&] {
        *given(simulator, "simulator") = {};
        *simulator = throng::c::add_simulator(Simulator::open(
            given(input, "input"), settings_from(settings, count), Simulator::WaveBackend{waves}));
    });
}

ThrongStatus throng_from_text(const char* scenario, const ThrongSetting* settings, size_t count,
                              uint8_t waves, ThrongSimulator* simulator) {
    return attempt([&] {
        *given(simulator, "simulator") = {};
        *simulator = throng::c::add_simulator(Simulator::from_text(
            given(scenario, "scenario"), settings_from(settings, count), Simulator::WaveBackend{waves}));
    });
}

ThrongStatus throng_close(ThrongSimulator simulator) {
    return with(simulator, [&](OpenSimulator& /*open*/) { throng::c::drop_simulator(simulator); });
}

ThrongStatus throng_step(ThrongSimulator simulator) {
    return with(simulator, [](OpenSimulator& open) { open.simulator.step(); });
}

ThrongStatus throng_time(ThrongSimulator simulator, double* time) {
    return answer(simulator, time, [](OpenSimulator& open) { return open.simulator.time(); });
}

ThrongStatus throng_finished(ThrongSimulator simulator, bool* finished) {
    return answer(simulator, finished, [](OpenSimulator& open) { return open.simulator.finished(); });
}

ThrongStatus throng_set(ThrongSimulator simulator, const char* key, const char* value) {
    return with(simulator,
                [&](OpenSimulator& open) { open.simulator.set(given(key, "key"), given(value, "value")); });
}

ThrongStatus throng_get(ThrongSimulator simulator, const char* key, const char** value) {
    return answer(simulator, value, [&](OpenSimulator& open) {
        return (open.value = open.simulator.get(given(key, "key"))).c_str();
    });
}

ThrongStatus throng_send(ThrongSimulator simulator, const char* entry) {
    return with(simulator, [&](OpenSimulator& open) { open.simulator.send(given(entry, "entry")); });
}

ThrongStatus throng_take_warnings(ThrongSimulator simulator, const ThrongTexts** warnings) {
    return answer(simulator, warnings, [](OpenSimulator& open) {
        return show_texts(open.simulator.take_warnings(), open.warnings);
    });
}

ThrongStatus throng_check(ThrongSimulator simulator, const ThrongTexts** violations) {
    return answer(simulator, violations,
                  [](OpenSimulator& open) { return show_texts(open.simulator.check(), open.violations); });
}

ThrongStatus throng_hash(ThrongSimulator simulator, uint64_t* hash) {
    return answer(simulator, hash, [](OpenSimulator& open) { return open.simulator.hash(); });
}

ThrongStatus throng_save(ThrongSimulator simulator, const char* path) {
    return with(simulator, [&](OpenSimulator& open) { open.simulator.save(given(path, "path")); });
}

ThrongStatus throng_checkpoint(ThrongSimulator simulator, ThrongCheckpoint* checkpoint) {
    return answer(simulator, checkpoint, [](OpenSimulator& open) {
        return ThrongCheckpoint{
            open.checkpoints.emplace(throng::c::new_handle(), open.simulator.checkpoint()).first->first};
    });
}

ThrongStatus throng_restore(ThrongSimulator simulator, ThrongCheckpoint checkpoint) {
    return with(simulator, [&](OpenSimulator& open) {
        open.simulator.restore(*checkpoint_in(open, checkpoint)->second);
    });
}

ThrongStatus throng_release(ThrongSimulator simulator, ThrongCheckpoint checkpoint) {
    return with(simulator,
                [&](OpenSimulator& open) { open.checkpoints.erase(checkpoint_in(open, checkpoint)); });
}

ThrongStatus throng_start_recording(ThrongSimulator simulator) {
    return with(simulator, [](OpenSimulator& open) { open.simulator.start_recording(); });
}

ThrongStatus throng_save_recording(ThrongSimulator simulator, const char* path) {
    return with(simulator, [&](OpenSimulator& open) { open.simulator.save_recording(given(path, "path")); });
}

ThrongStatus throng_start_results(ThrongSimulator simulator, const char* folder, double sample_seconds) {
    return with(simulator, [&](OpenSimulator& open) {
        open.simulator.start_results(given(folder, "folder"), sample_seconds);
    });
}

ThrongStatus throng_finish_results(ThrongSimulator simulator) {
    return with(simulator, [](OpenSimulator& open) { open.simulator.finish_results(); });
}

ThrongStatus throng_bounds(ThrongSimulator simulator, ThrongBounds* bounds) {
    return answer(simulator, bounds, [](OpenSimulator& open) {
        const auto [min, max] = open.simulator.bounds();
        return ThrongBounds{{min.x, min.y}, {max.x, max.y}};
    });
}

ThrongStatus throng_set_phase(ThrongSimulator simulator, uint32_t signal, uint32_t phase, double seconds) {
    return with(simulator, [&](OpenSimulator& open) { open.simulator.set_phase(signal, phase, seconds); });
}

ThrongStatus throng_set_state(ThrongSimulator simulator, uint32_t signal, const char* state) {
    return with(simulator,
                [&](OpenSimulator& open) { open.simulator.set_state(signal, given(state, "state")); });
}

ThrongStatus throng_set_plan(ThrongSimulator simulator, uint32_t signal, const ThrongPhase* phases,
                             size_t count) {
    return with(simulator, [&](OpenSimulator& open) {
        std::vector<Simulator::Phase> plan;
        for (const ThrongPhase& it : given(phases, count, "phases"))
            plan.push_back({given(it.state, "state"), it.duration, it.min_duration, it.max_duration});
        open.simulator.set_plan(signal, plan);
    });
}

ThrongStatus throng_add_vehicle(ThrongSimulator simulator, const ThrongNewVehicle* vehicle, uint32_t* id) {
    return answer(simulator, id, [&](OpenSimulator& open) {
        const ThrongNewVehicle& it = *given(vehicle, "vehicle");
        const std::span route = given(it.route, it.route_count, "route");
        return open.simulator.add_vehicle({{route.begin(), route.end()},
                                           it.name != nullptr ? it.name : "",
                                           it.type,
                                           it.lane,
                                           it.position,
                                           it.speed});
    });
}

ThrongStatus throng_remove_vehicle(ThrongSimulator simulator, uint32_t id) {
    return with(simulator, [&](OpenSimulator& open) { open.simulator.remove_vehicle(id); });
}

ThrongStatus throng_reroute_vehicle(ThrongSimulator simulator, uint32_t id, const uint32_t* roads,
                                    size_t count) {
    return with(simulator, [&](OpenSimulator& open) {
        open.simulator.reroute_vehicle(id, given(roads, count, "roads"));
    });
}

ThrongStatus throng_slow_vehicle(ThrongSimulator simulator, uint32_t id, double speed) {
    return with(simulator, [&](OpenSimulator& open) { open.simulator.slow_vehicle(id, speed); });
}

ThrongStatus throng_add_walker(ThrongSimulator simulator, ThrongPlace at, int floor, uint32_t* id) {
    return answer(simulator, id,
                  [&](OpenSimulator& open) { return open.simulator.add_walker({at.x, at.y}, floor); });
}

ThrongStatus throng_send_walker(ThrongSimulator simulator, uint32_t id, ThrongPlace goal, int floor) {
    return with(simulator, [&](OpenSimulator& open) {
        open.simulator.send_walker(id, Simulator::Place{goal.x, goal.y}, floor);
    });
}

ThrongStatus throng_send_walker_to_goal(ThrongSimulator simulator, uint32_t id, const char* goal) {
    return with(simulator, [&](OpenSimulator& open) { open.simulator.send_walker(id, given(goal, "goal")); });
}

ThrongStatus throng_set_bodies(ThrongSimulator simulator, const ThrongBody* bodies, size_t count) {
    return with(simulator, [&](OpenSimulator& open) {
        std::vector<Simulator::OutsideBody> all;
        for (const ThrongBody& it : given(bodies, count, "bodies"))
            all.push_back({it.id,
                           Simulator::Kind{it.kind},
                           {it.x, it.y, it.heading, it.speed, it.length, it.width},
                           it.layer});
        open.simulator.set_bodies(all);
    });
}
