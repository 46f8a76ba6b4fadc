lockstep_api_library(cuda-cpu 1 lockstep_callers lockstep_coverage lockstep_gpu lockstep_ptx lockstep_lift lockstep_launch Threads::Threads)
add_dependencies(cuda-cpu lockstep-optimizer)
