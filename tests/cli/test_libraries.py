"""What the probes cannot show of the libraries: settings, exports, findings, and sizes too large to print."""

import re

from harness import HERE, LEAST_ISA, LOCKSTEP, CommandTest

LIBRARIES = LOCKSTEP.parent.parent / "lib" / "lockstep" / "lib64"
HEADERS = ["cublasLt.h", "cublasXt.h", "cufftXt.h", "curand.h", "cusolverDn.h", "cusparse_v2.h", "nccl.h"]
HEADERS += ["cusolverRf.h", "cusolverSp_LOWLEVEL_PREVIEW.h"]

TF32_PRODUCT = """#include <cublas_v2.h>
int main() {
  float *a, one = 1, zero = 0;
  cudaMallocManaged(&a, 12 * sizeof(float));
  for (int i = 0; i < 4; i++) a[i] = 1 + 1.f / 4096, a[4 + i] = 1;
  cublasHandle_t handle;
  cublasCreate(&handle);
  cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH);
  cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, a, 2, a + 4, 2, &zero, a + 8, 2);
  cublasDestroy(handle);
  printf("%a", a[8]);
}"""

TWISTERS = """#include <curand.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
int main(void) {
  enum { kCount = 1 << 16 };
  static float on_host[kCount], *on_device;
  cudaMallocManaged((void**)&on_device, sizeof on_host, cudaMemAttachGlobal);
  for (int type = CURAND_RNG_PSEUDO_MTGP32; type <= CURAND_RNG_PSEUDO_MT19937; type++) {
    curandGenerator_t host, device;
    curandCreateGeneratorHost(&host, type), curandCreateGenerator(&device, type);
    curandSetPseudoRandomGeneratorSeed(host, 7), curandSetPseudoRandomGeneratorSeed(device, 7);
    curandGenerateNormal(host, on_host, kCount, 3, 2), curandGenerateNormal(device, on_device, kCount, 3, 2);
    cudaDeviceSynchronize();
    double sum = 0, squares = 0;
    for (int i = 0; i < kCount; i++) sum += on_host[i], squares += (on_host[i] - 3) * (on_host[i] - 3);
    printf("%.1f %.1f %d %d\\n", sum / kCount, sqrt(squares / kCount), memcmp(on_host, on_device, sizeof on_host),
           curandSetGeneratorOffset(device, 5));
  }
}"""

FIRST_REVISIONS = """#include <dlfcn.h>
#include <stdio.h>
int main(void) {
  void *driver = dlopen("libcuda.so.1", RTLD_NOW), *context;
  unsigned address;
#define CALL(name, ...) printf("%d ", ((int (*)())dlsym(driver, name))(__VA_ARGS__))
  CALL("cuInit", 0), CALL("cuCtxCreate_v2", &context, 0, 0), CALL("cuCtxPopCurrent", &context);
  CALL("cuCtxPushCurrent", context), CALL("cuMemAlloc", &address, 4), CALL("cuCtxDestroy", context);
}"""

OLD_PTX = """#include <cuda.h>
#include <stdio.h>
int main(void) {
  CUcontext context; CUmodule module; CUfunction kernel; float* x; void* arguments[] = {&x};
  cuInit(0), cuDevicePrimaryCtxRetain(&context, 0), cuCtxSetCurrent(context), cuMemAllocHost((void**)&x, 4), *x = 3;
  cuModuleLoadData(&module, ".version 1.4 .target sm_10 .entry k(.param .u64 x) { .reg .u64 p; .reg .f32 f;"
                   "ld.param.u64 p, [x]; ld.global.f32 f, [p]; mad.f32 f, f, f, f; st.global.f32 [p], f; exit; }");
  cuModuleGetFunction(&kernel, module, "k"), cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0);
  cuCtxSynchronize(), printf("%g", *x);
}"""

MANAGED_IN_A_MODULE = """#include <cuda.h>
#include <stdio.h>
int main(void) {
  CUcontext context; CUmodule module; CUdeviceptr address; unsigned is_managed; int* on_host;
  cuInit(0), cuDevicePrimaryCtxRetain(&context, 0), cuCtxSetCurrent(context);
  cuModuleLoadData(&module, ".version 8.0 .target sm_90 .address_size 64 .global .attribute(.managed) .u32 x = 10;");
  cuModuleGetGlobal(&address, 0, module, "x");
  cuPointerGetAttribute(&is_managed, CU_POINTER_ATTRIBUTE_IS_MANAGED, address);
  cuPointerGetAttribute(&on_host, CU_POINTER_ATTRIBUTE_HOST_POINTER, address);
  printf("%u %d", is_managed, *on_host);
}"""


