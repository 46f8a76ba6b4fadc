add_subdirectory(devicelib)
add_subdirectory(plugin)

lockstep_layer(toolchain FOLDERS dialect nvcc PUBLIC lockstep_platform)

# A package has the tools themselves in place of these links.
file(MAKE_DIRECTORY ${LOCKSTEP_TOOLKIT}/llvm/bin)
foreach(tool clang++ ld.lld llvm-ar llvm-objcopy)
  file(CREATE_LINK ${LOCKSTEP_LLVM}/bin/${tool} ${LOCKSTEP_TOOLKIT}/llvm/bin/${tool} SYMBOLIC)
endforeach()

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include/*.h
     ${PROJECT_SOURCE_DIR}/include/*.hpp)
foreach(header ${headers})
  add_custom_command(OUTPUT ${LOCKSTEP_TOOLKIT}/${header} DEPENDS ${PROJECT_SOURCE_DIR}/${header}
                     COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/${header} ${LOCKSTEP_TOOLKIT}/${header})
endforeach()
list(TRANSFORM headers PREPEND ${LOCKSTEP_TOOLKIT}/)
add_custom_target(lockstep_headers ALL SOURCES ${headers})
include(absent_headers.cmake)
include(typedefs.cmake)

# What build files expect to find in a toolkit. The static runtime is a linker script that names the shared one.
file(MAKE_DIRECTORY ${LOCKSTEP_TOOLKIT}/bin ${LOCKSTEP_TOOLKIT}/nvvm/libdevice)
file(CREATE_LINK ../../libdevice.bc ${LOCKSTEP_TOOLKIT}/nvvm/libdevice/libdevice.10.bc SYMBOLIC)
foreach(command bin2c compute-sanitizer cuda-gdb cuda-memcheck fatbinary ncu nsys nvcc nvidia-smi nvprof ptxas)
  file(CREATE_LINK ../../../bin/lockstep ${LOCKSTEP_TOOLKIT}/bin/${command} SYMBOLIC)
endforeach()
set(target ${LOCKSTEP_TOOLKIT}/targets/${CMAKE_SYSTEM_PROCESSOR}-linux)
file(MAKE_DIRECTORY ${target})
file(CREATE_LINK ../../include ${target}/include SYMBOLIC)
file(CREATE_LINK ../../lib64 ${target}/lib SYMBOLIC)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  # NVIDIA's name for it on servers.
  file(CREATE_LINK aarch64-linux ${LOCKSTEP_TOOLKIT}/targets/sbsa-linux SYMBOLIC)
endif()
foreach(shared cublas cublasLt cudart cufft curand cusolver cusparse)
  file(CONFIGURE OUTPUT ${LOCKSTEP_TOOLKIT}/lib64/lib${shared}_static.a CONTENT "INPUT(lib${shared}.so)\n")
endforeach()
foreach(empty cudadevrt culibos nvToolsExt)
  file(CONFIGURE OUTPUT ${LOCKSTEP_TOOLKIT}/lib64/lib${empty}.a CONTENT "!<arch>\n")
endforeach()
