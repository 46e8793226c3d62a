cmake_minimum_required(VERSION 3.18)
project(msprof-parse VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Parser for raw Huawei Ascend profiling captures")

include(GNUInstallDirs)

option(MSPROF_PARSE_TESTS "Build the tests (needs cmocka and Python 3)" OFF)
option(MSPROF_PARSE_WERROR "Treat warnings as errors" OFF)
set(MSPROF_PARSE_SANITIZE "" CACHE STRING "A value for -fsanitize=, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_FLAGS_SANITIZE "-O1")
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Without fused multiply-add, every machine prints the same digits.
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -ffp-contract=off
                    $<$<BOOL:${MSPROF_PARSE_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
if(MSPROF_PARSE_SANITIZE)
  add_compile_options(-fsanitize=${MSPROF_PARSE_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${MSPROF_PARSE_SANITIZE})
endif()

# Link-time optimisation inlines the number formatting into the writers.
include(CheckIPOSupported)
check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
file(GLOB api_sources CONFIGURE_DEPENDS src/pipeline/api*.c)
list(REMOVE_ITEM core_sources ${cli_sources} ${api_sources})
list(FILTER core_sources EXCLUDE REGEX /src/packaging/[^/]*$)

# The pages' scripts and style, as strings: each file's name, then its text.
file(GLOB web_files CONFIGURE_DEPENDS src/report/web/*.js src/report/web/*.css)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${web_files})
foreach(file ${web_files})
  get_filename_component(name ${file} NAME)
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND web_texts "\"${name}\", \"${bytes}\",\n")
endforeach()
file(CONFIGURE OUTPUT web_files.c CONTENT "const char *const WEB_FILES[] = {\n@web_texts@0};\n" @ONLY)
list(APPEND core_sources ${CMAKE_CURRENT_BINARY_DIR}/web_files.c)

# The program and the library each take from this what they use.
add_library(core STATIC ${core_sources})
target_include_directories(core PUBLIC src include)
target_compile_definitions(core PUBLIC MSPROF_PARSE_VERSION="${PROJECT_VERSION}")
include(src/packaging/dependencies.cmake)

add_library(msprof_parse SHARED ${api_sources})
target_link_libraries(msprof_parse PRIVATE core)
target_include_directories(msprof_parse INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(msprof_parse PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

add_executable(msprof-parse ${cli_sources})
target_link_libraries(msprof-parse PRIVATE core)

include(src/packaging/install.cmake)
if(MSPROF_PARSE_RELEASE_ARCH)
  include(src/packaging/packages.cmake)
endif()

if(MSPROF_PARSE_TESTS)
  enable_testing()
  add_subdirectory(tests)
  # Only to give clang-tidy their flags: the tests and the release build these by themselves.
  add_library(newer_glibc OBJECT EXCLUDE_FROM_ALL src/packaging/newer_glibc.c)
  add_executable(longest_kernel EXCLUDE_FROM_ALL samples/library/longest_kernel.c)
  target_link_libraries(longest_kernel PRIVATE msprof_parse)
endif()
