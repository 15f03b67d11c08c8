# The names of OpenGL's enumerants up to version 1.4 come from the system's headers.
find_path(GL_HEADERS GL/glext.h REQUIRED)
file(READ ${GL_HEADERS}/GL/gl.h core)
file(READ ${GL_HEADERS}/GL/glext.h later)
string(FIND "${later}" "#ifndef GL_VERSION_1_5" end)
string(SUBSTRING "${later}" 0 ${end} later)
string(REGEX MATCHALL "#define GL_[A-Z0-9_]+[ \t]+0[x0-9A-Fa-f]*|#define GL_(ONE|TRUE)[ \t]+1" rows "${core}${later}")
string(TOLOWER "${rows}" rows)
list(TRANSFORM rows REPLACE "#define gl_([a-z0-9_]+)[ \t]+(.*)" "{\"\\1\", \\2},")
list(JOIN rows "\n" rows)
file(CONFIGURE OUTPUT gl_enumerants.inc CONTENT "${rows}\n")

include(generate_layouts.cmake)
rastersim_generate_layouts(${CMAKE_CURRENT_SOURCE_DIR}/packets.h packet_layouts.inc)

rastersim_library(protocol rastersim_base)
target_include_directories(rastersim_protocol PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_target_properties(rastersim_protocol PROPERTIES POSITION_INDEPENDENT_CODE ON)
