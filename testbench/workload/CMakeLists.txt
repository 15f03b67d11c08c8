# Not through pkg-config, which adds libOpenGL: its symbols would hide those of OSMesa.
find_library(GLU_LIBRARY GLU REQUIRED)
rastersim_library(workload rastersim_import rastersim_opengl rastersim_fragment ${GLU_LIBRARY})
