// flags: --ftz=true
// The same expressions as in float_identities.cu, where subnormal numbers are flushed.
#include "float_identities.cu"
