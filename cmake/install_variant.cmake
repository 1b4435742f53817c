# SPDX-License-Identifier: GPL-2.0-only
# Install script: runs upstream's installation of the build in BINARY.

execute_process(
  COMMAND "${CMAKE_COMMAND}" --install "${BINARY}" --prefix "${CMAKE_INSTALL_PREFIX}"
  RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "Installing failed. Has 'cmake --build' finished?")
endif()

# Upstream copies all of sql/ as headers, and with it our links into the checkout.
get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}" ABSOLUTE)
file(GLOB entries "$ENV{DESTDIR}${prefix}/include/mysql/server/private/*")
foreach(entry IN LISTS entries)
  if(IS_SYMLINK "${entry}")
    file(REMOVE "${entry}")
  endif()
endforeach()
