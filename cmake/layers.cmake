include(GoogleTest)

# Builds the sources of the calling folder as the library lockstep_NAME.
function(lockstep_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(lockstep_${name} STATIC ${sources})
  target_include_directories(lockstep_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(lockstep_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# For a layer whose files nearly all need LLVM's IR, which takes longer to parse than they do.
function(lockstep_precompile_llvm name)
  target_precompile_headers(lockstep_${name} PRIVATE <fmt/format.h> <llvm/Analysis/LoopInfo.h> <llvm/IR/Dominators.h>
                            <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>)
  target_compile_options(lockstep_${name} PRIVATE "SHELL:-Xclang -fno-pch-timestamp")
endfunction()

add_custom_target(unit_tests)

# Builds the *_test.cpp files of the calling folder as one GoogleTest program, linked with the other arguments.
function(lockstep_unit_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  add_executable(${name}_test ${sources})
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_test PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  add_dependencies(unit_tests ${name}_test)
  gtest_discover_tests(${name}_test TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES LABELS unit TIMEOUT 300)
endfunction()
