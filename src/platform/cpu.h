// All that Lockstep assumes about particular CPUs.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace lockstep {

/// A kind of CPU that kernels are compiled for.
enum class Isa { Avx512, Avx2, Baseline, Neon, NeonLse };

/// What widening needs to know of a CPU.
struct VectorUnit {
  unsigned bits = 128;
  unsigned registers = 16;
  /// Masks have registers of their own, and apply to any element size at no cost.
  bool mask_registers = false;
  /// Masked loads and stores, gathers and per-lane shifts of 32- and 64-bit elements.
  bool gathers = false;
  /// The intrinsic that permutes a register of 32-bit elements by a register of indices, if there is one.
  const char* permute = nullptr;
  /// Else those that look up bytes in one to four registers, and give 0 beyond them. Each name ends in that number.
  const char* byte_table = nullptr;
  /// Other cores may see its loads and stores in any order, and its vector accesses in pieces.
  bool is_weakly_ordered = false;

  bool can_permute() const { return permute || byte_table; }
  unsigned lanes(unsigned element_bits = 32) const { return bits / element_bits; }
};

struct IsaFacts {
  Isa isa;
  /// As LOCKSTEP_ISA spells it.
  std::string_view name;
  // In LLVM's terms.
  const char* triple;
  const char* cpu;
  const char* features;
  VectorUnit unit;
  /// It has a fused multiply-add, and a mode that flushes subnormal numbers just as `.ftz` does.
  bool can_flush = false;
};

const IsaFacts& facts_of(Isa isa);
inline std::string_view name_of(Isa isa) { return facts_of(isa).name; }
inline unsigned vector_bits(Isa isa) { return facts_of(isa).unit.bits; }

/// The kinds that this CPU can run, widest first.
std::vector<Isa> host_isas();

/// Where the thread was when it got a signal, given the handler's third argument.
uintptr_t interrupted_at(const void* signal_context);

/// Tells the core that the thread is spinning.
void spin_pause();

/// Comes between reading the address of code that another thread has just written, and calling it.
void fetch_new_code();

/// Rounds to nearest and keeps subnormals, or flushes them, while it lasts, whatever the program has chosen for itself.
class DefaultFloatingPoint {
 public:
  explicit DefaultFloatingPoint(bool flushes = false);
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  ~DefaultFloatingPoint();

 private:
  uint64_t saved_;
};

}  // namespace lockstep
