// How the code behind a CUDA function gives up: it throws the error code, and the entry point returns it.
#pragma once

#include <new>
#include <string_view>
#include <system_error>
#include <type_traits>

namespace lockstep {

/// The driver and runtime APIs number their errors alike, so one type carries both.
struct Refusal {
  enum Common { kSuccess = 0, kInvalidValue = 1, kOutOfMemory = 2, kOperatingSystem = 304, kNotSupported = 801 };

  int code;
};

[[noreturn]] void refuse(int code);

/// Also names the feature on stderr, the first time only.
[[noreturn]] void refuse_unsupported(std::string_view feature);

inline void require(bool condition, int code = Refusal::kInvalidValue) {
  if (!condition) refuse(code);
}

inline void require_success(int code) { require(code == Refusal::kSuccess, code); }

/// What the caller's pointer points to. Refuses a null one.
template <class T>
T& pointee(T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

/// Runs a body that returns a code or nothing, and gives the code of whatever stopped it.
template <class Code, class Body>
Code code_of(const Body& body) {
  try {
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
      return static_cast<Code>(Refusal::kSuccess);
    } else {
      return static_cast<Code>(body());
    }
  } catch (const Refusal& refusal) {
    return static_cast<Code>(refusal.code);
  } catch (const std::bad_alloc&) {
    return static_cast<Code>(Refusal::kOutOfMemory);
  } catch (const std::system_error&) {
    return static_cast<Code>(Refusal::kOperatingSystem);
  }
}

}  // namespace lockstep
