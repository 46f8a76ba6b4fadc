// Runs variants of the matrix instructions on seeded inputs, and hashes all the bits of the results, a NaN's too.
//   ./program [million]           one "VARIANT HASH" line for each variant, or for one of each type with 2^20 sums
//   ./program [million] VARIANT   each thread's words, "A | B | C | metadata -> D" in hex
#pragma once
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

using u32 = uint32_t;
using u64 = uint64_t;

static u64 mix(u64 x) {
  x = (x ^ x >> 32) * 0xd1342543de82ef95ull;
  x = (x ^ x >> 29) * 0x9e3779b97f4a7c15ull;
  return x ^ x >> 32;
}

struct Rng {
  u64 state;
  u64 operator()() { return mix(state += 0x2545f4914f6cdd1dull); }
  int between(int low, int high) { return low + int(((*this)() >> 32) * (high - low + 1) >> 32); }
  int among(std::initializer_list<int> choices) { return choices.begin()[between(0, int(choices.size()) - 1)]; }
};

// An element's bits, and how many of them are its exponent.
struct Format {
  int bits, exponent;
  int fraction() const { return bits - 1 - exponent; }
  int bias() const { return exponent ? (1 << (exponent - 1)) - 1 : 0; }
};
constexpr Format f16{16, 5}, bf16{16, 8}, tf32{32, 8}, f32{32, 8}, f64{64, 11}, e4m3{8, 4}, e5m2{8, 5};
constexpr Format s8{8, 0}, u8{8, 0}, s4{4, 0}, u4{4, 0}, b1{1, 0}, s32{32, 0};

static u64 ones(int count) { return count >= 64 ? ~0ull : (1ull << count) - 1; }

// What the elements of one operand of one product are like. Those of a product must be alike for its sums to cancel,
// to carry far, or to come near either end of their range.
struct Style {
  int exponent, spread;
  enum { Any, Short, Full } fractions;
  enum { Mixed, Plus, Minus } signs;
  // Out of 256.
  int zeros, specials;

  Style(Rng& rng, int exponent) : exponent(exponent) {
    spread = rng.among({0, 0, 1, 2, 4, 8, 16, 60});
    fractions = decltype(fractions)(rng.among({Any, Any, Any, Any, Short, Short, Full}));
    signs = decltype(signs)(rng.among({Mixed, Mixed, Mixed, Plus, Minus}));
    zeros = rng.among({0, 0, 0, 0, 0, 16, 128, 224, 250});
    specials = rng.among({0, 0, 0, 0, 0, 0, 0, 1, 8});
  }

  u64 element(Format format, Rng& rng) const {
    const u64 random = rng(), pick = rng(), top = 1ull << (format.bits - 1);
    const u64 sign = signs == Minus || (signs == Mixed && pick >> 63) ? top : 0;
    const bool is_zero = int(pick & 255) < zeros;
    if (!format.exponent) {
      if (is_zero) return 0;
      if (fractions == Any || format.bits == 1) return random & ones(format.bits);
      // Near an end of the range of signed numbers, or else of unsigned ones.
      const u64 distance = random & ones(format.bits * 5 / 8 * (pick >> 8 & 3) / 3);
      return ((sign ? top + distance : top - 1 - distance) ^ (fractions == Short ? 0 : top)) & ones(format.bits);
    }
    if (is_zero) return sign;
    const int width = format.fraction(), most = int(ones(format.exponent));
    if (int(pick >> 8 & 255) < specials)
      return sign | u64(most) << width | (pick >> 16 & 3 ? 0 : pick >> 18 & 1 ? ones(width) : random & ones(width));
    u64 fraction = random & ones(width);
    if (fractions == Short) fraction &= ones(width) << (width - 1) | (pick >> 16 & 1);
    if (fractions == Full) fraction |= ones(width) & ~1ull;
    const int biased = exponent + format.bias() - spread + int((pick >> 24 & 0xffff) * (2 * spread + 1) >> 16);
    if (biased <= 0) return sign | (fraction | 1ull << width) >> std::min(1 - biased, width);
    return sign | u64(std::min(biased, most - 1)) << width | fraction;
  }

  void fill(u32* words, int count, Format format, Rng& rng) const {
    for (int at = 0; at < 32 * count; at += format.bits) {
      const u64 bits = element(format, rng);
      words[at / 32] |= u32(bits) << at % 32;
      if (format.bits == 64) words[at / 32 + 1] = u32(bits >> 32);
    }
  }
};

// How many words each thread has of each operand. They are followed by one of metadata.
struct Counts {
  int a, b, sums;
  __host__ __device__ int inputs() const { return a + b + sums + 1; }
};

struct Variant {
  std::string name;
  void (*kernel)(const u32* in, u32* out, Counts counts);
  // Of one product.
  int threads;
  Format a, b, sum;
  Counts counts;
  bool has_million;
};
static std::vector<Variant> variants;
static int enrol(const Variant& variant) { return variants.push_back(variant), 0; }

