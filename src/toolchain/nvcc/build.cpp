#include "toolchain/nvcc/build.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <functional>
#include <system_error>

#include "base/error.h"
#include "base/files.h"
#include "toolchain/dialect/dialect.h"
#include "toolchain/dialect/ptx_text.h"
#include "toolchain/nvcc/commands.h"
#include "toolchain/nvcc/concessions.h"
#include "toolchain/nvcc/host_flags.h"
#include "toolchain/nvcc/installation.h"
#include "toolchain/nvcc/preamble.h"
#include "toolchain/nvcc/precompiled.h"
#include "toolchain/nvcc/relocatable.h"
#include "toolchain/nvcc/rtc.h"
#include "toolchain/nvcc/toolkit.h"
#include "toolchain/nvcc/words.h"
#include "toolchain/plugin/report.h"

namespace lockstep::toolchain {
namespace {

namespace fs = std::filesystem;

using plugin::Symbol;

constexpr const char* kReportFlag = "-fplugin-arg-lockstep-report=";

struct DeviceCode {
  std::string ptx;
  std::vector<Symbol> symbols;
};

/// A function or variable that device code uses, and that neither it nor the device provides.
const Symbol* find_import(const std::vector<Symbol>& symbols) {
  const auto found = std::ranges::find(symbols, Symbol::External, &Symbol::linkage);
  return found == symbols.end() ? nullptr : &*found;
}

/// clang may fail before it has read the source, and then leaves none.
plugin::Report read_report(const std::string& file, bool pass_succeeded) {
  if (!pass_succeeded && !fs::exists(file)) return {};
  return nlohmann::json::parse(read_file(file));
}

class Build {
 public:
  Build(Options options, bool records_files, PtxReader read_ptx = nullptr)
      : options_(std::move(options)), records_files_(records_files), read_ptx_(std::move(read_ptx)) {
    const Command removed = remove_gccs_flags(options_.host_flags);
    if (removed.empty() || !options_.shows_warnings) return;
    fmt::print(stderr, "lockstep: warning: the host compiler is clang, which does not take {}; going on without\n",
               fmt::join(removed, " "));
  }

  void run() {
    if (is_verbose()) fmt::print(stderr, "{}", describe_toolkit(options_));
    if (options_.goal == Goal::AskHostCompiler) return run_tool(question_command(options_));
    check_inputs();
    check_architecture();
    switch (options_.goal) {
      case Goal::Link: return link(options_.output_or("a.out"));
      case Goal::Archive: return archive();
      case Goal::DeviceLink: return write_empty_object();
      default: break;
    }
    for (const Input& input : options_.inputs) {
      if (input.language) translate(input);
    }
  }

  Executable run_in_memory() {
    check_inputs();
    check_architecture();
    const std::string executable = scratch_file("");
    link(executable);
    Executable result{read_file(executable), {device_library()}, objections_};
    for (const std::string& record : records_) {
      for (std::string& file : split_prerequisites(read_file(record))) {
        if (!file.starts_with(scratch_.path().native())) result.files_read.insert(std::move(file));
      }
    }
    return result;
  }

 private:
  void check_inputs() const {
    size_t sources = 0;
    for (const Input& input : options_.inputs) {
      if (!input.language) continue;
      ++sources;
      if (access(input.text.c_str(), R_OK) != 0)
        fail(Blame::User, "cannot read '{}': {}", input.text, std::strerror(errno));
      std::error_code no_output_yet;
      if (fs::equivalent(input.text, options_.output, no_output_yet)) {
        fail(Blame::User, "'{}' is both a source and the output", input.text);
      }
    }
    const bool combines =
        options_.goal == Goal::Link || options_.goal == Goal::Archive || options_.goal == Goal::DeviceLink;
    if (combines ? options_.inputs.empty() : sources == 0) fail(Blame::User, "no input files; --help lists the flags");
    if (!combines && sources > 1 && !options_.output.empty()) {
      fail(Blame::User, "-o names one output, but there are {} sources", sources);
    }
  }

  void show_objections(const std::vector<std::string>& objections) {
    for (const std::string& objection : objections) {
      fmt::print(stderr, "{}", objection);
      objections_ += objection;
    }
    if (options_.warnings_are_errors && !objections.empty()) throw ToolFailed();
  }

  void object(std::string_view place, std::string_view reason) {
    if (!options_.shows_warnings || is_for_rtc()) return;
    show_objections({fmt::format("{}: {}: nvcc would refuse this: {}\n", place,
                                 options_.warnings_are_errors ? "error" : "warning", reason)});
  }

  void check_architecture() {
    const bool has_device_code = std::ranges::count(options_.inputs, Language::Cuda, &Input::language) != 0;
    if (!options_.dropped_architecture.empty() && has_device_code)
      object("lockstep", fmt::format("CUDA 13 has removed {}; the oldest is sm_75", options_.dropped_architecture));
  }

