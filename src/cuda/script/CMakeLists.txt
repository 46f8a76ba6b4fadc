add_library(cuda-script SHARED script.cpp)
target_include_directories(cuda-script PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_options(cuda-script PRIVATE LINKER:--as-needed,-z,nodelete)
set_target_properties(cuda-script PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${LOCKSTEP_TOOLKIT}/lib64)
