/* `surface` is declared beside `texture`. */
#pragma once

#include "cuda_texture_types.h"
