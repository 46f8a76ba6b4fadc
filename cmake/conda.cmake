# First settings (cmake -C) for a build with conda-forge's packages, which are in CONDA. What is built needs only glibc 2.17.
set(CMAKE_PREFIX_PATH ${CONDA} CACHE PATH "")
set(LLVM_CONFIG ${CONDA}/bin/llvm-config CACHE FILEPATH "")
set(FILE_CHECK ${CONDA}/libexec/llvm/FileCheck CACHE FILEPATH "")
set(CMAKE_POLICY_DEFAULT_CMP0167 NEW CACHE STRING "") # Boost describes itself.
set(CMAKE_PROJECT_INCLUDE ${CMAKE_CURRENT_LIST_DIR}/portable.cmake CACHE FILEPATH "")

# conda-forge has no libclc, no pocketfft, and no OpenBLAS without threads. Debian 12's serve on any Linux.
set(debian ${CONDA}/debian)
function(take_from_debian file sha256 sha1)
  cmake_path(GET file FILENAME name)
  if(EXISTS ${debian}/${name})
    return()
  endif()
  set(scratch ${debian}/download)
  # The archive drops a version when it has a newer one. Its snapshots keep them all.
  foreach(address https://deb.debian.org/${file} https://snapshot.debian.org/file/${sha1})
    file(DOWNLOAD ${address} ${scratch}/${name} STATUS status INACTIVITY_TIMEOUT 60 TLS_VERIFY ON)
    file(SHA256 ${scratch}/${name} found)
    if(found STREQUAL sha256)
      file(ARCHIVE_EXTRACT INPUT ${scratch}/${name} DESTINATION ${scratch})
      file(ARCHIVE_EXTRACT INPUT ${scratch}/data.tar.xz DESTINATION ${debian})
      file(RENAME ${scratch}/${name} ${debian}/${name})
      return()
    endif()
  endforeach()
  message(FATAL_ERROR "Could not download ${name} from Debian with the expected checksum: ${status}")
endfunction()

take_from_debian(debian-security/pool/updates/main/l/llvm-toolchain-22/libclc-22_22.1.8-1~deb12u1_all.deb
                 f5e36feda551f309560fcbc088ebd6272dfb529ada9e41987a75e59fa4bf90ab e7f7ad0c7d414b5391406e8e480f463320b2aff8)
# Only a header is used.
take_from_debian(debian/pool/main/g/gemmi/gemmi-dev_0.5.7+ds-2+b1_amd64.deb
                 97141fc2f12020bfe5a82ae4f2a33d3de39e94387e949e5a4ad31f955a5be6f0 4a2d75ad2d9eaf50afae8ae2a1c2aaf516273c42)
cmake_host_system_information(RESULT cpu QUERY OS_PLATFORM)
if(cpu STREQUAL aarch64)
  take_from_debian(debian/pool/main/o/openblas/libopenblas-serial-dev_0.3.21+ds-4_arm64.deb
                   ec0dfefba331f35a3a01951e64c22f783029b69f0c6877d29dd2f584d79e63ac 7cbc340bebfadf044c5afe3dfe95dec3e708c75a)
else()
  take_from_debian(debian/pool/main/o/openblas/libopenblas-serial-dev_0.3.21+ds-4_amd64.deb
                   f2ec16bce5ee3dea2c1d9ecb08b93c7d4e5b1e15407558ae0ef7bad375122a63 99f4771a53dcdfac5a4a6819e068f2c9b4d0e8e9)
endif()

set(LIBCLC ${debian}/usr/lib/clc/nvptx64--.bc CACHE FILEPATH "")
set(POCKETFFT_HEADERS ${debian}/usr/include/gemmi/third_party CACHE PATH "")
set(OPENBLAS ${debian}/usr/lib/${cpu}-linux-gnu/openblas-serial/libopenblas.a CACHE FILEPATH "")
set(OPENBLAS_HEADERS ${debian}/usr/include/${cpu}-linux-gnu/openblas-serial CACHE PATH "")
