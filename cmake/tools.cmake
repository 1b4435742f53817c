# SPDX-License-Identifier: GPL-2.0-only
# Finds the programs that the build needs, before any time is spent.

function(outrider_require_tool variable package)
  find_program(${variable} NAMES ${ARGN})
  if(NOT ${variable})
    message(FATAL_ERROR
      "The build needs '${ARGV2}', which is not on PATH. Install it (Debian "
      "package: ${package}), or run scripts/install-packages to get everything.")
  endif()
endfunction()

outrider_require_tool(OUTRIDER_PYTHON python3 python3)
outrider_require_tool(OUTRIDER_NINJA ninja-build ninja ninja-build)
outrider_require_tool(OUTRIDER_PATCH patch patch)
outrider_require_tool(OUTRIDER_TAR tar tar)
outrider_require_tool(OUTRIDER_BISON bison bison)
if(NOT DEFINED ENV{CXX} AND NOT CMAKE_CXX_COMPILER)
  outrider_require_tool(OUTRIDER_CXX build-essential c++ g++ clang++)
endif()
find_program(OUTRIDER_CCACHE ccache)
