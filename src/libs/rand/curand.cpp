// cuRAND's host API. A generator deals out many sequences in turn, in the order measured from NVIDIA's library.
#include <curand_kernel.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <memory>
#include <span>
#include <tuple>
#include <vector>

#include "libs/common/library.h"
#include "support/backend.h"

using namespace lockstep;
using namespace lockstep::libs;

namespace {

/// Made when they are first used, in stream order.
struct Sequences {
  std::vector<curandStateXORWOW> xorwow;
  std::vector<curandStatePhilox4_32_10> philox;
};

}  // namespace

struct curandGenerator_st {
  bool is_philox, is_on_host;
  unsigned long long seed = 0;
  /// In values for Philox, and in turns for XORWOW.
  unsigned long long offset = 0;
  /// A new seed goes on from here plus the turns taken since, even where an offset is in values.
  unsigned long long chosen_offset = 0;
  cudaStream_t stream = nullptr;
  std::shared_ptr<Sequences> sequences = std::make_shared<Sequences>();
};

namespace {

using Generator = curandGenerator_st;

constexpr size_t kXorwowSequences = 4096, kPhiloxSequences = 65536, kPhiloxValuesPerTurn = 4;
constexpr size_t kSequencesPerTask = 1024;
constexpr double kCostPerValue = 20;

Generator& generator_of(curandGenerator_t handle) {
  demand(handle != nullptr, CURAND_STATUS_NOT_INITIALIZED);
  return *handle;
}

Generator& restarted(curandGenerator_t handle) {
  generator_of(handle).sequences = std::make_shared<Sequences>();
  return *handle;
}

/// As they are after that many turns, each of that many words.
template <class State>
void start(std::vector<State>& states, size_t count, uint64_t seed, uint64_t turns, unsigned words) {
  if (!states.empty()) return;
  states.resize(count);
  curand_init(seed, 0, turns / count * words, states.data());
  for (size_t index = 1; index < count; ++index) skipahead_sequence(1, &(states[index] = states[index - 1]));
  for (size_t index = 0; index < turns % count * words; ++index) curand(&states[index / words]);
}

/// Writes the values from number `first` on. A distribution makes kValues of them from an array of kWords random words.
template <size_t kWords, size_t kValues, size_t kPerTurn, class State, class T, class Distribution>
void deal(const ForEach& for_each, std::vector<State>& states, uint64_t first, std::span<T> output,
          const Distribution& distribution) {
  const uint64_t end = first + output.size(), turns = (end + kPerTurn - 1) / kPerTurn - first / kPerTurn;
  for_each((std::min<uint64_t>(turns, states.size()) + kSequencesPerTask - 1) / kSequencesPerTask, [&](size_t task) {
    for (uint64_t round = task * kSequencesPerTask; round < turns; round += states.size()) {
      for (uint64_t step = round; step < std::min(round + kSequencesPerTask, turns); ++step) {
        const uint64_t turn = first / kPerTurn + step;
        State state = states[turn % states.size()];
        for (uint64_t number = turn * kPerTurn; number < (turn + 1) * kPerTurn;) {
          std::array<unsigned, kWords> words;
          for (unsigned& word : words) word = curand(&state);
          for (const T value : distribution(words)) {
            if (number >= first && number < end) output[number - first] = value;
            ++number;
          }
        }
        // A turn that the end cuts short is taken again.
        if ((turn + 1) * kPerTurn <= end) states[turn % states.size()] = state;
      }
    }
  });
}

template <size_t kWords, size_t kValues, class T, class Distribution>
void generate(curandGenerator_t handle, T* data, size_t count, Distribution distribution) {
  const Generator generator = generator_of(handle);
  demand(generator.is_philox || count % kValues == 0, CURAND_STATUS_LENGTH_NOT_MULTIPLE);
  handle->offset += generator.is_philox ? count : count / kValues;
  const auto fill = [=](const ForEach& for_each) {
    auto& [xorwow, philox] = *generator.sequences;
    const std::span output(data, count);
    if (generator.is_philox) {
      start(philox, kPhiloxSequences, generator.seed, generator.offset / kPhiloxValuesPerTurn, kPhiloxValuesPerTurn);
      deal<kWords, kValues, kPhiloxValuesPerTurn>(for_each, philox, generator.offset, output, distribution);
    } else {
      start(xorwow, kXorwowSequences, generator.seed, generator.offset, 1);
      deal<kWords, kValues, kValues>(for_each, xorwow, generator.offset * kValues, output, distribution);
    }
  };
  if (generator.is_on_host) return fill(in_order);
  submit(generator.stream, count * kCostPerValue, [=](LibraryDevice& device) {
    device.write({data, count * sizeof(T)});
    fill(on_threads(device));
  });
}

void generate_words(curandGenerator_t handle, unsigned* output, size_t count) {
  generate<1, 1>(handle, output, count, [](auto words) { return words; });
}

template <class T>
void generate_uniform(curandGenerator_t handle, T* output, size_t count) {
  generate<sizeof(T) / 4, 1>(handle, output, count, [](auto words) {
    return std::array<T, 1>{std::apply([](auto... each) { return __lockstep_uniform(each...); }, words)};
  });
}

float2 normal_pair(std::array<unsigned, 2> words) { return __lockstep_normal(words[0], words[1]); }
double2 normal_pair(std::array<unsigned, 4> words) { return __lockstep_normal(std::bit_cast<uint4>(words)); }

template <class T, bool kIsLogarithm>
void generate_normal(curandGenerator_t handle, T* output, size_t count, T mean, T deviation) {
  generate<sizeof(T) / 2, 2>(handle, output, count, [=](auto words) {
    const auto finish = [&](T value) {
      return kIsLogarithm ? std::exp(mean + deviation * value) : mean + deviation * value;
    };
    const auto [x, y] = normal_pair(words);
    return std::array{finish(x), finish(y)};
  });
}

template <bool kIsOnHost>
void create(curandGenerator_t* handle, curandRngType_t type) {
  const bool is_philox = type == CURAND_RNG_PSEUDO_PHILOX4_32_10;
  if (!is_philox && type != CURAND_RNG_PSEUDO_DEFAULT && type != CURAND_RNG_PSEUDO_XORWOW) {
    demand(type >= CURAND_RNG_PSEUDO_MRG32K3A && type <= CURAND_RNG_QUASI_SCRAMBLED_SOBOL64, CURAND_STATUS_TYPE_ERROR);
    refuse_unsupported("cuRAND's generators other than XORWOW and Philox");
  }
  demand(handle != nullptr, CURAND_STATUS_NOT_INITIALIZED);
  *handle = new Generator{is_philox, kIsOnHost};
}

void set_seed(curandGenerator_t handle, uint64_t seed) {
  restarted(handle).seed = seed;
  if (handle->is_philox)
    handle->offset = handle->chosen_offset += (handle->offset - handle->chosen_offset) / kPhiloxValuesPerTurn;
}

void set_ordering(curandGenerator_t handle, curandOrdering_t ordering) {
  generator_of(handle);
  demand(ordering >= CURAND_ORDERING_PSEUDO_BEST && ordering <= CURAND_ORDERING_PSEUDO_DYNAMIC,
         CURAND_STATUS_OUT_OF_RANGE);
  if (ordering == CURAND_ORDERING_PSEUDO_SEEDED) refuse_unsupported("CURAND_ORDERING_PSEUDO_SEEDED");
}

}  // namespace

