# The fuzzer's entry point is always compiled, so that it stays in step with the code. See docs/ptx.md.
option(LOCKSTEP_FUZZ "Build ptx_fuzzer, and instrument the parser and lift for it" OFF)

add_library(ptx_fuzzer_entry OBJECT ptx_fuzzer.cpp)
target_include_directories(ptx_fuzzer_entry PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(ptx_fuzzer_entry PUBLIC lockstep_lift llvm)

if(LOCKSTEP_FUZZ)
  target_compile_options(lockstep_ptx PRIVATE -fsanitize=fuzzer-no-link)
  target_compile_options(lockstep_lift PRIVATE -fsanitize=fuzzer-no-link)
  add_executable(ptx_fuzzer)
  target_link_libraries(ptx_fuzzer PRIVATE ptx_fuzzer_entry)
  target_link_options(ptx_fuzzer PRIVATE -fsanitize=fuzzer)
endif()
