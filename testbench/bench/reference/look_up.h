#pragma once

#include <GL/osmesa.h>

// OSMesa does not export the functions after OpenGL 1.3.
#define LOOK_UP(type, function)                                                            \
    [] {                                                                                   \
        static const auto found = reinterpret_cast<type>(OSMesaGetProcAddress(#function)); \
        return found;                                                                      \
    }()
