lockstep_api_library(cuda-profile 1 lockstep_observe lockstep_gpu nlohmann_json::nlohmann_json)
