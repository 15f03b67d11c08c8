// ioquake3, the engine of OpenArena, has two renderers with one interface. Its default needs shaders, and
// ends the game on an OpenGL 1.x, so the other is loaded in its place.
#include <cstdio>
#include <cstring>
#include <string_view>

#include "testbench/opengl/preload/preload.h"

extern "C" void* SDL_LoadObject(const char* path) {
    // Both major versions of SDL have this function, so the library's name is not known.
    const auto load_next = reinterpret_cast<decltype(&SDL_LoadObject)>(dlsym(RTLD_NEXT, "SDL_LoadObject"));
    const auto load =
        load_next != nullptr ? load_next : RASTERSIM_ORIGINAL("libSDL2-2.0.so.0", SDL_LoadObject);
    constexpr std::string_view prefix = "renderer_opengl";
    const char* const name = path != nullptr ? std::strstr(path, "renderer_opengl2_") : nullptr;
    char replacement[FILENAME_MAX];
    if (name == nullptr || std::strlen(path) >= sizeof replacement) return load(path);
    std::memcpy(replacement, path, std::strlen(path) + 1);
    replacement[name - path + prefix.size()] = '1';
    void* const renderer = load(replacement);
    if (renderer == nullptr) return load(path);
    std::fprintf(stderr, "rastersim: loaded %s in place of %s, which needs OpenGL 2.0\n", replacement, name);
    return renderer;
}
