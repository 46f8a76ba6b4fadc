// Memory that other processes of the same user can map.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "abi/zones.h"

namespace lockstep {

/// A file in memory. Its pages start as zeros, and last while any process has them open or mapped. Failures of the
/// system throw std::system_error.
class SharedFile {
 public:
  /// What its maker says of it to whoever opens it.
  struct Label {
    uint32_t kind = 0;
    int32_t device = 0;
  };

  /// Leads another process to it, for as long as this one has it open.
  struct Name {
    int32_t process = 0, descriptor = 0;
    uint64_t serial = 0;

    auto operator<=>(const Name&) const = default;
    bool is_own() const;
  };

  static std::shared_ptr<SharedFile> create(uint64_t bytes, Label label);
  /// These give null for what is no such file. The caller keeps its descriptor.
  static std::shared_ptr<SharedFile> from_descriptor(int descriptor);
  static std::shared_ptr<SharedFile> from_name(const Name& name);

  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;
  ~SharedFile();

  uint64_t size() const { return trailer_.bytes; }
  const Label& label() const { return trailer_.label; }
  Name name() const;
  /// For the caller to close.
  int new_descriptor() const;

  std::shared_ptr<std::byte> map() const;

  // The addresses of these are whole pages, as the program sees them: see abi/zones.h.
  /// Shows the file from that offset on, in place of what is mapped there.
  void map_at(abi::Range pages, uint64_t offset) const;
  /// Likewise from its start, once it holds what they held. Nothing may write them meanwhile.
  void take_over(abi::Range pages) const;

 private:
  /// It follows the contents.
  struct Trailer {
    uint64_t magic, serial, bytes;
    Label label;
  };

  explicit SharedFile(int descriptor);

  const int descriptor_;
  Trailer trailer_{};
};

}  // namespace lockstep
