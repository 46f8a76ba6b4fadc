lockstep_api_library(cusparse 12 lockstep_library)
# Its files are short, and their headers are not.
set_target_properties(cusparse PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
