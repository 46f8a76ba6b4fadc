lockstep_api_library(cufft 0 lockstep_library)
