#include "toolchain/nvcc/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "platform/dynamic_loader.h"

namespace lockstep::toolchain {
namespace {

volatile std::sig_atomic_t interrupting_signal = 0;
bool children_were_ignored = false;

/// SIGPIPE only means that a tool had no use for its input.
void note_signal(int signal) {
  if (signal != SIGPIPE) interrupting_signal = signal;
}

void throw_if_interrupted() {
  if (interrupting_signal != 0) throw Interrupted{interrupting_signal};
}

/// The user's program inherits what it would have without us.
void restore_inherited_signals() {
  if (children_were_ignored) std::signal(SIGCHLD, SIG_IGN);
}

std::vector<char*> argv_of(const Command& command) {
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (const std::string& word : command) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);
  return argv;
}

}  // namespace

void keep_exit_statuses() { children_were_ignored = std::signal(SIGCHLD, SIG_DFL) == SIG_IGN; }

InterruptScope::InterruptScope() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_DFL) continue;
    action.sa_handler = note_signal;
    action.sa_flags = 0;
    sigaction(signal, &action, nullptr);
    caught_.push_back(signal);
  }
}

InterruptScope::~InterruptScope() {
  for (const int signal : caught_) std::signal(signal, SIG_DFL);
}

Process::Process(const Command& command, const std::filesystem::path& messages, const std::filesystem::path& output)
    : program_(command.front()) {
  throw_if_interrupted();
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail(Blame::User, "cannot make a pipe: {}", std::strerror(errno));
  const FileDescriptor read_end(ends[0]);
  input_ = ends[1];

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, read_end.get(), STDIN_FILENO);
  for (const auto& [descriptor, file] : {std::pair(STDERR_FILENO, &messages), {STDOUT_FILENO, &output}}) {
    if (!file->empty())
      posix_spawn_file_actions_addopen(&actions, descriptor, file->c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  }
  const int error = posix_spawnp(&id_, program_.c_str(), &actions, nullptr, argv_of(command).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    close(input_);
    fail(Blame::User, "cannot start '{}': {}", program_, std::strerror(error));
  }
}

Process::~Process() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(id_, nullptr, 0));
  if (input_ >= 0) close(input_);
}

std::optional<int> Process::wait(std::string_view input) {
  FileDescriptor(std::exchange(input_, -1)).write_all(input);
  int status = 0;
  pid_t ended = 0;
  do {
    throw_if_interrupted();
    ended = waitpid(id_, &status, 0);
  } while (ended < 0 && errno == EINTR);
  id_ = 0;
  throw_if_interrupted();
  return ended < 0 ? std::nullopt : std::optional(status);
}

bool Process::finish(std::string_view input) {
  const std::optional<int> status = wait(input);
  if (!status) fail(Blame::Bug, "the exit status of '{}' was lost", program_);
  if (WIFSIGNALED(*status)) fail(Blame::User, "'{}' was ended by a signal: {}", program_, strsignal(WTERMSIG(*status)));
  return WEXITSTATUS(*status) == 0;
}

std::string output_of(const Command& command) {
  const TemporaryFolder folder;
  if (!Process(command, {}, folder.path() / "output").finish()) throw ToolFailed();
  return read_file(folder.path() / "output");
}

int run_to_end(const Command& command, const config::Overrides& environment, std::string_view image) {
  constexpr int kCannotRun = 127, kSignalled = 128;
  const InterruptScope interrupts;
  const pid_t child = fork();
  if (child < 0) fail(Blame::User, "cannot start '{}': {}", command.front(), std::strerror(errno));
  if (child == 0) {
    try {
      if (!image.empty()) execute_image(image, command, environment);
      execute(command, environment);
    } catch (const Error& error) {
      error.print();
    }
    _exit(kCannotRun);
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    if (const int signal = std::exchange(interrupting_signal, 0)) kill(child, signal);
  }
  return WIFSIGNALED(status) ? kSignalled + WTERMSIG(status) : WEXITSTATUS(status);
}

void execute(const Command& command, const config::Overrides& environment) {
  restore_inherited_signals();
  environment.put_in_environment();
  execvp(command.front().c_str(), argv_of(command).data());
  fail(Blame::User, "cannot run '{}': {}", command.front(), std::strerror(errno));
}

void execute_image(std::string_view image, const Command& command, const config::Overrides& environment) {
  restore_inherited_signals();
  environment.put_in_environment();
  execute_bytes(image, argv_of(command).data());
  fail(Blame::User, "cannot run '{}': {}", command.front(), std::strerror(errno));
}

}  // namespace lockstep::toolchain
