# SPDX-License-Identifier: GPL-2.0-only
MYSQL_ADD_EXECUTABLE(outrider-binlog-trim main.cc COMPONENT Server)
outrider_add_sources(TARGETS outrider-binlog-trim FOLDERS extra/binlog_trim sql/binlog/reader)
target_include_directories(outrider-binlog-trim PRIVATE "${CMAKE_SOURCE_DIR}/include"
                                                        "${CMAKE_SOURCE_DIR}/sql")
target_link_libraries(outrider-binlog-trim mysys_ssl mysys ${ZLIB_LIBRARIES})
