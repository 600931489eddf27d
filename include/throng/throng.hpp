// Throng as a C++ library. throng.h has the same interface for C.
//
// Lengths are in metres, times in seconds, and headings in radians anticlockwise from +x. A call that is
// refused throws std::runtime_error, with a message that names the cause, and changes nothing.
//
// The world and the state are read as tables, with one column for each quantity. A table is a copy, and stays
// as it is until the same method is called again. Later releases may add columns at its end. Roads, lanes,
// signals and the like are named by their rows; their `id` is the map's own word for them.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace throng {

/// One simulation. Any number can live in a process; one thread at a time may use each. Its loops run in the
/// oneTBB arena of the thread that calls it.
class __attribute__((visibility("default"))) Simulator {
public:
    /// A scenario key and its value, as for `--set`: {"traffic.vehicles", "200"}.
    struct Setting {
        std::string key;
        std::string value;
    };

    /// Where the waves are computed, as for `--waves`.
    enum class WaveBackend : std::uint8_t { Auto, Vulkan, Cpu };

    enum class Kind : std::uint8_t { Vehicle, Boid, Walker, Lizard, Player };

    /// One column for each quantity, in order of id. An id is unique within its kind, and lasts for life.
    struct Agents {
        std::span<const std::uint32_t> id;
        std::span<const double> x;  ///< of the body's centre
        std::span<const double> y;
        std::span<const float> heading;
        std::span<const float> speed;
        std::span<const float> length;  ///< a disc's length and width are its diameter
        std::span<const float> width;
    };

    /// A body that the caller moves.
    struct Pose {
        double x = 0;
        double y = 0;
        float heading = 0;
        float speed = 0;
        float length = 4.5F;
        float width = 1.8F;
    };

    /// The same, with a name. Walkers, boids and lizards are discs of its `width`, and the others rectangles.
    struct OutsideBody {
        std::uint32_t id = 0;  ///< the caller's own, by which contacts name it
        Kind kind = Kind::Vehicle;
        Pose pose;
        std::int8_t layer = 0;  ///< above 0 on a bridge, below 0 in a tunnel
    };

    /// Later releases may add types: pass over those that you do not know.
    struct Event {
        enum class Type : std::uint8_t {
            VehicleArrived,  ///< `id` is the vehicle's, and `value` the distance that it drove
            WalkerArrived,   ///< the same for a walker
            Heard,  ///< `id` counts the listeners from 0; `value` is the intensity, x and y the origin
            Horn,   ///< a driver's or the player's, at x and y
            Siren,
            Crash,
            VehicleDeparted,  ///< `id` is the vehicle's
            Contact,  ///< the outside body `id` has begun to touch an agent, at the relative speed `value`
        };

        Type type{};
        std::uint32_t id = 0;
        double time = 0;
        double x = 0;
        double y = 0;
        double value = 0;
    };

    /// A front has passed a listener. Each path by which a wave gets there is heard by itself.
    struct Hearing {
        double time = 0;
        std::uint32_t listener = 0;  ///< counted from 0
        std::uint32_t wave = 0;
        double x = 0;  ///< of the wave's origin
        double y = 0;
        double intensity = 0;
        double direction = 0;  ///< the heading from the listener toward where the sound comes from
        double path_length = 0;
        std::uint32_t bounces = 0;
        std::uint32_t diffractions = 0;
    };

    /// In a column of rows or ids, there is no such thing.
    static constexpr std::uint32_t kNone = UINT32_MAX;

    struct Place {
        double x = 0;
        double y = 0;
    };

    struct Bounds {
        Place min;
        Place max;
    };

    /// A column with a list in each row.
    template <class T>
    struct Lists {
        std::span<const T> items;
        std::span<const std::uint32_t> starts;  ///< of each row in `items`, and then their end

        std::span<const T> operator[](std::size_t row) const {
            return items.subspan(starts[row], starts[row + 1] - starts[row]);
        }
    };

    // ---- The world

