# Flags for conda.cmake's build. GCC's helpers are linked in, since an old libgcc_s lacks those for half floats.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:SHELL:-include ${CMAKE_CURRENT_LIST_DIR}/../src/platform/old_glibc.h>")
add_link_options(-lgcc)
# clang would first find the static libstdc++.
add_link_options(-L${CONDA}/lib)
link_libraries(dl pthread rt)

# The system's may be too old for this LLVM, and programs look here first.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/lockstep/lib64)
file(CREATE_LINK ${CONDA}/lib/libstdc++.so.6 ${PROJECT_BINARY_DIR}/lib/lockstep/lib64/libstdc++.so.6 SYMBOLIC)
