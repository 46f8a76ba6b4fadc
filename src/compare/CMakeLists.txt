lockstep_layer(compare HEADERS json PUBLIC lockstep_support PRIVATE nlohmann_json::nlohmann_json)
