// flags: -x c++ -lcurand
// The last of Sobol's dimensions, and what holds of any scrambling of them.
#include <curand.h>

#include <algorithm>

#include "library_steps.h"

static void set_up() {}

static void say_words(const void* data, size_t count) {
  std::vector<unsigned> copy(count); unsigned hash = 0;
  cudaMemcpy(copy.data(), data, count * 4, cudaMemcpyDefault);
  for (unsigned word : copy) hash = hash * 1000003 + word;
  say(" %x %x, all %x\n", copy[0], copy.back(), hash);
}

static void sobol() {
  curandDirectionVectors32_t* narrow; curandDirectionVectors64_t* wide; curandGenerator_t g; const Array out = filled(I32, 80000);
  STEP(curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_32_JOEKUO6)), say_words(narrow, 20000 * 32);
  STEP(curandGetDirectionVectors64(&wide, CURAND_DIRECTION_VECTORS_64_JOEKUO6)), say_words(wide, 20000 * 128);
  curandCreateGenerator(&g, CURAND_RNG_QUASI_SOBOL32); TRY(curandSetQuasiRandomGeneratorDimensions(g, 20000)); curandSetGeneratorOffset(g, 1 << 20), STEP(curandGenerate(g, out, 80000)), say_words(out, 80000);
  for (auto type : {CURAND_RNG_QUASI_SCRAMBLED_SOBOL32, CURAND_RNG_QUASI_SCRAMBLED_SOBOL64}) {
    const Array points = filled(F32, 3 * 256); int cells[16][16] = {}, strips[256] = {};
    TRY(curandCreateGenerator(&g, type)); TRY(curandSetQuasiRandomGeneratorDimensions(g, 3)); TRY(curandGenerateUniform(g, points, 3 * 256)); const Numbers all = points.read();
    for (int at = 0; at < 256; ++at) ++cells[int(all[at] * 16) % 16][int(all[256 + at] * 16) % 16], ++strips[int(all[512 + at] * 256) % 256];
    say("cells and strips with one point: %d %d, off the origin: %d\n", (int)std::count(cells[0], cells[0] + 256, 1), (int)std::count(strips, strips + 256, 1), all[0] > 1e-6);
  }
  unsigned *constants, words[4]; unsigned long long *long_constants, long_words[4];
  TRY(curandGetScrambleConstants32(&constants)); TRY(curandGetDirectionVectors32(&narrow, CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6));
  curandCreateGeneratorHost(&g, CURAND_RNG_QUASI_SCRAMBLED_SOBOL32), curandSetQuasiRandomGeneratorDimensions(g, 2), curandGenerate(g, words, 4); say("from the tables: %d %d\n", words[2] == constants[1], words[3] == (constants[1] ^ narrow[1][0]));
  TRY(curandGetScrambleConstants64(&long_constants)); TRY(curandGetDirectionVectors64(&wide, CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6));
  curandCreateGeneratorHost(&g, CURAND_RNG_QUASI_SCRAMBLED_SOBOL64), curandSetQuasiRandomGeneratorDimensions(g, 2), curandGenerateLongLong(g, long_words, 4); say("from the tables: %d %d\n", long_words[2] == long_constants[1], long_words[3] == (long_constants[1] ^ wide[1][0]));
}

int main() { return run_sections(set_up, {sobol}); }
