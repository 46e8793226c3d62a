# Builds for MSPROF_PARSE_RELEASE_ARCH with Debian's compiler, against what sysroot.sh prepares.
set(MSPROF_PARSE_RELEASE_ARCH $ENV{MSPROF_PARSE_RELEASE_ARCH}) # the environment also reaches CMake's own trials
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ${MSPROF_PARSE_RELEASE_ARCH})
get_filename_component(CMAKE_SYSROOT ../../build/release/${MSPROF_PARSE_RELEASE_ARCH}/sysroot ABSOLUTE
                       BASE_DIR ${CMAKE_CURRENT_LIST_DIR})
set(CMAKE_C_COMPILER ${MSPROF_PARSE_RELEASE_ARCH}-linux-gnu-gcc)
file(STRINGS ${CMAKE_SYSROOT}/flags CMAKE_C_FLAGS_INIT)

# The build runs the program to write its man page.
find_program(QEMU qemu-${MSPROF_PARSE_RELEASE_ARCH}-static REQUIRED)
set(CMAKE_CROSSCOMPILING_EMULATOR ${QEMU} -L ${CMAKE_SYSROOT} -E LD_LIBRARY_PATH=${CMAKE_SYSROOT}/lib64)
