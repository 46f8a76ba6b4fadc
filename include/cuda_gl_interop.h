/* Sharing buffers with OpenGL is not supported: see lockstep/unsupported_api.h. */
#pragma once

#include <GL/gl.h>

#include "cuda_runtime_api.h"
