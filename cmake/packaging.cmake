include(CMakePackageConfigHelpers)

# The libraries for other projects, with their headers: the models, and what feeds and watches them.
set(exported_directories "^(models/|platform|testbench/(workload.*|opengl|run/monitor|results|output|waveform)$)")
get_property(libraries GLOBAL PROPERTY RASTERSIM_LIBRARIES)
foreach(library IN LISTS libraries)
  get_target_property(directory ${library} SOURCE_DIR)
  file(RELATIVE_PATH directory ${PROJECT_SOURCE_DIR} ${directory})
  if(directory MATCHES ${exported_directories})
    install(TARGETS ${library} EXPORT rastersim ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/rastersim
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/rastersim)
    file(GLOB headers CONFIGURE_DEPENDS ${directory}/*.h ${directory}/*.def)
    install(FILES ${headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/rastersim/${directory})
  endif()
endforeach()

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/rastersim)
write_basic_package_version_file(rastersim-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT rastersim NAMESPACE rastersim:: FILE rastersim-targets.cmake DESTINATION ${package_directory})
install(FILES cmake/rastersim-config.cmake cmake/dependencies.cmake
              ${PROJECT_BINARY_DIR}/rastersim-config-version.cmake DESTINATION ${package_directory})

install(TARGETS rastersim)
install(DIRECTORY traces examples platform/presets DESTINATION ${CMAKE_INSTALL_DATADIR}/rastersim OPTIONAL)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The rastersim developers")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION electronics)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Draws traces, models and unmodified OpenGL programs, and reports their timing.")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gtkwave, xvfb, xauth")
  # For building against the libraries
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "pkg-config, libsystemc-dev, libglm-dev, libhwy-dev, libisal-dev, \
libtomlplusplus-dev, nlohmann-json3-dev, libzstd-dev, libstb-dev, libassimp-dev, libglu1-mesa-dev")
  include(CPack)
endif()
