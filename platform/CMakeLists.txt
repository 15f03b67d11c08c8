# The presets are compiled in, so that the program needs no data files.
file(GLOB presets CONFIGURE_DEPENDS presets/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${presets})
set(rows "")
foreach(preset IN LISTS presets)
  get_filename_component(name ${preset} NAME_WE)
  file(READ ${preset} text)
  string(APPEND rows "{\"${name}\", R\"toml(${text})toml\"},\n")
endforeach()
file(CONFIGURE OUTPUT presets.inc CONTENT "@rows@" @ONLY)

rastersim_library_of(machine_file "machine_file.cpp;toml_file.cpp" rastersim_base tomlplusplus::tomlplusplus)
target_include_directories(rastersim_machine_file PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources machine_file.cpp toml_file.cpp)
rastersim_library_of(platform "${sources}" rastersim_machine_file rastersim_host rastersim_command rastersim_raster
                     rastersim_binning rastersim_zbuffer rastersim_memory rastersim_display)

add_subdirectory(register_board)
add_subdirectory(scoreboard)
