#pragma once

#include <dlfcn.h>

/// The library that `rastersim run` preloads into a program, for what an OpenGL driver cannot tell it.
namespace rastersim::preload {

constexpr const char* library_name = "librastersim_preload.so";
/// Holds WIDTHxHEIGHT.
constexpr const char* display_size_variable = "RASTERSIM_DISPLAY_SIZE";

/// The definition that the preload hides. RTLD_NEXT would miss a library that a plug-in has loaded.
template <class Function>
Function* find_original(Function*, const char* library, const char* name) {
    return reinterpret_cast<Function*>(dlsym(dlopen(library, RTLD_LAZY), name));
}

}  // namespace rastersim::preload

#define RASTERSIM_ORIGINAL(library, function) rastersim::preload::find_original(function, library, #function)
