#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>
#include <thread>

#include "base/config.h"
#include "base/error.h"
#include "cli/stand_ins/stand_ins.h"
#include "gpu/identity.h"
#include "gpu/model.h"
#include "platform/host_memory.h"
#include "toolchain/nvcc/toolkit.h"
#include "toolchain/nvcc/words.h"

namespace lockstep::cli {
namespace {

/// The series that goes with the toolkit's release.
constexpr const char* kDriverVersion = gpu::kDriverVersion.data();
/// The original's statuses.
constexpr int kBadArgument = 2, kNotFound = 6;

struct Field {
  /// The first is its heading.
  std::string_view names;
  std::string_view unit;
  /// Empty for what a CPU cannot tell.
  std::string value = {};
};

int device_count() { return static_cast<int>(config::number("LOCKSTEP_DEVICES").value_or(1)); }

std::vector<Field> fields_of(int number) {
  using std::to_string;
  const gpu::Model& model = gpu::chosen_model();
  const std::string memory = to_string(model.memory_bytes >> 20);
  const std::string clock = to_string(model.attribute("ClockRate") / 1000);
  const std::string memory_clock = to_string(model.attribute("MemoryClockRate") / 1000);
  return {
      {"timestamp", "", fmt::format("{:%Y/%m/%d %H:%M:%S}.000", fmt::localtime(std::time(nullptr)))},
      {"driver_version", "", kDriverVersion},
      {"count", "", to_string(device_count())},
      {"index", "", to_string(number)},
      {"name gpu_name", "", std::string(model.name)},
      {"uuid gpu_uuid", "", gpu::uuid_text(number)},
      {"pci.bus_id gpu_bus_id", "", fmt::format("00000000:{:02X}:00.0", number)},
      {"compute_cap", "", fmt::format("{}.{}", model.compute_major, model.compute_minor)},
      {"compute_mode", "", "Default"},
      {"memory.total", "MiB", memory},
      {"memory.used", "MiB", "0"},
      {"memory.free", "MiB", to_string(std::min(model.memory_bytes, spare_host_memory()) >> 20)},
      {"utilization.gpu", "%", "0"},
      {"utilization.memory", "%", "0"},
      {"clocks.max.sm", "MHz", clock},
      {"clocks.max.graphics clocks.max.gr", "MHz", clock},
      {"clocks.max.memory clocks.max.mem", "MHz", memory_clock},
      {"clocks.current.sm clocks.sm", "MHz", clock},
      {"clocks.current.graphics clocks.gr", "MHz", clock},
      {"clocks.current.memory clocks.mem", "MHz", memory_clock},
      {"serial gpu_serial", ""},
      {"vbios_version", ""},
      {"pstate", ""},
      {"persistence_mode", ""},
      {"ecc.mode.current", ""},
      {"mig.mode.current", ""},
      {"pcie.link.gen.current", ""},
      {"pcie.link.gen.max", ""},
      {"pcie.link.width.current", ""},
      {"pcie.link.width.max", ""},
      {"temperature.gpu", ""},
      {"temperature.memory", ""},
      {"fan.speed", "%"},
      {"power.draw", "W"},
      {"power.limit", "W"},
      {"power.max_limit", "W"},
  };
}

Field field_of(int number, const std::string& name) {
  for (Field& field : fields_of(number)) {
    if (std::ranges::count(toolchain::split_words(field.names), name) != 0) return std::move(field);
  }
  fmt::print("Field \"{}\" is not a valid field to query.\n\n", name);
  throw Exit{kBadArgument};
}

std::string heading_of(const Field& field) { return toolchain::split_words(field.names).front(); }

std::string text_of(const Field& field, bool with_unit = true) {
  if (field.value.empty()) return "[N/A]";
  return with_unit && !field.unit.empty() ? fmt::format("{} {}", field.value, field.unit) : field.value;
}

/// The items of a list, which may have spaces around its commas.
Arguments items_of(std::string list) {
  std::ranges::replace(list, ',', ' ');
  return toolchain::split_words(list);
}

std::vector<int> devices_named(const std::string& list) {
  std::vector<int> all(device_count()), chosen;
  std::iota(all.begin(), all.end(), 0);
  for (const std::string& id : items_of(list)) {
    const auto found = std::ranges::find_if(all, [&](int number) {
      return id == std::to_string(number) || id == gpu::uuid_text(number) || id == field_of(number, "pci.bus_id").value;
    });
    if (found == all.end()) {
      fmt::print("No devices were found\n");
      throw Exit{kNotFound};
    }
    chosen.push_back(*found);
  }
  return list.empty() ? all : chosen;
}

void print_query(const std::vector<int>& devices, const Arguments& names, const Arguments& format) {
  Arguments headings;
  for (const std::string& name : names) {
    const Field field = field_of(0, name);
    headings.push_back(heading_of(field) + (field.unit.empty() ? "" : fmt::format(" [{}]", field.unit)));
  }
  if (std::ranges::count(format, "noheader") == 0) fmt::print("{}\n", fmt::join(headings, ", "));
  for (const int number : devices) {
    Arguments values;
    for (const std::string& name : names)
      values.push_back(text_of(field_of(number, name), std::ranges::count(format, "nounits") == 0));
    fmt::print("{}\n", fmt::join(values, ", "));
  }
}

void print_everything(const std::vector<int>& devices) {
  fmt::print("{:<24}: {}\n", "Attached GPUs", device_count());
  for (const int number : devices) {
    fmt::print("GPU {}\n", field_of(number, "pci.bus_id").value);
    for (const Field& field : fields_of(number)) {
      if (!field.value.empty()) fmt::print("    {:<28}: {}\n", heading_of(field), text_of(field));
    }
  }
}

void print_table(const std::vector<int>& devices) {
  const auto print_rule = [] { fmt::print("+{:-<87}+\n", ""); };
  const auto print_row = [](auto... cells) { fmt::print("| {:>3}  {:<32} | {:<16} | {:>18} | {:>4} |\n", cells...); };
  print_rule();
  fmt::print("| {:<85} |\n",
             fmt::format("Lockstep {}        Driver Version: {}        CUDA Version: {}.{}", LOCKSTEP_VERSION,
                         kDriverVersion, toolchain::kCudaMajor, toolchain::kCudaMinor));
  print_rule();
  print_row("GPU", "Name", "Bus-Id", "Memory-Usage", "Cap.");
  for (const int number : devices) {
    const auto value = [&](const char* name) { return field_of(number, name).value; };
    print_row(number, value("name"), value("pci.bus_id"), fmt::format("0MiB / {}MiB", value("memory.total")),
              value("compute_cap"));
  }
  print_rule();
}

unsigned interval_of(const std::string& text) {
  unsigned number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || *end != '\0' || number == 0)
    fail(Blame::User, "a loop's interval is a whole number above 0, not '{}'", text);
  return number;
}

/// `-l` may come without its seconds.
Arguments with_default_interval(Arguments words) {
  const auto flag =
      std::ranges::find_if(words, [](const std::string& word) { return word == "-l" || word == "--loop"; });
  if (flag != words.end() && (flag + 1 == words.end() || flag[1].starts_with('-'))) *flag += "=5";
  return words;
}

}  // namespace

