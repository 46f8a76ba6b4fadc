#include "generator/harness/child_process.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstring>

#include "base/error.h"

namespace lockstep::generator {
namespace {

/// If the other side has gone, the next receive says so.
void send_message(int socket, const std::string& message) {
  const uint64_t size = message.size();
  ::send(socket, &size, sizeof size, MSG_NOSIGNAL);
  ::send(socket, message.data(), size, MSG_NOSIGNAL);
}

bool receive_exactly(int socket, void* bytes, size_t size) {
  return size == 0 || recv(socket, bytes, size, MSG_WAITALL) == static_cast<ssize_t>(size);
}

std::optional<std::string> receive_message(int socket) {
  uint64_t size = 0;
  if (!receive_exactly(socket, &size, sizeof size)) return std::nullopt;
  std::string message(size, '\0');
  if (!receive_exactly(socket, message.data(), size)) return std::nullopt;
  return message;
}

/// Never returns or throws into the parent's code, of which the child holds a copy.
[[noreturn]] void serve(int socket, const ChildProcess::Handler& handler) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  try {
    while (const std::optional<std::string> request = receive_message(socket)) send_message(socket, handler(*request));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
  }
  _exit(EXIT_FAILURE);
}

}  // namespace

void ChildProcess::start() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) fail(Blame::User, "no socket: {}", std::strerror(errno));
  socket_.emplace(ends[0]);
  const FileDescriptor child_end(ends[1]);
  std::fflush(nullptr);
  id_ = fork();
  if (id_ < 0) fail(Blame::User, "cannot start a process: {}", std::strerror(errno));
  if (id_ > 0) return;
  socket_.reset();
  serve(child_end.get(), handler_);
}

int ChildProcess::stop() {
  int status = 0;
  if (id_ > 0) {
    kill(id_, SIGKILL);
    waitpid(id_, &status, 0);
  }
  id_ = 0;
  socket_.reset();
  return status;
}

void ChildProcess::send(const std::string& request) {
  if (id_ <= 0) start();
  send_message(socket_->get(), request);
}

ChildProcess::Reply ChildProcess::receive(std::optional<std::chrono::milliseconds> timeout) {
  pollfd readable = {.fd = socket_->get(), .events = POLLIN};
  if (timeout && poll(&readable, 1, static_cast<int>(timeout->count())) == 0) {
    stop();
    return {Reply::Status::TimedOut, fmt::format("no answer within {} ms", timeout->count())};
  }
  if (std::optional<std::string> answer = receive_message(socket_->get())) {
    return {Reply::Status::Answered, std::move(*answer)};
  }
  const int status = stop();
  return {Reply::Status::Crashed,
          WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : fmt::format("exit status {}", WEXITSTATUS(status))};
}

}  // namespace lockstep::generator
