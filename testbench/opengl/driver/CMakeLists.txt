pkg_check_modules(window_system REQUIRED IMPORTED_TARGET x11 xcb)
find_file(GL_REGISTRY gl.xml PATH_SUFFIXES share/khronos-api REQUIRED)

add_custom_command(OUTPUT gl_entry_points.inc gl_names.inc gl_unsupported_names.inc
  COMMAND ${CMAKE_COMMAND} -DREGISTRY=${GL_REGISTRY}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/generate_entry_points.cmake
  DEPENDS generate_entry_points.cmake api.h extensions.def ../library_commands.h ${GL_REGISTRY})
add_custom_target(rastersim_entry_points DEPENDS gl_entry_points.inc)
add_dependencies(rastersim_generated rastersim_entry_points)

# libglvnd loads libGLX_<vendor>.so.0 for GLX, and the library that a JSON file names for EGL.
set(directory ${PROJECT_BINARY_DIR}/lib/rastersim)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(rastersim_driver MODULE ${sources})
rastersim_compile_rules(rastersim_driver)
add_dependencies(rastersim_driver rastersim_entry_points)
set_target_properties(rastersim_driver PROPERTIES OUTPUT_NAME GLX_rastersim SUFFIX .so.0
                      LIBRARY_OUTPUT_DIRECTORY ${directory} CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(rastersim_driver PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(rastersim_driver PRIVATE GL_GLEXT_PROTOTYPES)
target_link_libraries(rastersim_driver PRIVATE rastersim_opengl PkgConfig::window_system)
target_link_options(rastersim_driver PRIVATE LINKER:--no-undefined,--exclude-libs,ALL,-z,nodelete)
configure_file(egl_vendor.json ${directory}/egl_vendor.json COPYONLY)

install(TARGETS rastersim_driver LIBRARY DESTINATION lib/rastersim)
install(FILES egl_vendor.json DESTINATION lib/rastersim)
