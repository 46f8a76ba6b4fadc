#include "toolchain/nvcc/nvvm.h"

#include "base/files.h"
#include "toolchain/dialect/ptx_text.h"
#include "toolchain/nvcc/commands.h"

namespace lockstep::toolchain {

void compile_nvvm(const Command& arguments) {
  const std::filesystem::path folder = arguments.at(1);
  const Options options = parse_options({arguments.begin() + 2, arguments.end()});
  // The plugin links the modules into this one.
  const std::string empty = folder / "whole.ll", draft = folder / "draft";
  write_file(empty, "");
  Command command = nvvm_command(options, folder);
  append(command, options.goal == Goal::Ptx ? Command{"-O3"} : Command{"-O0", "-emit-llvm"});
  append(command, {"-S", empty, "-o", draft});
  if (!Process(command).finish()) throw ToolFailed();
  write_file(options.output,
             options.goal == Goal::Ptx ? finish_ptx(read_file(draft), options, /*has_imports=*/false) : "");
}

}  // namespace lockstep::toolchain
