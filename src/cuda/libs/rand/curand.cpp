// cuRAND's host API. A generator deals out many sequences in turn, in the order measured from NVIDIA's library.
#include <curand_kernel.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "abi/rounding.h"
#include "cuda/backend/backend.h"
#include "cuda/libs/common/library.h"
#include "cuda/libs/rand/other_numbers.h"
#include "cuda/libs/rand/poisson.h"
#include "cuda/libs/rand/sobol.h"
#include "cuda/libs/rand/twister.h"

using namespace lockstep;
using namespace lockstep::libs;
using namespace lockstep::libs::random_numbers;

namespace {

/// Made when they are first used, in stream order.
struct Sequences {
  std::vector<curandStateXORWOW> xorwow;
  std::vector<curandStatePhilox4_32_10> philox;
  std::vector<curandStateMRG32k3a> mrg;
  std::optional<Twister> twister;
};

enum class Engine { Xorwow, Philox, Mrg, Mtgp32, Mt19937, Sobol32, Sobol64 };

}  // namespace

struct curandGenerator_st {
  bool is_philox() const { return engine == Engine::Philox; }
  bool is_quasi() const { return engine >= Engine::Sobol32; }
  bool is_twister() const { return engine == Engine::Mtgp32 || engine == Engine::Mt19937; }
  bool is_word_by_word() const { return is_quasi() || is_twister(); }

