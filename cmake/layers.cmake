include(GoogleTest)

# Common headers take longer to parse than most files do, so each set is precompiled once.
function(lockstep_header_set set)
  file(CONFIGURE OUTPUT ${set}_headers.cpp CONTENT "")
  add_library(${set}_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${set}_headers.cpp)
  target_link_libraries(${set}_headers PRIVATE fmt::fmt)
  target_precompile_headers(${set}_headers PRIVATE <algorithm> <array> <chrono> <filesystem> <functional> <map> <memory>
                            <mutex> <optional> <set> <span> <unordered_map> <vector> <fmt/format.h> ${ARGN})
endfunction()
lockstep_header_set(standard)
lockstep_header_set(json <nlohmann/json.hpp>)
lockstep_header_set(test <gmock/gmock.h>)
lockstep_header_set(llvm <llvm/Analysis/LoopInfo.h> <llvm/IR/Dominators.h> <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h>
                    <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>)
target_link_libraries(llvm_headers PRIVATE llvm)
target_link_libraries(test_headers PRIVATE GTest::gmock)

function(lockstep_use_headers target set)
  target_precompile_headers(${target} REUSE_FROM ${set}_headers)
  target_link_libraries(${target} PRIVATE fmt::fmt)
endfunction()

# Builds the sources of the calling folder as the library lockstep_NAME.
function(lockstep_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADERS" "PUBLIC;PRIVATE")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(lockstep_${name} STATIC ${sources})
  target_include_directories(lockstep_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(lockstep_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  if(NOT arg_HEADERS)
    set(arg_HEADERS standard)
  endif()
  lockstep_use_headers(lockstep_${name} ${arg_HEADERS})
endfunction()

add_custom_target(unit_tests)

# Builds the *_test.cpp files of the calling folder as one GoogleTest program, linked with the other arguments.
function(lockstep_unit_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  add_executable(${name}_test ${sources})
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_test PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  lockstep_use_headers(${name}_test test)
  add_dependencies(unit_tests ${name}_test)
  gtest_discover_tests(${name}_test TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES LABELS unit TIMEOUT 300)
endfunction()
