lockstep_api_library(curand 0 lockstep_library)
target_compile_options(curand PRIVATE -Wno-c23-extensions)