  Engine engine;
  bool is_on_host, is_scrambled;
  unsigned long long seed = 0;
  unsigned dimensions = 1;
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

void run(const Generator& generator, const Region& output, size_t count,
         const std::function<void(const ForEach&)>& fill) {
  if (generator.is_on_host) return fill(in_order);
  submit(generator.stream, count * kCostPerValue, [=](LibraryDevice& device) {
    device.write(output);
    fill(on_threads(device));
  });
}

/// All the points' first coordinates come first, then their second ones, and so on.
template <class T, class Distribution>
void generate_points(Generator& generator, T* data, size_t count, const Distribution& distribution) {
  constexpr size_t kPointsPerTask = 1 << 14;
  demand(count % generator.dimensions == 0, CURAND_STATUS_LENGTH_NOT_MULTIPLE);
  allocate(generator);
  const size_t points = count / generator.dimensions, tasks = abi::divide_up(points, kPointsPerTask);
  run(generator, {data, count * sizeof(T)}, count, [=](const ForEach& for_each) {
    T* const output = generator.is_on_host ? abi::visible(data) : data;
    for_each(tasks * generator.dimensions, [&](size_t task) {
      const size_t dimension = task / tasks, first = task % tasks * kPointsPerTask;
      const auto fill = [&](auto state, const auto& table) {
        curand_init(table.directions[dimension], table.constants[dimension], generator.offset + first, &state);
        for (T& value : std::span(output + dimension * points + first, std::min(kPointsPerTask, points - first)))
          value = distribution(state);
      };
      generator.engine == Engine::Sobol32
          ? fill(curandStateScrambledSobol32(), sobol_table<unsigned>(generator.is_scrambled))
          : fill(curandStateScrambledSobol64(), sobol_table<unsigned long long>(generator.is_scrambled));
    });
  });
  generator.offset += points;
}

template <class T, class Distribution>
void generate_each(Generator& generator, T* data, size_t count, const Distribution& distribution) {
  if (generator.is_quasi()) return generate_points(generator, data, count, distribution);
  allocate(generator);
  run(generator, {data, count * sizeof(T)}, count, [=](const ForEach&) {
    std::optional<Twister>& twister = generator.sequences->twister;
    if (!twister) twister.emplace(std::mt19937(generator.seed ^ generator.seed >> 32));
    for (T& value : std::span(generator.is_on_host ? abi::visible(data) : data, count)) value = distribution(*twister);
  });
}

template <size_t kValues, class T, class Distribution>
void generate(curandGenerator_t handle, T* data, size_t count, const Distribution& distribution) {
  const Generator generator = generator_of(handle);
  const size_t per_turn = generator.is_philox() ? kPhiloxValuesPerTurn : kValues;
  demand(generator.is_philox() || count % kValues == 0, CURAND_STATUS_LENGTH_NOT_MULTIPLE);
  allocate(*handle);
  const auto fill = [=](const ForEach& for_each) {
    auto& [xorwow, philox, mrg, twister] = *generator.sequences;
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
  run(generator, {data, count * sizeof(T)}, count, fill);
  const uint64_t turns = (generator.dealt + count) / per_turn;
  handle->turn += turns;
  handle->offset += turns;
  handle->dealt = (generator.dealt + count) % per_turn;
}

void generate_words(curandGenerator_t handle, unsigned* output, size_t count) {
  demand(generator_of(handle).engine != Engine::Sobol64, CURAND_STATUS_TYPE_ERROR);
  if (handle->is_word_by_word())
    return generate_each(*handle, output, count, [](auto& state) { return curand(&state); });
  generate<1>(handle, output, count, [](auto& state) { return std::array{curand(&state)}; });
}

void generate_long_words(curandGenerator_t handle, unsigned long long* output, size_t count) {
  demand(generator_of(handle).engine == Engine::Sobol64, CURAND_STATUS_TYPE_ERROR);
  generate_points(*handle, output, count, [](auto& state) { return curand(&state); });
}

void generate_poisson(curandGenerator_t handle, unsigned* output, size_t count, double mean) {
  generator_of(handle);
  const auto table = std::make_shared<const PoissonTable>(mean);
  const auto draw = [table](auto& state) { return table->quantile(__lockstep_quasi_double(curand(&state), 0.5)); };
  if (handle->is_word_by_word()) return generate_each(*handle, output, count, draw);
  generate<1>(handle, output, count, [draw](auto& state) { return std::array{draw(state)}; });
}

template <class T>
void generate_uniform(curandGenerator_t handle, T* output, size_t count) {
  if (generator_of(handle).is_word_by_word()) {
    return generate_each(*handle, output, count, [](auto& state) {
      return std::is_same_v<T, float> ? curand_uniform(&state) : curand_uniform_double(&state);
    });
  }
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
  const auto finish = [=](T value) {
    value = std::fma(deviation, value, mean);
    return kIsLogarithm ? std::exp(value) : value;
  };
  demand(generator_of(handle).engine != Engine::Mt19937 || count % 2 == 0, CURAND_STATUS_LENGTH_NOT_MULTIPLE);
  if (handle->is_word_by_word()) {
    return generate_each(*handle, output, count, [=](auto& state) {
      return finish(std::is_same_v<T, float> ? curand_normal(&state) : curand_normal_double(&state));
    });
  }
  generate<2>(handle, output, count, [=](auto& state) {
    const auto [x, y] = normal_pair(state, mean);
    return std::array{finish(x), finish(y)};
  });
}

Engine engine_of(curandRngType_t type) {
  switch (type) {
    case CURAND_RNG_PSEUDO_DEFAULT:
    case CURAND_RNG_PSEUDO_XORWOW: return Engine::Xorwow;
    case CURAND_RNG_PSEUDO_PHILOX4_32_10: return Engine::Philox;
    case CURAND_RNG_PSEUDO_MRG32K3A: return Engine::Mrg;
    case CURAND_RNG_QUASI_DEFAULT:
    case CURAND_RNG_QUASI_SCRAMBLED_SOBOL32:
    case CURAND_RNG_QUASI_SOBOL32: return Engine::Sobol32;
    case CURAND_RNG_QUASI_SCRAMBLED_SOBOL64:
    case CURAND_RNG_QUASI_SOBOL64: return Engine::Sobol64;
    case CURAND_RNG_PSEUDO_MTGP32: return Engine::Mtgp32;
    case CURAND_RNG_PSEUDO_MT19937: return Engine::Mt19937;
    default: refuse(kOwnStatus | CURAND_STATUS_TYPE_ERROR);
  }
}

void warn_of_twisters() {
  static std::once_flag warned;
  std::call_once(warned, warn_of_other_numbers, "Mersenne Twisters");
}

template <bool kIsOnHost>
void create(curandGenerator_t* handle, curandRngType_t type) {
  const Engine engine = engine_of(type);
  demand(handle != nullptr, CURAND_STATUS_NOT_INITIALIZED);
  *handle = new Generator{engine, kIsOnHost,
                          type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 || type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL64};
  if ((*handle)->is_twister()) warn_of_twisters();
}

void destroy(curandGenerator_t handle) {
  if (generator_of(handle).has_memory) wait_for_device();
  delete handle;
}

void set_seed(curandGenerator_t handle, uint64_t seed) {
  demand(!generator_of(handle).is_quasi(), CURAND_STATUS_TYPE_ERROR);
  if (std::exchange(generator_of(handle).seed, seed) != seed) restart(*handle);
}

void set_offset(curandGenerator_t handle, uint64_t offset) {
  demand(!generator_of(handle).is_twister(), CURAND_STATUS_TYPE_ERROR);
  handle->offset = offset;
  handle->dealt = 0;
  restart(*handle);
}

void set_ordering(curandGenerator_t handle, curandOrdering_t ordering) {
  Generator& generator = generator_of(handle);
  if (generator.is_quasi()) return demand(ordering == CURAND_ORDERING_QUASI_DEFAULT, CURAND_STATUS_OUT_OF_RANGE);
  demand(ordering >= CURAND_ORDERING_PSEUDO_BEST && ordering <= CURAND_ORDERING_PSEUDO_DYNAMIC &&
             !(ordering == CURAND_ORDERING_PSEUDO_DYNAMIC && generator.is_on_host) &&
             !(ordering == CURAND_ORDERING_PSEUDO_SEEDED && generator.engine != Engine::Xorwow),
         CURAND_STATUS_OUT_OF_RANGE);
  if (ordering == CURAND_ORDERING_PSEUDO_SEEDED) refuse_unsupported("CURAND_ORDERING_PSEUDO_SEEDED");
  if (std::exchange(generator.ordering, ordering) != ordering) restart(generator);
}

void set_dimensions(curandGenerator_t handle, unsigned dimensions) {
  demand(generator_of(handle).is_quasi(), CURAND_STATUS_TYPE_ERROR);
  check_dimensions(dimensions);
  handle->dimensions = dimensions;
}

void get_property(libraryPropertyType property, int* value) {
  demand(property <= PATCH_LEVEL, CURAND_STATUS_OUT_OF_RANGE);
  pointee(value) = std::array{CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH}[property];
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
LOCKSTEP_EXPORT(curandSetQuasiRandomGeneratorDimensions, set_dimensions)
LOCKSTEP_EXPORT(curandGetProperty, get_property)
LOCKSTEP_EXPORT(curandGenerateSeeds, [](auto handle) { allocate(generator_of(handle)), restart(*handle); })
LOCKSTEP_EXPORT(curandGenerate, generate_words)
LOCKSTEP_EXPORT(curandGenerateUniform, generate_uniform<float>)
LOCKSTEP_EXPORT(curandGenerateUniformDouble, generate_uniform<double>)
LOCKSTEP_EXPORT(curandGenerateNormal, generate_normal<float, false>)
LOCKSTEP_EXPORT(curandGenerateNormalDouble, generate_normal<double, false>)
LOCKSTEP_EXPORT(curandGenerateLogNormal, generate_normal<float, true>)
LOCKSTEP_EXPORT(curandGenerateLogNormalDouble, generate_normal<double, true>)
LOCKSTEP_EXPORT(curandGenerateLongLong, generate_long_words)
LOCKSTEP_EXPORT(curandGeneratePoisson, generate_poisson)
