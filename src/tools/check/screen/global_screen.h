#pragma once

#include "tools/check/screen/block_lines.h"
#include "tools/check/screen/pages.h"
#include "tools/check/screen/screened_access.h"

namespace lockstep::check {

/// Screens one core's accesses to global memory.
///
/// A block keeps lines of its own, which show the races among its threads, and adds them to the launch's cells as it
/// ends, which shows those with other blocks. But most reads are of what the launch never writes. So until a read is
/// found not to be, it is anonymous: it goes straight to the cells, and a stretch that it has marked becomes its
/// window.
class GlobalScreen {
 public:
  GlobalScreen(Attempt& attempt, const abi::Event& event, const Moment& now)
      : attempt_(attempt), event_(event), now_(now), pages_(attempt) {}
  /// All that has been written must be in the cells, if only to be undone.
  ~GlobalScreen() { end_block(); }

  /// For an aligned run. False gives up.
  bool add(ScreenedAccess& access, abi::ScreenEvent what, const Run& run) {
    if (!run.is_within(access.bytes)) return add_elsewhere(access, what, run);
    if (access.reader != Reader::Named) return read_anonymously(access, run);
    const bool compares =
        attempt_.modes.compares_global && access.deed == Deed::Write && run.bytes <= abi::kMaxToldBytes;
    return compares ? compare_and_store(access, run) : add_to_lines(access, access.deed, run);
  }

  void end_block();

 private:
  bool add_elsewhere(ScreenedAccess& access, abi::ScreenEvent what, const Run& run);
  bool find_object(ScreenedAccess& access, abi::ScreenEvent what, const Run& run);
  bool meet_object(ScreenedAccess& access, abi::ScreenEvent what, const Run& run);
  Page& page_at(const ScreenedAccess& access, uintptr_t address);
  bool read_anonymously(ScreenedAccess& access, const Run& run);
  void seek_window(ScreenedAccess& access, const Run& run);
  bool add_to_lines(const ScreenedAccess& access, Deed deed, const Run& run);
  bool compare_and_store(const ScreenedAccess& access, const Run& run);
  bool name_reader(const ScreenedAccess& access);

  Attempt& attempt_;
  const abi::Event& event_;
  const Moment& now_;
  Pages pages_;
  BlockLines lines_;
  /// Each access's number, with the end of each object that it has used.
  std::map<std::pair<uint32_t, uintptr_t>, Visit*> known_;
};

}  // namespace lockstep::check
