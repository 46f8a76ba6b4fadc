# Compiler flags and the layout of the build tree, which is that of the installed tree.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE -O2)

find_program(CCACHE ccache)
if(CCACHE)
  # Without these, ccache passes over whatever uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()

add_compile_options(-Wall -Wextra -Wno-missing-designated-field-initializers -Werror)
# Executables too, so that they share precompiled headers with libraries.
add_compile_options(-fPIC "SHELL:-Xclang -fno-pch-timestamp")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  # The libraries' results, such as cuRAND's, must not depend on the CPU.
  add_compile_options(-ffp-contract=off -fsigned-char)
endif()
add_link_options(-fuse-ld=lld LINKER:--build-id)

set(LOCKSTEP_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")
if(LOCKSTEP_SANITIZE)
  # The check of function types reads the bytes before a function, and a compiled kernel may start a page.
  add_compile_options(-fsanitize=${LOCKSTEP_SANITIZE} -fno-sanitize=function -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${LOCKSTEP_SANITIZE})
endif()

# What a CUDA toolkit would hold: include/ and lib64/.
set(LOCKSTEP_TOOLKIT ${PROJECT_BINARY_DIR}/lib/lockstep)