void* Library::open_vendors(std::string_view) {
  static void* const library = open_vendor_library({"libcurand.so.10"});
  return library;
}

int Library::status_for(int code) {
  switch (code) {
    case cudaErrorNotSupported: return CURAND_STATUS_TYPE_ERROR;
    case cudaErrorMemoryAllocation: return CURAND_STATUS_ALLOCATION_FAILED;
    case cudaErrorSharedObjectSymbolNotFound: return CURAND_STATUS_INITIALIZATION_FAILED;
    default: return CURAND_STATUS_LAUNCH_FAILURE;
  }
}

LOCKSTEP_EXPORT(curandCreateGenerator, create<false>)
LOCKSTEP_EXPORT(curandCreateGeneratorHost, create<true>)
LOCKSTEP_EXPORT(curandDestroyGenerator, [](auto handle) { delete &generator_of(handle); })
LOCKSTEP_EXPORT(curandGetVersion, [](int* version) { pointee(version) = CURAND_VERSION; })
LOCKSTEP_EXPORT(curandSetStream, [](auto handle, auto stream) { generator_of(handle).stream = stream; })
LOCKSTEP_EXPORT(curandSetPseudoRandomGeneratorSeed, set_seed)
LOCKSTEP_EXPORT(curandSetGeneratorOffset,
                [](auto handle, auto offset) { handle->offset = restarted(handle).chosen_offset = offset; })
LOCKSTEP_EXPORT(curandSetGeneratorOrdering, set_ordering)
LOCKSTEP_EXPORT(curandSetQuasiRandomGeneratorDimensions, [](auto, auto) { demand(false, CURAND_STATUS_TYPE_ERROR); })
LOCKSTEP_EXPORT(curandGenerateSeeds, generator_of)
LOCKSTEP_EXPORT(curandGenerate, generate_words)
LOCKSTEP_EXPORT(curandGenerateUniform, generate_uniform<float>)
LOCKSTEP_EXPORT(curandGenerateUniformDouble, generate_uniform<double>)
LOCKSTEP_EXPORT(curandGenerateNormal, generate_normal<float, false>)
LOCKSTEP_EXPORT(curandGenerateNormalDouble, generate_normal<double, false>)
LOCKSTEP_EXPORT(curandGenerateLogNormal, generate_normal<float, true>)
LOCKSTEP_EXPORT(curandGenerateLogNormalDouble, generate_normal<double, true>)
