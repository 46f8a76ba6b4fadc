# The tarball and the .deb of a tree, after the facts that make_tree.py puts first. In the .deb the toolkit stays in a
# folder of its own, where neither the shell nor the loader looks, so it displaces no nvcc and no libcuda.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_INSTALLED_DIRECTORIES ${tree} .)
set(CPACK_PACKAGE_DIRECTORY ${tree}/..)
set(CPACK_OUTPUT_FILE_PREFIX ${folder})
set(CPACK_PACKAGE_NAME lockstep)
set(CPACK_PACKAGE_VERSION ${version})
set(CPACK_PACKAGE_FILE_NAME lockstep-${version}-linux-${cpu})
set(CPACK_PACKAGE_CONTACT "The Lockstep project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "CUDA without a GPU")
set(CPACK_PACKAGE_DESCRIPTION "Compiles unmodified CUDA C++ and runs it on the CPU, finds its bugs,\nand shows what would slow it on a GPU.")

set(architecture_x86_64 amd64)
set(architecture_aarch64 arm64)
set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE ${architecture_${cpu}})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= ${glibc}), libgcc-s1 | libgcc1, g++")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gdb, libopenmpi-dev")
