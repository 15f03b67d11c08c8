rastersim_library_of(geometry_math matrix_stacks.cpp rastersim_base glm::glm)
set_target_properties(rastersim_geometry_math PROPERTIES POSITION_INDEPENDENT_CODE ON)  # for the OpenGL driver

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources matrix_stacks.cpp)
rastersim_library_of(transform "${sources}" rastersim_geometry_math rastersim_setup rastersim_framebuffer)
foreach(library rastersim_geometry_math rastersim_transform)
  target_compile_options(${library} PRIVATE $<$<CONFIG:Release>:-O3>)  # inlines and vectorises GLM
endforeach()
