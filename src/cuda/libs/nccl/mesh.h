// One rank's connections to the others. Threads and processes are connected alike.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "platform/local_socket.h"

namespace lockstep::libs::nccl {

/// Messages keep their order within a channel, and the channels do not hold each other up.
enum class Channel : uint8_t { Setup, Collective, Direct };

/// What both ends must agree on.
struct Label {
  bool operator==(const Label&) const = default;

  std::array<char, 64> call{};
  uint64_t bytes = 0;
};

struct Message {
  int peer;
  Channel channel;
  bool is_outgoing;
  Label label;
  std::byte* data;
};

/// The two ends are not doing the same.
struct Mismatch {
  int peer;
  Label ours, theirs;
};

/// What fails throws std::system_error. So that one thread can serve several ranks, it takes each of the three steps
/// for all of them before the next.
class Mesh {
 public:
  /// False if another has that name and rank.
  bool listen(std::string name, int rank, int size);
  void connect();
  /// Throws a Mismatch if a rank was given another size.
  void accept();

  /// Moves them all at once. A long message is not sent until it is being received. May throw a Mismatch.
  void exchange(const std::vector<Message>& messages) const;
  void shut_down() const;

  const std::string& name() const { return name_; }
  int rank() const { return rank_; }
  int size() const { return size_; }

 private:
  static constexpr size_t kChannels = 3;

  size_t place_of(int peer, Channel channel) const { return peer * kChannels + static_cast<size_t>(channel); }

  std::string name_;
  int rank_ = 0, size_ = 0;
  LocalSocket listener_;
  std::vector<LocalSocket> sockets_;
};

}  // namespace lockstep::libs::nccl
