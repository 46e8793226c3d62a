# What `cpack` makes in a release build. Each package is the component main, and one of its own.
install_drop_in(system lib/msprof-parse/tools/profiler)
install_drop_in(movable tools/profiler)

# Debian's notices refer to the common licences instead of quoting them.
file(GLOB notices ${CMAKE_SYSROOT}/debian/licences/*)
install(FILES ${notices} DESTINATION ${CMAKE_INSTALL_DOCDIR}/third-party)
foreach(notice ${notices})
  file(READ ${notice} text)
  string(REGEX MATCHALL "/usr/share/common-licenses/[-+.A-Za-z0-9]*[A-Za-z0-9]" licences "${text}")
  foreach(licence ${licences})
    get_filename_component(name ${licence} NAME)
    get_filename_component(licence ${licence} REALPATH)
    install(FILES ${licence} DESTINATION ${CMAKE_INSTALL_DOCDIR}/third-party/common-licenses RENAME ${name})
  endforeach()
endforeach()

set(CPACK_GENERATOR TGZ DEB RPM External)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/package-contents.cmake)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/package-modes.cmake)
set(CPACK_PACKAGE_FILE_NAME ${PROJECT_NAME}-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "msprof-parse developers")
set(CPACK_PACKAGE_VENDOR ${CPACK_PACKAGE_CONTACT})
set(CPACK_PACKAGE_DESCRIPTION
    "Turns captures into timelines, CSVs and a database, and summarises and
compares them, without CANN or an NPU. Includes the C library.")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR "")

set(debian_name_of_x86_64 amd64)
set(debian_name_of_aarch64 arm64)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE ${debian_name_of_${CMAKE_SYSTEM_PROCESSOR}})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.17)")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, python3")

# CentOS 7 cannot unpack zstd. The files stay as they were built.
set(CPACK_RPM_COMPRESSION_TYPE gzip)
set(CPACK_RPM_SPEC_MORE_DEFINE "%define __os_install_post %{nil}\n%define _build_id_links none")
set(CPACK_RPM_FILE_NAME RPM-DEFAULT)
set(CPACK_RPM_PACKAGE_ARCHITECTURE ${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RPM_PACKAGE_LICENSE Apache-2.0)
set(CPACK_RPM_PACKAGE_DESCRIPTION ${CPACK_PACKAGE_DESCRIPTION})
set(CPACK_RPM_EXCLUDE_FROM_AUTO_FILELIST_ADDITION /usr/share/man /usr/share/man/man1
    /usr/share/bash-completion /usr/share/bash-completion/completions /usr/lib/cmake /usr/lib/pkgconfig)
file(WRITE ${PROJECT_BINARY_DIR}/ldconfig.sh "/sbin/ldconfig || :\n")
set(CPACK_RPM_POST_INSTALL_SCRIPT_FILE ${PROJECT_BINARY_DIR}/ldconfig.sh)
set(CPACK_RPM_POST_UNINSTALL_SCRIPT_FILE ${PROJECT_BINARY_DIR}/ldconfig.sh)

set(CPACK_EXTERNAL_ENABLE_STAGING ON)
set(CPACK_EXTERNAL_PACKAGE_SCRIPT ${CMAKE_CURRENT_LIST_DIR}/wheel.cmake)
set(CPACK_WHEEL_PLATFORM manylinux_2_17_${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_WHEEL_OLD_PLATFORM manylinux2014_${CMAKE_SYSTEM_PROCESSOR})
include(CPack)
