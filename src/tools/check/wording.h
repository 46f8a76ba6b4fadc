// Puts what the checker knows into words.
#pragma once

#include <string>

#include "tools/check/kernel_facts.h"
#include "tools/check/state.h"

namespace lockstep::check {

inline constexpr const char* kFreedTooEarly = "it is freed too early; move the free after its last use";

/// "1 byte", "4 bytes"
std::string counted(uint64_t count, std::string_view noun);

/// "shared array 'tile'", "a device allocation"
std::string name_of(const AllocationSite& allocation_site);

/// "element 55 of 55 in shared array 'tile'", or in bytes where the access is no whole element.
std::string position_in(const AllocationSite& allocation_site, uint64_t size, int64_t offset, unsigned element_bytes);

/// "4x3"
std::string shape_of(const abi::Dim3& shape);

/// What one thread of a task did at a site.
Note thread_note(const Task& task, const Site* site, uint64_t block, uint32_t thread, std::string label);
Note host_note(State& state, StackId stack, std::string label);
/// The launch, the copy or the fill itself.
Note task_note(State& state, const Task& task);
/// Whoever made a record, or a transfer at its epoch.
Note record_note(State& state, Record record);

/// Adds "allocated here" or the like, if the place is known.
void add_allocation_site_note(State& state, Finding& finding, const AllocationSite& allocation_site, uint64_t size);
void add_freer_note(State& state, Finding& finding, const Object& object);

Finding describe_invalid_free(State& state, uintptr_t address, Note call);

/// For an undefined value that has come to `use`. `deed` continues "an uninitialised value ...".
Finding describe_undefined(State& state, const UndefinedSource& source, std::string_view deed, Note use);

}  // namespace lockstep::check
