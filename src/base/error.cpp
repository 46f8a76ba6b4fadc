#include "base/error.h"

#include <cstdio>

namespace lockstep {
namespace {

const char* heading(Blame blame) {
  switch (blame) {
    case Blame::User: return "error";
    case Blame::Gap: return "not supported";
    case Blame::Bug: break;
  }
  return "internal error (a bug in Lockstep)";
}

}  // namespace

void Error::print() const { std::fprintf(stderr, "lockstep: %s: %s\n", heading(blame_), what()); }

}  // namespace lockstep
