// Reports an address that a kernel must not use.
#pragma once

#include "tools/check/kernel_facts.h"
#include "tools/check/order/block_clocks.h"
#include "tools/check/state.h"

namespace lockstep::check {

struct BadAccess {
  State& state;
  const BlockClocks& order;
  const Site& site;
  uint32_t thread;
  abi::EventType type;
  uintptr_t address;

  void report_out_of_bounds(const AllocationSite& allocation_site, uintptr_t start, uint64_t size) const;
  void report_use_after_free(const Object& object) const;
  /// The address is the index.
  void report_subscript(uint64_t length) const;
  void report_expired(const AllocationSite& allocation_site, uint64_t size, const Site& end) const;
  void report_bad_texture() const;
  void report_invalid_pointer() const;
  /// There are no blocks if the launch has no clusters.
  void report_absent_block(uint32_t rank, uint32_t blocks) const;
  void report_other_block() const;
  void report_foreign_device(const Object& object) const;
  void report_read_only(const Object& object) const;
  void report_misaligned(unsigned alignment) const;

 private:
  const Task& task() const { return state.order.task(order.actor().task); }
  Finding start_finding(Kind kind, std::string_view target, std::string cause) const;
  std::string cause_of_overrun(const AllocationSite& allocation_site, int64_t offset, uint64_t size) const;
};

}  // namespace lockstep::check
