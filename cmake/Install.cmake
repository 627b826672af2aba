# Installation, the CMake package and CPack.

# A project that takes this one in with FetchContent installs none of it, unless it asks to.
option(LIBPROBE_INSTALL "Generate the rules for cmake --install" ${PROJECT_IS_TOP_LEVEL})
if(NOT LIBPROBE_INSTALL)
  return()
endif()

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/libprobe)

# The runtime and the baker are exported apart, so that a game never has to find the baker's dependencies.
install(TARGETS libprobe_core libprobe_runtime libprobe_c EXPORT runtime-targets
  ARCHIVE COMPONENT runtime LIBRARY COMPONENT runtime RUNTIME COMPONENT runtime)
install(EXPORT runtime-targets NAMESPACE libprobe:: DESTINATION ${package_dir} COMPONENT runtime)
install(DIRECTORY libprobe/include/ runtime/include/ TYPE INCLUDE COMPONENT runtime)
install(DIRECTORY runtime/shaders DESTINATION ${CMAKE_INSTALL_DATADIR}/libprobe COMPONENT runtime
  FILES_MATCHING PATTERN *.glsl)
install(FILES LICENSE README.md TYPE DOC COMPONENT runtime OPTIONAL)

configure_package_config_file(cmake/libprobe-config.cmake.in libprobe-config.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS CMAKE_INSTALL_DATADIR)
write_basic_package_version_file(libprobe-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/libprobe-config.cmake ${PROJECT_BINARY_DIR}/libprobe-config-version.cmake
  DESTINATION ${package_dir} COMPONENT runtime)

# Relative to the file's own place, so that an unpacked archive works wherever it lies.
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/libprobe.pc.in libprobe.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/libprobe.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT runtime)

if(LIBPROBE_BAKE)
  # A component of its own, since it is of no use without the development packages of all that it links.
  install(TARGETS libprobe_bake EXPORT bake-targets ARCHIVE COMPONENT bake-static)
  install(EXPORT bake-targets NAMESPACE libprobe:: DESTINATION ${package_dir} COMPONENT bake-static)
  install(TARGETS libprobe_bake_c EXPORT bake-c-targets ARCHIVE COMPONENT bake LIBRARY COMPONENT bake RUNTIME COMPONENT bake)
  install(EXPORT bake-c-targets NAMESPACE libprobe:: DESTINATION ${package_dir} COMPONENT bake)
  install(DIRECTORY bake/include/ TYPE INCLUDE COMPONENT bake)
  install(FILES bake/settings.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/libprobe COMPONENT bake)
  install(DIRECTORY docs TYPE DOC COMPONENT bake)
  foreach(program probe-bake probe-bake-mpi probe-export probe-query probe-view)
    if(TARGET ${program})
      install(TARGETS ${program} RUNTIME COMPONENT bake)
    endif()
  endforeach()
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_FILE_NAME libprobe-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_PACKAGE_CONTACT "The libprobe project")
  set(CPACK_PACKAGE_VENDOR "The libprobe project")
  set(CPACK_PACKAGE_DESCRIPTION
    "Bakes the light of a glTF level into light probes and reflection probes,\nand gives it back to moving objects.")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
  if(LIBPROBE_BAKE)
    # What a program that links libprobe::bake needs.
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libdraco-dev, libeigen3-dev, libembree-dev, libfmt-dev, libmeshoptimizer-dev, \
libopenexr-dev, libstb-dev, libwebp-dev, libzstd-dev, nlohmann-json3-dev, pkg-config")
  endif()
  include(CPack)
endif()
