#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tools/check/code/flow.h"
#include "tools/check/memory/objects.h"
#include "tools/check/screen/lessons.h"
#include "tools/observe/locations.h"

namespace lockstep::check {

/// An instruction of a kernel.
struct Site {
  observe::Location location;
  const KernelFacts* kernel;
  PlaceId place;
  /// Its function's, and its position there.
  const Flow* flow;
  Position position;
  /// See reads_signal().
  bool is_signal = false;
  /// It has read in a loop that waits for other threads.
  bool waits = false;
  /// See is_guess(). Empty until that is needed.
  mutable std::optional<bool> guesses;

  /// What its last access went to, if Objects::generation is still that.
  Object* object = nullptr;
  uint64_t generation = 0;
  /// For an instruction that makes an object, or an undefined value.
  const AllocationSite* allocation_site = nullptr;
  abi::Origin origin = 0;
  /// For one that stands for any of several instructions, the lines of the others.
  std::vector<observe::Location> alternatives;

  const ptx::Instruction& instruction() const { return flow->at(position); }
};

/// What the checker works out once for a kernel.
class KernelFacts {
 public:
  struct SharedArray {
    AllocationSite allocation_site;
    uint64_t size;
    uint32_t offset;
  };

  struct LocalArray {
    const AllocationSite* allocation_site;
    /// In its thread's local memory.
    uint64_t offset;
    uint64_t size;
  };

  KernelFacts(std::shared_ptr<const ptx::Program> program, const ptx::KernelInterface& kernel);

  const std::string& name() const { return name_; }

  Site& site(uint32_t line, abi::EventKind kind) {
    return line < sites_by_line_.size() && sites_by_line_[line] ? *sites_by_line_[line] : add_site(line, kind);
  }
  observe::Location locate(uint32_t line) const { return locator_.locate(line); }
  /// The line that calls the function that its line is in, if that has been inlined.
  std::optional<observe::Location> caller_of(const Site& site) const;
  PlaceId place_for_any_of(std::vector<const Site*> sites);
  /// Null for kUnknownPlace.
  const Site* site_at(PlaceId place) const { return place < places_.size() ? places_[place] : nullptr; }

  observe::Location locate(const ptx::Instruction& instruction) const { return locator_.locate(instruction.line); }
  /// See Site::waits.
  bool has_waited(const ptx::Instruction& instruction) const {
    return instruction.line < sites_by_line_.size() && sites_by_line_[instruction.line] &&
           sites_by_line_[instruction.line]->waits;
  }

  /// It has `wgmma`, and it has that or bulk copies.
  bool has_products() const { return has_products_; }
  bool has_operations() const { return has_products_ || has_bulk_copies_; }

  /// In the order of their offsets. The last is the dynamic one, whose size the launch gives.
  const std::vector<SharedArray>& shared_arrays() const { return shared_arrays_; }

  /// The number for the top of a pointer to it. Zero, once there are too many, leaves the pointer as it is.
  uint64_t number_of(Site& declaration, uint64_t offset, uint64_t size);
  const LocalArray* local_array(uint64_t number) const {
    return number - 1 < local_arrays_.size() ? &local_arrays_[number - 1] : nullptr;
  }

  Lessons lessons;
  /// How many its launches have had, other than under the screen.
  uint64_t checked_events = 0;

 private:
  Site& add_site(uint32_t line, abi::EventKind kind);

  const std::shared_ptr<const ptx::Program> program_;
  const std::string name_;
  const observe::SiteLocator locator_;
  bool has_products_ = false, has_bulk_copies_ = false;
  std::deque<Site> sites_;
  std::vector<Site*> sites_by_line_;
  std::vector<const Site*> places_;
  std::map<std::vector<const Site*>, PlaceId> joint_places_;
  std::map<std::pair<observe::Location, abi::EventKind>, PlaceId> place_ids_;
  std::map<const ptx::Function*, Flow> flows_;
  std::vector<SharedArray> shared_arrays_;
  std::deque<AllocationSite> local_allocation_sites_;
  std::vector<LocalArray> local_arrays_;
  std::map<std::pair<const Site*, uint64_t>, uint64_t> local_numbers_;
};

}  // namespace lockstep::check
