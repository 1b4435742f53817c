# SPDX-License-Identifier: GPL-2.0-only
#
# Upstream cannot be a subdirectory (it relies on CMAKE_SOURCE_DIR), so this
# project assembles a source tree and drives upstream's own build in it.
cmake_minimum_required(VERSION 3.18)

# Before project(), which would hide where some variables came from.
include(cmake/upstream_options.cmake)
outrider_remember_passed_options()

project(Outrider NONE)

if(DEFINED ENV{OUTRIDER_CACHE_DIR})
  set(default_cache "$ENV{OUTRIDER_CACHE_DIR}")
elseif(DEFINED ENV{XDG_CACHE_HOME})
  set(default_cache "$ENV{XDG_CACHE_HOME}/outrider")
else()
  set(default_cache "$ENV{HOME}/.cache/outrider")
endif()
set(OUTRIDER_CACHE_DIR "${default_cache}" CACHE PATH "Where downloads are kept")
set(OUTRIDER_SERIES 10.11 CACHE STRING "The MariaDB series: a folder in patches/")
set(OUTRIDER_UPSTREAM_TARBALL "" CACHE FILEPATH
    "A MariaDB source tarball to use instead of Debian's source package")
option(OUTRIDER_JEMALLOC "Link the server with jemalloc" ON)

include(cmake/tools.cmake)
include(cmake/variants.cmake)

set(series "${PROJECT_SOURCE_DIR}/patches/${OUTRIDER_SERIES}")
if(NOT EXISTS "${series}/series")
  message(FATAL_ERROR "There is no series '${OUTRIDER_SERIES}'. Choose a folder in patches/.")
endif()
set(assemble "${OUTRIDER_PYTHON}" -B "${PROJECT_SOURCE_DIR}/scripts/assemble"
    --build-dir "${PROJECT_BINARY_DIR}" --series "${series}"
    --cache-dir "${OUTRIDER_CACHE_DIR}" "--tarball=${OUTRIDER_UPSTREAM_TARBALL}")
add_custom_target(assemble COMMAND ${assemble} USES_TERMINAL VERBATIM)

outrider_add_variant(release outrider Release ALL)
outrider_add_variant(debug outrider Debug)
# The two steps of scripts/optimise.
outrider_add_variant(instrumented outrider Release)
outrider_add_variant(profiled outrider Release)
# Pristine upstream with the same flags: the baseline of benchmarks and skips.
outrider_add_variant(stock stock Release)
# Stock without group commit, for one benchmark. It is never installed.
outrider_add_variant(serialised serialised Release)
add_custom_target(serialised-source
  COMMAND rm -rf serialised/src
  COMMAND mkdir -p serialised
  COMMAND cp -al stock/src serialised/src
  COMMAND "${OUTRIDER_PATCH}" -d serialised/src -p1 --fuzz=0
          -i "${PROJECT_SOURCE_DIR}/patches/bench/serialise-commits.patch"
  VERBATIM)
add_dependencies(serialised-source assemble)
add_dependencies(serialised serialised-source)

install(CODE "set(BINARY [==[${PROJECT_BINARY_DIR}/outrider/release]==])")
install(SCRIPT cmake/install_variant.cmake)
install(FILES support-files/outrider.cnf support-files/outrider-two-devices.cnf
              support-files/outrider-sys.sql support-files/outrider-alerts.yml
              support-files/outrider-dashboard.json
        DESTINATION support-files)

# One file that Python can run. Packing takes no time, so it is not worth tracking changes.
add_custom_target(pack-storage-check
  COMMAND rm -rf storage-check
  COMMAND "${CMAKE_COMMAND}" -E copy_directory "${PROJECT_SOURCE_DIR}/extra/storage_check"
          storage-check/storage_check
  COMMAND rm -rf storage-check/storage_check/__pycache__
  COMMAND "${OUTRIDER_PYTHON}" -m zipapp storage-check --main storage_check.__main__:main
          --python "/usr/bin/env python3" --output outrider-storage-check
  VERBATIM)
add_dependencies(release pack-storage-check)
install(PROGRAMS "${PROJECT_BINARY_DIR}/outrider-storage-check" DESTINATION bin)
