# SPDX-License-Identifier: GPL-2.0-only
# Included after upstream's project(): the flags of scripts/optimise's two builds. They stay out
# of upstream's feature checks, so the server agrees with the release build's plugins.
include_guard(GLOBAL)

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR CMAKE_VERSION VERSION_LESS 3.19)
  message(FATAL_ERROR
    "The optimised build needs gcc and CMake 3.19. Packages can be made with --no-optimise.")
endif()

# Nothing overrides a function of an executable, so it may be inlined.
set(outrider_flags -fno-semantic-interposition)
if(OUTRIDER_PROFILE STREQUAL "instrumented")
  list(APPEND outrider_flags -fprofile-generate)
else()
  # Threads lose some counts. Code that the training missed is not optimised for size.
  list(APPEND outrider_flags -fprofile-use -fprofile-correction -fprofile-partial-training
                             -Wno-missing-profile -flto=auto)
endif()
add_compile_options(${outrider_flags})
add_link_options(${outrider_flags})

# gcc finds a profile by the object's path, and checks the source's, which ccache rewrites.
set(outrider_launcher "${CMAKE_CXX_COMPILER_LAUNCHER}")
set(CMAKE_C_COMPILER_LAUNCHER "")
set(CMAKE_CXX_COMPILER_LAUNCHER "")

# These are a quarter of the compile time, and the training does not run them. With the release
# build's flags they come from ccache.
function(outrider_leave_out_untrained)
  foreach(target perfschema wsrep wsrep-lib feedback type_inet type_uuid)
    if(TARGET ${target})
      get_target_property(options ${target} COMPILE_OPTIONS)
      list(REMOVE_ITEM options ${outrider_flags})
      set_target_properties(${target} PROPERTIES COMPILE_OPTIONS "${options}"
                                                 CXX_COMPILER_LAUNCHER "${outrider_launcher}")
    endif()
  endforeach()
endfunction()
cmake_language(DEFER CALL outrider_leave_out_untrained)
