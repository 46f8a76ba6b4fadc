// On x86-64 this is compiled for AVX2, so its copy of pocketfft has another name.
#define pocketfft pocketfft_wide  // NOLINT(readability-identifier-naming)
#include "cuda/libs/fft/vector_lines.h"

namespace lockstep::libs::fft {

std::unique_ptr<LineTransform> make_wide_lines(const LineKind& kind) { return make_vector_lines<32>(kind); }

}  // namespace lockstep::libs::fft