class Libraries(CommandTest):
    def test_tf32_can_be_turned_off(self):
        self.write("main.cu", TF32_PRODUCT)
        self.lockstep("nvcc", "main.cu", "-lcublas", "-o", "main")
        self.assertEqual(self.execute("./main").stdout, "0x1p+1")
        self.env["NVIDIA_TF32_OVERRIDE"] = "0"
        self.assertEqual(self.execute("./main").stdout, "0x1.001p+1")

    def test_every_function_that_c_can_name_links(self):
        includes = "".join(f"#include <{header}>\n" for header in HEADERS)
        self.write("headers.c", includes)
        declared = self.lockstep("nvcc", "-E", "headers.c").stdout
        names = set(re.findall(r"\b((?:cu(?:blas|fft|rand|solver|sparse)|nccl)[A-Z]\w+(?<!_t)) *\((?!\*)", declared))
        self.assertGreater(len(names), 1500)
        self.write("main.c", includes + f"void* all[] = {{{', '.join(names)}}};\nint main(void) {{}}")
        self.lockstep("nvcc", "main.c", "-lcublas", "-lcufft", "-lcurand", "-lcusolver", "-lcusparse", "-lnccl")
        for soname in "libcusolver.so.12", "libcusparse.so.12", "libnccl.so.2":
            self.assertTrue((LIBRARIES / soname).exists(), soname)

    def test_the_twisters_say_that_their_numbers_are_their_own(self):
        self.write("main.c", TWISTERS)
        self.lockstep("nvcc", "main.c", "-lcurand_static", "-lm")
        result = self.execute("./a.out")
        self.assertEqual(result.stdout, "3.0 2.0 0 103\n" * 2)
        self.assertEqual(result.stderr.count("Mersenne Twisters give other numbers"), 1)

    def test_the_first_revisions_of_the_driver_can_be_looked_up(self):
        self.write("main.c", FIRST_REVISIONS)
        self.lockstep("nvcc", "main.c", "-lcuda")
        result = self.execute("./a.out")
        self.assertEqual(result.stdout, "0 0 0 0 801 0 ")
        self.assertIn("cuMemAlloc without _v2", result.stderr)

    def test_the_driver_takes_the_first_gpus_multiply_add(self):
        self.write("main.c", OLD_PTX)
        self.lockstep("nvcc", "main.c", "-lcuda")
        self.assertEqual(self.execute("./a.out").stdout, "12")

    def test_a_modules_managed_variable_is_managed_memory(self):
        self.write("main.c", MANAGED_IN_A_MODULE)
        self.lockstep("nvcc", "main.c", "-lcuda")
        self.assertEqual(self.execute("./a.out").stdout, "1 10")

    def test_transforms_agree_with_the_definition(self):
        self.lockstep("nvcc", "-O1", HERE / "libraries" / "transforms.cpp", "-lcufft")
        self.execute("./a.out")
        self.env["LOCKSTEP_ISA"] = LEAST_ISA
        self.execute("./a.out")

    def test_mistakes_with_cusparse_and_cusolver(self):
        self.lockstep("nvcc", "-g", HERE / "libraries" / "mistakes.cpp", "-lcusparse", "-lcusolver")
        self.assertEqual(self.lockstep("check", "./a.out").stdout, "-0.25 2.5\n")
        self.assertIn("index 2 is 2, but they go from 0 to 1", self.execute("./a.out", "index", status=7).stderr)
        self.assertIn("cusparseCreateBsrsv2Info", self.execute("./a.out", "absent", status=10).stderr)
        for mistake, finding in [
            ("unset", r"uninit.*cusparseSpMV"),
            ("bytes", r"out-of-bounds.*cusolverDnDpotrf"),
            ("race", r"race.*cusolverDnDpotrs"),
        ]:
            with self.subTest(mistake):
                report = self.lockstep("check", "./a.out", "--", mistake, status=1).stderr
                self.assertRegex(report, f"(?s){finding}")
                self.assertIn("mistakes.cpp:", report)
