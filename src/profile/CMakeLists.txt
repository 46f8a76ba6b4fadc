lockstep_layer(profile PUBLIC lockstep_observe PRIVATE lockstep_gpu nlohmann_json::nlohmann_json)
