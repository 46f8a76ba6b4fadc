lockstep_layer(compare PUBLIC lockstep_support PRIVATE nlohmann_json::nlohmann_json)
