#pragma once

#include <functional>

#include "abi/events.h"

namespace lockstep::profile {

bool is_bulk_copy(const abi::Event& event);

/// For such an event, which comes once the copy has been carried out: turns it into one request after another for its
/// global memory, as a warp would make them with 16 bytes for each lane.
void for_each_request(abi::Event& event, const std::function<void()>& visit);

}  // namespace lockstep::profile