    /// A road is one direction of a street, from one junction to the next.
    struct Roads {
        std::span<const std::string> id;
        std::span<const std::string> name;
        std::span<const std::uint32_t> from_junction;
        std::span<const std::uint32_t> to_junction;
        Lists<std::uint32_t> lanes;  ///< from the kerb to the centre line
        std::span<const std::int8_t> layer;
    };

    struct Lanes {
        std::span<const std::string> id;
        std::span<const std::uint32_t> road;
        std::span<const float> length;
        std::span<const float> width;
        std::span<const float> speed_limit;  ///< the map's
        Lists<Place> shape;                  ///< its middle, as far as the stop line
    };

    enum class Turn : std::uint8_t { Straight, Left, Right, Back };

    /// A movement is one way across a junction.
    struct Movements {
        std::span<const std::uint32_t> from_lane;
        std::span<const std::uint32_t> to_lane;
        std::span<const std::uint32_t> junction;
        std::span<const Turn> turn;
        std::span<const float> length;
        Lists<Place> shape;
    };

    struct Junctions {
        std::span<const std::string> id;
        std::span<const double> x;
        std::span<const double> y;
        Lists<Place> outline;  ///< anticlockwise; may be empty
        std::span<const std::int8_t> layer;
    };

    struct Buildings {
        std::span<const float> height;
        Lists<Place> outline;  ///< anticlockwise
    };

    struct Courtyards {
        std::span<const std::uint32_t> building;
        Lists<Place> outline;  ///< clockwise
    };

    /// Those that are no sides of buildings.
    struct Walls {
        std::span<const double> x1;
        std::span<const double> y1;
        std::span<const double> x2;
        std::span<const double> y2;
    };

    struct Rocks {
        std::span<const double> x;
        std::span<const double> y;
        std::span<const double> radius;
    };

    /// First car, van, bus, lorry, emergency and bicycle, as the parameters shape them. Then the scenario's.
    struct VehicleTypes {
        std::span<const std::string> id;
        std::span<const std::uint32_t> looks_like;  ///< one of the first six
    };

    // ---- The state

    /// Those on the road, in order of id. A vehicle stands while it is slower than 0.1 m/s.
    struct Vehicles {
        std::span<const std::uint32_t> id;
        std::span<const std::string> name;  ///< the scenario's, or else its id
        std::span<const std::uint32_t> type;
        std::span<const double> x;  ///< of the body's centre
        std::span<const double> y;
        std::span<const float> heading;
        std::span<const float> speed;
        std::span<const float> length;
        std::span<const float> width;
        std::span<const std::int8_t> layer;
        std::span<const std::uint32_t> lane;
        std::span<const std::uint32_t> movement;  ///< kNone unless its front is crossing a junction to `lane`
        std::span<const float> position;          ///< of its front, along the movement or else the lane
        Lists<std::uint32_t> route;               ///< roads
        std::span<const std::uint32_t> route_index;  ///< where in that the lane's road is
        std::span<const float> wanted_speed;         ///< under the limit here, if nothing slowed it
        std::span<const float> waiting;              ///< for how long it has stood
        std::span<const float> total_waiting;        ///< on this trip, like the next two
        std::span<const float> distance;
        std::span<const float> time_lost;
        std::span<const bool> braking;
        std::span<const bool> wrecked;
        std::span<const bool> siren;
    };

    /// The vehicles that are due to set off and have found no room, in their order.
    struct Backlog {
        std::span<const std::uint32_t> id;
        std::span<const std::string> name;
        std::span<const std::uint32_t> road;
        std::span<const float> delay;
    };

    /// A row for each lane, of the vehicles whose front is on it.
    struct LaneTraffic {
        std::span<const std::uint32_t> vehicles;
        std::span<const std::uint32_t> queue;  ///< those of them that stand
        std::span<const float> mean_speed;     ///< 0 if there are none
        std::span<const float> waiting;        ///< the sum of theirs
        std::span<const float> occupancy;      ///< the sum of their lengths, over the lane's
    };

