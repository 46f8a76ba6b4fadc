#include "generator/harness/campaign.h"

#include <cstdio>
#include <deque>
#include <sstream>

#include "base/error.h"
#include "generator/harness/comparison.h"
#include "generator/kernels/generate.h"
#include "generator/kernels/shrink.h"

namespace lockstep::generator {
namespace {

void report(uint64_t seed, const std::string& message) {
  fmt::print("seed {}: {}\n", seed, message);
  std::fflush(stdout);
}

/// One process's share of a campaign.
class Job {
 public:
  explicit Job(const Campaign& campaign)
      : campaign_(campaign), comparison_(std::chrono::seconds(campaign.lineup.timeout_seconds)) {}

  Summary run(size_t index) {
    for (; index < campaign_.seeds.size() && summary_.failures < campaign_.max_failures; index += campaign_.jobs) {
      ++summary_.kernels;
      summary_.failures += !check(campaign_.seeds[index]);
    }
    return summary_;
  }

 private:
  bool check(uint64_t seed) {
    const Kernel kernel = generate(seed);
    const std::string ptx = print(kernel);
    const Verdict verdict = comparison_.check(ptx, campaign_.lineup.parties(seed));
    summary_.ran_static += verdict.ran_static;
    if (verdict.gpu_output) summary_.gpu_results[seed] = make_record(ptx, *verdict.gpu_output);
    if (!verdict.failure) return matches_recording(seed, ptx, *verdict.oracle_output);
    report(seed, verdict.failure->description);
    save_shrunk(seed, kernel, *verdict.failure);
    return false;
  }

  bool matches_recording(uint64_t seed, const std::string& ptx, const std::string& output) const {
    const auto expected = campaign_.expected.find(seed);
    if (expected == campaign_.expected.end()) return true;
    const Record record = make_record(ptx, output);
    if (record == expected->second) return true;
    report(seed, record.ptx_hash == expected->second.ptx_hash
                     ? "the output is not the one recorded on a GPU"
                     : "the kernel is not the one recorded: the generator has changed, so record again");
    return false;
  }

  void save_shrunk(uint64_t seed, const Kernel& kernel, const Failure& failure) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(campaign_.shrink_seconds);
    const Kernel shrunk = shrink(kernel, [&](const std::string& ptx) {
      return std::chrono::steady_clock::now() < deadline && comparison_.reproduces(failure, ptx);
    });
    std::filesystem::create_directories(campaign_.failure_folder);
    const std::filesystem::path path = campaign_.failure_folder / fmt::format("seed_{}.ptx", seed);
    write_file(path, fmt::format("// Shrunk from seed {}, which failed under {}.\n{}", seed, failure.party.name(),
                                 print(shrunk)));
    report(seed, "wrote " + path.string());
  }

  const Campaign& campaign_;
  Comparison comparison_;
  Summary summary_;
};

std::string encode(const Summary& summary) {
  return fmt::format("{} {} {}\n{}", summary.kernels, summary.ran_static, summary.failures,
                     format_recording(summary.gpu_results));
}

void add_encoded(Summary& total, const std::string& text) {
  Summary part;
  std::istringstream(text) >> part.kernels >> part.ran_static >> part.failures;
  total.kernels += part.kernels;
  total.ran_static += part.ran_static;
  total.failures += part.failures;
  total.gpu_results.merge(parse_recording(text.substr(text.find('\n'))));
}

}  // namespace

std::vector<Party> Lineup::parties(uint64_t seed) const {
  // The GPU goes first, so that its result is recorded even if another party fails.
  std::vector<Party> parties;
  if (gpu) parties.emplace_back();
  for (const abi::Schedule schedule : schedules) {
    for (size_t width = 0; width < isas.size(); ++width) {
      if (!rotate || width == seed % isas.size()) parties.push_back({schedule, isas[width]});
    }
  }
  return parties;
}

Summary run_campaign(const Campaign& campaign) {
  std::deque<ChildProcess> processes;
  for (size_t index = 0; index < campaign.jobs; ++index) {
    processes.emplace_back([&campaign, index](const std::string&) { return encode(Job(campaign).run(index)); })
        .send("");
  }
  Summary total;
  for (ChildProcess& process : processes) {
    const ChildProcess::Reply reply = process.receive();
    if (reply.status != ChildProcess::Reply::Status::Answered) fail(Blame::Bug, "a job ended early: {}", reply.text);
    add_encoded(total, reply.text);
  }
  return total;
}

}  // namespace lockstep::generator
