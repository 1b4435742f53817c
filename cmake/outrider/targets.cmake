# SPDX-License-Identifier: GPL-2.0-only
# Included by upstream's top CMakeLists.txt: adds our code to its targets.

# Compiles the .cc files of FOLDERS into those of TARGETS that exist.
function(outrider_add_sources)
  cmake_parse_arguments(arg "" "" "TARGETS;FOLDERS" ${ARGN})
  list(TRANSFORM arg_FOLDERS PREPEND "${CMAKE_SOURCE_DIR}/")
  list(TRANSFORM arg_FOLDERS APPEND "/*.cc")
  file(GLOB sources CONFIGURE_DEPENDS ${arg_FOLDERS})
  foreach(target IN LISTS arg_TARGETS)
    if(TARGET ${target})
      target_sources(${target} PRIVATE ${sources})
      set_property(SOURCE ${sources} TARGET_DIRECTORY ${target}
                   PROPERTY COMPILE_OPTIONS -Wall -Wextra -Wno-unused-parameter)
    endif()
  endforeach()
endfunction()

outrider_add_sources(TARGETS sql sql_embedded
                     FOLDERS sql/binlog sql/binlog/carry sql/binlog/reader sql/binlog/xa
                             sql/durability sql/lookahead sql/planning
                             sql/release sql/relocate sql/mysql5 sql/mysql5/face
                             sql/mysql5/gtid sql/mysql5/gtid/format sql/mysql5/gtid/replica
                             sql/mysql5/json
                             sql/mysql5/language sql/mysql5/options sql/mysql5/replication
                             sql/mysql5/start sql/mysql5/takeover sql/results
                             sql/lookahead/replica)
outrider_add_sources(TARGETS innobase innobase_embedded
                     FOLDERS storage/innobase/btree_access storage/innobase/carry
                             storage/innobase/durability
                             storage/innobase/estimate storage/innobase/prefetch)
outrider_add_sources(TARGETS aria aria_embedded FOLDERS storage/maria/durability)
outrider_add_sources(TARGETS mariadb-binlog FOLDERS sql/binlog/reader sql/mysql5/gtid/format
                                                    sql/mysql5/gtid/tools)
if(TARGET mariadb-binlog)
  foreach(name binary print value)
    target_sources(mariadb-binlog PRIVATE "${CMAKE_SOURCE_DIR}/sql/mysql5/json/${name}.cc")
  endforeach()
endif()
add_subdirectory(extra/binlog_trim)

# Compiles scripts of upstream's into the server, as an array of statements.
function(outrider_embed_sql name)
  set(folder "${CMAKE_BINARY_DIR}/scripts")
  list(TRANSFORM ARGN PREPEND "${folder}/" OUTPUT_VARIABLE scripts)
  add_custom_command(OUTPUT "${folder}/${name}.c"
    COMMAND "${CMAKE_COMMAND}" -E cat ${scripts} > "${folder}/${name}.sql"
    COMMAND comp_sql ${name} "${folder}/${name}.sql" "${folder}/${name}.c"
    DEPENDS comp_sql ${scripts})
  add_library(${name} STATIC "${folder}/${name}.c")
  set_property(TARGET sql APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${name})
endfunction()

if(TARGET sql)
  set(stem mariadb)
  if(MYSQL_VERSION_ID LESS 110000)
    set(stem mysql)
  endif()
  outrider_embed_sql(outrider_install_sql ${stem}_system_tables.sql
    ${stem}_performance_tables.sql ${stem}_system_tables_data.sql fill_help_tables.sql
    maria_add_gis_sp_bootstrap.sql ${stem}_sys_schema.sql)
  outrider_embed_sql(outrider_upgrade_sql ${stem}_system_tables_fix.sql
    ${stem}_system_tables.sql ${stem}_performance_tables.sql ${stem}_sys_schema.sql)
endif()

if(TARGET mariadbd)
  # Set on one file, because a changed mysql_version.h would recompile all.
  set_property(SOURCE "${CMAKE_SOURCE_DIR}/sql/mysqld.cc" TARGET_DIRECTORY sql
    APPEND PROPERTY COMPILE_DEFINITIONS
    "MYSQL_SERVER_SUFFIX=-outrider${MYSQL_SERVER_SUFFIX}")

  # Sanitizers bring their own allocator.
  if(OUTRIDER_JEMALLOC AND NOT (WITH_ASAN OR WITH_MSAN OR WITH_TSAN))
    find_library(OUTRIDER_JEMALLOC_LIBRARY jemalloc)
    if(NOT OUTRIDER_JEMALLOC_LIBRARY)
      message(FATAL_ERROR "jemalloc was not found. Install it (Debian package: "
        "libjemalloc-dev), or configure with -DOUTRIDER_JEMALLOC=OFF.")
    endif()
    set_property(TARGET mariadbd APPEND PROPERTY LINK_LIBRARIES
                 "${OUTRIDER_JEMALLOC_LIBRARY}")
  endif()
endif()
