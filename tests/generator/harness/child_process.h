#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "base/files.h"

namespace lockstep::generator {

/// A fork of this process that answers requests, so that a crash or a hang costs only the one answer.
/// It starts at the first request, and again after it has been stopped.
class ChildProcess {
 public:
  using Handler = std::function<std::string(const std::string& request)>;

  struct Reply {
    enum class Status { Answered, Crashed, TimedOut };
    Status status;
    /// The answer, or how the process ended.
    std::string text;
  };

  explicit ChildProcess(Handler handler) : handler_(std::move(handler)) {}
  ~ChildProcess() { stop(); }

  void send(const std::string& request);
  Reply receive(std::optional<std::chrono::milliseconds> timeout = std::nullopt);

  /// Returns the status as `waitpid` gives it.
  int stop();

 private:
  void start();

  Handler handler_;
  pid_t id_ = 0;
  std::optional<FileDescriptor> socket_;
};

}  // namespace lockstep::generator
