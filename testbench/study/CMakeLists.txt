find_package(PNG REQUIRED)

file(READ cost.toml text)
file(CONFIGURE OUTPUT generated/default_cost.inc CONTENT "R\"toml(@text@)toml\"" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cost.toml)

rastersim_library(study rastersim_report rastersim_machine_file rastersim_memory PNG::PNG)
target_include_directories(rastersim_study PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_compile_options(rastersim_study PRIVATE -O1 -Wno-overlength-strings)
