#pragma once

namespace throng {

/// The wall time that the calling thread has spent in parallel loops of two chunks or more. The rest of a
/// step is its serial share.
double parallel_seconds();

}  // namespace throng
