find_package(nlohmann_json REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL GLX EGL)
find_package(GLUT REQUIRED)

# Ordinary OpenGL programs, which know nothing of the driver.
add_library(repeatable MODULE programs/repeatable.cpp)
add_executable(glut_scene programs/glut_scene.cpp)
add_executable(gl_probe programs/probe.cpp programs/probe_dropped.cpp programs/probe_queries.cpp
                        programs/probe_random.cpp programs/probe_display.cpp programs/probe_targets.cpp)
add_executable(egl_probe programs/egl_probe.cpp)
foreach(program repeatable glut_scene gl_probe egl_probe)
  rastersim_compile_rules(${program})
  target_compile_options(${program} PRIVATE -O0)
  target_link_libraries(${program} PRIVATE OpenGL::GL)
endforeach()
target_link_libraries(glut_scene PRIVATE GLUT::GLUT OpenGL::GLU)
target_link_libraries(gl_probe PRIVATE X11 Xinerama Xrandr)
target_compile_definitions(gl_probe PRIVATE GL_GLEXT_PROTOTYPES)
target_link_libraries(egl_probe PRIVATE OpenGL::EGL X11)
target_include_directories(gl_probe PRIVATE ${PROJECT_BINARY_DIR}/testbench/opengl/driver)
add_dependencies(gl_probe rastersim_entry_points)

find_path(PIGLIT_DIR bin/gl-1.0-blend-func PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE}/piglit)
rastersim_test(driver rastersim_reference rastersim_workload rastersim_live rastersim_output nlohmann_json::nlohmann_json PkgConfig::stb)
add_dependencies(test_driver rastersim repeatable glut_scene gl_probe egl_probe)
target_compile_definitions(test_driver PRIVATE
  RASTERSIM="$<TARGET_FILE:rastersim>" REPEATABLE="$<TARGET_FILE:repeatable>" GLUT_SCENE="$<TARGET_FILE:glut_scene>"
  GL_PROBE="$<TARGET_FILE:gl_probe>" EGL_PROBE="$<TARGET_FILE:egl_probe>" PIGLIT_DIR="${PIGLIT_DIR}"
  PIGLIT_COMMANDS="${CMAKE_CURRENT_SOURCE_DIR}/piglit_commands.txt")
