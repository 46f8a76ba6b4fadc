// A screen tries to show, quickly and on all cores, that a launch would give its checker no finding. The kernel makes
// its own accesses, each after telling of it. At the first doubt all is undone, and the checker runs the launch.
#pragma once

#include <cstdint>
#include <string>

#include "abi/events.h"

namespace lockstep::abi {

/// Each says what Event::address holds.
enum class ScreenKind : uint8_t {
  Load,            ///< A generic address.
  Store,           ///< Likewise. Event::rows has the value, if that is of at most kMaxToldBytes.
  Reduction,       ///< Likewise, of an atomic whose order among its like leaves no trace.
  CompareAndSwap,  ///< Likewise.
  Atomic,          ///< Likewise, of any other.
  Texture,         ///< The handle of a texture or a surface. It counts as an access of one byte.
  Texel,           ///< An address in the site's texture. Likewise, as only that texture knows the size.
  Barrier,         ///< Nothing. The lanes have just passed it.
  WarpOperation,   ///< Its members.
  SyncWarp,        ///< Likewise.

  // Nothing. These are doubts.
  Undefined,    ///< A value that may be undefined is used or stored.
  BadAddress,   ///< An address is misaligned, or outside its local array, or that array's scope has ended.
  Unsupported,  ///< Only the checker can follow this operation, or it could not be undone.
};

inline constexpr unsigned kMaxToldBytes = 8;
/// The accesses with lower numbers have a window: see BlockContext::windows.
inline constexpr unsigned kWindows = 1024;

/// What is known at compile time. It travels as one integer.
struct ScreenEvent {
  /// The instruction's line in the PTX.
  uint64_t site : 32;
  ScreenKind kind : 4;
  uint64_t bytes : 6 = 0;
  Strength strength : 2 = Strength::Weak;
  /// See Semantics.
  uint64_t read_only : 1 = 0;
  /// The kernel's accesses are numbered from 0.
  uint64_t number : 19 = 0;
};

class BlockScreen : public BlockObserver {
 public:
  /// False gives up. `bends` has each lane whose distance from the lane before is not the one before that. Of `event`,
  /// only what ScreenKind names is filled in.
  virtual bool tell(ScreenEvent what, uint32_t warp, uint32_t lanes, uint32_t bends) = 0;

 private:
  void observe() final {}
};

/// Its `watch` gives BlockScreens.
class LaunchScreen : public LaunchObserver {
 public:
  enum class Verdict {
    Clean,
    /// It has learnt something of the kernel, and can do better.
    Again,
    Doubtful,
  };

  /// Around each attempt, on the launch's own thread. Unless that is clean, `end` puts memory back as it was.
  virtual void begin() = 0;
  virtual Verdict end(bool has_finished) = 0;

  /// Why the last attempt was doubtful.
  virtual std::string doubt() const = 0;
};

/// void (BlockScreen*, ScreenEvent, uint32_t warp, uint32_t lanes, uint32_t bends)
inline constexpr const char* kScreenSymbol = "lockstep_screen";

}  // namespace lockstep::abi
