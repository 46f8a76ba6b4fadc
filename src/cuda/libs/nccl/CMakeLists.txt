lockstep_api_library(nccl 2 lockstep_library)
set_target_properties(nccl PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
