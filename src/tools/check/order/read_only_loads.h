#pragma once

#include "tools/check/kernel_facts.h"
#include "tools/check/order/block_clocks.h"
#include "tools/check/state.h"

namespace lockstep::check {

/// For an event that is a load through the read-only cache, which may give the value from before the launch. Reports
/// each of the lanes that reads what the launch has written, however well barriers order the two.
void check_read_only_loads(State& state, const BlockClocks& order, const Site& site, const abi::Event& event,
                           uint32_t lanes);

}  // namespace lockstep::check
