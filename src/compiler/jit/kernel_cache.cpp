// Code is kept under a digest of the kernel's lifted IR, which has all that the kernel takes from its module. So an
// edit elsewhere in the module costs only the lifting. A second entry, under the module's text, saves that too.
#include "compiler/jit/kernel_cache.h"

#include <fmt/format.h>
#include <llvm-c/Core.h>

#include "base/disk_cache.h"
#include "compiler/jit/codegen.h"
#include "compiler/jit/pipeline.h"
#include "compiler/jit/quick/costs.h"
#include "compiler/jit/quick/deferred.h"
#include "platform/self.h"

namespace lockstep::jit {
namespace {

/// Of all that the code depends on beside the kernel.
std::string digest_choices(const abi::Variant& variant, const Settings& settings) {
  std::array<unsigned, 3> llvm{};
  LLVMGetVersion(&llvm[0], &llvm[1], &llvm[2]);
  const auto& [block, small_grid, wide_grid, exact_loads, stack_bytes, translation, aligned_arguments, cluster] =
      variant;
  const std::string choices =
      fmt::format("{} {} {} {} {}x{}x{} {} {} {} {} {} {} {} {}", fmt::join(llvm, "."), name_of(settings.isa),
                  CodeGenerator::tuning(settings.isa), name_of(settings.schedule), block.x, block.y, block.z,
                  small_grid, wide_grid, exact_loads, stack_bytes, static_cast<int>(translation), aligned_arguments,
                  fmt::join(settings.disabled, ","), static_cast<int>(settings.observation));
  const std::string_view device(reinterpret_cast<const char*>(&settings.device), sizeof settings.device);
  const abi::Dim3 blocks = cluster.value_or(abi::Dim3{0, 0, 0});
  return digest({build_id(), choices, device, fmt::format("{}x{}x{}", blocks.x, blocks.y, blocks.z)});
}

// An entry is a list of fields, each after its size. Only the build that wrote it finds it.

template <class T>
std::string_view bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <class T>
T from_bytes(std::string_view bytes) {
  T value{};
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

void store(const std::string& key, const std::vector<std::string_view>& fields) {
  std::string bytes;
  for (const std::string_view field : fields) bytes.append(bytes_of(field.size())).append(field);
  DiskCache(DiskCache::kKernels).store(key, bytes);
}

/// No fields for a miss.
std::vector<std::string> load(const std::string& key) {
  const std::string bytes = DiskCache(DiskCache::kKernels).load(key).value_or("");
  std::vector<std::string> fields;
  for (std::string_view rest = bytes; !rest.empty(); rest.remove_prefix(sizeof(size_t) + fields.back().size())) {
    fields.emplace_back(rest.substr(sizeof(size_t), from_bytes<size_t>(rest)));
  }
  return fields;
}

std::string threaded_key(const std::string& key) { return key + " threaded"; }
std::string steps_key(const std::string& key) { return key + " steps"; }

void store_code(const Compiled& code) {
  if (!code.is_threaded()) return cache_optimized(code, code.object);
  store(threaded_key(code.key),
        {bytes_of(code.traits), code.explanation, code.object, code.deferred, bytes_of(code.cost)});
}

std::optional<Compiled> load_code(const std::string& key, Tier tier, uint64_t threads) {
  std::vector<std::string> fields;
  if (tier == Tier::Auto || tier == Tier::Optimized) fields = load(key);
  const bool is_optimized = !fields.empty();
  if (!is_optimized && tier != Tier::Optimized) fields = load(threaded_key(key));
  if (fields.empty()) return std::nullopt;
  Compiled code = {.traits = from_bytes<abi::KernelTraits>(fields[0]),
                   .explanation = std::move(fields[1]),
                   .object = std::move(fields[2]),
                   .key = key};
  if (is_optimized) return code;

  code.deferred = std::move(fields[3]);
  code.cost = from_bytes<uint64_t>(fields[4]);
  if (tier != Tier::Auto) return code;
  if (const auto steps = load(steps_key(key)); !steps.empty()) code.earlier_steps = from_bytes<uint64_t>(steps[0]);
  if (code.earlier_steps >= steps_before_insisting(code.cost) || !starts_threaded(code.cost, threads)) {
    code.object = compile_deferred(std::exchange(code.deferred, {}), Form::Optimized);
    store_code(code);
  }
  return code;
}

}  // namespace

Compiled compile_cached(const ptx::Program& program, const ptx::KernelInterface& kernel, const abi::Variant& variant,
                        const Settings& settings, uint64_t threads) {
  if (!settings.use_cache || !settings.dumps.empty())
    return Pipeline(program, kernel, variant, settings).finish(threads);
  const std::string choices = digest_choices(variant, settings);
  const std::string module_key = digest({choices, program.text(), kernel.name});
  // The code's key, and then the lines.
  if (const std::vector<std::string> known = load(module_key); !known.empty()) {
    if (std::optional<Compiled> code = load_code(known.front(), settings.tier, threads)) {
      code->lines.names.assign(known.begin() + 1, known.end());
      return std::move(*code);
    }
  }

  Pipeline pipeline(program, kernel, variant, settings);
  const std::string key = digest({choices, pipeline.fingerprint()});
  std::optional<Compiled> code = load_code(key, settings.tier, threads);
  if (code) {
    code->lines = pipeline.lines();
  } else {
    code = pipeline.finish(threads);
    code->key = key;
    store_code(*code);
  }
  std::vector<std::string_view> fields = {key};
  fields.insert(fields.end(), code->lines.names.begin(), code->lines.names.end());
  store(module_key, fields);
  return std::move(*code);
}

void cache_optimized(const Compiled& threaded, std::string_view object) {
  if (!threaded.key.empty()) store(threaded.key, {bytes_of(threaded.traits), threaded.explanation, object});
}

void cache_steps(const Compiled& threaded, uint64_t steps) {
  if (!threaded.key.empty()) store(steps_key(threaded.key), {bytes_of(steps)});
}

}  // namespace lockstep::jit