    /// A signal runs the lights of one junction, or of several. Its state has a letter for each group of
    /// lights: r for red, y for amber, G for green, and g for a green that gives way. The rows change only if
    /// a junction is given another control.
    struct Signals {
        std::span<const std::string> id;
        std::span<const std::string> state;
        std::span<const std::uint32_t> phase;  ///< of its plan; kNone while set_state() holds
        std::span<const double> elapsed;       ///< of that phase or state
        std::span<const double> remaining;     ///< until it may change; infinite while set_state() holds
    };

    /// A row for each movement that has a light.
    struct Lights {
        std::span<const std::uint32_t> signal;
        std::span<const std::uint32_t> group;  ///< its letter in the signal's state
        std::span<const std::uint32_t> movement;
    };

    /// The phases of the plans that the signals run, signal by signal.
    struct Phases {
        std::span<const std::uint32_t> signal;
        std::span<const std::string> state;
        std::span<const float> duration;
        std::span<const float> min_duration;
        std::span<const float> max_duration;
    };

    /// The scenario's loops and lane areas.
    struct Detectors {
        std::span<const std::string> id;
        std::span<const std::uint32_t> lane;  ///< its first
        std::span<const float> position;
        std::span<const float> length;          ///< 0 for a loop
        std::span<const std::uint32_t> passed;  ///< since the start
        Lists<std::uint32_t> vehicles;          ///< the ids of those that were on it in the last step
        std::span<const std::uint32_t> queue;   ///< how many of them were below its halting speed
        std::span<const float> mean_speed;      ///< 0 if there were none
        std::span<const float> occupancy;       ///< the share of that step, or of a lane area's length
    };

    /// The waves' fronts and their echoes. An arc runs anticlockwise from the heading `start` to `end`.
    struct Arcs {
        std::span<const std::uint32_t> wave;
        std::span<const double> x;  ///< of its centre
        std::span<const double> y;
        std::span<const double> radius;
        std::span<const double> start;
        std::span<const double> end;
        std::span<const double> intensity;
        std::span<const std::uint32_t> bounces;
        std::span<const std::uint32_t> diffractions;
    };

    /// A row for each agent that an outside body touched when the last step ended.
    struct Contacts {
        std::span<const std::uint32_t> body;
        std::span<const Kind> body_kind;
        std::span<const std::uint32_t> agent;
        std::span<const Kind> agent_kind;
        std::span<const double> x;
        std::span<const double> y;
        std::span<const float> depth;
        std::span<const float> speed;  ///< of one against the other
        std::span<const bool> began;   ///< they did not touch a step earlier
    };

    // ---- Control

    /// With a `max_duration` above its `min_duration`, it ends between the two, as the traffic thins.
    struct Phase {
        std::string state;
        double duration = 0;
        double min_duration = 0;
        double max_duration = 0;
    };

    struct NewVehicle {
        std::vector<std::uint32_t> route;  ///< its first road, any that it must pass, and its last
        std::string name{};
        std::uint32_t type = 0;
        std::uint32_t lane = kNone;  ///< counted from 0 at the kerb; kNone for the one that suits its route
        double position = -1;        ///< of its front; below 0, its rear is at the start of the lane
        double speed = 0;            ///< or as much of that as its driver wants and is safe
    };

    struct Checkpoint;
    struct Internals;

    /// `input` is whatever `throng run` takes: a scenario, a map, a SUMO file, a snapshot or a scene's name.
    static Simulator open(const std::string& input, const std::vector<Setting>& settings = {},
                          WaveBackend waves = WaveBackend::Auto);
    /// From the text of a scenario. Paths in it are relative to the working directory.
    static Simulator from_text(std::string_view scenario, const std::vector<Setting>& settings = {},
                               WaveBackend waves = WaveBackend::Auto);

    Simulator(Simulator&& other) noexcept;
    Simulator& operator=(Simulator&& other) noexcept;
    ~Simulator();

    /// Advances by the parameter `dt`.
    void step();
    double time() const;
    /// No vehicle or walker is under way, and none is still to come.
    bool finished() const;

