#include "cuda/libs/fft/vector_lines.h"

namespace lockstep::libs::fft {

std::unique_ptr<LineTransform> make_narrow_lines(const LineKind& kind) { return make_vector_lines<16>(kind); }

}  // namespace lockstep::libs::fft
