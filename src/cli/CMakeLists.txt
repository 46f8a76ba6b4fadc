file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(lockstep ${sources})
set_target_properties(lockstep PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_compile_definitions(lockstep PRIVATE LOCKSTEP_VERSION="${PROJECT_VERSION}")
target_link_libraries(lockstep PRIVATE lockstep_backend lockstep_compare lockstep_gpu lockstep_observe lockstep_ptx lockstep_report lockstep_settings lockstep_toolchain)
target_compile_options(lockstep PRIVATE -Wno-c23-extensions)
lockstep_use_headers(lockstep json)
add_dependencies(lockstep cuda-check cuda-compare cuda-mpi cuda-profile cuda-script cuda-timers cudart cublas cufft curand cusolver cusparse nccl nvidia-ml nvrtc nvvm lockstep_headers lockstep_devicelib lockstep_plugin lockstep_python)

get_target_property(headers lockstep_headers SOURCES)
file(MAKE_DIRECTORY ${LOCKSTEP_TOOLKIT}/precompiled)
add_custom_command(OUTPUT precompiled.stamp COMMAND lockstep precompile COMMAND ${CMAKE_COMMAND} -E touch precompiled.stamp
                   DEPENDS lockstep ${headers} ${LOCKSTEP_CLANG} COMMENT "Precompiling the CUDA headers")

# All that a user needs, without the tests.
add_custom_target(product ALL DEPENDS precompiled.stamp)
