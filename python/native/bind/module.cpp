// throng._native: the C++ interface, as plainly as it can be bound. The package's Python gives it its shape,
// and _native.pyi its types. Nothing here needs NumPy.
#include "native/bind/guarded.hpp"

PYBIND11_MODULE(_native, module) {
    using namespace throng::python;
    module.attr("version") = THRONG_VERSION;
    const py::object error =
        py::register_local_exception<throng::InputError>(module, "InputError", PyExc_ValueError);
    error.attr("__module__") = "throng";
    error.doc() = "A call was refused, and has changed nothing. The message names the cause.";
    py::class_<Shot>(module, "Shot")
        .def(py::init<std::array<int, 2>, std::optional<std::array<double, 2>>, std::optional<double>,
                      std::string, std::string>());
    bind_tables(module);
    bind_simulator(module);
    bind_sumo(module);
    bind_worlds(module);
}
