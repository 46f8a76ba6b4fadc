# Part of each library that a program may link before the C library.
add_library(lockstep_interpose OBJECT signals.cpp)
target_include_directories(lockstep_interpose PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(lockstep_interpose PRIVATE -fno-sanitize=all)
target_link_libraries(lockstep_interpose PRIVATE ${CMAKE_DL_LIBS})