  std::string scratch_file(const char* extension) {
    return scratch_.path() / (std::to_string(++scratch_files_) + extension);
  }

  std::string output_for(const Input& source, const char* extension) const {
    return options_.output_or(fs::path(source.text).filename().replace_extension(extension));
  }

  bool is_for_rtc() const { return !options_.rtc_root.empty(); }
  bool is_verbose() const { return options_.verbose || options_.dry_run; }

  /// Shows the command if that is wanted, and says whether to run it.
  bool announce(const Command& command) const {
    if (is_verbose()) {
      std::string line = "#$";
      for (const std::string& word : command) line += ' ' + shell_quote(word);
      fmt::print(stderr, "{}\n", line);
    }
    return !options_.dry_run;
  }

  void run_tool(const Command& command) const {
    if (!announce(command) || Process(command).finish()) return;
    if (!is_for_rtc()) require_system_headers();
    throw ToolFailed();
  }

  /// A new file for a tool to list what it reads in.
  std::string new_record() { return records_.emplace_back(scratch_file(".d")); }

  Command record_flags() { return records_files_ ? Command{"-MD", "-MT", "output", "-MF", new_record()} : Command{}; }

  /// The flags for the rule that the user asked for, if any.
  Command dependency_flags(const std::string& target) const {
    if (options_.dependency_mode.empty()) return {};
    Command flags = {options_.dependency_mode};
    append(flags,
           options_.dependency_target.empty() ? Command{"-MQ", target} : Command{"-MT", options_.dependency_target});
    if (options_.phony_dependency_targets) flags.push_back("-MP");
    if (!options_.dependency_file.empty()) {
      append(flags, {"-MF", options_.dependency_file});
    } else if (options_.goal != Goal::Dependencies) {
      append(flags, {"-MF", fs::path(target).replace_extension(".d")});
    }
    return flags;
  }

  /// Names a CUDA source, and has clang read rewritten files in place of the user's, under the user's names.
  Command cuda_source_flags(const std::string& source, const Rewritten& rewritten) {
    Command flags = {source};
    for (const auto& [file, text] : rewritten) {
      const std::string copy = scratch_file(".cu");
      write_file(copy, text);
      append(flags, {"-Xclang", "-remap-file", "-Xclang", file.native() + ';' + copy});
    }
    return flags;
  }

  static void check_self_contained(const DeviceCode& code, const std::string& source) {
    if (const Symbol* symbol = find_import(code.symbols)) {
      fail(Blame::User,
           "{}: device code uses '{}', which this file does not define. To use another file's, compile both with "
           "-rdc=true",
           source, symbol->demangled);
    }
  }

  /// What an object holds for `lockstep debug` after its PTX: nothing, unless -G asks for it and it can be compiled.
  std::string debuggable_ptx(const std::function<Command(const Options&)>& pass_for, bool has_imports) {
    if (!options_.device_debug || is_debugged(options_.purpose) || records_files_) return "";
    Options debugging = options_;
    debugging.purpose = is_checked(options_.purpose) ? Purpose::DebugAndCheck : Purpose::Debug;
    debugging.counts_coverage = false;
    const std::string ptx_file = scratch_file(".ptx");
    Command command = pass_for(debugging);
    append(command, {"-S", "-o", ptx_file});
    announce(command);
    return Process(command, scratch_file(".txt")).finish() ? finish_ptx(read_file(ptx_file), debugging, has_imports)
                                                           : "";
  }

