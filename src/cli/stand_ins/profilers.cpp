// ncu, nvprof and `nsys profile`, on `lockstep profile`.
#include <filesystem>

#include "base/error.h"
#include "cli/stand_ins/stand_ins.h"

namespace lockstep::cli {
namespace {

constexpr std::string_view kPurpose = "runs `lockstep profile`, and writes a report that is asked for as a web page";

/// Each original has its own names for these two flags, and others that choose what is measured.
void run_profiler(StandIn self, const Arguments& arguments, std::string_view output_flags,
                  std::vector<VendorFlag> flags) {
  std::filesystem::path output;
  std::string log;
  flags.push_back({output_flags, VendorFlag::WithValue, [&](const std::string& name) { output = name; }});
  flags.push_back({"--log-file", VendorFlag::WithValue, [&](const std::string& file) { log = file; }});
  Arguments words = self.take_program(arguments, flags);
  if (!output.empty()) {
    const std::filesystem::path extension = output.extension();
    if (extension == ".ncu-rep" || extension == ".nsys-rep" || extension == ".nvvp" || extension == ".html")
      output.replace_extension();
    words.insert(words.begin(), {"--html", output.native() + ".html"});
  }
  self.announce();
  if (!log.empty()) redirect(stderr, log);
  profile(words);
}

}  // namespace

void ncu(const Arguments& arguments) {
  run_profiler(
      {"ncu", "[FLAGS] PROGRAM [ARGUMENTS]", kPurpose}, arguments, "--export -o",
      {{"--cache-control --clock-control --devices --import-source --kernel-id", VendorFlag::WithValue},
       {"--kernel-name -k --kernel-name-base --launch-count -c --launch-skip -s", VendorFlag::WithValue},
       {"--metrics --nvtx-include --page --print-details --print-summary --print-units", VendorFlag::WithValue},
       {"--profile-from-start --replay-mode --section --set --target-processes", VendorFlag::WithValue},
       {"--call-stack --csv --force-overwrite -f --nvtx", VendorFlag::Alone}});
}

void nvprof(const Arguments& arguments) {
  run_profiler(
      {"nvprof", "[FLAGS] PROGRAM [ARGUMENTS]", kPurpose}, arguments, "--export-profile --output-profile -o",
      {{"--cpu-profiling --devices --events -e --kernels --metrics -m", VendorFlag::WithValue},
       {"--normalized-time-unit -u --profile-from-start --unified-memory-profiling", VendorFlag::WithValue},
       {"--analysis-metrics --csv --force-overwrite -f --print-api-trace --print-gpu-summary", VendorFlag::Alone},
       {"--print-gpu-trace --print-summary -s --profile-child-processes", VendorFlag::Alone}});
}

void nsys(const Arguments& arguments) {
  const std::string command = arguments.empty() ? "" : arguments.front();
  if (command == "nvprof") return nvprof({arguments.begin() + 1, arguments.end()});
  if (command != "profile" && !command.starts_with('-'))
    fail(Blame::Gap, "Lockstep's nsys has only `nsys profile PROGRAM`, which prints its report at once");
  run_profiler({"nsys", "profile [FLAGS] PROGRAM [ARGUMENTS]", kPurpose},
               {arguments.begin() + (command == "profile" ? 1 : 0), arguments.end()}, "--output -o",
               {{"--backtrace -b --capture-range -c --capture-range-end --cpuctxsw", VendorFlag::WithValue},
                {"--cuda-graph-trace --cuda-memory-usage --cuda-um-cpu-page-faults", VendorFlag::WithValue},
                {"--cuda-um-gpu-page-faults --cudabacktrace --delay -y --duration -d --export", VendorFlag::WithValue},
                {"--force-overwrite -f --gpu-metrics-device --gpu-metrics-devices --sample -s", VendorFlag::WithValue},
                {"--show-output -w --stats --stop-on-exit -x --trace -t", VendorFlag::WithValue}});
}

}  // namespace lockstep::cli
