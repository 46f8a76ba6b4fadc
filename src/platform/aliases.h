// Pages that appear at several addresses. Addresses are those that the program sees: see abi/zones.h.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "abi/zones.h"

namespace lockstep {

enum class Protection { None, Read, ReadAndWrite };

/// Zeros that `alias` can show elsewhere, or null. They last while this pointer or an alias does.
std::shared_ptr<std::byte> map_for_aliasing(uint64_t bytes);

/// Shows those pages in place of what is mapped in the range.
bool alias(abi::Range range, std::byte* pages);
/// Puts back pages that hold nothing.
void end_alias(abi::Range range);

void protect(abi::Range range, Protection protection);

}  // namespace lockstep
