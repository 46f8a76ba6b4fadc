// cuRAND's host API. A generator deals out many sequences in turn, in the order measured from NVIDIA's library.
#include <curand_kernel.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "abi/rounding.h"
#include "cuda/backend/backend.h"
#include "cuda/libs/common/library.h"

using namespace lockstep;
using namespace lockstep::libs;

namespace {

/// Made when they are first used, in stream order.
struct Sequences {
  std::vector<curandStateXORWOW> xorwow;
  std::vector<curandStatePhilox4_32_10> philox;
  std::vector<curandStateMRG32k3a> mrg;
};

enum class Engine { Xorwow, Philox, Mrg };

}  // namespace

struct curandGenerator_st {
  bool is_philox() const { return engine == Engine::Philox; }

  Engine engine;
  bool is_on_host;
  unsigned long long seed = 0;
  curandOrdering_t ordering = CURAND_ORDERING_PSEUDO_DEFAULT;
  /// The next turn, and how many of its values have been dealt.
  uint64_t turn = 0, dealt = 0;
  /// Where a restart goes on. It is in values, but grows by one for each turn, so Philox then goes back.
  uint64_t offset = 0;
  /// NVIDIA's library allocates the sequences at their first use.
  bool has_memory = false;
  cudaStream_t stream = nullptr;
  std::shared_ptr<Sequences> sequences = std::make_shared<Sequences>();
};

