lockstep_layer(report HEADERS json PUBLIC lockstep_base lockstep_gpu nlohmann_json::nlohmann_json)
target_compile_options(lockstep_report PRIVATE -Wno-c23-extensions)
