# `cpack` makes a .deb and a tarball: each is the component main, and one component of its own.
install_drop_in(deb lib/msprof-parse/tools/profiler)

install_drop_in(tarball tools/profiler)
configure_file(${CMAKE_CURRENT_LIST_DIR}/bundle.cmake.in bundle.cmake @ONLY)
install(CODE "set(binaries [[$<TARGET_FILE:msprof-parse>;$<TARGET_FILE:msprof_parse>]])
              include([[${PROJECT_BINARY_DIR}/bundle.cmake]])" COMPONENT tarball EXCLUDE_FROM_ALL)

# dpkg-shlibdeps knows only the libraries that are installed on this machine.
set(CPACK_GENERATOR TGZ)
if(NOT CMAKE_CROSSCOMPILING)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/package-contents.cmake)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/package-modes.cmake) # from CMake 3.19
set(CPACK_PACKAGE_FILE_NAME ${PROJECT_NAME}-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "msprof-parse developers")
set(CPACK_PACKAGE_DESCRIPTION
    "Turns captures into timelines, CSVs and a database, and summarises and
compares them, without CANN or an NPU. Includes the C library.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, python3")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
