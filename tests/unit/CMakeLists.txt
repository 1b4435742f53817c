# SPDX-License-Identifier: GPL-2.0-only
cmake_minimum_required(VERSION 3.18)
project(OutriderTools CXX)

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_STANDARD 17)
# Spelled out even where it is the compiler's default, which clang-tidy's is not.
add_compile_options(-std=gnu++17)
set(repository "${PROJECT_SOURCE_DIR}/../..")

find_package(GTest REQUIRED)
find_package(ZLIB REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cc "${repository}/sql/binlog/reader/*.cc"
     "${repository}/sql/mysql5/gtid/format/*.cc"
     "${repository}/sql/lookahead/delimited_text.cc"
     "${repository}/sql/lookahead/replica/row_events.cc"
     "${repository}/sql/mysql5/language/words.cc" "${repository}/sql/mysql5/language/stock_text.cc"
     "${repository}/sql/mysql5/replication/account_image.cc"
     "${repository}/sql/mysql5/replication/status_variables.cc")
add_executable(unit_tests ${sources})
target_include_directories(unit_tests PRIVATE "${repository}/sql"
                                              "${repository}/storage/innobase")
target_compile_options(unit_tests PRIVATE -Wall -Wextra -fsanitize=address,undefined
                                          -fno-sanitize-recover=all)
target_link_options(unit_tests PRIVATE -fsanitize=address,undefined)
target_link_libraries(unit_tests PRIVATE GTest::gtest_main ZLIB::ZLIB)

# Here too, so that it is compiled and linted with every test run.
add_subdirectory("${repository}/bench/disk" disk)
