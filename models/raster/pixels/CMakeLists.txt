rastersim_library(pixels rastersim_texture glm::glm)
target_compile_options(rastersim_pixels PRIVATE $<$<CONFIG:Release>:-O3>)  # vectorises the loops over a row
