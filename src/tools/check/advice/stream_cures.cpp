#include "tools/check/advice/stream_cures.h"

#include "tools/check/advice/lines.h"

namespace lockstep::check {
namespace {

using observe::StreamRole;

const char* noun_for(const Task& task) {
  switch (task.kind) {
    case Task::Kind::Kernel: return "launch";
    case Task::Kind::Copy: return "copy";
    case Task::Kind::Fill: return "fill";
    case Task::Kind::Allocate: return "allocation";
    case Task::Kind::Free: return "free";
    case Task::Kind::Library: return task.function;
    case Task::Kind::Host: break;
  }
  return "host function";
}

std::string cure_with_host(const Party& host, const observe::Location& access, const Task& work,
                           const observe::Location& call) {
  const std::string deed = on_line(host.record.writes ? "write" : "read", access, call);
  const std::string submission = on_line(noun_for(work), call, access);
  if (host.task->agent != work.from.submitter) {
    return fmt::format(
        "{} and {} are in different host threads; order those, as with a join or a lock, and if the {} "
        "comes first, wait for its stream in between",
        deed, submission, noun_for(work));
  }
  return fmt::format(
      "{} returns before it has run; wait for it with cudaStreamSynchronize or cudaDeviceSynchronize "
      "before {}",
      submission, deed);
}

}  // namespace

std::string cure_between_tasks(const Party& a, const Party& b, const observe::Location& at_a,
                               const observe::Location& at_b, callers::HostStacks& stacks) {
  if (Clock::is_host(a.task->agent)) return cure_with_host(a, at_a, *b.task, stacks.locate(b.task->from.stack));
  if (Clock::is_host(b.task->agent)) return cure_with_host(b, at_b, *a.task, stacks.locate(a.task->from.stack));
  const auto [first, second] = std::minmax({a.task, b.task}, [](const Task* x, const Task* y) {
    return std::pair(x->from.serial, x->from.node) < std::pair(y->from.serial, y->from.node);
  });
  const observe::Location &from = stacks.locate(first->from.stack), &to = stacks.locate(second->from.stack);
  const std::string before = on_line(noun_for(*first), from, to), after = on_line(noun_for(*second), to, from);
  if (first->from.is_of_same_graph(second->from)) {
    return fmt::format(
        "the graph has no edge between {} and {}; make the one a dependency of the other, which a "
        "capture does for work in one stream or after cudaStreamWaitEvent",
        before, after);
  }
  if (first->from.submitter != second->from.submitter) {
    return fmt::format(
        "{} and {} come from different host threads, in different streams; give each its own buffer, or "
        "order the threads and have the first wait for its stream",
        before, after);
  }
  const bool skips_default = first->from.role == StreamRole::Legacy || second->from.role == StreamRole::Legacy;
  return fmt::format(
      "{}; put them in one stream, or record an event after {} and call cudaStreamWaitEvent on the other "
      "stream before {}",
      skips_default ? "a non-blocking stream is not ordered with the default one, where even cudaMemset "
                      "and a cudaMemcpy within the device return at once"
                    : "they are in different streams",
      before, after);
}

}  // namespace lockstep::check
