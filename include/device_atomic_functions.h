/* Programs include this by habit: what it names is declared in every CUDA source already. */
#pragma once

#include "vector_types.h"
