// What a GPU would execute of a kernel. Its compiler unrolls loops, folds addresses, merges loads, predicates short
// branches and keeps arrays in registers, so this differs from our PTX. It keeps the PTX's stretches, which events
// name.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "compiler/ptx/program.h"
#include "compiler/ptx/syntax.h"
#include "gpu/time/operation.h"

namespace lockstep::profile {

/// What stands for one PTX instruction, or for something that the compiler adds to it.
struct Step {
  enum class Role : uint8_t {
    Plain,
    /// Nothing overlaps with it, or is moved across it.
    Halt,
    Load,
    /// Or an atomic. No load that it may touch is moved before it.
    Store,
    AsynchronousCopy,
    CommitCopies,
    AwaitCopies,
  };

  gpu::Operation operation;
  Role role = Role::Plain;
  /// For each time that the PTX runs. One in four trips of an unrolled loop, say, makes a quarter.
  float count = 1;
  /// How many of the operation's latencies pass until its result is there.
  float latencies = 1;
  /// A jump is taken once in so many times, or never with 0. Of AwaitCopies, the groups that may remain.
  uint32_t period = 1;
  /// The instruction's line in the PTX.
  uint32_t site = 0;
  uint32_t stretch = 0, phase = 0;
  /// In MachineCode::registers, first those that it writes.
  uint32_t first_register = 0;
  uint16_t writes = 0, reads = 0;

  // Of an access.
  /// It is one with its neighbours, of so many bytes in all. Or 0.
  uint8_t merged_bytes = 0;
  bool is_read_only = false, bypasses_l1 = false, is_gather = false, is_bulk = false;
  /// Of an atomic: lanes with the same address take one turn.
  bool combines_lanes = false;
  bool adds_reals = false;
  /// Accesses with the same base, unless that is 0, are known not to overlap.
  uint32_t base = 0;
  /// Of local memory, which events do not show: the words of each lane, and the places among which lanes choose.
  uint16_t local_words = 0, local_choices = 1;
};

struct MachineStretch {
  /// In MachineCode::steps.
  uint32_t first = 0, end = 0;
  /// Its instructions take their issue slots whenever that stretch runs, even if no lane comes here.
  uint32_t predicated_by = ptx::kNone;
};

class MachineCode {
 public:
  MachineCode(const ptx::Program& program, const ptx::KernelInterface& kernel);

  /// What an event's site names, or kNone.
  uint32_t stretch_at(uint32_t site) const { return place_of(site).stretch; }
  uint32_t access_at(uint32_t site) const { return place_of(site).access; }

  std::span<const uint32_t> writes(const Step& step) const {
    return {registers.data() + step.first_register, step.writes};
  }
  std::span<const uint32_t> reads(const Step& step) const {
    return {registers.data() + step.first_register + step.writes, step.reads};
  }

  std::vector<Step> steps;
  std::vector<MachineStretch> stretches;
  std::vector<uint32_t> registers;
  uint32_t register_count = 0, phases = 1;
  /// Of each thread.
  uint32_t local_bytes = 0;

 private:
  struct Place {
    uint32_t stretch = ptx::kNone, access = ptx::kNone;
  };

  Place place_of(uint32_t site) const {
    return site - first_site_ < places_.size() ? places_[site - first_site_] : Place{};
  }
  /// Gives the first of its steps.
  uint32_t add(const ptx::Module& module, const ptx::Function& function, uint32_t phase);
  void index_sites();

  uint32_t first_site_ = 0;
  std::vector<Place> places_;
};

}  // namespace lockstep::profile
