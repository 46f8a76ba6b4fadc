// High-precision values of the functions that the C library lacks, or computes too roughly.
#pragma once

#include "math/function.h"

namespace lockstep::math_test::reference {

Real sinpi(Real x);
Real cospi(Real x);
Real erfcx(Real x);
Real erfinv(Real x);
Real erfcinv(Real c);
Real normcdf(Real x);
Real normcdfinv(Real p);
Real bessel_j(int order, Real x);
Real bessel_y(int order, Real x);
Real bessel_i(int order, Real x);

}  // namespace lockstep::math_test::reference