void nvidia_smi(const Arguments& arguments) {
  using Value = const std::string&;
  StandIn self = {"nvidia-smi", "[FLAGS]", "shows the devices that the CPU presents, as if they were idle"};
  std::string ids;
  Arguments query, process_query, format;
  std::chrono::milliseconds interval{};
  bool lists = false, shows_everything = false;
  const auto flags = std::to_array<VendorFlag>({
      {"--list-gpus -L", VendorFlag::Alone, [&](Value) { lists = true; }},
      {"--query -q", VendorFlag::Alone, [&](Value) { shows_everything = true; }},
      {"--query-gpu", VendorFlag::WithValue, [&](Value list) { query = items_of(list); }},
      {"--query-compute-apps", VendorFlag::WithValue, [&](Value list) { process_query = items_of(list); }},
      {"--format", VendorFlag::WithValue, [&](Value list) { format = items_of(list); }},
      {"--id -i", VendorFlag::WithValue, [&](Value list) { ids = list; }},
      {"--filename -f", VendorFlag::WithValue, [&](Value file) { redirect(stdout, file); }},
      {"--loop -l", VendorFlag::WithValue, [&](Value text) { interval = std::chrono::seconds(interval_of(text)); }},
      {"--loop-ms -lms", VendorFlag::WithValue,
       [&](Value text) { interval = std::chrono::milliseconds(interval_of(text)); }},
      {"--display -d", VendorFlag::WithValue},
  });
  if (const Arguments rest = self.take_flags(with_default_interval(arguments), flags); !rest.empty())
    fail(Blame::Gap, "Lockstep's nvidia-smi has no '{}'; `nvidia-smi --help` lists what it takes", rest.front());
  self.announce();
  const std::vector<int> devices = devices_named(ids);
  while (true) {
    if (!query.empty()) {
      print_query(devices, query, format);
    } else if (!process_query.empty()) {
      if (std::ranges::count(format, "noheader") == 0) fmt::print("{}\n", fmt::join(process_query, ", "));
    } else if (lists) {
      for (const int number : devices)
        fmt::print("GPU {}: {} (UUID: {})\n", number, gpu::chosen_model().name, gpu::uuid_text(number));
    } else {
      shows_everything ? print_everything(devices) : print_table(devices);
    }
    if (interval.count() == 0 || std::fflush(stdout) != 0) return;
    if (std::ranges::count(format, "noheader") == 0) format.emplace_back("noheader");
    std::this_thread::sleep_for(interval);
  }
}

}  // namespace lockstep::cli
