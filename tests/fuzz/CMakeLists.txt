add_library(fuzz_targets OBJECT archive.c bundle.c capture.c commands.c ftrace.c manifest.c operator.c
                                pieces.c sql.c summary.c target.c verify.c writers.c)
target_link_libraries(fuzz_targets PUBLIC core)

add_executable(replay replay.c)
target_link_libraries(replay PRIVATE fuzz_targets)

# Only run.sh builds this: it needs clang.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzzer.c)
target_link_libraries(fuzzer PRIVATE fuzz_targets)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)

add_test(NAME fuzz/seeds COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/seeds.py
                                 $<TARGET_FILE:msprof-parse> seeds)
set_tests_properties(fuzz/seeds PROPERTIES FIXTURES_SETUP seeds)

# Each target replays its seeds, and the inputs that once showed a fault.
file(STRINGS targets.txt targets)
foreach(target ${targets})
  file(GLOB faults CONFIGURE_DEPENDS regressions/${target}/*)
  add_test(NAME fuzz/${target} COMMAND replay ${target} ${faults} seeds/${target})
  set_tests_properties(fuzz/${target} PROPERTIES FIXTURES_REQUIRED seeds)
endforeach()
