lockstep_unit_tests(lift lockstep_lift lockstep_ir)
target_compile_definitions(lift_test PRIVATE LOCKSTEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# The instructions that need a running block, and that the recorded hashes do not cover.
set(executable ${CMAKE_CURRENT_BINARY_DIR}/block_instructions)
add_test(NAME lift.block_instructions.build
         COMMAND lockstep nvcc -arch=sm_90 ${CMAKE_CURRENT_SOURCE_DIR}/block_instructions.cu -o ${executable})
set_tests_properties(lift.block_instructions.build PROPERTIES FIXTURES_SETUP block_instructions TIMEOUT 300)
foreach(schedule static dynamic single)
  add_test(NAME lift.block_instructions.${schedule} COMMAND ${executable})
  set_tests_properties(lift.block_instructions.${schedule} PROPERTIES FIXTURES_REQUIRED block_instructions TIMEOUT 120
                       ENVIRONMENT "LOCKSTEP_SCHEDULE=${schedule};LOCKSTEP_CACHE=off")
endforeach()
