# SPDX-License-Identifier: GPL-2.0-only
# Included after upstream's project(): the flags of scripts/optimise's two builds. They stay out
# of upstream's feature checks, so the server agrees with the release build's plugins.
include_guard(GLOBAL)

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  message(FATAL_ERROR "The optimised build needs gcc. Packages can be made with --no-optimise.")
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
