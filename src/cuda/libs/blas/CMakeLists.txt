# Linked in, and without threads of its own: the driver's workers share the work, and a program may bring another BLAS.
find_library(OPENBLAS libopenblas.a PATH_SUFFIXES openblas-serial REQUIRED)
find_path(OPENBLAS_HEADERS f77blas.h PATH_SUFFIXES openblas-serial REQUIRED)
# Its LAPACK is in Fortran.
lockstep_api_library(cublas 0 lockstep_library ${OPENBLAS} gfortran)
target_link_options(cublas PRIVATE LINKER:--wrap=blas_memory_alloc,--wrap=blas_memory_free)
target_include_directories(cublas SYSTEM PRIVATE ${OPENBLAS_HEADERS})
file(CONFIGURE OUTPUT ${LOCKSTEP_TOOLKIT}/lib64/libcublasLt.so CONTENT "INPUT(libcublas.so)\n")
