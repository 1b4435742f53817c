# SPDX-License-Identifier: GPL-2.0-only
# The options that upstream's build is configured with.

set(OUTRIDER_UPSTREAM_DEFAULTS
  "CMAKE_C_FLAGS_RELEASE=-O2 -DNDEBUG"
  "CMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG"
  # Line numbers only. Upstream's -ggdb3 makes the debug build much slower to compile and link.
  CMAKE_C_FLAGS_DEBUG=-g1
  CMAKE_CXX_FLAGS_DEBUG=-g1
  have_C__ggdb3=OFF
  have_CXX__ggdb3=OFF
  CMAKE_EXPORT_COMPILE_COMMANDS=ON
  CMAKE_INSTALL_MESSAGE=NEVER
  # Debian's places, so that one build serves the package and the tarball.
  CMAKE_INSTALL_PREFIX=/usr
  INSTALL_MANDIR=share/man
  INSTALL_MYSQLSHAREDIR=share/mysql
  INSTALL_PLUGINDIR=lib/mysql/plugin
  MYSQL_DATADIR=/var/lib/mysql
  MYSQL_UNIX_ADDR=/run/mysqld/mysqld.sock
  INSTALL_MYSQLTESTDIR=
  INSTALL_SQLBENCHDIR=
  INSTALL_SCRIPTDIR=bin
  MYSQL_MAINTAINER_MODE=NO
  UPDATE_SUBMODULES=OFF
  WITH_EMBEDDED_SERVER=OFF
  WITH_LIBAIO=ON
  WITH_LIBFMT=system
  WITH_MARIABACKUP=ON
  WITH_PCRE=system
  WITH_SSL=system
  WITH_UNIT_TESTS=OFF
  WITH_URING=ON
  WITH_WSREP=ON
  WITH_ZLIB=system
  # Heavy third-party engines, and a plugin that downloads an SDK.
  PLUGIN_AWS_KEY_MANAGEMENT=NO
  PLUGIN_COLUMNSTORE=NO
  PLUGIN_CONNECT=NO
  PLUGIN_MROONGA=NO
  PLUGIN_OQGRAPH=NO
  PLUGIN_ROCKSDB=NO
  PLUGIN_S3=NO
  PLUGIN_SPHINX=NO
  PLUGIN_SPIDER=NO)

# Keeps the names of all -D options that are not ours in OUTRIDER_PASSED.
function(outrider_remember_passed_options)
  set(passed ${OUTRIDER_PASSED})
  get_cmake_property(names CACHE_VARIABLES)
  foreach(name IN LISTS names)
    get_property(help CACHE "${name}" PROPERTY HELPSTRING)
    if(help MATCHES "specified on the command line" AND
       NOT name MATCHES "^(OUTRIDER_|CMAKE_MAKE_PROGRAM$)")
      list(APPEND passed "${name}")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES passed)
  set(OUTRIDER_PASSED "${passed}" CACHE INTERNAL "Options passed on to upstream")
endfunction()

# Writes an initial-cache script: our defaults, then the NAME=VALUE arguments,
# then the user's options. The last setting of a name wins.
function(outrider_write_upstream_options path build_type)
  set(script "")
  macro(append_option name value_variable)
    string(APPEND script
      "set(${name} [==[${${value_variable}}]==] CACHE STRING \"\" FORCE)\n")
  endmacro()

  append_option(CMAKE_BUILD_TYPE build_type)
  foreach(option IN LISTS OUTRIDER_UPSTREAM_DEFAULTS ARGN)
    string(REGEX MATCH "^([^=]+)=(.*)$" option "${option}")
    string(REPLACE "|" ";" value "${CMAKE_MATCH_2}")
    append_option(${CMAKE_MATCH_1} value)
  endforeach()
  foreach(name IN LISTS OUTRIDER_PASSED)
    # The debug variant stays one, whatever type the others are given.
    if(DEFINED ${name} AND
       NOT (name STREQUAL "CMAKE_BUILD_TYPE" AND build_type STREQUAL "Debug"))
      append_option(${name} ${name})
    endif()
  endforeach()
  # Leaves the file's time alone when nothing changed.
  file(GENERATE OUTPUT "${path}" CONTENT "${script}")
endfunction()
