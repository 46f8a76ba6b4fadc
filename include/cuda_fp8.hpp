// Some programs name this part of cuda_fp8.h.
#pragma once
#include "cuda_fp8.h"
