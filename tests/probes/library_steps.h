// Runs a library's probe as sections of steps. A step that crashes or faults says so, and its section then starts again
// in a new process, without that step. The library's own messages go to stderr.
#pragma once

#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <library_types.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <initializer_list>
#include <type_traits>
#include <vector>

static struct Progress {
  int step, resume;
  bool is_fatal[1 << 14];
}* progress;
static int output;

static void say(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (progress->step >= progress->resume) vdprintf(output, format, arguments);
  va_end(arguments);
}

static bool begin_step() {
  alarm(20);
  return !progress->is_fatal[++progress->step];
}

static void end_step(int status) {
  say("%d", status);
  if (const int error = cudaDeviceSynchronize()) say(" fault %d", error), _exit(1);
  cudaGetLastError();
}

typedef std::vector<double> Numbers;
static const cudaDataType F16 = CUDA_R_16F, B16 = CUDA_R_16BF, F32 = CUDA_R_32F, F64 = CUDA_R_64F, C32 = CUDA_C_32F,
                          C64 = CUDA_C_64F, I8 = CUDA_R_8I, I32 = CUDA_R_32I, I64 = CUDA_R_64I;

static bool is_complex(cudaDataType type) { return type == C32 || type == C64; }
static cudaDataType real_of(cudaDataType type) { return type == C32 ? F32 : type == C64 ? F64 : type; }

// An array in device memory. A complex one takes its parts in turn.
struct Array {
  Array(cudaDataType type, const Numbers& parts) : type(type), count(parts.size()) {
    first = (char*)calloc(count + 2, 8);
    for (size_t at = 0; at < count; ++at) visit(first, at, [&](auto& part) { assign(part, parts[at]); });
    cudaMalloc(&data, count * 8 + 16);
    restore();
  }
  template <class T>
  operator T*() const {
    return (T*)data;
  }

  void restore() const { cudaMemcpy(data, first, count * 8 + 16, cudaMemcpyHostToDevice); }

  Numbers read() const {
    Numbers bytes(count), parts(count);
    cudaMemcpy(bytes.data(), data, count * 8, cudaMemcpyDeviceToHost);
    for (size_t at = 0; at < count; ++at) visit(bytes.data(), at, [&](auto& part) { parts[at] = value_of(part); });
    return parts;
  }

  cudaDataType type;
  size_t count;
  void* data;
  // The first contents, on the host.
  char* first;

 private:
  template <class T>
  using Between = std::conditional_t<std::is_class<T>::value, float, T>;
  template <class T>
  static void assign(T& part, double value) {
    part = T(Between<T>(value));
  }
  template <class T>
  static double value_of(T part) {
    return Between<T>(part);
  }

  template <class Visit>
  void visit(void* base, size_t at, Visit visit) const {
    switch (real_of(type)) {
      case F16: return visit(((__half*)base)[at]);
      case B16: return visit(((__nv_bfloat16*)base)[at]);
      case F32: return visit(((float*)base)[at]);
      case I8: return visit(((signed char*)base)[at]);
      case I32: return visit(((int*)base)[at]);
      case I64: return visit(((long long*)base)[at]);
      default: return visit(((double*)base)[at]);
    }
  }
};

// Elements with these real parts. If they are complex, those that are not 0 get an imaginary part.
static Array values(cudaDataType type, const Numbers& reals) {
  Numbers parts;
  for (double real : reals) {
    parts.push_back(real);
    if (is_complex(type)) parts.push_back(real == 0 || !isfinite(real) ? 0 : (int)fabs(real) % 3 - 1);
  }
  return Array(type, parts);
}
static Array filled(cudaDataType type, size_t count, double value = 77) { return values(type, Numbers(count, value)); }
static Array ints(const Numbers& numbers) { return Array(I32, numbers); }

// Small whole numbers, none of them 0.
static Array mixed(cudaDataType type, size_t count, int seed = 0) {
  Numbers reals(count);
  for (size_t at = 0; at < count; ++at) reals[at] = (int)((at * at * 3 + at * 5 + seed * 7) % 11) - 5 ?: 6;
  return values(type, reals);
}

static Array addresses(std::initializer_list<Array> arrays) {
  Numbers all;
  for (const Array& array : arrays) all.push_back((size_t)array.data);
  return Array(I64, all);
}

// A scalar on the host.
static void* scalar(cudaDataType type, double real, double imaginary = 0) {
  return Array(type, {real, imaginary}).first;
}

