lockstep_api_library(nvrtc 13 lockstep_toolchain ${CMAKE_DL_LIBS})
