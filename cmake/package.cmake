# `cmake --install`, and the Debian package. The toolkit stays in a folder of its own, where neither the shell nor the
# loader looks, so it displaces no nvcc and no libcuda.
install(PROGRAMS $<TARGET_FILE:lockstep> TYPE BIN)
install(DIRECTORY ${LOCKSTEP_TOOLKIT} DESTINATION lib USE_SOURCE_PERMISSIONS PATTERN precompiled EXCLUDE)
install(FILES packaging/completion.bash DESTINATION share/bash-completion/completions RENAME lockstep)
install(DIRECTORY docs examples DESTINATION share/doc/lockstep)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/lockstep)
# Of what is compiled in.
foreach(package gemmi-dev libboost1.74-dev libclc-22 libopenblas-serial-dev libxxhash-dev nlohmann-json3-dev)
  file(REAL_PATH /usr/share/doc/${package}/copyright licence)
  install(FILES ${licence} DESTINATION share/doc/lockstep/licences RENAME ${package} OPTIONAL)
endforeach()
# Precompiled headers name their place, so a package makes them once it is there.
install(CODE [[
  if(NOT DEFINED ENV{DESTDIR} AND NOT CMAKE_INSTALL_PREFIX MATCHES "_CPack_Packages")
    execute_process(COMMAND ${CMAKE_INSTALL_PREFIX}/bin/lockstep precompile COMMAND_ERROR_IS_FATAL ANY)
  endif()
]])

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME lockstep)
set(CPACK_PACKAGE_CONTACT "The Lockstep project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "CUDA without a GPU")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Compiles unmodified CUDA C++ and runs it on the CPU, finds its bugs,\nand shows what would slow it on a GPU.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${LOCKSTEP_TOOLKIT}/lib64)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22, libclang-rt-22-dev, libomp-22-dev, lld-22, llvm-22")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gdb, libopenmpi-dev")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/packaging/postinst ${PROJECT_SOURCE_DIR}/packaging/prerm)
include(CPack)
