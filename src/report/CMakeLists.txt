lockstep_layer(report PUBLIC lockstep_support lockstep_gpu nlohmann_json::nlohmann_json)
target_precompile_headers(lockstep_report PRIVATE <fmt/format.h> <nlohmann/json.hpp>)
target_compile_options(lockstep_report PRIVATE "SHELL:-Xclang -fno-pch-timestamp" -Wno-c23-extensions)
