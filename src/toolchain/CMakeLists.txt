find_program(LOCKSTEP_LLD ld.lld-22 REQUIRED)
find_program(LOCKSTEP_AR llvm-ar-22 REQUIRED)
find_program(LOCKSTEP_OBJCOPY llvm-objcopy-22 REQUIRED)

add_subdirectory(devicelib)
add_subdirectory(plugin)

lockstep_layer(toolchain FOLDERS dialect nvcc PUBLIC lockstep_platform)
target_compile_definitions(lockstep_toolchain PRIVATE LOCKSTEP_CLANG="${LOCKSTEP_CLANG}" LOCKSTEP_LLD="${LOCKSTEP_LLD}"
                                                      LOCKSTEP_AR="${LOCKSTEP_AR}" LOCKSTEP_OBJCOPY="${LOCKSTEP_OBJCOPY}")

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include/*.h)
foreach(header ${headers})
  add_custom_command(OUTPUT ${LOCKSTEP_TOOLKIT}/${header} DEPENDS ${PROJECT_SOURCE_DIR}/${header}
                     COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/${header} ${LOCKSTEP_TOOLKIT}/${header})
endforeach()
list(TRANSFORM headers PREPEND ${LOCKSTEP_TOOLKIT}/)
add_custom_target(lockstep_headers ALL SOURCES ${headers})
include(absent_headers.cmake)

# What build files expect to find in a toolkit. The static runtime is a linker script that names the shared one.
file(MAKE_DIRECTORY ${LOCKSTEP_TOOLKIT}/bin ${LOCKSTEP_TOOLKIT}/nvvm/libdevice)
file(CREATE_LINK ../../../bin/lockstep ${LOCKSTEP_TOOLKIT}/bin/nvcc SYMBOLIC)
file(CONFIGURE OUTPUT ${LOCKSTEP_TOOLKIT}/lib64/libcudart_static.a CONTENT "INPUT(libcudart.so)\n")
foreach(empty cudadevrt culibos nvToolsExt)
  file(CONFIGURE OUTPUT ${LOCKSTEP_TOOLKIT}/lib64/lib${empty}.a CONTENT "!<arch>\n")
endforeach()
