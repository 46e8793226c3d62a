cmake_minimum_required(VERSION 3.18)
project(longest_kernel LANGUAGES C)

find_package(msprof_parse 0.1 REQUIRED)
add_executable(longest_kernel longest_kernel.c)
target_link_libraries(longest_kernel PRIVATE msprof_parse::msprof_parse)
