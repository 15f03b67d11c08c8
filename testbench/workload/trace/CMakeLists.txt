rastersim_library(trace rastersim_opengl rastersim_framebuffer rastersim_output PkgConfig::zstd PkgConfig::stb)
