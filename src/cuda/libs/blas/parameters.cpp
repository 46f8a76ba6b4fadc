#include "cuda/libs/blas/parameters.h"

#include <fmt/format.h>

#include <cctype>
#include <cstdio>
#include <string>

#include "cuda/libs/blas/operands.h"

namespace lockstep::libs::blas {
namespace {

/// What cuBLAS calls the function in its message.
std::string routine_name(std::string_view function) {
  function.remove_prefix(std::string_view("cublas").size());
  if (function.ends_with("_64")) function.remove_suffix(3);
  if (function.starts_with("Gemm")) return "GEMM_EX ";
  if (function == "SgemmEx") return "SGEMM_EX ";
  const std::string_view routine = function.substr(1);
  if (routine == "trsmBatched") return fmt::format("{}BATCHED TRSM ", function[0]);
  if (routine == "getrfBatched") return fmt::format("{}BATCHED_GETRF ", function[0]);
  if (routine == "matinvBatched") return fmt::format("{}BATCHED_MATINV ", function[0]);
  if (routine == "getriBatched") return fmt::format("{}BATCHED_GETRI ", function[0]);
  std::string name(function);
  if (!routine.ends_with("Batched"))
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::toupper(letter); });
  return name;
}

}  // namespace

void check_parameters(std::initializer_list<Parameter> parameters) {
  for (const auto [number, is_legal] : parameters) {
    if (is_legal) continue;
    std::printf(" ** On entry to %-6s parameter number %d had an illegal value\n",
                routine_name(current_function).c_str(), number);
    valid(false);
  }
}

}  // namespace lockstep::libs::blas