    /// Changes a parameter that can change during a run.
    void set(const std::string& key, const std::string& value);
    void set(const std::string& key, double value);
    /// As a scenario would write it.
    std::string get(const std::string& key) const;
    /// Carries out, now, one entry of a scenario that could have a `time`: "[[rock]]\nat = [10, 20]".
    void send(std::string_view entry);
    /// Traffic brakes for these, and crowds keep clear of them, until the next call of either method replaces
    /// them. Plain poses are vehicles, with the ids 0, 1, 2…
    void set_outside_bodies(std::span<const Pose> bodies);
    void set_bodies(std::span<const OutsideBody> bodies);

    // These three change the lights at once, with no amber but what they are given.
    /// Starts a phase of the plan, which goes on from there. Below 0, `seconds` is as the plan has it.
    void set_phase(std::uint32_t signal, std::uint32_t phase, double seconds = -1);
    /// Stops the plan, and shows `state` until one of the three is called again.
    void set_state(std::uint32_t signal, std::string_view state);
    /// Starts the first of the phases. With none, the signal gets its own plan back.
    void set_plan(std::uint32_t signal, std::span<const Phase> phases);

    /// Returns its id. It is in the backlog until a step finds room for it.
    std::uint32_t add_vehicle(const NewVehicle& vehicle);
    void remove_vehicle(std::uint32_t id);
    /// It takes the quickest way through `roads`, and leaves at the end of the last.
    void reroute_vehicle(std::uint32_t id, std::span<const std::uint32_t> roads);
    /// It brakes to `speed`, and goes no faster until it is given another. Meanwhile it does not dawdle.
    void slow_vehicle(std::uint32_t id, double speed = std::numeric_limits<double>::infinity());

    /// Returns its id. It strolls until it is sent somewhere.
    std::uint32_t add_walker(Place at, int floor = 0);
    /// It finds its way to a place, or to one of the scenario's goals, and leaves there. With "" it strolls.
    void send_walker(std::uint32_t id, Place goal, int floor = 0);
    void send_walker(std::uint32_t id, const std::string& goal);

    Bounds bounds() const;
    const Roads& roads();
    const Lanes& lanes();
    const Movements& movements();
    const Junctions& junctions();
    const Buildings& buildings();
    const Courtyards& courtyards();
    const Walls& walls();
    const Rocks& rocks();
    const VehicleTypes& vehicle_types();

    const Vehicles& vehicles();
    const Backlog& backlog();
    const LaneTraffic& lane_traffic();
    const Signals& signals();
    const Lights& lights();
    const Phases& phases();
    const Detectors& detectors();
    const Arcs& arcs();
    const Contacts& contacts();
    /// Valid until the next call for the same kind.
    Agents agents(Kind kind);
    /// Those of the last step. Valid until the next call.
    std::span<const Event> events();
    /// The events of the type Heard, in full. Valid until the next call.
    std::span<const Hearing> hearings();
    /// Those since the last call.
    std::vector<std::string> take_warnings();
    /// Each invariant that the last step broke, as `--check` reports it.
    std::vector<std::string> check();
    /// Of the whole state.
    std::uint64_t hash();

    /// Writes a snapshot, which open() continues bit for bit. It holds no commands that a replay has yet to
    /// play. It replaces any file but the scenario, map or recording that the simulator was opened from.
    void save(const std::string& path);
    /// The state, in memory, for this simulator to go back to. A replay goes on from there too.
    std::shared_ptr<const Checkpoint> checkpoint();
    void restore(const Checkpoint& checkpoint);

    /// Notes each change from now on. Going back to a checkpoint starts the recording again from there.
    void start_recording();
    /// Writes what has been recorded so far, which open() and `throng run` replay.
    void save_recording(const std::string& path);
    /// Gathers the files of `--out`, with trajectories every `sample_seconds` unless that is 0. They are in
    /// `folder` after finish_results(). The summary's figures, and a detector's interval that is under way,
    /// also count what came before this call.
    void start_results(const std::string& folder, double sample_seconds = 0);
    void finish_results();

    /// For Throng's own programs: these are no part of the interface that later releases keep.
    explicit Simulator(std::unique_ptr<Internals> internals);
    Internals& internals();
    Internals& internals() const;

private:
    std::unique_ptr<Internals> internals_;
};

}  // namespace throng
