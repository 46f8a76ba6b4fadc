lockstep_layer(check PUBLIC lockstep_observe PRIVATE nlohmann_json::nlohmann_json)
# Its records are mostly made from their first few fields.
target_compile_options(lockstep_check PRIVATE -Wno-missing-field-initializers)
