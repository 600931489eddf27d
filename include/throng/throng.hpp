// Throng as a library. This is its only public header.
//
// Lengths are in metres, times in seconds, and headings in radians anticlockwise from +x. A call that is
// refused throws std::runtime_error, with a message that names the cause, and changes nothing.
#pragma once

#include <cstdint>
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

    /// Later releases may add types: pass over those that you do not know.
    struct Event {
        enum class Type : std::uint8_t {
            VehicleArrived,  ///< `id` is the vehicle's, and `value` the distance that it drove
            WalkerArrived,   ///< the same for a walker
            Heard,  ///< `id` counts the listeners from 0; `value` is the intensity, x and y the origin
            Horn,   ///< a driver's or the player's, at x and y
            Siren,
            Crash,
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

    /// Changes a parameter that can change during a run.
    void set(const std::string& key, const std::string& value);
    void set(const std::string& key, double value);
    /// As a scenario would write it.
    std::string get(const std::string& key) const;
    /// Carries out, now, one entry of a scenario that could have a `time`: "[[rock]]\nat = [10, 20]".
    void send(std::string_view entry);
    /// Traffic brakes for these, and crowds keep clear of them, until the next call replaces them.
    void set_outside_bodies(std::span<const Pose> bodies);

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

    /// Writes a snapshot, which open() continues bit for bit.
    void save(const std::string& path);
    /// The state, in memory, for this simulator to go back to.
    std::shared_ptr<const Checkpoint> checkpoint();
    void restore(const Checkpoint& checkpoint);

    /// For Throng's own programs: these two are no part of the interface that later releases keep.
    explicit Simulator(std::unique_ptr<Internals> internals);
    Internals& internals() const { return *internals_; }

private:
    std::unique_ptr<Internals> internals_;
};

}  // namespace throng
