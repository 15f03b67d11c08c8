add_library(rastersim_graphics INTERFACE)
rastersim_export(graphics)
target_link_libraries(rastersim_graphics INTERFACE rastersim_convert rastersim_fragment rastersim_transform
                                                   rastersim_sampler rastersim_traversal)
