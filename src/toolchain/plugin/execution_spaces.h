#pragma once

namespace clang {
class Sema;
}

namespace lockstep::plugin {

/// From now on, a function's declarations need not agree on `__host__` and `__device__`, nor a specialisation with its
/// template. To clang they would be different functions. This leaves open a `#pragma clang attribute` that has no
/// location, and the caller must forgive that.
void merge_execution_spaces(clang::Sema& sema);

}  // namespace lockstep::plugin
