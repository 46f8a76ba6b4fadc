#pragma once

#include <curand_kernel.h>

#include <random>

/// It stands in for both of cuRAND's Mersenne Twisters. Like a Sobol sequence, it takes one word for a number.
struct Twister {
  std::mt19937 engine;
  unsigned x = 0;
};

inline unsigned curand(Twister* twister) { return twister->x = twister->engine(); }
__LOCKSTEP_QUASI(Twister)
