# rastersim::base is the part with no SystemC, which the graphics arithmetic and the OpenGL driver use.
set(base count_list.cpp diagnostic.cpp error.cpp machine_config.cpp parameter.cpp rgb_image.cpp run_record.cpp
         units.cpp)
rastersim_library_of(base "${base}" PkgConfig::isal)
set_target_properties(rastersim_base PROPERTIES POSITION_INDEPENDENT_CODE ON)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources ${base})
rastersim_library_of(core "${sources}" rastersim_base SystemC::systemc)
# Without this, SystemC's headers assume that the library was built with the includer's C++ standard.
target_compile_definitions(rastersim_core PUBLIC SC_CPLUSPLUS=201703L)
