#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <unordered_map>

namespace lockstep {

/// A vast range of zeros, given out once in pieces that lie far apart. A stray pointer then still lies nearest to the
/// piece that it came from, and a stale one never meets a new piece.
class SparseRange {
 public:
  /// Throws an Error if those addresses cannot be had.
  SparseRange(uintptr_t start, uint64_t size);

  /// The piece is aligned as a GPU aligns an allocation.
  std::optional<uintptr_t> take(uint64_t size);
  /// Frees the piece's pages, unless others still lie in them.
  void discard(uintptr_t start, uint64_t size);

  /// No two of the pieces so far, or of those and the next, share a page.
  bool keeps_pages_apart();

  bool contains(uintptr_t address) const { return start_ <= address && address < end_; }

 private:
  const uintptr_t start_, end_;
  std::mutex mutex_;
  uintptr_t next_;
  uint64_t pieces_ = 0;
  /// By the page's number. Larger pieces have their pages to themselves.
  std::unordered_map<uint64_t, unsigned> small_pieces_in_;
};

}  // namespace lockstep
