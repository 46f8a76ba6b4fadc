#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "abi/memory.h"
#include "base/error.h"
#include "compiler/jit/code.h"
#include "generator/harness/parties.h"
#include "generator/kernels/test_case.h"
#include "launch/launch.h"

namespace lockstep::generator {
namespace {

/// Bytes with readable padding on each side, between pages that cannot be touched.
class Buffer {
 public:
  Buffer(const std::string& contents, size_t padding) : size_(contents.size()), padding_(padding) {
    const size_t page = sysconf(_SC_PAGESIZE);
    const size_t readable_bytes = (size_ + 2 * padding + page - 1) / page * page;
    mapping_bytes_ = readable_bytes + 2 * page;
    mapping_ = mmap(nullptr, mapping_bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping_ == MAP_FAILED) fail(Blame::User, "no memory for a buffer of {} bytes", size_);
    readable_ = {static_cast<char*>(mapping_) + page, readable_bytes};
    mprotect(readable_.data(), readable_.size(), PROT_READ | PROT_WRITE);
    std::ranges::fill(readable_, kGuardByte);
    std::ranges::copy(contents, data());
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { munmap(mapping_, mapping_bytes_); }

  char* data() const { return readable_.data() + padding_; }
  std::string_view contents() const { return {data(), size_}; }

  bool padding_is_intact() const {
    const auto is_guard = [](char byte) { return byte == kGuardByte; };
    return std::ranges::all_of(readable_.first(padding_), is_guard) &&
           std::ranges::all_of(readable_.subspan(padding_ + size_), is_guard);
  }

 private:
  static constexpr char kGuardByte = 0x5a;

  size_t size_;
  size_t padding_;
  void* mapping_;
  size_t mapping_bytes_;
  std::span<char> readable_;
};

std::vector<std::byte> arguments(const Buffer& input, const Buffer& output, const Setup& setup) {
  const char* addresses[] = {input.data(), output.data()};
  const std::span<const std::byte> head = std::as_bytes(std::span(addresses));
  const std::span<const std::byte> tail = std::as_bytes(std::span(setup.numbers));
  std::vector<std::byte> bytes(head.begin(), head.end());
  bytes.insert(bytes.end(), tail.begin(), tail.end());
  return bytes;
}

}  // namespace

Outcome run_on_cpu(const std::string& ptx, abi::Schedule schedule, Isa isa) {
  const Setup setup = parse_setup(ptx);
  const auto program = std::make_shared<const ptx::Program>(ptx);
  const ptx::KernelInterface* interface = program->find_kernel(kKernelName);
  if (interface == nullptr) fail(Blame::User, "the case has no kernel named '{}'", kKernelName);

  const size_t padding = setup.exact_loads ? 0 : abi::kReadablePadding;
  const std::string input_bytes = initial_input(setup);
  const Buffer input(input_bytes, padding);
  const Buffer output(initial_output(setup), padding);
  const Buffer variables(std::string(program->data_bytes(), '\0'), abi::kReadablePadding);
  const launch::Request request = {.grid = setup.grid,
                                   .block = setup.block,
                                   .dynamic_shared_bytes = setup.dynamic_shared_bytes,
                                   .arguments = arguments(input, output, setup),
                                   .data = reinterpret_cast<std::byte*>(variables.data()),
                                   .exact_loads = setup.exact_loads};
  if (request.arguments.size() != interface->parameter_bytes) {
    fail(Blame::User, "the case's numbers do not match its kernel's parameters");
  }
  program->initialize_data(request.data);

  // The environment's switches for dumps and for leaving out optimisations help to study a failure.
  jit::Settings settings = jit::Settings::from_environment();
  settings.schedule = schedule;
  settings.isa = isa;
  settings.use_cache = false;
  const auto kernel = std::make_shared<launch::Kernel>(program, *interface, settings);
  if (const std::optional<launch::Fault> fault = launch::Launch(kernel, request).run()) {
    return {Ending::Fault, fault->message};
  }
  if (input.contents() != input_bytes || !input.padding_is_intact() || !output.padding_is_intact()) {
    return {Ending::StrayWrite, "a byte outside the output changed"};
  }
  return {kernel->code_for(request).schedule() == schedule ? Ending::Finished : Ending::HandedOver,
          std::string(output.contents())};
}

}  // namespace lockstep::generator
