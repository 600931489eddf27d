// The processes that mpirun has started, as a sweep uses them: the first hands out runs, the others ask.
#pragma once

#include <optional>
#include <string>

#include "core/function_ref.hpp"

namespace throng {

/// Takes the row of the run that a worker has finished, empty at first, and gives it the next run, if any.
using Exchange = FunctionRef<std::optional<size_t>(const std::string& row)>;

/// Outside mpirun there is one rank, and MPI is never started.
class Ranks {
public:
    /// Throws InputError under mpirun if Throng was built without MPI.
    Ranks();
    Ranks(const Ranks&) = delete;
    Ranks& operator=(const Ranks&) = delete;
    /// If an exception ends this rank, MPI is left unfinished, so that mpirun ends the others.
    ~Ranks();

    int count() const { return count_; }
    bool is_first() const { return rank_ == 0; }
    /// What the first rank has passed. All must call it.
    std::string of_first(std::string own) const;
    /// On the first rank: answers the others, until all of them have left.
    void serve(Exchange exchange) const;
    /// On another rank, from one thread at a time.
    static std::optional<size_t> ask(const std::string& row);
    static void leave();

private:
    int rank_ = 0;
    int count_ = 1;
    bool started_ = false;
};

}  // namespace throng
