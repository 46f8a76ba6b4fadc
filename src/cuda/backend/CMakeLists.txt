lockstep_layer(backend PUBLIC lockstep_platform PRIVATE ${CMAKE_DL_LIBS})
