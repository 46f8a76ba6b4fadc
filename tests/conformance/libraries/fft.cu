// flags: -lcufft
// cuFFT in each rank and type, in place and not, with strides and batches; and what it refuses.
#include <cufft.h>

#include "../common.h"

constexpr int kRoom = 20000;

// Weighted, so that every element's place counts, and no rounding error does.
template <class T>
void summarise(const char* label, const T* data) {
  wait();
  double sum = 0;
  for (int index = 0; index < kRoom; ++index) sum += data[index] * (index * 7 % 11 - 5);
  printf("%s: %.2f %.2f %.2f, %.0f\n", label, data[0], data[2], data[7], sum);
}

int main() {
  cufftHandle plan;
  const auto input = [] { return managed<float>(kRoom, -4, 4); };
  for (int length : {1, 64, 90, 77, 1009}) {
    float *in = input(), *out = managed<float>(kRoom);
    cufftPlan1d(&plan, length, CUFFT_C2C, 3);
    cufftExecC2C(plan, (cufftComplex*)in, (cufftComplex*)out, length == 90 ? CUFFT_INVERSE : CUFFT_FORWARD);
    summarise("C2C", out);
  }
  for (int length : {10, 9}) {
    float *in = input(), *out = managed<float>(kRoom), *back = managed<float>(kRoom);
    cufftPlan2d(&plan, 6, length, CUFFT_R2C);
    cufftExecR2C(plan, in, (cufftComplex*)out), summarise("R2C", out);
    cufftPlan2d(&plan, 6, length, CUFFT_C2R);
    cufftExecC2R(plan, (cufftComplex*)out, back), summarise("C2R", back);
    cufftPlan1d(&plan, length, CUFFT_R2C, 5);
    cufftExecR2C(plan, in, (cufftComplex*)in), summarise("R2C in place", in);
  }
  double *in = managed<double>(kRoom, -4, 4), *out = managed<double>(kRoom);
  cufftPlan3d(&plan, 4, 5, 6, CUFFT_D2Z);
  cufftExecD2Z(plan, in, (cufftDoubleComplex*)in), summarise("D2Z in place", in);
  int shape[] = {5, 6}, in_room[] = {7, 8}, out_room[] = {5, 9};
  cufftPlanMany(&plan, 2, shape, in_room, 2, 130, out_room, 3, 1, CUFFT_Z2Z, 3);
  cufftExecZ2Z(plan, (cufftDoubleComplex*)in, (cufftDoubleComplex*)out, CUFFT_INVERSE), summarise("Z2Z strided", out);

  cufftHandle other;
  for (int status : {cufftExecZ2Z(plan, (cufftDoubleComplex*)in, (cufftDoubleComplex*)out, 0), cufftDestroy(plan),
                     cufftExecZ2Z(plan, (cufftDoubleComplex*)in, (cufftDoubleComplex*)out, 1),
                     cufftPlan1d(&other, 0, CUFFT_C2C, 1), cufftPlan1d(&other, 8, CUFFT_C2C, 0),
                     cufftPlan1d(&other, 8, (cufftType)3, 1)})
    printf("status %d\n", status);
}
