// The commands of NVIDIA's toolkit that course handouts and build files name. Each is a link to `lockstep`.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "cli/commands.h"

namespace lockstep::cli {

void bin2c(const Arguments& arguments);
void compute_sanitizer(const Arguments& arguments);
void cuda_gdb(const Arguments& arguments);
void cuda_memcheck(const Arguments& arguments);
void fatbinary(const Arguments& arguments);
void ncu(const Arguments& arguments);
void nsys(const Arguments& arguments);
void nvidia_smi(const Arguments& arguments);
void nvprof(const Arguments& arguments);
void ptxas(const Arguments& arguments);

/// The one that has this name, or null.
std::function<void(const Arguments&)> stand_in_named(std::string_view name);

/// A flag of the original's.
struct VendorFlag {
  /// Its spellings, with spaces between them. Several flags that have no effect may share a row.
  std::string_view names;
  enum { Alone, WithValue } form;
  /// None if it has no effect here.
  std::function<void(const std::string&)> action = nullptr;
};

struct StandIn {
  std::string_view name;
  /// These complete "Usage: NAME ..." and "It ...".
  std::string_view usage, purpose;

  /// Acts on the flags before the first other word, and returns the words from there on. It answers --help and
  /// --version, and then throws Exit.
  Arguments take_flags(const Arguments& arguments, std::span<const VendorFlag> flags);
  /// The same, where those words are a program's. They are returned as `lockstep check` takes them.
  Arguments take_program(const Arguments& arguments, std::span<const VendorFlag> flags);
  /// The same, where there is one such word, a file. Flags may also follow it.
  std::string take_file(const Arguments& arguments, std::span<const VendorFlag> flags);

  /// Says on stderr that this is Lockstep, and which of the flags that were taken have no effect.
  void announce() const;

  Arguments ignored = {};
};

/// Sends that stream to a file, for this process and those that it starts.
void redirect(std::FILE* stream, const std::string& file);

}  // namespace lockstep::cli
