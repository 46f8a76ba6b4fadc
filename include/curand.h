/* cuRAND's host API. Plain C; link with -lcurand. docs/libraries.md lists the generators that there are. */
#ifndef CURAND_H_
#define CURAND_H_

#include "cuda_runtime.h"
#include "library_types.h"

#define CURAND_VER_MAJOR 10
#define CURAND_VER_MINOR 4
#define CURAND_VER_PATCH 0
#define CURAND_VERSION 10400
#define CURANDAPI

typedef enum curandStatus {
  CURAND_STATUS_SUCCESS = 0,
  CURAND_STATUS_VERSION_MISMATCH = 100,
  CURAND_STATUS_NOT_INITIALIZED,
  CURAND_STATUS_ALLOCATION_FAILED,
  CURAND_STATUS_TYPE_ERROR,
  CURAND_STATUS_OUT_OF_RANGE,
  CURAND_STATUS_LENGTH_NOT_MULTIPLE,
  CURAND_STATUS_DOUBLE_PRECISION_REQUIRED,
  CURAND_STATUS_LAUNCH_FAILURE = 201,
  CURAND_STATUS_PREEXISTING_FAILURE,
  CURAND_STATUS_INITIALIZATION_FAILED,
  CURAND_STATUS_ARCH_MISMATCH,
  CURAND_STATUS_INTERNAL_ERROR = 999
} curandStatus_t;

typedef enum curandRngType {
  CURAND_RNG_TEST = 0,
  CURAND_RNG_PSEUDO_DEFAULT = 100,
  CURAND_RNG_PSEUDO_XORWOW,
  CURAND_RNG_PSEUDO_MRG32K3A = 121,
  CURAND_RNG_PSEUDO_MTGP32 = 141,
  CURAND_RNG_PSEUDO_MT19937,
  CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161,
  CURAND_RNG_QUASI_DEFAULT = 200,
  CURAND_RNG_QUASI_SOBOL32,
  CURAND_RNG_QUASI_SCRAMBLED_SOBOL32,
  CURAND_RNG_QUASI_SOBOL64,
  CURAND_RNG_QUASI_SCRAMBLED_SOBOL64
} curandRngType_t;

typedef enum curandOrdering {
  CURAND_ORDERING_PSEUDO_BEST = 100,
  CURAND_ORDERING_PSEUDO_DEFAULT,
  CURAND_ORDERING_PSEUDO_SEEDED,
  CURAND_ORDERING_PSEUDO_LEGACY,
  CURAND_ORDERING_PSEUDO_DYNAMIC,
  CURAND_ORDERING_QUASI_DEFAULT = 201
} curandOrdering_t;

typedef enum curandDirectionVectorSet {
  CURAND_DIRECTION_VECTORS_32_JOEKUO6 = 101,
  CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6,
  CURAND_DIRECTION_VECTORS_64_JOEKUO6,
  CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6
} curandDirectionVectorSet_t;

typedef unsigned curandDirectionVectors32_t[32];
typedef unsigned long long curandDirectionVectors64_t[64];
typedef struct curandGenerator_st* curandGenerator_t;

/* In device memory. */
typedef struct curandDiscreteDistribution_st {
  double mean;
}* curandDiscreteDistribution_t;

LOCKSTEP_API curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type);
LOCKSTEP_API curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type);
LOCKSTEP_API curandStatus_t curandDestroyGenerator(curandGenerator_t generator);
LOCKSTEP_API curandStatus_t curandGetVersion(int* version);
LOCKSTEP_API curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream);
LOCKSTEP_API curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator, unsigned long long seed);
LOCKSTEP_API curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset);
LOCKSTEP_API curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering);
LOCKSTEP_API curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator, unsigned dimensions);
LOCKSTEP_API curandStatus_t curandGenerateSeeds(curandGenerator_t generator);
LOCKSTEP_API curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* output, size_t count);
LOCKSTEP_API curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long* output,
                                                   size_t count);
LOCKSTEP_API curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned* output, size_t count,
                                                  double lambda);
LOCKSTEP_API curandStatus_t curandCreatePoissonDistribution(double lambda, curandDiscreteDistribution_t* distribution);
LOCKSTEP_API curandStatus_t curandDestroyDistribution(curandDiscreteDistribution_t distribution);
LOCKSTEP_API curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t* vectors[],
                                                        curandDirectionVectorSet_t set);
LOCKSTEP_API curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t* vectors[],
                                                        curandDirectionVectorSet_t set);
LOCKSTEP_API curandStatus_t curandGetProperty(libraryPropertyType type, int* value);
LOCKSTEP_API curandStatus_t curandGetScrambleConstants32(unsigned** constants);
LOCKSTEP_API curandStatus_t curandGetScrambleConstants64(unsigned long long** constants);

#define LOCKSTEP_CURAND_REALS(suffix, T)                                                                            \
  LOCKSTEP_API curandStatus_t curandGenerateUniform##suffix(curandGenerator_t generator, T* output, size_t count);  \
  LOCKSTEP_API curandStatus_t curandGenerateNormal##suffix(curandGenerator_t generator, T* output, size_t count,    \
                                                           T mean, T stddev);                                       \
  LOCKSTEP_API curandStatus_t curandGenerateLogNormal##suffix(curandGenerator_t generator, T* output, size_t count, \
                                                              T mean, T stddev);
LOCKSTEP_CURAND_REALS(, float)
LOCKSTEP_CURAND_REALS(Double, double)

#endif
