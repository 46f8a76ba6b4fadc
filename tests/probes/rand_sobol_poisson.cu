// flags: -lcurand
// cuRAND's Sobol sequences and Poisson numbers, from its generators and in kernels.
#include <curand_kernel.h>

#include "library_steps.h"

static void set_up() {}

static void say_bits(const void* data, int count, int width) {
  unsigned long long copy[16] = {};
  cudaMemcpy(copy, data, count * width, cudaMemcpyDefault);
  for (int at = 0; at < count; ++at) say(" %llx", width == 4 ? ((unsigned*)copy)[at] : copy[at]);
  say("\n");
}

static void generators() {
  Array out = filled(F64, 12), floats = filled(F32, 12); curandGenerator_t g;
  for (auto type : {CURAND_RNG_QUASI_DEFAULT, CURAND_RNG_QUASI_SOBOL64}) {
    const int width = type == CURAND_RNG_QUASI_SOBOL64 ? 8 : 4; const auto words = [&](int count) { say("words: "), STEP(width == 8 ? curandGenerateLongLong(g, out, count) : curandGenerate(g, out, count)), say_bits(out, count, width); };
    TRY(curandCreateGenerator(&g, type)); words(5); words(3); TRY(curandSetQuasiRandomGeneratorDimensions(g, 3)); words(12); words(6); TRY(curandGenerateUniform(g, floats, 4));
    TRY(curandSetGeneratorOffset(g, 1000003)); words(6); TRY(curandGenerateUniform(g, floats, 6)), say_bits(floats, 6, 4); TRY(curandGenerateUniformDouble(g, out, 6)), say_bits(out, 6, 8);
    SHOW("normal", curandGenerateNormal(g, floats, 9, 1, 2), floats); SHOW("log-normal", curandGenerateLogNormalDouble(g, out, 12, 0, 1), out);
    TRY(curandSetGeneratorOffset(g, 0)); TRY(curandGenerateUniformDouble(g, out, 6)), say_bits(out, 6, 8); TRY(curandSetGeneratorOffset(g, 0)); SHOW("normal", curandGenerateNormalDouble(g, out, 12, 0, 1), out); TRY(curandSetGeneratorOffset(g, 0)); SHOW("normal", curandGenerateNormal(g, floats, 12, 0, 1), floats);
    TRY(curandSetGeneratorOffset(g, (1ull << 32) - 1)); words(6); TRY(curandSetGeneratorOffset(g, (1ull << 32) + 5)); words(3); TRY(curandSetGeneratorOffset(g, 0));
    for (double mean : {3., 100., 9000.}) { Array counts = filled(I32, 12); SHOW("Poisson", curandGeneratePoisson(g, counts, 12, mean), counts); }
    TRY(width == 4 ? curandGenerateLongLong(g, out, 3) : curandGenerate(g, out, 3)); TRY(curandGenerateUniform(g, floats, 0)); TRY(curandSetPseudoRandomGeneratorSeed(g, 1)); TRY(curandGenerateSeeds(g)); words(3);
    TRY(curandSetGeneratorOrdering(g, CURAND_ORDERING_PSEUDO_DEFAULT)); TRY(curandSetGeneratorOrdering(g, CURAND_ORDERING_QUASI_DEFAULT)); words(3); TRY(curandSetQuasiRandomGeneratorDimensions(g, 0)); TRY(curandSetQuasiRandomGeneratorDimensions(g, 20001)); TRY(curandDestroyGenerator(g));
  }
  unsigned words[6]; curandCreateGeneratorHost(&g, CURAND_RNG_QUASI_SOBOL32), curandSetQuasiRandomGeneratorDimensions(g, 2); TRY(curandGenerate(g, words, 6)), say_bits(words, 6, 4);
  curandCreateGenerator(&g, CURAND_RNG_PSEUDO_DEFAULT); TRY(curandGenerateLongLong(g, out, 2)); TRY(curandGeneratePoisson(g, out, 3, 0)); TRY(curandGeneratePoisson(g, out, 3, -1)); TRY(curandGeneratePoisson(g, out, 3, 400000)); TRY(curandGeneratePoisson(g, out, 3, 400001)); TRY(curandGeneratePoisson(g, out, 3, 1e10)); int value; EDGES(curandGetProperty, MAJOR_VERSION, &value);
  for (auto type : {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_RNG_PSEUDO_MRG32K3A}) for (double mean : {0.5, 100., 9000.}) {
    const int count = 1 << 14; Array counts = filled(I32, count); curandCreateGenerator(&g, type); say("Poisson %d %g: ", type, mean), STEP(curandGeneratePoisson(g, counts, count, mean)); Numbers all = counts.read(); double sum = 0, squares = 0;
    for (double each : all) sum += each - mean, squares += (each - mean) * (each - mean);
    say(" %d %d\n", fabs(sum) < 5 * sqrt(mean * count), fabs(squares / count / mean - 1) < 0.1); TRY(curandGenerate(g, out, 2)), say_bits(out, 2, 4);
  }
}

