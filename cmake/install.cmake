# Installs the headers with a CMake package and a pkg-config file, all relocatable, and describes the packages.

include(CMakePackageConfigHelpers)

install(DIRECTORY include/lindley TYPE INCLUDE)
install(DIRECTORY docs/ TYPE DOC)
install(FILES LICENSE TYPE DOC)
if(TARGET lindley-cli AND NOT LINDLEY_PORTABLE_PROGRAM)
  install(TARGETS lindley-cli)
endif()

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/lindley)
install(TARGETS lindley EXPORT lindley-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT lindley-targets NAMESPACE lindley:: DESTINATION ${package_dir})
configure_package_config_file(cmake/lindley-config.cmake.in lindley-config.cmake INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(lindley-config-version.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/lindley-config.cmake ${PROJECT_BINARY_DIR}/lindley-config-version.cmake
              cmake/dependencies.cmake cmake/precompiled.cmake
        DESTINATION ${package_dir})

file(RELATIVE_PATH pkgconfig_to_headers ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(NOT WIN32 AND NOT Iconv_IS_BUILT_IN)
  set(pkgconfig_iconv -liconv)
endif()
configure_file(cmake/lindley.pc.in lindley.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/lindley.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)

# Only the portable program is fit to leave this machine.
if(PROJECT_IS_TOP_LEVEL AND LINDLEY_PORTABLE_PROGRAM)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_CONTACT "The lindley project")
  set(CPACK_PACKAGE_VENDOR "The lindley project")
  set(CPACK_PACKAGE_DESCRIPTION "A header-only C++20 library, and a program that fits models from analysis files.")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # The program runs without them.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "libeigen3-dev (>= 3.4), libboost-dev (>= 1.74), nlohmann-json3-dev (>= 3.10), libxxhash-dev (>= 0.8)")
  include(CPack)
endif()
