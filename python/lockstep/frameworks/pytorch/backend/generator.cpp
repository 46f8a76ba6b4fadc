// A generator's state is a seed and an offset, as on a GPU. Its numbers are the CPU's.
#include <ATen/CPUGeneratorImpl.h>
#include <ATen/EmptyTensor.h>

#include <array>
#include <cstring>
#include <random>

#include "backend.h"

namespace lockstep::pytorch {
namespace {

class Generator final : public c10::GeneratorImpl {
 public:
  /// A GPU's offsets are multiples of this.
  static constexpr uint64_t kStep = 4;

  explicit Generator(c10::DeviceIndex device)
      : GeneratorImpl({c10::kCUDA, device}, c10::DispatchKeySet(c10::DispatchKey::CUDA)) {}

  uint64_t current_seed() const override { return state_.seed; }
  void set_current_seed(uint64_t seed) override { state_ = {seed, 0}; }

  uint64_t seed() override {
    set_current_seed(c10::detail::getNonDeterministicRandom(/*is_cuda=*/true));
    return state_.seed;
  }

  uint64_t get_offset() const override { return state_.offset; }

  void set_offset(uint64_t offset) override {
    TORCH_CHECK(offset % kStep == 0, "offset must be a multiple of 4");
    state_.offset = offset;
  }

  c10::intrusive_ptr<c10::TensorImpl> get_state() const override {
    const at::TensorBase bytes = at::detail::empty_cpu({sizeof state_}, c10::kByte);
    std::memcpy(bytes.mutable_data_ptr(), &state_, sizeof state_);
    return bytes.getIntrusivePtr();
  }

  void set_state(const c10::TensorImpl& bytes) override {
    at::detail::check_rng_state(bytes);
    TORCH_CHECK(bytes.numel() == sizeof state_, "RNG state is wrong size");
    std::memcpy(&state_, bytes.data(), sizeof state_);
  }

 private:
  GeneratorImpl* clone_impl() const override {
    auto* const copy = new Generator(device().index());
    copy->state_ = state_;
    return copy;
  }

  struct {
    uint64_t seed = c10::default_rng_seed_val, offset = 0;
  } state_;
};

std::vector<at::Generator>& default_generators() {
  // It outlives the interpreter, which may own them too.
  static auto& all = *[] {
    auto* const made = new std::vector<at::Generator>;
    while (std::ssize(*made) < c10::cuda::device_count()) made->emplace_back(new_generator(made->size())).seed();
    return made;
  }();
  return all;
}

}  // namespace

at::Generator new_generator(c10::DeviceIndex device) { return at::make_generator<Generator>(device); }

const at::Generator& default_generator(c10::DeviceIndex device) {
  return default_generators().at(device == -1 ? c10::cuda::current_device() : device);
}

at::Generator draw_from(const at::Generator& generator) {
  TORCH_CHECK(generator.device().is_cuda(), "Expected a 'cuda' device type for generator but found '",
              generator.device().type(), "'");
  c10::GeneratorImpl& state = *generator.unsafeGetGeneratorImpl();
  const std::scoped_lock lock(state.mutex_);
  const uint64_t seed = state.current_seed(), offset = state.get_offset();
  state.set_offset(offset + Generator::kStep);

  // The CPU's seeds have only 32 bits that count, so draws would soon repeat. This fills its whole state.
  const at::Generator drawn = at::detail::createCPUGenerator();
  at::mt19937 engine;
  at::mt19937_data_pod data = engine.data();
  std::seed_seq{seed, seed >> 32, offset, offset >> 32}.generate(data.state_.begin(), data.state_.end());
  engine.set_data(data);
  drawn.get<at::CPUGeneratorImpl>()->set_engine(engine);
  return drawn;
}

}  // namespace lockstep::pytorch

namespace at::cuda::detail {
[[gnu::visibility("default")]] const Generator& getDefaultCUDAGenerator(DeviceIndex device) {
  return lockstep::pytorch::default_generator(device);
}
}  // namespace at::cuda::detail

/// A CPU build's Python cannot wrap a generator of ours, so it makes them.
LOCKSTEP_FOR_PYTHON void lockstep_make_default(c10::GeneratorImpl* generator) {
  lockstep::pytorch::default_generators()[generator->device().index()] =
      at::Generator(c10::intrusive_ptr<c10::GeneratorImpl>::reclaim_copy(generator));
}
