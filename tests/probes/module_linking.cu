// flags: -lcuda
// Loading modules and linking them with cuLink: symbols, logs, options and bad input.
#include <cuda.h>
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>
using std::string;
const string kHead = ".version 8.0\n.target sm_75\n.address_size 64\n";
CUdeviceptr out;

string function(const char* linkage, const char* name, int value) {
  return string(linkage) + " .func (.param .b32 r) " + name + "() { st.param.b32 [r], " + std::to_string(value) + "; ret; }\n";
}
string kernel(const string& body, const char* name = "k") {
  return string(".visible .entry ") + name + "(.param .u64 p) { .reg .b32 v; .reg .b64 a, b; " + body + " ld.param.u64 a, [p]; st.u32 [a], v; ret; }\n";
}
const string kCall = "{ .param .b32 r; call (r), f, (); ld.param.b32 v, [r]; }", kRead = "ld.global.u32 v, [g];";
const string kExternF = ".extern .func (.param .b32 r) f();\n", kExternG = ".extern .global .u32 g;\n";

void launch(CUmodule module) {
  CUfunction f; void* arguments[] = {&out}; int value = -1;
  int error = cuModuleGetFunction(&f, module, "k");
  if (!error) error = cuLaunchKernel(f, 1, 1, 1, 1, 1, 1, 0, 0, arguments, nullptr);
  if (!error) error = cuMemcpyDtoH(&value, out, 4);
  error ? printf(", then error %d", error) : printf(", stores %d", value);
}
void link(const char* what, std::vector<string> inputs, const string& head = kHead) {
  char log[4096] = "";
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void* values[] = {log, (void*)sizeof log};
  CUlinkState state;
  cuLinkCreate(2, options, values, &state);
  printf("%s: add", what);
  for (string& text : inputs) { text = head + text; printf(" %d", cuLinkAddData(state, CU_JIT_INPUT_PTX, text.data(), text.size() + 1, "in.ptx", 0, nullptr, nullptr)); }
  void* image; size_t size;
  const int error = cuLinkComplete(state, &image, &size);
  printf(", complete %d, log %d", error, log[0] != 0);
  CUmodule module;
  if (!error) { int loaded = cuModuleLoadData(&module, image); printf(", load %d", loaded); if (!loaded) { launch(module); cuModuleUnload(module); } }
  puts("");
  cuLinkDestroy(state);
}
void load(const char* what, const string& text) {
  CUmodule module;
  const int error = cuModuleLoadData(&module, text.c_str());
  printf("%s: %d", what, error);
  if (!error) { launch(module); cuModuleUnload(module); }
  puts("");
}

