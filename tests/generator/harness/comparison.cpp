#include "generator/harness/comparison.h"

#include <algorithm>
#include <cstring>

#include "base/error.h"

namespace lockstep::generator {
namespace {

Party oracle() { return {abi::Schedule::Single, host_isas().front()}; }

/// An answer is the ending, then the text.
template <class Run>
std::string answer(Run run) {
  try {
    const Outcome outcome = run();
    return static_cast<char>(outcome.ending) + outcome.text;
  } catch (const Error& error) {
    return static_cast<char>(Ending::Error) + std::string(error.what());
  }
}

/// A request is the schedule, the kind of CPU, then the case.
std::string answer_on_cpu(const std::string& request) {
  return answer([&] {
    return run_on_cpu(request.substr(2), static_cast<abi::Schedule>(request[0]), static_cast<Isa>(request[1]));
  });
}

std::string answer_on_gpu(const std::string& request) {
  return answer([&] { return run_on_gpu(request); });
}

std::string describe_difference(const std::string& output, const std::string& expected) {
  const size_t first = std::ranges::mismatch(output, expected).in1 - output.begin();
  const size_t offset = first / 4 * 4;
  const auto word_of = [&](const std::string& bytes) {
    uint32_t word = 0;
    std::memcpy(&word, &bytes[offset], std::min(sizeof word, bytes.size() - offset));
    return word;
  };
  size_t wrong_bytes = 0;
  for (size_t byte = first; byte < output.size(); ++byte) wrong_bytes += output[byte] != expected[byte];
  return fmt::format("{} bytes differ; offset {} holds {:#010x}, but {:#010x} under the single schedule", wrong_bytes,
                     offset, word_of(output), word_of(expected));
}

Failure failure_of(const Party& party, Ending ending, const std::string& what) {
  return {party, ending, fmt::format("{}: {}", party.name(), what.substr(0, what.find_last_not_of('\n') + 1))};
}

}  // namespace

Comparison::Comparison(std::chrono::seconds timeout) : timeout_(timeout), cpu_(answer_on_cpu), gpu_(answer_on_gpu) {}

Outcome Comparison::run(const Party& party, const std::string& ptx) {
  ChildProcess& process = party.schedule ? cpu_ : gpu_;
  process.send(party.schedule ? std::string{static_cast<char>(*party.schedule), static_cast<char>(party.isa)} + ptx
                              : ptx);
  const ChildProcess::Reply reply = process.receive(timeout_);
  if (reply.status == ChildProcess::Reply::Status::Crashed) return {Ending::Crash, "crashed: " + reply.text};
  if (reply.status == ChildProcess::Reply::Status::TimedOut) return {Ending::Hang, reply.text};

  Outcome outcome = {static_cast<Ending>(reply.text[0]), reply.text.substr(1)};
  // A run that went wrong may have damaged its process.
  if (!outcome.finished()) process.stop();
  return outcome;
}

Verdict Comparison::check(const std::string& ptx, const std::vector<Party>& parties) {
  const Outcome expected = run(oracle(), ptx);
  if (!expected.finished()) return {.failure = failure_of(oracle(), expected.ending, expected.text)};

  Verdict verdict = {.oracle_output = expected.text};
  for (const Party& party : parties) {
    const Outcome outcome = run(party, ptx);
    if (!outcome.finished()) {
      verdict.failure = failure_of(party, outcome.ending, outcome.text);
      break;
    }
    if (!party.schedule) verdict.gpu_output = outcome.text;
    if (party.schedule == abi::Schedule::Static) verdict.ran_static = outcome.ending == Ending::Finished;
    if (outcome.text != expected.text) {
      verdict.failure = failure_of(party, Ending::Finished, describe_difference(outcome.text, expected.text));
      break;
    }
  }
  return verdict;
}

bool Comparison::reproduces(const Failure& failure, const std::string& ptx) {
  const Outcome outcome = run(failure.party, ptx);
  if (failure.ending != Ending::Finished) return outcome.ending == failure.ending;
  if (!outcome.finished()) return false;
  const Outcome expected = run(oracle(), ptx);
  return expected.finished() && expected.text != outcome.text;
}

}  // namespace lockstep::generator
