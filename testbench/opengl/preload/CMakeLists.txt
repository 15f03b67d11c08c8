# Only the headers: a program that uses none of these libraries must not load them.
pkg_check_modules(screen_extensions REQUIRED x11 xrandr xinerama xxf86vm)

add_library(rastersim_preload MODULE display_size.cpp renderer_choice.cpp)
rastersim_compile_rules(rastersim_preload)
set_target_properties(rastersim_preload PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/rastersim)
target_include_directories(rastersim_preload PRIVATE ${screen_extensions_INCLUDE_DIRS})
# Every process of a launcher script loads it, so it has no sanitizer or C++ runtime.
target_compile_options(rastersim_preload PRIVATE -fno-sanitize=all -fno-exceptions -fno-threadsafe-statics)
target_link_options(rastersim_preload PRIVATE -fno-sanitize=all LINKER:--no-undefined,--as-needed)
add_dependencies(rastersim_driver rastersim_preload)

install(TARGETS rastersim_preload LIBRARY DESTINATION lib/rastersim)