int main() {
  CUcontext context;
  cuInit(0); cuDevicePrimaryCtxRetain(&context, 0); cuCtxSetCurrent(context); cuMemAlloc(&out, 64);
  const string caller = kExternF + kernel(kCall), reader = kExternG + kernel(kRead), plain = kernel("mov.b32 v, 1;");
  link("a function from a later input", {caller, function(".visible", "f", 2)});
  link("a function from an earlier input", {function(".visible", "f", 3), caller});
  link("a missing function", {caller});
  link("a function that is static there", {caller, function("", "f", 4)});
  link("a function defined twice", {caller, function(".visible", "f", 5), function(".visible", "f", 6)});
  link("weak, then strong", {caller, function(".weak", "f", 7), function(".visible", "f", 8)});
  link("strong, then weak", {caller, function(".visible", "f", 9), function(".weak", "f", 10)});
  link("weak twice", {caller, function(".weak", "f", 11), function(".weak", "f", 11)});
  link("the caller's own weak one, then strong", {function(".weak", "f", 12) + kernel(kCall), function(".visible", "f", 13)});
  link("the caller's own static one", {function(".visible", "f", 14), function("", "f", 15) + kernel(kCall)});
  link("declared and never called", {kExternF + plain});
  link("missing, in a function that no kernel calls", {kExternF + ".visible .func unused() { .reg .b32 v; " + kCall + " ret; }\n" + plain});
  link("another signature", {caller, ".visible .func (.param .b32 r) f(.param .b64 x) { st.param.b32 [r], 1; ret; }\n"});
  link("a variable", {reader, ".visible .global .u32 g = 16;\n"});
  link("a missing variable", {reader});
  link("a variable defined twice", {reader, ".visible .global .u32 g = 17;\n", ".visible .global .u32 g = 18;\n"});
  link("a weak variable, then strong", {reader, ".weak .global .u32 g = 19;\n", ".visible .global .u32 g = 20;\n"});
  link("a common variable", {reader, ".common .global .u32 g;\n", ".common .global .u32 g;\n"});
  link("an array of unknown size", {".extern .global .u32 g[];\n" + kernel("ld.global.u32 v, [g+4];"), ".visible .global .u32 g[2] = {21, 22};\n"});
  link("a constant", {".extern .const .u32 g;\n" + kernel("ld.const.u32 v, [g];"), ".visible .const .u32 g = 23;\n"});
  link("a pointer to another input's variable", {kExternG + ".global .u64 q = generic(g);\n" + kernel("ld.global.u64 b, [q]; ld.u32 v, [b];"), ".visible .global .u32 g = 24;\n"});
  link("a register named like another input's static", {".global .u32 v = 1;\n", ".global .u32 g = 2;\n", ".global .u32 g = 25;\n" + kernel(kRead)});
  link("a kernel defined twice", {plain, kernel("mov.b32 v, 2;")});
  link("no input", {});
  link("text that is not PTX", {"hello"}, "");
  link("a bad instruction, then good input", {kernel("frobnicate v;", "bad"), plain});

  load("plain", kHead + plain);
  load("empty text", "");
  load("text that is not PTX", "hello");
  load("only a header", kHead);
  load("no version", ".target sm_75\n.address_size 64\n" + plain);
  load("a future version", ".version 99.0\n.target sm_75\n.address_size 64\n" + plain);
  load("a newer target", ".version 8.7\n.target sm_100\n.address_size 64\n" + plain);
  load("an old target", ".version 6.0\n.target sm_50\n.address_size 64\n" + plain);
  load("a missing function", kHead + caller);
  load("a missing variable", kHead + reader);
  load("a kernel twice", kHead + plain + plain);
  load("an undeclared register", kHead + kernel("mov.b32 v, w;"));
  load("a missing label", kHead + kernel("bra nowhere;"));
  load("too much constant memory", kHead + ".const .b8 c[70000];\n" + kernel("ld.const.u32 v, [c];"));
  load("too much shared memory", kHead + kernel(".shared .align 4 .b8 s[50000]; ld.volatile.shared.u32 v, [s];"));
  load("CRLF", ".version 8.0\r\n.target sm_75\r\n.address_size 64\r\n// text\r\n" + plain);

  CUmodule a, b; CUfunction f, again; CUdeviceptr p, q; size_t size = 0;
  const string counter = kHead + ".visible .global .u32 g = 5;\n.global .u32 hidden[3];\n.visible .const .u32 c = 1;\n" + function(".visible", "f", 1) + kernel("atom.global.add.u32 v, [g], 1; st.global.u32 [hidden], v;");
  cuModuleLoadData(&a, counter.c_str()); cuModuleLoadData(&b, counter.c_str());
  printf("two loads keep their own variables"); launch(a); launch(a); launch(b); puts("");
  cuModuleGetFunction(&f, a, "k"); cuModuleGetFunction(&again, a, "k");
  printf("a kernel has one handle: %d\n", f == again);
  printf("a device function as a kernel: %d\n", cuModuleGetFunction(&f, a, "f"));
  printf("a variable as a kernel: %d\n", cuModuleGetFunction(&f, a, "g"));
  printf("a kernel as a variable: %d\n", cuModuleGetGlobal(&p, &size, a, "k"));
  printf("a static variable: %d", cuModuleGetGlobal(&p, &size, a, "hidden")); printf(", %zu\n", size);
  printf("a constant: %d", cuModuleGetGlobal(&p, &size, a, "c")); printf(", %zu\n", size);
  printf("neither address nor size: %d\n", cuModuleGetGlobal(nullptr, nullptr, a, "g"));
  cuModuleGetGlobal(&q, nullptr, a, "g");
  printf("freeing a variable: %d\n", cuMemFree(q));
  printf("a missing file: %d\n", cuModuleLoad(&a, "/no/such/file.ptx"));

  char log[16];
  memset(log, 'x', sizeof log);
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void* values[] = {log, (void*)8};
  printf("a short log: %d", cuModuleLoadDataEx(&a, (kHead + kernel("mov.b32 v, w; oops")).c_str(), 2, options, values));
  printf(", length %zu, size given back %u, next byte %c\n", strnlen(log, 16), (unsigned)(size_t)values[1], log[8]);
  values[1] = (void*)8;
  printf("a log with no error: %d", cuModuleLoadDataEx(&a, (kHead + plain).c_str(), 2, options, values));
  printf(", size given back %u\n", (unsigned)(size_t)values[1]);
  CUjit_option level[] = {CU_JIT_OPTIMIZATION_LEVEL}, unknown[] = {CUjit_option(999)};
  void* nine[] = {(void*)9};
  printf("optimisation level 9: %d\n", cuModuleLoadDataEx(&a, (kHead + plain).c_str(), 1, level, nine));
  printf("an unknown option: %d\n", cuModuleLoadDataEx(&a, (kHead + plain).c_str(), 1, unknown, nine));
  CUlinkState state;
  string text = kHead + plain;
  cuLinkCreate(0, nullptr, nullptr, &state);
  printf("a missing input file: %d\n", cuLinkAddFile(state, CU_JIT_INPUT_PTX, "/no/such/file.ptx", 0, nullptr, nullptr));
  printf("an input of no bytes: %d\n", cuLinkAddData(state, CU_JIT_INPUT_PTX, text.data(), 0, "a", 0, nullptr, nullptr));
  printf("an unknown kind of input: %d\n", cuLinkAddData(state, CUjitInputType(99), text.data(), text.size() + 1, "a", 0, nullptr, nullptr));
  cuLinkDestroy(state);
}
