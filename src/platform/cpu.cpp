#include "platform/cpu.h"

#include <sys/auxv.h>
#include <ucontext.h>

#include <algorithm>
#include <array>

namespace lockstep {
namespace {

constexpr const char* kX86 = "x86_64-unknown-linux-gnu";
constexpr const char* kArm = "aarch64-unknown-linux-gnu";
constexpr VectorUnit kNeon = {.registers = 32, .byte_table = "llvm.aarch64.neon.tbl", .is_weakly_ordered = true};

// Where LLVM thinks gathers slow it expands each into a branch per lane, which is no faster and takes seconds to
// compile. `inc` on memory takes one step more than `add`.
constexpr auto kIsas = std::to_array<IsaFacts>({
    {Isa::Avx512,
     "avx512",
     kX86,
     "x86-64-v4",
     "+fast-gather,+slow-incdec,-prefer-256-bit",
     {.bits = 512,
      .registers = 32,
      .mask_registers = true,
      .gathers = true,
      .permute = "llvm.x86.avx512.permvar.si.512"},
     /*can_flush=*/true},
    {Isa::Avx2,
     "avx2",
     kX86,
     "x86-64-v3",
     "+fast-gather,+slow-incdec",
     {.bits = 256, .gathers = true, .permute = "llvm.x86.avx2.permd"},
     /*can_flush=*/true},
    {Isa::Baseline, "x86-64", kX86, "x86-64", "", {}},
    // Arm's flushing mode decides before it rounds, and `.ftz` after.
    {Isa::NeonLse, "neon-lse", kArm, "generic", "+neon,+lse", kNeon},
    {Isa::Neon, "neon", kArm, "generic", "+neon", kNeon},
});

#if defined(__x86_64__)
constexpr uint64_t kDefaultMode = 0x1f80, kFlushing = 0x8040;
uint64_t floating_point_mode() { return __builtin_ia32_stmxcsr(); }
void set_floating_point_mode(uint64_t mode) { __builtin_ia32_ldmxcsr(mode); }
#elif defined(__aarch64__)
constexpr uint64_t kDefaultMode = 0, kFlushing = 1 << 24;
uint64_t floating_point_mode() { return __builtin_arm_rsr64("fpcr"); }
void set_floating_point_mode(uint64_t mode) { __builtin_arm_wsr64("fpcr", mode); }
#else
#error "Lockstep runs on x86-64 and AArch64"
#endif

}  // namespace

const IsaFacts& facts_of(Isa isa) { return *std::ranges::find(kIsas, isa, &IsaFacts::isa); }

#if defined(__x86_64__)
std::vector<Isa> host_isas() {
  __builtin_cpu_init();
  std::vector<Isa> isas;
  if (__builtin_cpu_supports("x86-64-v4")) isas.push_back(Isa::Avx512);
  if (__builtin_cpu_supports("x86-64-v3")) isas.push_back(Isa::Avx2);
  isas.push_back(Isa::Baseline);
  return isas;
}

uintptr_t interrupted_at(const void* signal_context) {
  return static_cast<const ucontext_t*>(signal_context)->uc_mcontext.gregs[REG_RIP];
}

void spin_pause() { __builtin_ia32_pause(); }

void fetch_new_code() {}
#else
std::vector<Isa> host_isas() {
  if (getauxval(AT_HWCAP) & HWCAP_ATOMICS) return {Isa::NeonLse, Isa::Neon};
  return {Isa::Neon};
}

uintptr_t interrupted_at(const void* signal_context) {
  return static_cast<const ucontext_t*>(signal_context)->uc_mcontext.pc;
}

// `yield` takes no time on a core that has one thread.
void spin_pause() { __asm__ volatile("isb"); }

// LLVM has cleaned the caches, but each core must drop what it had fetched before it read the address.
void fetch_new_code() { __asm__ volatile("dsb ishld\nisb" ::: "memory"); }
#endif

DefaultFloatingPoint::DefaultFloatingPoint(bool flushes) : saved_(floating_point_mode()) {
  set_floating_point_mode(kDefaultMode | (flushes ? kFlushing : 0));
}

DefaultFloatingPoint::~DefaultFloatingPoint() { set_floating_point_mode(saved_); }

}  // namespace lockstep
