lockstep_api_library(nccl 2 lockstep_library)
lockstep_compile_as_one(nccl)
