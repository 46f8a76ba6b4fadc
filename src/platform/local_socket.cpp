#include "platform/local_socket.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <vector>

namespace lockstep {
namespace {

[[noreturn]] void fail_with(int error) { throw std::system_error(error, std::generic_category()); }

/// A first byte of 0 makes the name abstract.
bool with_name(int (*call)(int, const sockaddr*, socklen_t), int descriptor, std::string_view name) {
  sockaddr_un address = {.sun_family = AF_UNIX};
  const size_t length = name.copy(address.sun_path + 1, sizeof address.sun_path - 1);
  return call(descriptor, reinterpret_cast<sockaddr*>(&address), offsetof(sockaddr_un, sun_path) + 1 + length) == 0;
}

size_t moved(ssize_t result) {
  if (result > 0) return result;
  if (result < 0 && (errno == EAGAIN || errno == EINTR)) return 0;
  fail_with(result == 0 ? ECONNRESET : errno);
}

}  // namespace

LocalSocket::LocalSocket(int descriptor) : descriptor_(descriptor) {
  if (descriptor < 0) fail_with(errno);
}

LocalSocket::~LocalSocket() {
  if (descriptor_ >= 0) close(descriptor_);
}

bool LocalSocket::is_own_users() const {
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(descriptor_, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

std::optional<LocalSocket> LocalSocket::listen(std::string_view name) {
  LocalSocket made(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (with_name(bind, made.descriptor_, name) && ::listen(made.descriptor_, SOMAXCONN) == 0) return made;
  if (errno != EADDRINUSE) fail_with(errno);
  return std::nullopt;
}

std::optional<LocalSocket> LocalSocket::connect(std::string_view name) {
  LocalSocket made(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (!with_name(::connect, made.descriptor_, name)) {
    if (errno != ECONNREFUSED && errno != EINTR) fail_with(errno);
    return std::nullopt;
  }
  if (!made.is_own_users()) fail_with(EACCES);
  return made;
}

LocalSocket LocalSocket::accept() const {
  for (;;) {
    LocalSocket made(static_cast<int>(TEMP_FAILURE_RETRY(accept4(descriptor_, nullptr, nullptr, SOCK_CLOEXEC))));
    if (made.is_own_users()) return made;
  }
}

size_t LocalSocket::send(std::span<const std::byte> bytes) const {
  return moved(::send(descriptor_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL));
}

size_t LocalSocket::receive(std::span<std::byte> bytes) const {
  return moved(recv(descriptor_, bytes.data(), bytes.size(), MSG_DONTWAIT));
}

void LocalSocket::shut_down() const { shutdown(descriptor_, SHUT_RDWR); }

void LocalSocket::wait_for_any(std::span<const Wish> wishes) {
  std::vector<pollfd> watched;
  for (const auto [socket, is_to_send] : wishes)
    watched.push_back({socket->descriptor_, static_cast<short>(is_to_send ? POLLOUT : POLLIN), 0});
  if (poll(watched.data(), watched.size(), -1) < 0 && errno != EINTR) fail_with(errno);
}

}  // namespace lockstep
