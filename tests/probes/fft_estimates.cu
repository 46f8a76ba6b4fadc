// flags: -x c++ -lcufft
// cuFFT's sizes of work areas, asked for before a plan is made.
#include <cufftXt.h>

#include "library_steps.h"

static void set_up() {}

static void estimates() {
  size_t bytes; int sizes[] = {8, 6}, value; long long wide[] = {8, 6}; cufftHandle plan; cufftCreate(&plan); tries_null_pointers = true;
  EDGES(cufftEstimate1d, 16, CUFFT_C2C, 1, &bytes); TRY(cufftEstimate2d(16, 16, CUFFT_R2C, &bytes)); TRY(cufftEstimate3d(16, 16, 16, CUFFT_Z2D, &bytes)); EDGES(cufftGetProperty, MAJOR_VERSION, &value);
  TRY(cufftEstimateMany(2, sizes, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 3, &bytes)); TRY(cufftGetSize1d(plan, 16, CUFFT_C2C, 1, &bytes)); TRY(cufftGetSize1d(plan, 0, CUFFT_C2C, 1, &bytes)); TRY(cufftGetSize1d(plan + 50, 16, CUFFT_C2C, 1, &bytes));
  TRY(cufftGetSize2d(plan, 16, 16, CUFFT_C2C, &bytes)); TRY(cufftGetSize3d(plan, 16, 16, 16, CUFFT_C2C, &bytes)); TRY(cufftGetSizeMany(plan, 2, sizes, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 3, &bytes)); TRY(cufftGetSizeMany64(plan, 2, wide, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 3, &bytes));
  TRY(cufftXtGetSizeMany(plan, 2, wide, nullptr, 1, 0, C32, nullptr, 1, 0, C32, 3, &bytes, C32)); TRY(cufftGetSize1d(plan, 1 << 20, CUFFT_C2C, 1, &bytes)); say("%d\n", bytes != 0);
  TRY(cufftMakePlan1d(plan, 16, CUFFT_C2C, 1, &bytes)); TRY(cufftGetSize1d(plan, 32, CUFFT_C2C, 1, &bytes));
}

int main() { return run_sections(set_up, {estimates}); }