  /// Compiles a source's device code to PTX, and its host code too if there are flags for that. The two passes run
  /// side by side: the host pass needs the PTX only once it has parsed everything, and then waits for it on its
  /// standard input.
  DeviceCode compile_cuda(const std::string& source, const Command& device_flags, const Command& host_flags) {
    Rewritten rewritten = rewrite_for_clang(source, options_.include_folders);
    if (is_for_rtc()) rewritten.merge(files_under(options_.rtc_root));
    std::string own_prelude = is_for_rtc() ? scratch_file(".h") : "";
    if (!own_prelude.empty()) run_tool(flatten_rtc_prelude(options_, own_prelude));
    // A concession would change what the header means, so only the first try has it precompiled.
    Command first_device = device_command(options_), first_host = host_command(options_, Language::Cuda);
    bool is_first_try = true;
    if (!is_for_rtc() && !options_.dry_run) {
      std::vector<Command> passes = {first_device};
      if (!host_flags.empty()) passes.push_back(first_host);
      precompile_if_common(passes);
      if (!host_flags.empty() && !options_.relocatable && rewritten.size() <= rewritten.count(source))
        precompile_heavy_header(source, {&first_device, &first_host});
    }
    bool calls_runtime = false;
    Concessions concessions(scratch_file(".h"));
    const auto completed = [&](Command pass) {
      concessions.apply(pass);
      if (!own_prelude.empty()) return freestanding_pass(std::move(pass), own_prelude);
      if (calls_runtime) add_device_runtime(pass, source);
      return with_precompiled_prelude(std::move(pass));
    };
    const Command source_flags = cuda_source_flags(source, rewritten);
    const auto device_pass = [&](const Options& options) {
      Command pass = completed(is_first_try ? first_device : device_command(options));
      append(pass, source_flags);
      if (is_for_rtc()) add_rtc_rules(pass, options);
      if (options.relocatable) append(pass, relocatable_device_flags());
      return pass;
    };
    // NVRTC's rules are not nvcc's.
    const Command strictness = is_for_rtc() ? Command() : strictness_flags(options_);
    while (true) {
      const std::string ptx_file = scratch_file(".ptx");
      const std::string device_log = scratch_file(".txt"), host_log = scratch_file(".txt");
      const std::string device_report = scratch_file(".json"), host_report = scratch_file(".json");
      Command device = device_pass(options_);
      append(device, record_flags());
      append(device, strictness);
      append(device, {kReportFlag + device_report, "-S", "-o", ptx_file});
      Command host = host_flags.empty() ? Command()
                                        : completed(is_first_try ? first_host : host_command(options_, Language::Cuda));
      is_first_try = false;
      append(device, device_flags);
      if (!host.empty()) {
        if (options_.relocatable) append(host, relocatable_host_flags());
        append(host, host_flags);
        append(host, source_flags);
        append(host, strictness);
        host.push_back(kReportFlag + host_report);
        append(host, {"-Xclang", "-fcuda-include-gpubinary", "-Xclang", "/dev/stdin"});
        if (isatty(STDERR_FILENO)) host.push_back("-fcolor-diagnostics");
        announce(host);
      }
      if (!announce(device)) return {};

      Process device_process(device, device_log);
      std::optional<Process> host_process;
      if (!host.empty()) host_process.emplace(host, host_log);
      const bool device_passed = device_process.finish();
      plugin::Report report = read_report(device_report, device_passed);
      if (!device_passed && !own_prelude.empty() && options_.names_toolkit && report.failed_in_include) {
        // The toolkit's headers need the standard library here, so a program that uses them gets that too.
        own_prelude.clear();
        continue;
      }
      if (!device_passed && options_.relocatable && !calls_runtime && report.needs_device_runtime) {
        calls_runtime = true;
        continue;
      }
      if (!device_passed && concessions.add_for(report)) continue;

      std::string ptx = device_passed ? finish_ptx(read_file(ptx_file), options_, find_import(report.symbols)) : "";
      const std::string debuggable =
          device_passed && host_process ? debuggable_ptx(device_pass, find_import(report.symbols)) : "";
      const bool host_passed =
          !host_process || host_process->finish(fmt::format("{0}{2}{1}{2}", ptx, debuggable, '\0'));
      const plugin::Report of_host = host_process ? read_report(host_report, host_passed) : plugin::Report();
      if (device_passed && !host_passed && concessions.add_for_host(of_host)) continue;
      // Most errors stop both passes, so the device's messages are shown only if the host had none.
      std::string messages = read_file(device_log);
      if (host_process) messages = read_file(host_log) + (host_passed ? messages : "");
      if (!device_passed && own_prelude.empty() && report.failed_in_include) require_system_headers();
      fmt::print(stderr, "{}", messages);
      if (!device_passed || !host_passed) throw ToolFailed();
      if (concessions.raises_standard()) object(source, "Thrust, CUB and libcu++ need -std=c++17, which is used here");
      append(report.objections, of_host.objections);
      show_objections(report.objections);
      if (read_ptx_) read_ptx_(ptx);
      return {std::move(ptx), std::move(report.symbols)};
    }
  }

  /// Returns another object, whose device symbols the host's linker can see.
  std::string with_device_symbols(const std::string& object, const std::vector<Symbol>& symbols) {
    // clang hides the host's stand-ins for device variables, which other files' host code may name.
    Command command = {llvm_tool("llvm-objcopy"), object};
    for (const Symbol& symbol : symbols) {
      if (symbol.kind == Symbol::Variable && symbol.linkage == Symbol::Visible)
        command.push_back("--globalize-symbol=" + symbol.name);
    }
    if (command.size() > 2) run_tool(command);
    const std::string assembly = scratch_file(".s");
    std::string merged = scratch_file(".o");
    write_file(assembly, device_symbols_as_assembly(symbols));
    run_tool(merge_command(merged, {object, assembly}));
    return merged;
  }

