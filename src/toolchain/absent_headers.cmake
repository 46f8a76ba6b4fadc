# Headers of NVIDIA's toolkit that this one lacks. Each becomes an #error, so that the user is told why, and so that a copy
# installed in a system folder is never compiled in its place.
set(absent_headers
    crt/host_config.h crt/host_defines.h cudaEGL.h cudaGL.h cuda_egl_interop.h
    cuda_occupancy.h cudla.h cudnn.h cufftw.h cufile.h cupti.h curand_mtgp32_host.h
    npp.h nppi.h npps.h nvJitLink.h nvfunctional nvjpeg.h)

# The standard headers that the prelude names, as NVRTC reads it. See include/lockstep/rtc_prelude.h.
foreach(header assert.h limits.h math.h stddef.h stdint.h stdio.h stdlib.h string.h time.h cstdio cstring ctime limits new utility)
  file(CONFIGURE OUTPUT ${LOCKSTEP_TOOLKIT}/include/lockstep/empty/${header} CONTENT "")
endforeach()

foreach(header ${absent_headers})
  file(CONFIGURE OUTPUT ${LOCKSTEP_TOOLKIT}/include/${header}
       CONTENT "#error \"Lockstep does not provide <${header}>; see docs/compatibility.md\"\n")
endforeach()
