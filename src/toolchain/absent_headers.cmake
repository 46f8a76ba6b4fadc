# Headers of NVIDIA's toolkit that this one lacks. Each becomes an #error, so that the user is told why, and so that a copy
# installed in a system folder is never compiled in its place. A name that include/ has is skipped.
set(absent_headers
    cooperative_groups/memcpy_async.h crt/host_config.h crt/host_defines.h cublas.h cublasLt.h cublasXt.h cublas_api.h
    cublas_v2.h cudaEGL.h cudaGL.h cudaProfiler.h cudaTypedefs.h cuda_awbarrier.h cuda_awbarrier_primitives.h cuda_bf16.h
    cuda_device_runtime_api.h cuda_egl_interop.h cuda_fp16.h cuda_fp4.h cuda_fp6.h cuda_fp8.h
    cuda_occupancy.h cuda_pipeline.h cuda_pipeline_primitives.h cudla.h cudnn.h
    cufft.h cufftXt.h cufftw.h cufile.h cupti.h curand.h curand_kernel.h curand_mtgp32_host.h cusolverDn.h cusolverRf.h
    cusolverSp.h cusparse.h cusparse_v2.h library_types.h mma.h nccl.h npp.h nppi.h npps.h nvJitLink.h
    nvfunctional nvjpeg.h nvml.h nvtx3/nvtx3.hpp nvvm.h)

foreach(header ${absent_headers})
  if(NOT EXISTS ${PROJECT_SOURCE_DIR}/include/${header})
    file(CONFIGURE OUTPUT ${LOCKSTEP_TOOLKIT}/include/${header} CONTENT "#error \"Lockstep does not provide <${header}>\"\n")
  endif()
endforeach()
