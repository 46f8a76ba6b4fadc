lockstep_api_library(cusolver 12 lockstep_library cublas cusparse)
lockstep_compile_as_one(cusolver)
file(GLOB sparse CONFIGURE_DEPENDS sparse/*.cpp)
set_source_files_properties(${sparse} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
