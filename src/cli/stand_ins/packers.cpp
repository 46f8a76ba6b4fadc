// ptxas and fatbinary. Lockstep's cubins and fat binaries are PTX, ended as a C string is, so both check and copy.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>

#include "base/error.h"
#include "base/files.h"
#include "cli/compile.h"
#include "cli/stand_ins/stand_ins.h"
#include "compiler/ptx/program.h"
#include "toolchain/nvcc/words.h"

namespace lockstep::cli {
namespace {

using Value = const std::string&;
using Module = std::unique_ptr<ptx::Program>;

/// Null if the file holds machine code.
Module read_module(const std::string& file) {
  std::string text = read_file(file);
  if (text.starts_with("\177ELF")) return nullptr;
  if (text.ends_with('\0')) text.pop_back();
  try {
    return std::make_unique<ptx::Program>(std::move(text));
  } catch (const Error& error) {
    fail(error.blame(), "{}: {}", file, error.what());
  }
}

void write_module(const std::string& file, const ptx::Program& module) { write_file(file, module.text() + '\0'); }

/// The file in a list such as `kind=ptx,sm=80,file=a.ptx`.
std::string file_of_image(const std::string& list) {
  constexpr std::string_view kKey = "file=";
  for (const std::string& item : toolchain::split_list(list)) {
    if (item.starts_with(kKey)) return item.substr(kKey.size());
  }
  fail(Blame::User, "the image '{}' has no file=", list);
}

/// A GPU takes the newest code that it can run.
bool is_worse(const Module& one, const Module& other) {
  constexpr int kPresented = 90;
  const auto merit = [](const Module& module) {
    const int architecture = static_cast<int>(module->architecture());
    return architecture <= kPresented ? architecture : -architecture;
  };
  return merit(one) < merit(other);
}

}  // namespace

void ptxas(const Arguments& arguments) {
  StandIn self = {"ptxas", "[FLAGS] FILE", "checks the syntax of PTX, and writes that as the cubin"};
  std::string output = "elf.o";
  bool shows_resources = false;
  const auto flags = std::to_array<VendorFlag>({
      {"--output-file -o", VendorFlag::WithValue, [&](Value file) { output = file; }},
      {"--verbose -v", VendorFlag::Alone, [&](Value) { shows_resources = true; }},
      {"--version -V", VendorFlag::Alone,
       [](Value) {
         print_tool_version("ptxas: NVIDIA (R) Ptx optimizing assembler");
         throw Exit{EXIT_SUCCESS};
       }},
      {"--gpu-name -arch --machine -m --opt-level -O --maxrregcount -maxrregcount --fmad -fmad --def-load-cache -dlcm "
       "--def-store-cache -dscm --split-compile",
       VendorFlag::WithValue},
      {"-m64 -O0 -O1 -O2 -O3 --compile-only -c --device-debug -g --generate-line-info -lineinfo --warn-on-spills "
       "-warn-spills --warning-as-error -Werror --disable-warnings -w --dont-merge-basicblocks --return-at-end "
       "--suppress-debug-info -suppress-debug-info",
       VendorFlag::Alone},
  });
  const std::string file = self.take_file(arguments, flags);
  const Module module = read_module(file);
  if (!module) fail(Blame::User, "'{}' is machine code, not PTX", file);
  if (shows_resources) print_resources(*module);
  write_module(output, *module);
}

void fatbinary(const Arguments& arguments) {
  StandIn self = {"fatbinary", "--create FILE --image3=kind=KIND,sm=N,file=FILE...",
                  "keeps the PTX of the newest architecture up to sm_90"};
  std::string output;
  Arguments files;
  const auto flags = std::to_array<VendorFlag>({
      {"--create -create", VendorFlag::WithValue, [&](Value file) { output = file; }},
      {"--image3 --image2 --image -image -im", VendorFlag::WithValue,
       [&](Value list) { files.push_back(file_of_image(list)); }},
      {"--cmdline --cicc-cmdline --ident --key --compress-mode", VendorFlag::WithValue},
      {"--64 -64 --cuda -cuda --compress -compress --compress-all -compress-all --debug -g --device-c --link -link",
       VendorFlag::Alone},
  });
  if (!self.take_flags(arguments, flags).empty() || output.empty() || files.empty())
    fail(Blame::User, "fatbinary takes {}", self.usage);

  std::vector<Module> modules;
  for (const std::string& file : files) {
    if (Module module = read_module(file)) modules.push_back(std::move(module));
  }
  if (modules.empty())
    fail(Blame::Gap, "every image is a GPU's machine code, and Lockstep runs PTX; add one from `nvcc -ptx`");
  write_module(output, **std::ranges::max_element(modules, is_worse));
}

}  // namespace lockstep::cli
