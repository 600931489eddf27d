// A thing that Python holds. It may be closed at any time, and works without the GIL, so any thread could
// reach it in the middle of that.
#pragma once

#include <cxxabi.h>
#include <oneapi/tbb/task_arena.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <unistd.h>

#include "api/internals.hpp"
#include "native/work/photographer.hpp"

namespace throng::python {

namespace py = pybind11;

/// Python ends a daemon thread that asks for the GIL while it exits, by unwinding its stack. Out of a
/// destructor that would abort the process, so the thread sleeps instead until the process has ended.
class ReleasedGil {
public:
    ReleasedGil() = default;
    ReleasedGil(const ReleasedGil&) = delete;
    ReleasedGil& operator=(const ReleasedGil&) = delete;
    ~ReleasedGil() {
        try {
            PyEval_RestoreThread(state_);
        } catch (const abi::__forced_unwind&) {
            for (;;) pause();
        }
    }

private:
    PyThreadState* state_ = PyEval_SaveThread();
};

template <class Thing>
class Guarded {
public:
    /// `make()` returns a pointer to it. With 0 `threads`, it works in the caller's arena.
    template <class Make>
    Guarded(const char* noun, int threads, const Make& make) : noun_(noun) {
        Param("threads", &threads, {.min = 0, .max = 1024}).set(static_cast<double>(threads));
        if (threads > 0) arena_.emplace(threads);
        without_gil([&] { thing_ = make(); });
    }

    bool is_ready() const { return thing_ && !is_busy_; }
    /// For what is quick.
    Thing& get() {
        require_idle();
        if (!thing_) throw InputError("the {} is closed", noun_);
        return *thing_;
    }
    /// Calls `work(thing)` without the GIL.
    template <class Work>
    auto run(const Work& work) {
        Thing& thing = get();
        return without_gil([&] { return work(thing); });
    }
    /// Returns the pixels, as RGBA.
    template <class Find>
    py::bytes picture(const Shot& shot, const Find& simulation_in) {
        const Picture picture =
            run([&](Thing& thing) { return photographer_->take(simulation_in(thing), shot); });
        return {reinterpret_cast<const char*>(picture.pixels.data()), picture.pixels.size() * sizeof(Colour)};
    }
    void close() {
        require_idle();
        photographer_.reset();
        thing_.reset();
    }

private:
    /// The GIL guards the flag.
    struct Busy {
        explicit Busy(bool& given) : flag(given) { flag = true; }
        Busy(const Busy&) = delete;
        Busy& operator=(const Busy&) = delete;
        ~Busy() { flag = false; }

        bool& flag;
    };

    void require_idle() const {
        if (is_busy_)
            throw std::runtime_error(fmt::format("the {} is in use: one thread at a time may use it", noun_));
    }
    template <class Work>
    auto without_gil(const Work& work) {
        const Busy busy(is_busy_);
        const ReleasedGil released;
        return arena_ ? arena_->execute(work) : work();
    }

    const char* noun_;
    std::optional<tbb::task_arena> arena_;
    std::unique_ptr<Thing> thing_;
    std::unique_ptr<Photographer> photographer_ = std::make_unique<Photographer>();
    bool is_busy_ = false;
};

using HeldSimulator = Guarded<Simulator>;

/// Of an array that the package has made, in C's order, and that the caller keeps meanwhile.
template <class T>
std::span<T> items_of(const py::buffer& array, bool writes = false) {
    const py::buffer_info info = array.request(writes);
    if (info.itemsize != sizeof(T) || PyBuffer_IsContiguous(info.view(), 'C') == 0)
        throw py::type_error("the array has the wrong type or order");
    return {static_cast<T*>(info.ptr), static_cast<size_t>(info.size)};
}

void bind_tables(py::module_& module);
void bind_simulator(py::module_& module);
void bind_sumo(py::module_& module);
void bind_worlds(py::module_& module);

}  // namespace throng::python
