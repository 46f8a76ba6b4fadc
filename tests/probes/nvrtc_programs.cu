// flags: -lnvrtc -lcuda
// NVRTC's options, headers, built-in names, name expressions and errors, and what the compiled kernels compute.
#include <cuda.h>
#include <nvrtc.h>
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>
using Words = std::vector<const char*>;
CUdeviceptr out;

std::string ptx_of(nvrtcProgram p) { size_t n = 0; nvrtcGetPTXSize(p, &n); std::string t(n, 0); nvrtcGetPTX(p, t.data()); return t; }
std::string log_of(nvrtcProgram p) { size_t n = 0; nvrtcGetProgramLogSize(p, &n); std::string t(n, 0); nvrtcGetProgramLog(p, t.data()); return t; }
// Compiles `before` and a kernel with that body, runs it and prints what it stored.
void run(const char* what, std::string before, std::string body, Words options = {}, Words names = {}, Words headers = {}) {
  const std::string source = before + "\nextern \"C\" __global__ void k(long long* p) { " + body + " }";
  nvrtcProgram p;
  nvrtcCreateProgram(&p, source.c_str(), "k.cu", names.size(), headers.data(), names.data());
  const int result = nvrtcCompileProgram(p, options.size(), options.data());
  printf("%s: %d", what, result);
  if (result == 0) {
    CUmodule m; CUfunction f; void* arguments[] = {&out}; long long value = -1;
    cuMemsetD8(out, 0, 8);
    int error = cuModuleLoadData(&m, ptx_of(p).c_str());
    if (!error) error = cuModuleGetFunction(&f, m, "k");
    if (!error) error = cuLaunchKernel(f, 1, 1, 1, 1, 1, 1, 0, 0, arguments, nullptr);
    if (!error) error = cuMemcpyDtoH(&value, out, 8);
    error ? printf(", driver error %d", error) : printf(", stores %lld", value);
  }
  puts("");
  nvrtcDestroyProgram(&p);
}

