lockstep_api_library(nvidia-ml 1 lockstep_backend lockstep_gpu ${CMAKE_DL_LIBS})