namespace {

using Generator = curandGenerator_st;

constexpr size_t kPhiloxValuesPerTurn = 4;
/// It divides each count of sequences.
constexpr size_t kSequencesPerTask = 256;
constexpr double kCostPerValue = 20;

Generator& generator_of(curandGenerator_t handle) {
  demand(handle != nullptr, CURAND_STATUS_NOT_INITIALIZED);
  return *handle;
}

/// The dynamic ordering depends on the GPU. These are an H100's counts.
size_t count_of_sequences(const Generator& generator) {
  const bool is_dynamic = generator.ordering == CURAND_ORDERING_PSEUDO_DYNAMIC;
  if (generator.engine == Engine::Xorwow) return is_dynamic ? 2816 : 4096;
  if (generator.engine == Engine::Philox) return is_dynamic ? 67584 : 65536;
  if (generator.ordering == CURAND_ORDERING_PSEUDO_LEGACY) return 4096;
  return is_dynamic ? 270336 : 81920;
}

void restart(Generator& generator) {
  const uint64_t per_turn = generator.is_philox() ? kPhiloxValuesPerTurn : 1;
  generator.turn = generator.offset / per_turn;
  // With no offset, NVIDIA's library stays where it was within the first turn.
  if (generator.offset != 0) generator.dealt = generator.offset % per_turn;
  generator.sequences = std::make_shared<Sequences>();
}

void allocate(Generator& generator) {
  if (generator.is_on_host || generator.has_memory) return;
  demand(wait_for_device() == cudaSuccess, CURAND_STATUS_ALLOCATION_FAILED);
  generator.has_memory = true;
}

/// As they are before the generator's next turn, if each turn has taken that many words.
template <class State>
void start(std::vector<State>& states, const Generator& generator, unsigned words) {
  if (!states.empty()) return;
  const size_t count = count_of_sequences(generator), next = generator.turn % count;
  states.resize(count);
  for (size_t index = 0; index < count; ++index) {
    if (index == 0 || index == next) {
      const uint64_t turn = generator.turn + (index + count - next) % count;
      curand_init(generator.seed, index, turn / count * words, &states[index]);
    } else if constexpr (std::is_same_v<State, curandStateMRG32k3a>) {
      skipahead_subsequence(1, &(states[index] = states[index - 1]));
    } else {
      skipahead_sequence(1, &(states[index] = states[index - 1]));
    }
  }
}

/// Writes the generator's next values. A distribution makes one or two of them from a state.
template <size_t kPerTurn, class State, class T, class Distribution>
void deal(const ForEach& for_each, std::vector<State>& states, const Generator& generator, std::span<T> output,
          const Distribution& distribution) {
  const uint64_t first = generator.dealt, end = first + output.size(), turns = abi::divide_up(end, kPerTurn);
  const size_t next = generator.turn % states.size();
  for_each(abi::divide_up(std::min<uint64_t>(turns, states.size()), kSequencesPerTask), [&](size_t task) {
    for (uint64_t round = task * kSequencesPerTask; round < turns; round += states.size()) {
      for (uint64_t turn = round; turn < std::min(round + kSequencesPerTask, turns); ++turn) {
        State& kept = states[(next + turn) % states.size()];
        State state = kept;
        for (uint64_t number = turn * kPerTurn; number < (turn + 1) * kPerTurn;) {
          for (const T value : distribution(state)) {
            if (number >= first && number < end) output[number - first] = value;
            ++number;
          }
        }
        // A turn that the end cuts short is taken again.
        if ((turn + 1) * kPerTurn <= end) kept = state;
      }
    }
  });
}

template <size_t kValues, class T, class Distribution>
void generate(curandGenerator_t handle, T* data, size_t count, Distribution distribution) {
  const Generator generator = generator_of(handle);
  const size_t per_turn = generator.is_philox() ? kPhiloxValuesPerTurn : kValues;
  demand(generator.is_philox() || count % kValues == 0, CURAND_STATUS_LENGTH_NOT_MULTIPLE);
  allocate(*handle);
  const auto fill = [=](const ForEach& for_each) {
    auto& [xorwow, philox, mrg] = *generator.sequences;
    const std::span output(generator.is_on_host ? abi::visible(data) : data, count);
    if (generator.is_philox()) {
      start(philox, generator, kPhiloxValuesPerTurn);
      deal<kPhiloxValuesPerTurn>(for_each, philox, generator, output, distribution);
    } else if (generator.engine == Engine::Mrg) {
      start(mrg, generator, 1);
      deal<kValues>(for_each, mrg, generator, output, distribution);
    } else {
      start(xorwow, generator, 1);
      deal<kValues>(for_each, xorwow, generator, output, distribution);
    }
  };
  if (generator.is_on_host) {
    fill(in_order);
  } else {
    submit(generator.stream, count * kCostPerValue, [=](LibraryDevice& device) {
      device.write({data, count * sizeof(T)});
      fill(on_threads(device));
    });
  }
  const uint64_t turns = (generator.dealt + count) / per_turn;
  handle->turn += turns;
  handle->offset += turns;
  handle->dealt = (generator.dealt + count) % per_turn;
}

void generate_words(curandGenerator_t handle, unsigned* output, size_t count) {
  generate<1>(handle, output, count, [](auto& state) { return std::array{curand(&state)}; });
}

template <class T>
void generate_uniform(curandGenerator_t handle, T* output, size_t count) {
  generate<1>(handle, output, count, []<class State>(State& state) {
    if constexpr (std::is_same_v<T, float>) {
      return std::array{curand_uniform(&state)};
    } else if constexpr (std::is_same_v<State, curandStatePhilox4_32_10>) {
      // In a kernel it takes only one word.
      const unsigned low = curand(&state);
      return std::array{__lockstep_uniform(low, curand(&state))};
    } else {
      return std::array{curand_uniform_double(&state)};
    }
  });
}

float2 normal_pair(auto& state, float /*kind*/) { return curand_normal2(&state); }
double2 normal_pair(auto& state, double /*kind*/) { return curand_normal2_double(&state); }

template <class T, bool kIsLogarithm>
void generate_normal(curandGenerator_t handle, T* output, size_t count, T mean, T deviation) {
  generate<2>(handle, output, count, [=](auto& state) {
    const auto finish = [&](T value) {
      value = std::fma(deviation, value, mean);
      return kIsLogarithm ? std::exp(value) : value;
    };
    const auto [x, y] = normal_pair(state, mean);
    return std::array{finish(x), finish(y)};
  });
}

template <bool kIsOnHost>
void create(curandGenerator_t* handle, curandRngType_t type) {
  const Engine engine = type == CURAND_RNG_PSEUDO_PHILOX4_32_10 ? Engine::Philox
                        : type == CURAND_RNG_PSEUDO_MRG32K3A    ? Engine::Mrg
                                                                : Engine::Xorwow;
  if (engine == Engine::Xorwow && type != CURAND_RNG_PSEUDO_DEFAULT && type != CURAND_RNG_PSEUDO_XORWOW) {
    demand(type >= CURAND_RNG_PSEUDO_MRG32K3A && type <= CURAND_RNG_QUASI_SCRAMBLED_SOBOL64, CURAND_STATUS_TYPE_ERROR);
    refuse_unsupported("cuRAND's generators other than XORWOW, Philox and MRG32k3a");
  }
  demand(handle != nullptr, CURAND_STATUS_NOT_INITIALIZED);
  *handle = new Generator{engine, kIsOnHost};
}

void destroy(curandGenerator_t handle) {
  if (generator_of(handle).has_memory) wait_for_device();
  delete handle;
}

void set_seed(curandGenerator_t handle, uint64_t seed) {
  if (std::exchange(generator_of(handle).seed, seed) != seed) restart(*handle);
}

void set_offset(curandGenerator_t handle, uint64_t offset) {
  generator_of(handle).offset = offset;
  handle->dealt = 0;
  restart(*handle);
}

void set_ordering(curandGenerator_t handle, curandOrdering_t ordering) {
  Generator& generator = generator_of(handle);
  demand(ordering >= CURAND_ORDERING_PSEUDO_BEST && ordering <= CURAND_ORDERING_PSEUDO_DYNAMIC &&
             !(ordering == CURAND_ORDERING_PSEUDO_DYNAMIC && generator.is_on_host) &&
             !(ordering == CURAND_ORDERING_PSEUDO_SEEDED && generator.engine != Engine::Xorwow),
         CURAND_STATUS_OUT_OF_RANGE);
  if (ordering == CURAND_ORDERING_PSEUDO_SEEDED) refuse_unsupported("CURAND_ORDERING_PSEUDO_SEEDED");
  if (std::exchange(generator.ordering, ordering) != ordering) restart(generator);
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
    case cudaErrorInvalidResourceHandle:
    case cudaErrorStreamCaptureImplicit:
    case cudaErrorStreamCaptureInvalidated: return CURAND_STATUS_LAUNCH_FAILURE;
    default: return CURAND_STATUS_PREEXISTING_FAILURE;
  }
}

