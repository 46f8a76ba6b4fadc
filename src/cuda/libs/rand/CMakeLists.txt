lockstep_api_library(curand 0 lockstep_library)
