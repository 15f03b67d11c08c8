#pragma once

#include <string_view>

namespace rastersim::driver {

/// A function under the name that libglvnd asks for.
struct entry_point {
    template <class Function>
    entry_point(std::string_view function_name, Function* function)
        : name(function_name), address(reinterpret_cast<void*>(function)) {}

    std::string_view name;
    void* address;
};

template <class Table>
void* find_address(const Table& table, std::string_view name) {
    for (const entry_point& entry : table) {
        if (entry.name == name) return entry.address;
    }
    return nullptr;
}

/// An OpenGL function that the driver lacks gives a stub that reports its calls. Null for any other name.
void* find_gl_entry_point(std::string_view name);
void* get_unsupported_function(std::string_view name);

}  // namespace rastersim::driver
