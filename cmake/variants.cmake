# SPDX-License-Identifier: GPL-2.0-only

# Adds a target that builds <build>/<tree>/src in <build>/<tree>/<type>.
function(outrider_add_variant target tree build_type)
  set(root "${PROJECT_BINARY_DIR}/${tree}")
  string(TOLOWER "${build_type}" folder)

  set(goal all)
  if(tree STREQUAL "serialised")
    set(goal mariadbd)
  endif()

  set(options "CMAKE_MAKE_PROGRAM=${OUTRIDER_NINJA}")
  if(target MATCHES "^(instrumented|profiled)$")
    # gcc finds a profile by the object's path.
    set(folder profiled)
    set(goal mariadbd)
    list(APPEND options "OUTRIDER_PROFILE=${target}"
                        "CMAKE_PROJECT_INCLUDE=${PROJECT_SOURCE_DIR}/cmake/profile_flags.cmake")
  endif()
  if(tree STREQUAL "outrider")
    list(APPEND options "OUTRIDER_JEMALLOC=${OUTRIDER_JEMALLOC}")
  endif()
  if(OUTRIDER_CCACHE)
    # Paths relative to the tree let other checkouts and stock share objects.
    set(launcher "env|CCACHE_BASEDIR=${root}|CCACHE_NOHASHDIR=1|${OUTRIDER_CCACHE}")
    list(APPEND options "CMAKE_C_COMPILER_LAUNCHER=${launcher}"
                        "CMAKE_CXX_COMPILER_LAUNCHER=${launcher}")
  endif()
  set(options_file "${PROJECT_BINARY_DIR}/${target}-options.cmake")
  outrider_write_upstream_options("${options_file}" ${build_type} ${options})

  add_custom_target(${target} ${ARGN}
    COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${root}/src" "-DBINARY=${root}/${folder}"
            "-DOPTIONS=${options_file}" "-DTARGET=${goal}"
            -P "${PROJECT_SOURCE_DIR}/cmake/build_variant.cmake"
    USES_TERMINAL VERBATIM)
  add_dependencies(${target} assemble)
endfunction()
