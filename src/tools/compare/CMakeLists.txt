lockstep_layer(compare HEADERS json PUBLIC lockstep_base PRIVATE nlohmann_json::nlohmann_json)
