add_test(NAME docs.generated_pages COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check pages $<TARGET_FILE:rastersim>)
add_test(NAME docs.links COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check links)
