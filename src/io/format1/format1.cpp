#include "io/format1/format1.hpp"

#include "core/error.hpp"
#include "io/format1/shape.hpp"

namespace throng::format1 {
namespace {

std::string transcode_whole(const Shape& shape, std::string_view bytes) {
    Column file{.unread = bytes};
    Column root;
    copy_value(shape, file, root);
    if (!file.unread.empty()) throw InputError("the saved state goes on past its end");
    return pack_columns(root);
}

/// It is empty for a run that has not begun.
void convert_state(Column& file, Column& out) {
    const std::string_view state = read_list(file, 1);
    write_text(state.empty() ? "" : transcode_whole(state_shape(), state), out);
}

}  // namespace

std::string transcode(std::string_view contents) {
    return transcode_whole(record({{"scenario", scenario_shape()},
                                   {"state", {.type = ColumnType::List, .convert = convert_state}},
                                   {"recording", recording_shape()}}),
                           contents);
}

}  // namespace throng::format1
