# What `cmake --install` puts where. Nothing installed names the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)
set(packaging ${CMAKE_CURRENT_LIST_DIR})
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)

# Libraries from outside the system, such as conda's, are found where the build found them.
set_target_properties(msprof-parse msprof_parse PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS msprof-parse)
install(FILES ${packaging}/completion.bash
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME msprof-parse)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs/ TYPE DOC)

# The man page is made by running the program, which a sanitizer's runtime may not allow.
if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(WARNING "No man page: a cross build needs CMAKE_CROSSCOMPILING_EMULATOR to make it")
elseif(NOT MSPROF_PARSE_SANITIZE)
  add_custom_command(OUTPUT msprof-parse.1
    COMMAND ${CMAKE_COMMAND} "-DEMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}"
            -DPROGRAM=$<TARGET_FILE:msprof-parse> -P ${packaging}/man-page.cmake
    DEPENDS msprof-parse ${packaging}/man-page.cmake ${packaging}/msprof-parse.1.in VERBATIM)
  add_custom_target(man-page ALL DEPENDS msprof-parse.1)
  install(FILES ${PROJECT_BINARY_DIR}/msprof-parse.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/msprof_parse)
install(TARGETS msprof_parse EXPORT msprof_parse)
install(DIRECTORY include/msprof_parse TYPE INCLUDE)
install(EXPORT msprof_parse NAMESPACE msprof_parse:: FILE msprof_parseConfig.cmake
        DESTINATION ${package_dir})
write_basic_package_version_file(msprof_parseConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/msprof_parseConfigVersion.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH includedir_from_pc
     ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${packaging}/msprof_parse.pc.in msprof_parse.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/msprof_parse.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The frameworks accept msprof only in a tree tools/profiler, and not as a link out of it.
function(install_drop_in component tree)
  set(optional COMPONENT ${component} EXCLUDE_FROM_ALL)
  set(analysis ${tree}/profiler_tool/analysis)
  install(PROGRAMS $<TARGET_FILE:msprof-parse> DESTINATION ${tree}/bin RENAME msprof ${optional})
  install(PROGRAMS src/dropin/msprof.py DESTINATION ${analysis}/msprof ${optional})
  install(PROGRAMS src/dropin/get_msprof_info.py DESTINATION ${analysis}/interface ${optional})
endfunction()
install_drop_in(drop-in tools/profiler)
