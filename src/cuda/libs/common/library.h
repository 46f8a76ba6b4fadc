// What the entry points of cuBLAS and the other libraries are made of.
#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

#include "abi/library_call.h"
#include "abi/zones.h"
#include "base/refusal.h"
#include "platform/forwarding.h"

namespace lockstep::libs {

using abi::LibraryDevice;
using abi::Region;

/// Each library defines this.
struct Library {
  /// The vendor's library that has the function, or null if that is not installed.
  static void* open_vendors(std::string_view function);
  /// The library's own status for a code of the runtime's, or for one of its own.
  static int status_for(int code);
};

/// Marks a status as the library's own, where a Refusal would otherwise hold one of the runtime's.
inline constexpr int kOwnStatus = 1 << 16;
/// The same for a status that tells of no mistake, so that a checker does not report it.
inline constexpr int kAnswer = 1 << 17;

inline void demand(bool condition, int status) { require(condition, kOwnStatus | status); }

/// Names the function and the reason on stderr.
void complain(std::string_view reason);

inline void demand(bool condition, int status, std::string_view reason) {
  if (!condition) complain(reason);
  demand(condition, status);
}

/// Ends work on a stream as a kernel's bad access would.
[[noreturn]] void fault(const char* function, std::string_view reason);

inline thread_local const char* current_function = "";

/// For the calls in which NVIDIA's libraries free device memory, and so wait for every stream.
cudaError_t wait_for_device();

/// Runs the body of a function of the API, tells a checker if it refuses, and returns the library's status.
int run_call(const char* name, void (*body)(const void*), const void* context);

/// The status of a function that NVIDIA's library would have run, were that installed.
int lacks_vendors(const char* name);
/// The status of a function that Lockstep does not implement.
int lacks_function(const char* name);

/// Ours if the program runs on the CPU. Otherwise the vendor's, or `missing`.
const void* choose_function(std::string_view name, const void* ours, const void* missing);

void submit(cudaStream_t stream, double cost, std::function<void(LibraryDevice&)> run);

/// Runs a body for each index below a count.
using ForEach = std::function<void(size_t, const std::function<void(size_t)>&)>;

inline void in_order(size_t count, const std::function<void(size_t)>& body) {
  for (size_t index = 0; index < count; ++index) body(index);
}

inline ForEach on_threads(LibraryDevice& device) { return std::bind_front(&LibraryDevice::for_each, &device); }

/// A library's routines are host code, so they are given the host's pointers to device memory. Where one must treat a
/// pointer as the program's, or finds one in memory, it calls abi::visible or abi::backing itself.
template <class T>
T for_host(T argument) {
  if constexpr (std::is_pointer_v<T>) return abi::backing(argument);
  return argument;
}

template <class Signature>
struct Entry;

template <class Status, class... Parameters>
struct Entry<Status (*)(Parameters...)> {
  template <class Name, class Body>
  static const void* choose(Name, Body) {
    Status (*const ours)(Parameters...) = [](Parameters... arguments) {
      const auto body = [&] { Body()(lockstep::libs::for_host(arguments)...); };
      return static_cast<Status>(
          run_call(Name()(), [](const void* context) { (*static_cast<decltype(&body)>(context))(); }, &body));
    };
    int (*const missing)() = [] { return lacks_vendors(Name()()); };
    return choose_function(Name()(), reinterpret_cast<const void*>(ours), reinterpret_cast<const void*>(missing));
  }
};

}  // namespace lockstep::libs

/// Defines a function of the API by a body that takes its arguments, and refuses by throwing.
#define LOCKSTEP_EXPORT(name, ...)                                                        \
  LOCKSTEP_FORWARD(name, /* NOLINT(bugprone-throwing-static-initialization) */            \
                   lockstep::libs::Entry<decltype(&::name)>::choose([] { return #name; }, \
                                                                    [](auto... all) { (__VA_ARGS__)(all...); }))

/// Defines a function that returns no status, and cannot refuse.
#define LOCKSTEP_EXPORT_PLAIN(name, ...)                                                              \
  LOCKSTEP_FORWARD(name, /* NOLINT(bugprone-throwing-static-initialization) */                        \
                   lockstep::libs::choose_function(#name, reinterpret_cast<const void*>(__VA_ARGS__), \
                                                   reinterpret_cast<const void*>(__VA_ARGS__)))

/// Defines a function that refuses by name, unless the program runs on a GPU. It is given a row of a header's table.
#define LOCKSTEP_EXPORT_UNSUPPORTED(name, ...)                                 \
  static int refuse_##name() { return lockstep::libs::lacks_function(#name); } \
  LOCKSTEP_EXPORT_PLAIN(name, refuse_##name)
