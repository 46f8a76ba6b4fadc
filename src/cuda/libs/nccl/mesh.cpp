#include "cuda/libs/nccl/mesh.h"

#include <fmt/format.h>

#include <chrono>
#include <deque>
#include <map>
#include <thread>

namespace lockstep::libs::nccl {
namespace {

struct Greeting {
  int rank, size, channel;
};

std::string address_of(std::string_view name, int rank) { return fmt::format("lockstep-nccl-{}-{}", name, rank); }

void move_all(const LocalSocket& socket, bool is_to_send, std::span<std::byte> rest) {
  while (!(rest = rest.subspan(is_to_send ? socket.send(rest) : socket.receive(rest))).empty())
    LocalSocket::wait_for_any(std::array{LocalSocket::Wish{&socket, is_to_send}});
}

/// The messages that go one way through a socket.
struct Lane {
  /// Until it would have to wait. Returns whether all have been moved.
  bool advance(const LocalSocket& socket) {
    for (; !messages.empty(); messages.pop_front(), done = 0) {
      const Message& message = *messages.front();
      if (done == 0) label = message.label;
      while (done < sizeof label + message.label.bytes) {
        const std::span rest = done < sizeof label
                                   ? std::as_writable_bytes(std::span(&label, 1)).subspan(done)
                                   : std::span(message.data, message.label.bytes).subspan(done - sizeof label);
        const size_t count = message.is_outgoing ? socket.send(rest) : socket.receive(rest);
        if (count == 0) return false;
        done += count;
        if (done == sizeof label && label != message.label) throw Mismatch{message.peer, message.label, label};
      }
    }
    return true;
  }

  std::deque<const Message*> messages;
  Label label;
  /// Of the first message's label and bytes.
  size_t done = 0;
};

}  // namespace

bool Mesh::listen(std::string name, int rank, int size) {
  name_ = std::move(name);
  rank_ = rank;
  size_ = size;
  sockets_.resize(size * kChannels);
  std::optional<LocalSocket> listener = LocalSocket::listen(address_of(name_, rank));
  if (listener) listener_ = std::move(*listener);
  return listener.has_value();
}

void Mesh::connect() {
  for (size_t place = 0; place < rank_ * kChannels; ++place) {
    std::optional<LocalSocket> socket;
    while (!(socket = LocalSocket::connect(address_of(name_, static_cast<int>(place / kChannels)))))
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    Greeting greeting = {rank_, size_, static_cast<int>(place % kChannels)};
    move_all(*socket, true, std::as_writable_bytes(std::span(&greeting, 1)));
    sockets_[place] = std::move(*socket);
  }
}

void Mesh::accept() {
  for (size_t left = (size_ - 1 - rank_) * kChannels; left > 0; --left) {
    LocalSocket socket = listener_.accept();
    Greeting greeting{};
    move_all(socket, false, std::as_writable_bytes(std::span(&greeting, 1)));
    if (greeting.size != size_) throw Mismatch{.peer = greeting.rank};
    sockets_.at(place_of(greeting.rank, static_cast<Channel>(greeting.channel))) = std::move(socket);
  }
  listener_ = {};
}

void Mesh::exchange(const std::vector<Message>& messages) const {
  std::map<std::pair<size_t, bool>, Lane> lanes;
  for (const Message& message : messages)
    lanes[{place_of(message.peer, message.channel), message.is_outgoing}].messages.push_back(&message);
  for (std::vector<LocalSocket::Wish> wishes;; wishes.clear()) {
    for (auto& [way, lane] : lanes) {
      if (!lane.advance(sockets_[way.first])) wishes.push_back({&sockets_[way.first], way.second});
    }
    if (wishes.empty()) return;
    LocalSocket::wait_for_any(wishes);
  }
}

void Mesh::shut_down() const {
  for (const LocalSocket& socket : sockets_) socket.shut_down();
}

}  // namespace lockstep::libs::nccl
