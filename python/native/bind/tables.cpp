#include "native/bind/guarded.hpp"

namespace throng::python {
namespace {

using Format = PublicColumn::Format;

const PublicColumn& column_named(const PublicTable& table, std::string_view name) {
    const std::span<const PublicColumn> columns = table.columns();
    const auto found = std::ranges::find(columns, name, &PublicColumn::name);
    if (found == columns.end()) throw py::key_error(std::string(name));
    return *found;
}

py::buffer_info buffer_of(const PublicColumn& column) {
    static const double kNothing = 0;  // the address of an empty column
    if (column.format == Format::Text) throw py::type_error("a column of texts is no buffer");
    void* const items = const_cast<void*>(column.size > 0 ? column.items.get() : &kNothing);
    const auto size = static_cast<py::ssize_t>(column.size);
    constexpr py::ssize_t kDouble = sizeof(double);
    if (column.format == Format::Place)
        return {items, kDouble, "d", 2, {size, py::ssize_t{2}}, {2 * kDouble, kDouble}, true};
    py::ssize_t width = column.format == Format::Double ? kDouble : py::ssize_t{sizeof(float)};
    if (column.format == Format::Flag || column.format == Format::Small) width = 1;
    return {items, width, std::string(1, static_cast<char>(column.format)), size, true};
}

template <class T>
py::object list_of(const PublicColumn& column) {
    const std::span items(static_cast<const T*>(column.items.get()), column.size);
    py::list list(items.size());
    for (size_t i = 0; i < items.size(); ++i)
        PyList_SET_ITEM(list.ptr(), i, py::cast(items[i]).release().ptr());
    return list;
}

py::object values_of(const PublicColumn& column) {
    switch (column.format) {
        case Format::Flag: return list_of<bool>(column);
        case Format::Small: return list_of<int8_t>(column);
        case Format::Whole: return list_of<int32_t>(column);
        case Format::Float: return list_of<float>(column);
        case Format::Double: return list_of<double>(column);
        case Format::Text: return list_of<std::string>(column);
        default: throw py::type_error("a column of places is read as a buffer");
    }
}

}  // namespace

void bind_tables(py::module_& module) {
    py::class_<PublicColumn>(module, "Column", py::buffer_protocol())
        .def_buffer(&buffer_of)
        .def_property_readonly("is_text", [](const PublicColumn& it) { return it.format == Format::Text; })
        .def_property_readonly(
            "starts",
            [](const PublicColumn& it) { return it.starts ? std::optional(*it.starts) : std::nullopt; })
        .def("values", &values_of);
    py::class_<PublicTable>(module, "Table")
        .def("__len__", &PublicTable::rows)
        .def("names",
             [](const PublicTable& table) {
                 std::vector<std::string_view> names(table.columns().size());
                 std::ranges::transform(table.columns(), names.begin(), &PublicColumn::name);
                 return names;
             })
        .def("column",
             [](const PublicTable& table, std::string_view name) { return column_named(table, name); })
        .def("values", [](const PublicTable& table, std::string_view name) {
            return values_of(column_named(table, name));
        });
}

}  // namespace throng::python
