// flags: -x c++ -lcufft
// cuFFT's plans over several devices, for which one device is named twice: how the data is divided, and what is refused.
#include <cufftXt.h>

#include "library_steps.h"

static void set_up() {}
static int devices[] = {0, 0, 0};
static size_t sizes[3];

static cufftHandle fresh(int count = 2) {
  cufftHandle plan; cufftCreate(&plan), STEP(cufftXtSetGPUs(plan, count, devices)), say(" ");
  return plan;
}

static void say_floats(const void* data, size_t count) {
  std::vector<float> copy(count); double sum = 0;
  cudaMemcpy(copy.data(), data, count * 4, cudaMemcpyDefault);
  for (size_t at = 0; at < count; ++at) sum += copy[at] * double(at % 7 + 1);
  say_numbers({copy[0], copy[2], sum}, 0.1);
}

// The program's part of each device's memory may be smaller than what is allocated.
static void say_parts(const cudaLibXtDesc* data, size_t floats) {
  say(" format %d on %d:", data->subFormat, data->descriptor->nGPUs);
  for (int at = 0; at < data->descriptor->nGPUs; ++at) say(" %zu", data->descriptor->size[at]), say_floats(data->descriptor->data[at], floats);
  say("\n");
}

static void round_trip(const char* label, cufftHandle plan, int made, size_t floats, size_t shown, cufftXtSubFormat format = CUFFT_XT_FORMAT_INPLACE, bool goes_back = true) {
  say("%s: %d\n", label, made);
  if (made != 0) return;
  const Array in = mixed(F32, floats), out = filled(F32, floats); cudaLibXtDesc *data = nullptr, *copy = nullptr;
  TRY(cufftXtMalloc(plan, &data, format)); TRY(cufftXtMalloc(plan, &copy, CUFFT_XT_FORMAT_INPLACE));
  if (!data) return;
  say("in: "), STEP(cufftXtMemcpy(plan, data, in.first, CUFFT_COPY_HOST_TO_DEVICE)), say_parts(data, shown);
  say("forward: "), STEP(cufftXtExecDescriptor(plan, data, data, CUFFT_FORWARD)), say_parts(data, shown);
  say("out: "), STEP(cufftXtMemcpy(plan, out.first, data, CUFFT_COPY_DEVICE_TO_HOST)), say_floats(out.first, floats), say("\n");
  if (goes_back) {
    say("in order: "), STEP(cufftXtMemcpy(plan, copy, data, CUFFT_COPY_DEVICE_TO_DEVICE)), say_parts(copy, shown);
    say("back: "), STEP(cufftXtExecDescriptorC2C(plan, data, data, CUFFT_INVERSE)), say_parts(data, shown);
  }
  TRY(cufftXtFree(data)); TRY(cufftDestroy(plan));
}

static void layouts() {
  cufftHandle plan;
  plan = fresh(), round_trip("2-D", plan, cufftMakePlan2d(plan, 32, 64, CUFFT_C2C, sizes), 4096, 2048);
  plan = fresh(3), round_trip("2-D, uneven", plan, cufftMakePlan2d(plan, 35, 40, CUFFT_C2C, sizes), 2800, 800);
  plan = fresh(), round_trip("3-D", plan, cufftMakePlan3d(plan, 32, 32, 32, CUFFT_C2C, sizes), 65536, 4096);
  plan = fresh(), round_trip("2-D, shuffled", plan, cufftMakePlan2d(plan, 32, 64, CUFFT_C2C, sizes), 4096, 2048, CUFFT_XT_FORMAT_INPLACE_SHUFFLED);
  plan = fresh(), round_trip("a batch", plan, cufftMakePlan1d(plan, 16, CUFFT_C2C, 5, sizes), 160, 64);
  plan = fresh(), round_trip("2-D, real", plan, cufftMakePlan2d(plan, 32, 64, CUFFT_R2C, sizes), 2112, 1024, CUFFT_XT_FORMAT_INPLACE, false);
}

static void lines() {
  cufftHandle plan = fresh();
  round_trip("1-D", plan, cufftMakePlan1d(plan, 1024, CUFFT_C2C, 1, sizes), 2048, 1024);
}

static void mistakes() {
  cufftHandle plan; cudaLibXtDesc *data, *other; int absent[] = {0, 9}; const Array array = filled(C32, 2048);
  cufftCreate(&plan); TRY(cufftXtSetGPUs(plan, 1, devices)); TRY(cufftXtSetGPUs(plan, 0, devices)); TRY(cufftXtSetGPUs(plan, 2, absent)); TRY(cufftXtSetGPUs(plan, 2, nullptr)); TRY(cufftXtSetGPUs(99, 2, devices));
  cufftPlan1d(&plan, 64, CUFFT_C2C, 1); TRY(cufftXtSetGPUs(plan, 2, devices)); TRY(cufftXtMalloc(plan, &data, CUFFT_XT_FORMAT_INPLACE));
  plan = fresh(), TRY(cufftXtMalloc(plan, &data, CUFFT_XT_FORMAT_INPLACE));
  for (int size : {32, 64, 96, 100}) plan = fresh(), SHOW(text("a line of %d", size), cufftMakePlan1d(plan, size, CUFFT_C2C, 1, sizes));
  plan = fresh(), TRY(cufftMakePlan1d(plan, 1024, CUFFT_R2C, 1, sizes)); plan = fresh(3), TRY(cufftMakePlan1d(plan, 1024, CUFFT_C2C, 1, sizes));
  plan = fresh(), TRY(cufftMakePlan2d(plan, 16, 64, CUFFT_C2C, sizes)); plan = fresh(), TRY(cufftMakePlan3d(plan, 32, 32, 4, CUFFT_C2C, sizes));
  plan = fresh(), cufftMakePlan2d(plan, 32, 64, CUFFT_C2C, sizes), cufftXtMalloc(plan, &data, CUFFT_XT_FORMAT_INPLACE), cufftXtMalloc(plan, &other, CUFFT_XT_FORMAT_INPLACE);
  TRY(cufftXtExecDescriptorC2C(plan, data, other, CUFFT_FORWARD)); TRY(cufftXtExecDescriptorC2C(plan, data, data, 0)); TRY(cufftExecC2C(plan, array, array, CUFFT_FORWARD));
  TRY(cufftXtMemcpy(plan, data, array.first, CUFFT_COPY_UNDEFINED)); TRY(cufftXtMalloc(plan, &other, CUFFT_XT_FORMAT_INPUT)); TRY(cufftXtMalloc(plan, &other, CUFFT_FORMAT_UNDEFINED)); TRY(cufftXtFree(nullptr));
}

int main() { return run_sections(set_up, {layouts, lines, mistakes}); }
