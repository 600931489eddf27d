// Snapshots and recordings of format 1, which held the raw bytes of the first release's structs.
//
// This folder describes those layouts for itself, and turns them into named columns. Its descriptions are
// frozen: when a struct gains a field, nothing here changes.
#pragma once

#include <string>
#include <string_view>

namespace throng::format1 {

/// The unpacked contents of such a file, as those of format 2. Throws InputError if they do not fit the
/// layout; whoever restores them checks the values.
std::string transcode(std::string_view contents);

}  // namespace throng::format1
