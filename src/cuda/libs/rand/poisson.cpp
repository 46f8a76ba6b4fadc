#include "cuda/libs/rand/poisson.h"

#include <curand.h>

#include <algorithm>
#include <cmath>

#include "cuda/libs/common/library.h"

namespace lockstep::libs::random_numbers {
namespace {

double checked(double mean) {
  constexpr double kLargestMean = 400000;
  demand(mean > 0 && mean <= kLargestMean, CURAND_STATUS_OUT_OF_RANGE);
  return mean;
}

/// Counts further from the mean are rarer than a double can tell.
double reach_of(double mean) { return 9 * std::sqrt(mean) + 20; }

void create_distribution(double mean, curandDiscreteDistribution_t* handle) {
  const curandDiscreteDistribution_st distribution = {checked(mean)};
  demand(cudaMalloc(reinterpret_cast<void**>(&pointee(handle)), sizeof distribution) == cudaSuccess,
         CURAND_STATUS_ALLOCATION_FAILED);
  require_success(cudaMemcpy(*handle, &distribution, sizeof distribution, cudaMemcpyHostToDevice));
}

void destroy_distribution(curandDiscreteDistribution_t handle) {
  demand(handle != nullptr, CURAND_STATUS_NOT_INITIALIZED);
  require_success(cudaFree(abi::visible(handle)));
}

}  // namespace

PoissonTable::PoissonTable(double mean) : least_(static_cast<unsigned>(std::max(0., checked(mean) - reach_of(mean)))) {
  // In proportion to the first term.
  double term = 1, sum = 0;
  sums_.resize(static_cast<size_t>(mean + reach_of(mean)) + 1 - least_);
  for (unsigned count = least_; double& entry : sums_) {
    entry = sum += term;
    term *= mean / ++count;
  }
}

unsigned PoissonTable::quantile(double share) const {
  return least_ +
         static_cast<unsigned>(std::lower_bound(sums_.begin(), sums_.end() - 1, share * sums_.back()) - sums_.begin());
}

}  // namespace lockstep::libs::random_numbers

LOCKSTEP_EXPORT(curandCreatePoissonDistribution, lockstep::libs::random_numbers::create_distribution)
LOCKSTEP_EXPORT(curandDestroyDistribution, lockstep::libs::random_numbers::destroy_distribution)
