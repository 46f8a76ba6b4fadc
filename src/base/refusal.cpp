#include "base/refusal.h"

#include <mutex>
#include <set>
#include <string>

#include "base/error.h"
#include "base/immortal.h"

namespace lockstep {
namespace {

struct Reported {
  std::mutex mutex;
  std::set<std::string> features;
};

}  // namespace

void refuse(int code) { throw Refusal{code}; }

void refuse_unsupported(std::string_view feature) {
  auto& reported = immortal<Reported>();
  const std::scoped_lock lock(reported.mutex);
  if (reported.features.emplace(feature).second) {
    Error(Blame::Gap, fmt::format("{} (see docs/compatibility.md)", feature)).print();
  }
  refuse(Refusal::kNotSupported);
}

}  // namespace lockstep
