/* Every CUDA source already has what this would declare. */
#pragma once

#include "cuda_runtime.h"
