lockstep_layer(support PUBLIC fmt::fmt PRIVATE ${CMAKE_DL_LIBS})