int main() {
  CUcontext context;
  cuInit(0); cuDevicePrimaryCtxRetain(&context, 0); cuCtxSetCurrent(context); cuMemAlloc(&out, 64);
  run("the default architecture and standard", "", "*p = __CUDA_ARCH__ * 1000000LL + __cplusplus;");
  run("long options", "", "*p = __CUDA_ARCH__ * 1000000LL + __cplusplus;", {"--gpu-architecture=compute_80", "--std=c++20"});
  run("a value as the next option", "", "*p = __CUDA_ARCH__ + N;", {"-arch", "compute_86", "-D", "N=1"});
  run("macros with commas and spaces", "", "int a[] = {LIST}; *p = sizeof a + SUM;", {"-DLIST=1,2,3", "--define-macro=SUM=10 + 20"});
  run("a macro defined and undefined", "#ifdef A\n#error\n#endif", "*p = B;", {"-DA", "-UA", "-DB"});
  run("an unknown option", "", "", {"--no-such-option"});
  run("nvcc's -O3", "", "", {"-O3"});
  run("nvcc's -Xcompiler", "", "", {"-Xcompiler=-Wall"});
  run("a future architecture", "", "", {"-arch=compute_999"});
  run("an empty option", "", "", {""});
  run("usual options", "", "*p = 1;", {"--use_fast_math", "-lineinfo", "--restrict", "--extra-device-vectorization", "-w", "--maxrregcount=32", "--dopt=on", "-Xptxas=-O3", "--diag-suppress=177"});
  run("no fusing", "", "volatile float a = 1 + 1.f / 4096; *p = (a * a - 1) * 16777216;", {"--fmad=false"});
  run("which macros are set", "", "*p = 0\n#ifdef __CUDACC_RTC__\n+1\n#endif\n#ifdef __CUDACC__\n+10\n#endif\n#ifdef __NVCC__\n+100\n#endif\n#ifdef NULL\n+1000\n#endif\n#ifdef INFINITY\n+10000\n#endif\n#ifdef assert\n+100000\n#endif\n#ifdef __GNUC__\n+1000000\n#endif\n#ifdef __linux__\n+10000000\n#endif\n#ifdef offsetof\n+100000000\n#endif\n;");
  run("built-in types", "", "*p = sizeof(size_t) + sizeof(ptrdiff_t) + sizeof(clock_t) + sizeof(float4) + sizeof(dim3) + sizeof(cudaTextureObject_t);");
  run("uint32_t with no header", "", "uint32_t a = 1; *p = a;");
  run("FLT_MAX with no header", "", "*p = FLT_MAX > 0;");
  run("std::sqrt with no header", "", "*p = std::sqrt(4.0);");
  run("maths and intrinsics", "", "*p = sqrtf(16) + pow(2.0, 3) + min(1, 2) + abs(-3) + __popc(7) + isnan(1.f) + atomicAdd((int*)p + 4, 0) * 0 + __shfl_sync(1, 5, 0) + floor(1.5f);");
  run("malloc, memcpy, assert", "", "int* q = (int*)malloc(8); memset(q, 0, 8); int a = 4; memcpy(q, &a, 4); assert(*q == 4); *p = *q; free(q);");
  run("std::move and initializer_list", "", "int a = 2, s = 0; for (int v : {1, 2, 3}) s += v; *p = s + std::move(a) + std::forward<int>(a);");
  run("its own type traits and limits", "#define INT_MAX 7\n#define M_PI 3\nnamespace std { template <class A, class B> struct is_same { enum { value = 0 }; }; template <class T> struct numeric_limits {}; }\ntypedef unsigned uint; struct FILE {}; __device__ int time, y1_, random;", "*p = INT_MAX + M_PI + std::is_same<int, int>::value;");
  run("includes cstdint", "#include <cstdint>", "");
  run("a header in angle brackets", "#include <a.h>", "*p = A;", {}, {"a.h"}, {"#define A 5"});
  run("headers in folders", "#include \"x/a.h\"", "*p = A;", {}, {"x/a.h", "y/b.h"}, {"#include \"y/b.h\"\n#define A B", "#define B 6"});
  run("a header with an absolute name", "#include \"/opt/none/a.h\"", "*p = A;", {}, {"/opt/none/a.h"}, {"#define A 7"});
  run("a header named like the system's", "#include <stdint.h>\n#include <math.h>", "*p = sizeof(int32_t) + M;", {}, {"stdint.h", "math.h"}, {"typedef short int32_t;", "#define M 10"});
  run("pragma once", "#include \"a.h\"\n#include <a.h>", "*p = sizeof(A);", {}, {"a.h"}, {"#pragma once\nstruct A { int a[3]; };"});
  run("a pre-included header", "", "*p = A;", {"--pre-include=a.h"}, {"a.h"}, {"#define A 8"});
  run("file and line", "\n\n", "*p = __LINE__ * 100 + sizeof(__FILE__);");
  run("a byte order mark", "\xef\xbb\xbf// text", "*p = 1;");
  run("an unmarked method", "struct A { int f() { return 2; } };", "*p = A().f();");
  run("an unmarked method, -default-device", "struct A { int f() { return 2; } };", "*p = A().f();", {"-default-device"});
  run("an unmarked constexpr function", "constexpr int f(int a) { return a + 1; }", "*p = f(*p);");
  run("a __host__ __device__ function", "__host__ __device__ int f() { return 3; }", "*p = f();");
  run("a __host__ function", "__host__ int f() { return 3; }", "");
  run("an unmarked declaration", "int f();", "*p = 1;");
  run("an unmarked variable", "int v;", "*p = 1;");
  run("unmarked constants", "const int a = 2; constexpr float b = 3; static const int c = 4;", "*p = a + b + c;");
  run("a lambda", "", "auto f = [&](int a) { return a + 1; }; *p = f(1);");
  run("an undefined device function", "__device__ int f();", "*p = f();");
  run("__int128", "", "__int128 a = 1; *p = (a << 70) >> 68;");
  run("__int128 allowed", "", "__int128 a = 1; *p = (a << 70) >> 68;", {"-device-int128"});

  nvrtcProgram p;
  const char* name = nullptr;
  const Words expressions = {"t<int>", "&t<float>", "n::k", "&v", "&n::c", "t<n::S<3> >", "plain", "&tv<2>"};
  nvrtcCreateProgram(&p, "template <class T> __global__ void t(T*) {} namespace n { __global__ void k(int) {} __constant__ int c[2]; template <int> struct S {}; }\n"
                     "__device__ int v; extern \"C\" __global__ void plain() {} template <int N> __device__ int tv = N; // no last newline", nullptr, 0, nullptr, nullptr);
  for (const char* e : expressions) nvrtcAddNameExpression(p, e);
  printf("a name before compiling: %d\n", nvrtcGetLoweredName(p, "n::k", &name));
  size_t size = 99;
  printf("the PTX's size before compiling: %d", nvrtcGetPTXSize(p, &size)); printf(", %zu\n", size);
  printf("name expressions: %d\n", nvrtcCompileProgram(p, 0, nullptr));
  for (const char* e : expressions) { name = "-"; int r = nvrtcGetLoweredName(p, e, &name); printf("%s: %d %s\n", e, r, name); }
  printf("another spelling: %d\n", nvrtcGetLoweredName(p, "t< int >", &name));
  printf("an expression after compiling: %d\n", nvrtcAddNameExpression(p, "t<char>"));
  printf("the log of a clean program has %zu bytes\n", log_of(p).size());
  printf("compiled twice: %d\n", nvrtcCompileProgram(p, 0, nullptr));
  nvrtcDestroyProgram(&p);
  for (const char* e : {"missing", "f", "1 + 1", "v"}) {
    nvrtcCreateProgram(&p, "__device__ int f() { return 1; } __device__ int v;", "k.cu", 0, nullptr, nullptr);
    nvrtcAddNameExpression(p, e);
    printf("the expression %s: %d\n", e, nvrtcCompileProgram(p, 0, nullptr));
    nvrtcDestroyProgram(&p);
  }
  nvrtcCreateProgram(&p, "__global__ void k() { oops; }", "dir/my file.cu", 0, nullptr, nullptr);
  nvrtcCompileProgram(p, 0, nullptr);
  printf("the log names the file %d and the mistake %d\n", log_of(p).find("dir/my file.cu") != std::string::npos, log_of(p).find("oops") != std::string::npos);
  printf("the PTX's size after an error: %d", nvrtcGetPTXSize(p, &size)); printf(", %zu\n", size);
  nvrtcDestroyProgram(&p);
  printf("destroyed twice: %d\n", nvrtcDestroyProgram(&p));
  printf("no source: %d\n", nvrtcCreateProgram(&p, nullptr, "k.cu", 0, nullptr, nullptr));
  printf("%s, %s\n", nvrtcGetErrorString(NVRTC_ERROR_COMPILATION), nvrtcGetErrorString(nvrtcResult(99)));
}
