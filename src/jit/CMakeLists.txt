# What the `lockstep` command needs to know, without loading LLVM.
set(settings_sources ${CMAKE_CURRENT_SOURCE_DIR}/settings.cpp ${CMAKE_CURRENT_SOURCE_DIR}/cpu.cpp)
add_library(lockstep_settings STATIC ${settings_sources})
target_link_libraries(lockstep_settings PUBLIC lockstep_abi lockstep_support)

lockstep_layer(jit HEADERS llvm PUBLIC lockstep_settings lockstep_ptx PRIVATE lockstep_lift lockstep_simd)
get_target_property(sources lockstep_jit SOURCES)
list(REMOVE_ITEM sources ${settings_sources})
set_target_properties(lockstep_jit PROPERTIES SOURCES "${sources}")
