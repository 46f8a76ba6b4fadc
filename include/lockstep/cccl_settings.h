// Included first by Thrust, CUB and libcu++: see src/toolchain/install_cccl.sh.
#pragma once

// Under clang they read CUDA_VERSION.
#include "../cuda.h"

// The toolkit has <cuda_fp16.h> only to say that it is missing.
#define CCCL_DISABLE_FP16_SUPPORT
#define CCCL_DISABLE_NVTX
