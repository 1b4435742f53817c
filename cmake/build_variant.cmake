# SPDX-License-Identifier: GPL-2.0-only
# cmake -P script: configures SOURCE in BINARY if OPTIONS changed, then builds TARGET.

set(stamp "${BINARY}/outrider-configured")
execute_process(COMMAND "${CMAKE_COMMAND}" -E compare_files "${OPTIONS}" "${stamp}"
                RESULT_VARIABLE changed ERROR_QUIET)
if(changed)
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -G Ninja -C "${OPTIONS}" -S "${SOURCE}" -B "${BINARY}"
            --no-warn-unused-cli -Wno-dev
    RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "Configuring upstream failed, for the reason above. "
      "If a library is missing, run scripts/install-packages.")
  endif()
  configure_file("${OPTIONS}" "${stamp}" COPYONLY)
endif()

execute_process(COMMAND "${CMAKE_COMMAND}" --build "${BINARY}" --target "${TARGET}" -- -k 10
                RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "The build in ${BINARY} failed, for the reason above.")
endif()
