# What programs link with. It has each function of the CPU's driver, and passes it on to that or to the vendor's.
add_custom_command(OUTPUT functions.inc DEPENDS cuda-cpu VERBATIM
                   COMMAND ${llvm_bindir}/llvm-nm -D --defined-only -j $<TARGET_FILE:cuda-cpu> > functions.txt
                   COMMAND sed "s/.*/FORWARD(&)/" functions.txt > functions.inc)
lockstep_api_library(cuda 1 lockstep_backend lockstep_interpose lockstep_timers ${CMAKE_DL_LIBS})
target_sources(cuda PRIVATE functions.inc)
target_include_directories(cuda PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
