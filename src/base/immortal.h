#pragma once

namespace lockstep {

/// The process's one T, which is never destroyed: kernels and users' static destructors may outlast `main`.
template <class T>
T& immortal() {
  static T& object = *new T;
  return object;
}

}  // namespace lockstep
