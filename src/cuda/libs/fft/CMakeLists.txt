# Debian has pocketfft's one header only as part of this package.
find_path(POCKETFFT_HEADERS pocketfft_hdronly.h PATH_SUFFIXES gemmi/third_party REQUIRED)
lockstep_api_library(cufft 0 lockstep_library)
target_include_directories(cufft SYSTEM PRIVATE ${POCKETFFT_HEADERS})
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # Its name puts it last, so the linker takes from the others any inline function that they share with it.
  set_source_files_properties(wide_lines.cpp PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma" SKIP_PRECOMPILE_HEADERS ON)
  # Few CPUs need it, and it is long to optimise.
  set_source_files_properties(narrow_lines.cpp PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
endif()