static u32 metadata(const Variant& variant, Rng& rng) {
  const bool is_ordered = variant.name.find("unordered") == std::string::npos;
  u32 word = 0;
  for (int at = 0; at < 32; at += 4) {
    const u32 pair = variant.a.bits == 32 ? rng.among({4, 14})
                     : is_ordered         ? rng.among({4, 8, 9, 12, 13, 14})
                                          : rng.among({4, 8, 9, 12, 13, 14, 1, 2, 6, 3, 7, 11});
    word |= pair << at;
  }
  return word;
}

static std::vector<u32> inputs(const Variant& variant, int products) {
  Rng rng{20};
  for (const char letter : variant.name) rng.state = mix(rng.state + letter);
  const Counts counts = variant.counts;
  std::vector<u32> words(size_t(products) * variant.threads * counts.inputs());
  u32* next = words.data();
  for (int product = 0; product < products; ++product) {
    const int a_most = variant.a.bias(), b_most = variant.b.bias(), most = variant.sum.bias();
    const int tiny = rng.between(-most - 34, -most + 4), huge = rng.between(most - 6, most + 2);
    const int reach = std::min(a_most + b_most, most), any = rng.between(-reach - 6, reach);
    const int wanted = rng.among({0, 0, 0, any, any, tiny, tiny, huge});
    const int scale = std::clamp(wanted, -a_most - b_most - 8, a_most + b_most);
    const int a_exponent = rng.between(std::max(-a_most - 4, scale - b_most), std::min(a_most, scale + b_most + 4));
    const int far = rng.between(-32, 32), near = rng.between(-3, 6), offset = rng.among({0, near, near, far});
    const Style a(rng, a_exponent), b(rng, scale - a_exponent);
    Style c(rng, (rng.between(0, 7) ? scale : wanted) + offset);
    if (rng.between(0, 5) == 0) c.zeros = 256;
    for (int thread = 0; thread < variant.threads; ++thread, next += counts.inputs()) {
      a.fill(next, counts.a, variant.a, rng);
      b.fill(next + counts.a, counts.b, variant.b, rng);
      c.fill(next + counts.a + counts.b, counts.sums, variant.sum, rng);
      next[counts.inputs() - 1] = metadata(variant, rng);
    }
  }
  return words;
}

static void check(cudaError_t error, const Variant& variant) {
  if (error != cudaSuccess) fprintf(stderr, "%s: %s\n", variant.name.c_str(), cudaGetErrorString(error)), exit(1);
}

static void print_words(const u32* words, int count, const char* end) {
  for (int at = 0; at < count; ++at) printf("%08x ", words[at]);
  printf("%s", end);
}

static void run(const Variant& variant, bool is_million, bool is_verbose) {
  const Counts counts = variant.counts;
  const int sums = variant.threads * counts.sums * 32 / variant.sum.bits;
  const int products = is_million ? ((1 << 20) + sums - 1) / sums : 2048 / variant.threads;
  const std::vector<u32> in = inputs(variant, products);
  std::vector<u32> out(size_t(products) * variant.threads * counts.sums);
  u32* device;
  check(cudaMalloc(&device, 4 * (in.size() + out.size())), variant);
  check(cudaMemcpy(device, in.data(), 4 * in.size(), cudaMemcpyHostToDevice), variant);
  variant.kernel<<<products, variant.threads>>>(device, device + in.size(), counts);
  check(cudaGetLastError(), variant);
  check(cudaMemcpy(out.data(), device + in.size(), 4 * out.size(), cudaMemcpyDeviceToHost), variant);
  check(cudaFree(device), variant);
  u64 hash = out.size();
  for (const u32 word : out) hash = mix(hash + word);
  if (!is_verbose) return void(printf("%s %016llx\n", variant.name.c_str(), (unsigned long long)hash));
  for (int thread = 0; thread < products * variant.threads; ++thread) {
    const u32* own = &in[size_t(thread) * counts.inputs()];
    print_words(own, counts.a, "| ");
    print_words(own + counts.a, counts.b, "| ");
    print_words(own + counts.a + counts.b, counts.sums, "| ");
    print_words(own + counts.inputs() - 1, 1, "-> ");
    print_words(&out[size_t(thread) * counts.sums], counts.sums, "\n");
  }
}

int main(int argc, char** argv) {
  const bool is_million = argc > 1 && !strcmp(argv[1], "million");
  const char* const wanted = argv[1 + is_million];
  bool is_found = false;
  for (const Variant& variant : variants) {
    if (wanted ? variant.name != wanted : is_million && !variant.has_million) continue;
    run(variant, is_million, wanted != nullptr);
    is_found = true;
  }
  if (!is_found) return fprintf(stderr, "there is no such variant\n"), 2;
}
