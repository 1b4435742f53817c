# SPDX-License-Identifier: GPL-2.0-only
cmake_minimum_required(VERSION 3.18)
project(SimulatedDisk CXX)

find_package(PkgConfig REQUIRED)
pkg_check_modules(FUSE REQUIRED IMPORTED_TARGET fuse3)

add_executable(simdisk simdisk.cc)
set_target_properties(simdisk PROPERTIES CXX_STANDARD 17)
target_compile_options(simdisk PRIVATE -O2 -Wall -Wextra)
target_link_libraries(simdisk PRIVATE PkgConfig::FUSE)
