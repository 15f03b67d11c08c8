rastersim_library(rtl rastersim_core)
