# `cmake --install`, whose tree uses this machine's LLVM, and the target `tree`, which makes that self-contained.
find_package(Python3 REQUIRED COMPONENTS Interpreter)

install(PROGRAMS $<TARGET_FILE:lockstep> TYPE BIN)
install(DIRECTORY ${LOCKSTEP_TOOLKIT} DESTINATION lib USE_SOURCE_PERMISSIONS PATTERN precompiled EXCLUDE
        PATTERN __pycache__ EXCLUDE)
install(FILES packaging/completion.bash DESTINATION share/bash-completion/completions RENAME lockstep)
install(DIRECTORY docs examples DESTINATION share/doc/lockstep)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/lockstep)

# A file of each package that is compiled in.
set(compiled_in ${LIBCLC} ${OPENBLAS} ${POCKETFFT_HEADERS}/pocketfft_hdronly.h)
foreach(header boost/version.hpp fmt/core.h nlohmann/json.hpp xxhash.h)
  find_file(path_of_${header} ${header} REQUIRED NO_CACHE)
  list(APPEND compiled_in ${path_of_${header}})
endforeach()
set(licences share/doc/lockstep/licences)
install(FILES ${LOCKSTEP_TOOLKIT}/include/cccl/LICENSE DESTINATION ${licences}/cccl OPTIONAL)
install(FILES src/cuda/libs/rand/joe_kuo.licence DESTINATION ${licences}/joe-kuo)
install(CODE "set(files [[${compiled_in}]])
  execute_process(COMMAND [[${Python3_EXECUTABLE}]] -B [[${PROJECT_SOURCE_DIR}/packaging/licences.py]]
                          \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${licences}\" \${files} COMMAND_ERROR_IS_FATAL ANY)")

add_custom_target(
  tree
  COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/packaging/make_tree.py --cmake ${CMAKE_COMMAND}
          --build ${PROJECT_BINARY_DIR} --output ${PROJECT_SOURCE_DIR}/build/package --tools ${llvm_bindir}
          --llvm ${LOCKSTEP_LLVM} --library-folders ${LOCKSTEP_LLVM}/lib ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES}
          --compiler ${CMAKE_CXX_COMPILER} --cpu ${CMAKE_SYSTEM_PROCESSOR} --version ${PROJECT_VERSION}
  COMMENT "Making a self-contained tree" USES_TERMINAL VERBATIM)
add_dependencies(tree product)