LOCKSTEP_EXPORT(curandCreateGenerator, create<false>)
LOCKSTEP_EXPORT(curandCreateGeneratorHost, create<true>)
LOCKSTEP_EXPORT(curandDestroyGenerator, destroy)
LOCKSTEP_EXPORT(curandGetVersion, [](int* version) { pointee(version) = CURAND_VERSION; })
LOCKSTEP_EXPORT(curandSetStream, [](auto handle, auto stream) { generator_of(handle).stream = stream; })
LOCKSTEP_EXPORT(curandSetPseudoRandomGeneratorSeed, set_seed)
LOCKSTEP_EXPORT(curandSetGeneratorOffset, set_offset)
LOCKSTEP_EXPORT(curandSetGeneratorOrdering, set_ordering)
LOCKSTEP_EXPORT(curandSetQuasiRandomGeneratorDimensions, [](auto, auto) { demand(false, CURAND_STATUS_TYPE_ERROR); })
LOCKSTEP_EXPORT(curandGenerateSeeds, [](auto handle) { allocate(generator_of(handle)), restart(*handle); })
LOCKSTEP_EXPORT(curandGenerate, generate_words)
LOCKSTEP_EXPORT(curandGenerateUniform, generate_uniform<float>)
LOCKSTEP_EXPORT(curandGenerateUniformDouble, generate_uniform<double>)
LOCKSTEP_EXPORT(curandGenerateNormal, generate_normal<float, false>)
LOCKSTEP_EXPORT(curandGenerateNormalDouble, generate_normal<double, false>)
LOCKSTEP_EXPORT(curandGenerateLogNormal, generate_normal<float, true>)
LOCKSTEP_EXPORT(curandGenerateLogNormalDouble, generate_normal<double, true>)