template <class State, class Word>
__global__ void quasi(Word* directions, Word* words, float* floats, double* doubles) {
  State state;
  curand_init(directions, 0, &state);
  floats[0] = curand_uniform(&state), floats[1] = curand_normal(&state), floats[2] = curand_normal(&state), floats[3] = curand_log_normal(&state, 1, 2);
  curand_init(directions, 77, &state);
  words[0] = curand(&state), words[1] = curand(&state), skipahead(1000, &state), words[2] = curand(&state);
  const double uniform = curand_uniform_double(&state); memcpy(words + 4, &uniform, 8);
  doubles[0] = curand_normal_double(&state), doubles[1] = curand_log_normal_double(&state, 0, 1);
}

template <class State, class Word>
__global__ void scrambled(Word* directions, Word* words) {
  State state;
  curand_init(directions, (Word)0x123456789abcdef, 5, &state);
  words[0] = curand(&state), skipahead(9, &state), words[1] = curand(&state);
}

template <class State>
__global__ void poisson(double mean, unsigned* counts) {
  State state;
  curand_init(5, 0, 0, &state);
  for (int at = 0; at < 8; ++at) counts[at] = curand_poisson(&state, mean);
}

static void kernels() {
  curandDirectionVectors32_t* narrow; curandDirectionVectors64_t* wide; Array directions = filled(I64, 64), words = filled(I64, 6, 0), floats = filled(F32, 4), doubles = filled(F64, 2), counts = filled(I32, 8);
  TRY(curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_64_JOEKUO6)); TRY(curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_32_JOEKUO6)); TRY(curandGetDirectionVectors64(&wide, CURAND_DIRECTION_VECTORS_64_JOEKUO6));
  for (int count : {1, 2, 10, 100, 1000, 3667}) {
    unsigned long long first = 0, second = 0;
    for (int dimension = 0; dimension < count; ++dimension) for (int bit = 0; bit < 64; ++bit) first = first * 1000003 + narrow[dimension][bit / 2], second = second * 1000003 + (wide[dimension][bit] ^ wide[dimension][bit] >> 32);
    say("%d dimensions: %llx %llx\n", count, first, second);
  }
  say_bits(wide[4], 4, 8), say_bits(wide[4] + 30, 4, 8), say_bits(wide[4] + 60, 4, 8);
  cudaMemcpy(directions, narrow[4], sizeof *narrow, cudaMemcpyHostToDevice);
  quasi<curandStateSobol32_t, unsigned><<<1, 1>>>(directions, words, floats, doubles); SHOW("32 bits", 0, floats, doubles), say_bits(words, 6, 4);
  scrambled<curandStateScrambledSobol32_t, unsigned><<<1, 1>>>(directions, words); say_bits(words, 2, 4);
  cudaMemcpy(directions, wide[4], sizeof *wide, cudaMemcpyHostToDevice); words.restore();
  quasi<curandStateSobol64_t, unsigned long long><<<1, 1>>>(directions, words, floats, doubles); SHOW("64 bits", 0, floats, doubles), say_bits(words, 5, 8);
  scrambled<curandStateScrambledSobol64_t, unsigned long long><<<1, 1>>>(directions, words); say_bits(words, 2, 8);
  for (double mean : {0., 3., 63., 1000., 4001.}) poisson<curandState><<<1, 1>>>(mean, counts), SHOW(text("Poisson %g", mean), 0, counts);
  for (double mean : {3., 1e6}) poisson<curandStatePhilox4_32_10_t><<<1, 1>>>(mean, counts), SHOW(text("Philox %g", mean), 0, counts);
  say("%zu %zu %zu %zu\n", sizeof(curandStateSobol32_t), sizeof(curandStateSobol64_t), sizeof(curandStateScrambledSobol32_t), sizeof(curandStateScrambledSobol64_t));
}

int main() { return run_sections(set_up, {generators, kernels}); }
