find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/test_*.c)
foreach(source ${unit_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source} unit/harness.c)
  if(name MATCHES "_api$")
    target_link_libraries(${name} PRIVATE msprof_parse)
  endif()
  target_link_libraries(${name} PRIVATE core PkgConfig::cmocka)
  target_compile_definitions(${name} PRIVATE
    SAMPLE_CAPTURE="${PROJECT_SOURCE_DIR}/samples/constructed-capture")
  add_test(NAME unit/${name} COMMAND ${name})
endforeach()

# Those in corpus/ need the shared material, and are skipped without it.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} e2e/test_*.py corpus/test_*.py)
set(environment
  MSPROF_PARSE=$<TARGET_FILE:msprof-parse>
  MSPROF_PARSE_SANITIZE=${MSPROF_PARSE_SANITIZE}
  PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/e2e:${CMAKE_CURRENT_SOURCE_DIR}/generators
  PYTHONDONTWRITEBYTECODE=1
  ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99)
foreach(script ${scripts})
  string(REPLACE ".py" "" name ${script})
  add_test(NAME ${name} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77)
endforeach()
# The longest start first, so that no core idles at the end.
set_tests_properties(e2e/test_faults corpus/test_conformance PROPERTIES COST 100)

# The test builds this itself; the target gives it the warnings and the linter's flags.
add_library(inject OBJECT faults/inject.c)

add_subdirectory(fuzz)
