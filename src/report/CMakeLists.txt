lockstep_layer(report PUBLIC lockstep_support nlohmann_json::nlohmann_json)
