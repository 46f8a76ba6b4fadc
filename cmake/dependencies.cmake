find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# The tools in llvm_bindir run during the build. LOCKSTEP_LLVM is the LLVM that Lockstep uses once it is built, which
# is another when it is built for another kind of CPU.
find_program(LLVM_CONFIG llvm-config-22 REQUIRED)
execute_process(COMMAND ${LLVM_CONFIG} --prefix OUTPUT_VARIABLE llvm_prefix OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
set(llvm_bindir ${llvm_prefix}/bin)
set(LOCKSTEP_LLVM ${llvm_prefix} CACHE PATH "The folder with LLVM's bin, include and lib")
find_library(LLVM_LIBRARY LLVM-22 HINTS ${LOCKSTEP_LLVM}/lib REQUIRED)
add_library(llvm INTERFACE)
target_include_directories(llvm SYSTEM INTERFACE ${LOCKSTEP_LLVM}/include)
target_link_libraries(llvm INTERFACE ${LLVM_LIBRARY})
