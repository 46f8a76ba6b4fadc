# Fails unless PROGRAM, with any ARGUMENTS, exits with status 0 and prints exactly what the file EXPECTED holds.
set(actual ${PROGRAM}.$ENV{LOCKSTEP_SCHEDULE}.$ENV{LOCKSTEP_TIER}.out)
execute_process(COMMAND ${PROGRAM} ${ARGUMENTS} OUTPUT_FILE ${actual} RESULT_VARIABLE status)
execute_process(COMMAND diff --unified ${EXPECTED} ${actual} RESULT_VARIABLE differs)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "The program failed: ${status}")
elseif(NOT differs EQUAL 0)
  message(FATAL_ERROR "The output is not the GPU's")
endif()
