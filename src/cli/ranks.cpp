#include "cli/ranks.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <exception>
#include <thread>

#include "core/error.hpp"

#ifdef THRONG_MPI
#include <mpi.h>
#endif

namespace throng {
namespace {

bool under_mpirun() {
    constexpr std::array kVariables{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"};
    return std::ranges::any_of(kVariables, [](const char* name) { return std::getenv(name) != nullptr; });
}

}  // namespace

#ifdef THRONG_MPI

namespace {

enum MessageTag : uint8_t { RowTag, RunTag, LeaveTag };

/// MPI's own waiting would keep a core busy that a run could use.
MPI_Status await_message(int source) {
    MPI_Status status;
    for (int arrived = 0;;) {
        MPI_Iprobe(source, MPI_ANY_TAG, MPI_COMM_WORLD, &arrived, &status);
        if (arrived != 0) return status;
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

}  // namespace

Ranks::Ranks() : started_(under_mpirun()) {
    if (!started_) return;
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    if (provided < MPI_THREAD_SERIALIZED)
        throw std::runtime_error("this MPI library cannot be used from threads");
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &count_);
}

Ranks::~Ranks() {
    if (started_ && std::uncaught_exceptions() == 0) MPI_Finalize();
}

std::string Ranks::of_first(std::string own) const {
    if (!started_) return own;
    auto size = static_cast<int>(own.size());
    MPI_Bcast(&size, 1, MPI_INT, 0, MPI_COMM_WORLD);
    own.resize(static_cast<size_t>(size));
    MPI_Bcast(own.data(), size, MPI_CHAR, 0, MPI_COMM_WORLD);
    return own;
}

void Ranks::serve(Exchange exchange) const {
    for (int present = count_ - 1; present > 0;) {
        const MPI_Status status = await_message(MPI_ANY_SOURCE);
        int size = 0;
        MPI_Get_count(&status, MPI_CHAR, &size);
        std::string row(static_cast<size_t>(size), '\0');
        MPI_Recv(row.data(), size, MPI_CHAR, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
        if (status.MPI_TAG == LeaveTag) {
            --present;
            continue;
        }
        const std::optional<size_t> run = exchange(row);
        const int answer = run ? static_cast<int>(*run) : -1;
        MPI_Send(&answer, 1, MPI_INT, status.MPI_SOURCE, RunTag, MPI_COMM_WORLD);
    }
}

std::optional<size_t> Ranks::ask(const std::string& row) {
    MPI_Send(row.data(), static_cast<int>(row.size()), MPI_CHAR, 0, RowTag, MPI_COMM_WORLD);
    await_message(0);
    int answer = -1;
    MPI_Recv(&answer, 1, MPI_INT, 0, RunTag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return answer < 0 ? std::nullopt : std::optional(static_cast<size_t>(answer));
}

void Ranks::leave() {
    MPI_Send(nullptr, 0, MPI_CHAR, 0, LeaveTag, MPI_COMM_WORLD);
}

#else  // The only rank is the first, and has nobody to talk to.

Ranks::Ranks() {
    if (under_mpirun())
        throw InputError("this Throng was built without MPI: install libopenmpi-dev and build it again");
}

Ranks::~Ranks() = default;

std::string Ranks::of_first(std::string own) const {
    return own;
}

void Ranks::serve(Exchange /*exchange*/) const {}

std::optional<size_t> Ranks::ask(const std::string& /*row*/) {
    return std::nullopt;
}

void Ranks::leave() {}

#endif

}  // namespace throng
