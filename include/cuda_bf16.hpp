// Some programs name this part of cuda_bf16.h.
#pragma once
#include "cuda_bf16.h"