  /// Returns a scratch file: an object must not take its place until both of its passes have succeeded.
  std::string compile(const Input& source, const std::string& target) {
    std::string object = scratch_file(".o");
    Command flags = records_files_ ? record_flags() : dependency_flags(target);
    append(flags, {"-c", "-o", object});
    if (source.language == Language::Cuda) {
      const DeviceCode code = compile_cuda(source.text, {}, flags);
      if (options_.relocatable) return with_device_symbols(object, code.symbols);
      check_self_contained(code, source.text);
    } else {
      Command command = host_command(options_, *source.language);
      if (source.language == Language::Cxx && !options_.dry_run) precompile_heavy_header(source.text, {&command});
      append(command, flags);
      command.push_back(source.text);
      run_tool(command);
    }
    return object;
  }

  void write_object(const Input& source) {
    const std::string output = output_for(source, ".o");
    const std::string object = compile(source, output);
    if (!options_.dry_run) write_file(output, read_file(object));
  }

  /// The source is already compiled: the file holds its assembly, with the PTX in that.
  void write_host_source(const Input& source) {
    if (source.language != Language::Cuda) fail(Blame::User, "'{}' is not CUDA, so it has no device code", source.text);
    const std::string assembly = scratch_file(".s");
    compile_cuda(source.text, {}, {"-g0", "-fno-addrsig", "-S", "-o", assembly});
    if (options_.dry_run) return;
    write_file(output_for(source, ".cpp.ii"), fmt::format("asm(R\"lockstep(\n{})lockstep\");\n", read_file(assembly)));
  }

  void write_ptx(const Input& source, const char* extension, std::string_view terminator) {
    if (source.language != Language::Cuda) fail(Blame::User, "'{}' is not CUDA, so it has no device code", source.text);
    const std::string output = output_for(source, extension);
    // With no host code in sight, any variable may be one that the program looks up by name.
    Command flags = {"-fkeep-persistent-storage-variables"};
    append(flags, dependency_flags(output));
    const std::string ptx = compile_cuda(source.text, flags, {}).ptx;
    if (!options_.dry_run) write_file(output, ptx + std::string(terminator));
  }

  void preprocess(const Input& source) const {
    const bool as_device = source.language == Language::Cuda && options_.goal == Goal::Preprocess;
    Command command = as_device ? device_command(options_) : host_command(options_, *source.language);
    append(command,
           dependency_flags(options_.output_folder / fs::path(source.text).filename().replace_extension(".o")));
    if (options_.goal == Goal::Preprocess) append(command, environment_flags(options_));
    append(command, {"-E", source.text, "-o", options_.output.empty() ? "-" : options_.output});
    run_tool(command);
  }

  void translate(const Input& source) {
    // cuModuleLoadData takes no length, so a module ends as a C string does.
    constexpr std::string_view kModuleEnd("\0", 1);
    switch (options_.goal) {
      case Goal::Object: return write_object(source);
      case Goal::HostSource: return write_host_source(source);
      case Goal::Ptx: return write_ptx(source, ".ptx", "");
      case Goal::Cubin: return write_ptx(source, ".cubin", kModuleEnd);
      case Goal::Fatbin: return write_ptx(source, ".fatbin", kModuleEnd);
      default: return preprocess(source);
    }
  }

  /// The inputs in their order, with each source compiled.
  Command compile_all(const std::string& target) {
    Command words;
    for (const Input& input : options_.inputs) words.push_back(input.language ? compile(input, target) : input.text);
    return words;
  }

  void link(const std::string& output) {
    Command command = link_command(options_, compile_all(output));
    if (records_files_) append(command, {"-Xlinker", "--dependency-file=" + new_record()});
    append(command, {"-o", output});
    run_tool(command);
  }

  void archive() {
    const std::string output = options_.output_or("a.a");
    const std::string draft = scratch_file(".a");
    Command objects = compile_all(output);
    std::erase_if(objects, [](const std::string& word) { return word.starts_with('-'); });
    run_tool(archive_command(draft, objects));
    if (!options_.dry_run) write_file(output, read_file(draft));
  }

  /// Each object registers its own device code, and the runtime links them, so this step has nothing to add.
  void write_empty_object() const {
    Command command = host_command({}, Language::C);
    append(command, {"-c", "/dev/null", "-o", options_.output_or("a_dlink.o")});
    run_tool(command);
  }

  Options options_;
  const bool records_files_;
  const PtxReader read_ptx_;
  const InterruptScope interrupts_;
  const TemporaryFolder scratch_;
  int scratch_files_ = 0;
  std::vector<std::string> records_;
  std::string objections_;
};

}  // namespace

void build(const Options& options, const PtxReader& read_ptx) { Build(options, false, read_ptx).run(); }

Executable build_in_memory(const Options& options) { return Build(options, true).run_in_memory(); }

}  // namespace lockstep::toolchain
