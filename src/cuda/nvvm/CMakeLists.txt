lockstep_api_library(nvvm 4 lockstep_toolchain)
# Where NVIDIA's toolkit has them.
file(CREATE_LINK ../lib64 ${LOCKSTEP_TOOLKIT}/nvvm/lib64 SYMBOLIC)
file(CREATE_LINK ../include ${LOCKSTEP_TOOLKIT}/nvvm/include SYMBOLIC)
