add_library(lockstep_api INTERFACE)
target_include_directories(lockstep_api INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(lockstep_api INTERFACE LOCKSTEP_API_BUILD="${PROJECT_VERSION}")

# Builds the sources of the calling folder as the toolkit's libNAME.so, which exports the CUDA API and nothing else.
# It is never unloaded, as its threads may outlive their users.
function(lockstep_api_library name version)
  set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} SHARED ${sources})
  target_link_libraries(${name} PUBLIC lockstep_api PRIVATE lockstep_support ${ARGN})
  lockstep_use_headers(${name} standard)
  target_link_options(${name} PRIVATE LINKER:--version-script=${exports},--undefined-version,-Bsymbolic,--as-needed,-z,nodelete)
  set_target_properties(${name} PROPERTIES SOVERSION ${version} LIBRARY_OUTPUT_DIRECTORY ${LOCKSTEP_TOOLKIT}/lib64
                                           LINK_DEPENDS ${exports})
endfunction()

lockstep_api_library(cuda-cpu 1 lockstep_gpu lockstep_ptx lockstep_lift lockstep_launch lockstep_check lockstep_profile Threads::Threads)
