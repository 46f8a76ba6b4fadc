# Common headers take longer to parse than most files do, so each set is precompiled once.
function(lockstep_header_set set)
  file(CONFIGURE OUTPUT ${set}_headers.cpp CONTENT "")
  add_library(${set}_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${set}_headers.cpp)
  target_link_libraries(${set}_headers PRIVATE fmt::fmt)
  target_precompile_headers(${set}_headers PRIVATE <algorithm> <array> <chrono> <filesystem> <functional> <map> <memory>
                            <mutex> <optional> <set> <span> <unordered_map> <vector> <fmt/format.h> ${ARGN})
endfunction()
lockstep_header_set(standard)
lockstep_header_set(json <nlohmann/json.hpp>)
lockstep_header_set(llvm <llvm/Analysis/LoopInfo.h> <llvm/IR/Dominators.h> <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h>
                    <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>)
target_link_libraries(llvm_headers PRIVATE llvm)

function(lockstep_use_headers target set)
  target_precompile_headers(${target} REUSE_FROM ${set}_headers)
  target_link_libraries(${target} PRIVATE fmt::fmt)
endfunction()

# Builds the sources of the calling folder and its subfolders, or else of just the FOLDERS, as the library lockstep_NAME.
function(lockstep_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADERS" "FOLDERS;PUBLIC;PRIVATE")
  if(arg_FOLDERS)
    list(TRANSFORM arg_FOLDERS APPEND /*.cpp)
    file(GLOB sources CONFIGURE_DEPENDS ${arg_FOLDERS})
  else()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  endif()
  add_library(lockstep_${name} STATIC ${sources})
  target_include_directories(lockstep_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(lockstep_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  if(NOT arg_HEADERS)
    set(arg_HEADERS standard)
  endif()
  lockstep_use_headers(lockstep_${name} ${arg_HEADERS})
endfunction()

add_library(lockstep_api INTERFACE)
target_include_directories(lockstep_api INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(lockstep_api INTERFACE LOCKSTEP_API_BUILD="${PROJECT_VERSION}")

# Builds the sources of the calling folder as the toolkit's libNAME.so, which exports the CUDA API and nothing else.
# It is never unloaded, as its threads may outlive their users.
function(lockstep_api_library name version)
  set(exports ${PROJECT_SOURCE_DIR}/src/cuda/exports.map)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} SHARED ${sources})
  target_link_libraries(${name} PUBLIC lockstep_api PRIVATE lockstep_platform ${ARGN})
  lockstep_use_headers(${name} standard)
  target_link_options(${name} PRIVATE LINKER:--version-script=${exports},--undefined-version,-Bsymbolic,--as-needed,-z,nodelete)
  set_target_properties(${name} PROPERTIES SOVERSION ${version} LIBRARY_OUTPUT_DIRECTORY ${LOCKSTEP_TOOLKIT}/lib64
                                           LINK_DEPENDS ${exports})
endfunction()
