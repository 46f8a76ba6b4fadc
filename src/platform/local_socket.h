// Streams of bytes between one user's processes on this machine. Their names are no files, and go with their listeners.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <utility>

namespace lockstep {

/// What fails throws std::system_error.
class LocalSocket {
 public:
  LocalSocket() = default;
  LocalSocket(LocalSocket&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  LocalSocket& operator=(LocalSocket&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~LocalSocket();

  /// None if the name is taken.
  static std::optional<LocalSocket> listen(std::string_view name);
  /// None if nobody listens yet. It does not wait to be accepted.
  static std::optional<LocalSocket> connect(std::string_view name);
  LocalSocket accept() const;

  /// They move what they can without waiting, and return how much. It is an error if the other end has gone.
  size_t send(std::span<const std::byte> bytes) const;
  size_t receive(std::span<std::byte> bytes) const;

  /// Makes both ends fail from now on, and wakes whoever waits for them.
  void shut_down() const;

  struct Wish {
    const LocalSocket* socket;
    bool is_to_send;
  };
  /// Until one of them may get on.
  static void wait_for_any(std::span<const Wish> wishes);

 private:
  explicit LocalSocket(int descriptor);
  bool is_own_users() const;

  int descriptor_ = -1;
};

}  // namespace lockstep