// The offset keeps ties of binary fractions from rounding either way.
static void say_numbers(const Numbers& numbers, double scale = 100) {
  say(" [");
  for (size_t at = 0; at < numbers.size(); ++at)
    isnan(numbers[at]) ? say(" nan" + !at) : say(" %.10g" + !at, floor(numbers[at] * scale + 0.5137) / scale + 0.);
  say("]");
}

static void say_arrays(std::initializer_list<Array> arrays) {
  for (const Array& array : arrays) say_numbers(array.read());
}

// For arrays too long to print: the sum of their parts, each weighted by its place.
static void say_digest(const Array& array, size_t count = -1) {
  const Numbers parts = array.read();
  double sum = 0;
  for (size_t at = 0; at < parts.size() && at < count; ++at) sum += parts[at] * (at % 7 + 1);
  say_numbers({sum}, 10);
}

#define STEP(...) (begin_step() ? end_step(__VA_ARGS__) : (void)0)
// The status, and then the arrays.
#define SHOW(label, call, ...) (say("%s: ", label), STEP(call), say_arrays({__VA_ARGS__}), say("\n"))
#define TRY(...) SHOW(#__VA_ARGS__, (__VA_ARGS__))

static const char* text(const char* format, ...) {
  static char line[200];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  return line;
}

struct Argument {
  template <class T, class = std::enable_if_t<std::is_integral<T>::value || std::is_enum<T>::value>>
  Argument(T value) : value(value), kind(std::is_enum<T>::value ? 'e' : 'i') {}
  template <class T>
  Argument(T* value) : value((long)value), kind('p') {}
  Argument(const Array& array) : value((long)array.data), kind('p'), array(&array) {}

  long value;
  char kind;
  const Array* array = nullptr;
};

// Whether `edges` makes every pointer null, or only the handle; and a status in device memory, shown if negative.
static bool tries_null_pointers;
static const Array* shown_info;

// Calls the function as given, then with each argument spoiled in turn: an integer is -1, 0 and one less, an enumerator
// is 55, and a pointer is null. No argument may be a floating-point number.
static void edges(const char* name, void* function, std::initializer_list<Argument> arguments) {
  long a[24] = {};
  int count = 0;
  for (const Argument& argument : arguments) a[count++] = argument.value;
  const auto attempt = [&] {
    if (!begin_step() || progress->step < progress->resume) return;
    for (const Argument& argument : arguments)
      if (argument.array) argument.array->restore();
    end_step(((int (*)(...))function)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12],
                                      a[13], a[14], a[15], a[16], a[17], a[18], a[19], a[20], a[21], a[22], a[23]));
    if (shown_info && shown_info->read()[0] < 0) say("/%g", shown_info->read()[0]);
  };
  say("%s: ", name), attempt();
  for (int at = 0; at < count; ++at) {
    const Argument& argument = arguments.begin()[at];
    if (argument.kind == 'p' && at > 0 && !tries_null_pointers) continue;
    std::vector<long> spoiled = {argument.kind == 'e' ? 55 : 0};
    if (argument.kind == 'i') spoiled = {-1, 0};
    if (argument.kind == 'i' && argument.value > 1 && argument.value < 16) spoiled.push_back(argument.value - 1);
    say(" %c%d=", argument.kind, at);
    for (size_t which = 0; which < spoiled.size(); ++which) a[at] = spoiled[which], say("," + !which), attempt();
    a[at] = argument.value;
  }
  for (const Argument& argument : arguments)
    if (argument.array) argument.array->restore();
  say("\n");
}
#define EDGES(function, ...) ((void)sizeof(function(__VA_ARGS__)), edges(#function, (void*)function, {__VA_ARGS__}))

// Each section has its own processes. A number in SECTION picks one, so that they can be recorded side by side.
static int run_sections(void (*set_up)(), std::initializer_list<void (*)()> sections) {
  progress = (Progress*)mmap(nullptr, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  output = dup(1), dup2(2, 1);
  setvbuf(stdout, nullptr, _IONBF, 0);
  for (size_t section = 0; section < sections.size(); ++section) {
    if (getenv("SECTION") && atoi(getenv("SECTION")) != section) continue;
    for (*progress = {};; progress->is_fatal[progress->resume = progress->step] = true) {
      progress->step = 0;
      if (fork() == 0) set_up(), sections.begin()[section](), _exit(0);
      int status;
      wait(&status);
      if (status == 0) break;
      if (WIFSIGNALED(status)) dprintf(output, WTERMSIG(status) == SIGALRM ? "hang" : "crash");
      if (progress->step <= progress->resume) return dprintf(output, " between steps\n"), 1;
    }
  }
  return 0;
}
