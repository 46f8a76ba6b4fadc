"""`lockstep nvcc` as build files use it."""

import shutil

from harness import LOCKSTEP, CommandTest, printing

KERNEL = """__global__ void fill(int* p) { *p = 5; }
extern "C" void launch(int* p) { fill<<<1, 1>>>(p); }
"""
# Both C and C++.
CALLER = """#include <stdio.h>
#include <cuda_runtime.h>
#include <cuComplex.h>
#include <math_constants.h>
#ifdef __cplusplus
extern "C"
#endif
void launch(int* p);
int main(void) {
  int* p;
  int2 pair = make_int2(0, 1);
  cudaMalloc((void**)&p, sizeof(int));
  launch(p);
  cudaMemcpy(&pair.x, p, sizeof(int), cudaMemcpyDeviceToHost);
  printf("%d", pair.x);
  return 0;
}
"""


class Builds(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("kernel.cu", KERNEL)
        self.write("main.c", CALLER)
        self.write("main.cpp", CALLER)

    def nvcc(self, line):
        return self.lockstep("nvcc", *line.split())

    def assert_prints(self, output, program="./a.out"):
        self.assertEqual(self.execute(program).stdout, output)

    def in_toolkit(self, script):
        return self.execute("sh", "-ec", f'eval "$("$0" env)"; {script}', LOCKSTEP)

    def test_separate_compilation(self):
        self.nvcc("-dc -gencode arch=compute_35,code=sm_35 -Xptxas -v -lineinfo -m64 -ccbin g++ kernel.cu main.c")
        self.nvcc("-dlink kernel.o -o link.o")
        self.nvcc("kernel.o link.o main.o -lcudart -lcudadevrt -lcuda -lm")
        self.assert_prints("5")

    def test_device_code_is_linked_across_files(self):
        shared = """struct Shape { __device__ virtual int sides() const; };
                    extern __constant__ int offset;
                    extern __managed__ int total;
                    __device__ int (*pick())(int);
                    template <int N> __device__ __noinline__ int times(int x) { return N * x; }
                    static __device__ int own = OWN;
                    static __global__ void add_own() { total += times<10>(own); }
                 """
        self.write("shared.cuh", shared)
        self.write(
            "library.cu",
            """#define OWN 1
               #include "shared.cuh"
               __constant__ int offset;
               __managed__ int total = 7000;
               __device__ int Shape::sides() const { return 3; }
               static __device__ int shift(int x) { return x + offset; }
               __device__ int (*pick())(int) { return shift; }
               void add_librarys() { add_own<<<1, 1>>>(); }""",
        )
        self.write(
            "user.cu",
            """#define OWN 2
               #include "shared.cuh"
               void add_librarys();
               __global__ void use() { Shape shape; Shape* volatile any = &shape; total += pick()(any->sides()); }
               int main() {
                 const int value = 500;
                 cudaMemcpyToSymbol(offset, &value, sizeof value);
                 use<<<1, 1>>>();
                 add_own<<<1, 1>>>();
                 add_librarys();
                 cudaDeviceSynchronize();
                 printf("%d", total);
               }""",
        )
        self.nvcc("-rdc=true -lib library.cu -o library.a")
        self.nvcc("-rdc=true user.cu library.a")
        self.assert_prints("7533")

    def test_a_shared_library(self):
        self.nvcc("-shared -Xcompiler -fPIC kernel.cu -o libkernel.so")
        self.nvcc("main.cpp -L. -lkernel -Xlinker -rpath,$ORIGIN")
        self.assert_prints("5")

    def test_the_architecture_is_the_one_asked_for(self):
        self.write("arch.cpp", printing("__CUDA_ARCH__", "#ifndef __CUDA_ARCH__\n#define __CUDA_ARCH__ 0\n#endif"))
        for flags, number in ("", 750), ("-arch sm_11 -std=c++11", 110), ("-arch=sm_86 -std=c++20", 860):
            self.nvcc(f"{flags} -x cu arch.cpp")
            self.assert_prints(f"{number}\n")

    def test_macros_that_configure_the_c_library_reach_the_prelude(self):
        self.write("quiet.cu", printing("(assert(false), 1)"))
        self.nvcc("-DNDEBUG quiet.cu")
        self.assert_prints("1\n")

    def test_openmp(self):
        self.write(
            "team.cu",
            """#include <omp.h>
               int main() {
                 int size = 0;
                 #pragma omp parallel num_threads(3) reduction(+ : size)
                 size += 1;
                 printf("%d", size);
               }""",
        )
        self.nvcc("-Xcompiler -fopenmp -c team.cu")
        self.nvcc("team.o -lgomp")
        self.assert_prints("3")

    def test_rules_for_make(self):
        self.write("a.cu", '#include "a.h"')
        self.write("a.h", "")
        self.assertEqual(self.nvcc("-MM a.cu").stdout, "a.o: a.cu a.h\n")
        self.nvcc("-MMD -MP -c a.cu -o b.o")
        self.assertEqual(self.read("b.d").split(), ["b.o:", "a.cu", "a.h", "a.h:"])

    def test_a_copy_of_the_tree_uses_only_itself(self):
        tree = self.folder / "moved tree"
        for part in "bin", "lib":
            shutil.copytree(LOCKSTEP.parents[1] / part, tree / part, symlinks=True)
        done = self.execute(tree / "lib/lockstep/bin/nvcc", "-v", "kernel.cu", "main.c")
        self.assertNotIn(str(LOCKSTEP.parents[1] / "lib"), done.stderr)
        self.assert_prints("5")

    def test_gcc_compiles_and_links_the_host_side(self):
        self.in_toolkit(
            """nvcc -c kernel.cu
               g++ -std=c++98 -Wall -Werror main.cpp kernel.o -lcudart -o from_cxx
               gcc -std=c99 -Wall -Werror main.c kernel.o -lcudart_static -lstdc++ -o from_c"""
        )
        self.assertEqual(self.in_toolkit("./from_cxx; ./from_c").stdout, "55")

    def test_a_source_for_the_host_compiler(self):
        done = self.in_toolkit("nvcc -cuda kernel.cu; g++ kernel.cpp.ii main.cpp -lcudart; ./a.out")
        self.assertEqual(done.stdout, "5")

    def test_a_modules_static_variables_are_found_by_name(self):
        self.write(
            "module.cu",
            'static __constant__ int in; static __device__ int out; extern "C" __global__ void k() { out = in + 1; }',
        )
        self.write(
            "load.cpp",
            """#include <cuda.h>
               #include <stdio.h>
               int main() {
                 CUcontext context; CUmodule module; CUfunction k; CUdeviceptr in, out; int value = 4;
                 if (cuInit(0) || cuCtxCreate(&context, 0, 0) || cuModuleLoad(&module, "module.cubin") ||
                     cuModuleGetFunction(&k, module, "k") || cuModuleGetGlobal(&in, 0, module, "in") ||
                     cuModuleGetGlobal(&out, 0, module, "out") || cuMemcpyHtoD(in, &value, 4) ||
                     cuLaunchKernel(k, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0) || cuMemcpyDtoH(&value, out, 4)) return 1;
                 printf("%d", value);
               }""",
        )
        self.nvcc("-cubin module.cu")
        self.nvcc("load.cpp -lcuda")
        self.assert_prints("5")

    def test_profiler_marks_in_plain_c(self):
        self.write(
            "marks.c",
            """#include <nvtx3/nvToolsExtCudaRt.h>
               int main(void) { nvtxRangePushA("a"); nvtxNameCudaStreamA(0, "main"); return nvtxRangePop() >= 0; }""",
        )
        self.in_toolkit("gcc -Wall -Wextra -Werror marks.c -lnvToolsExt; ./a.out")

    def test_cmakes_old_cuda_module(self):
        self.write(
            "CMakeLists.txt",
            """cmake_minimum_required(VERSION 3.5)
               project(Example CXX)
               find_package(CUDA REQUIRED)
               cuda_add_executable(main main.cpp kernel.cu)""",
        )
        self.assertEqual(self.in_toolkit("cmake -B out >&2; make -C out >&2; out/main").stdout, "5")

    def test_cmake_has_a_cuda_language_and_a_toolkit(self):
        self.write(
            "CMakeLists.txt",
            """cmake_minimum_required(VERSION 3.18)
               project(Example LANGUAGES CXX CUDA)
               find_package(CUDAToolkit REQUIRED)
               add_library(kernel STATIC kernel.cu)
               set_target_properties(kernel PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES "61;80")
               add_executable(main main.cpp)
               target_link_libraries(main kernel CUDA::cudart)""",
        )
        self.assertEqual(self.in_toolkit("cmake -B out >&2; make -C out >&2; out/main").stdout, "5")

    def test_mesons_cuda_dependency(self):
        self.write(
            "meson.build",
            """project('example', 'cpp', 'cuda')
               executable('main', 'main.cpp', 'kernel.cu', dependencies: dependency('cuda', modules: ['cublas']))""",
        )
        self.assertEqual(self.in_toolkit("meson setup out >&2; ninja -C out >&2; out/main").stdout, "5")

    def test_the_toolkit_has_a_folder_for_its_target(self):
        done = self.in_toolkit(
            """target=$CUDA_HOME/targets/$(uname -m)-linux; unset CPATH LIBRARY_PATH
               nvcc -I$target/include -c kernel.cu
               gcc -I$target/include main.c kernel.o -L$target/lib -lcudart -lstdc++; ./a.out"""
        )
        self.assertEqual(done.stdout, "5")

    def test_bin2c_embeds_a_file(self):
        self.write("data", "abcde")
        self.write("use.c", '#include "data.h"\nint main(void) { return wordsLength != 2 || words[1] != 0x0100ff65; }')
        self.in_toolkit("bin2c -c -t int --padd 0xff,0,1 data --name words -l >data.h; gcc use.c; ./a.out")

    def test_a_fat_binary_is_made_in_steps(self):
        self.write("k.cu", 'extern "C" __global__ void k(int* p) { *p = __CUDA_ARCH__; }')
        self.write("machine.cubin", "\x7fELF")
        self.write(
            "use.c",
            """#include <cuda.h>
               #include <stdio.h>
               #include "image.h"
               int main(void) {
                 CUcontext context; CUmodule module; CUfunction k; CUdeviceptr p; void* arguments = &p;
                 if (cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context) ||
                     cuModuleLoadFatBinary(&module, imageBytes) || cuModuleGetFunction(&k, module, "k") ||
                     cuMemAllocManaged(&p, 4, CU_MEM_ATTACH_GLOBAL) ||
                     cuLaunchKernel(k, 1, 1, 1, 1, 1, 1, 0, 0, &arguments, 0) || cuCtxSynchronize()) return 1;
                 printf("%d", *(int*)p);
               }""",
        )
        done = self.in_toolkit(
            """nvcc -ptx -arch=sm_75 k.cu -o 75.ptx; nvcc -ptx -arch=sm_86 k.cu -o 86.ptx
               sed '/__lockstep_architecture/d; s/sm_90/sm_100/' 75.ptx >100.ptx
               ptxas -m64 -O3 -v --gpu-name sm_86 86.ptx -o 86.cubin
               fatbinary -64 --create=k.fatbin --image=profile=compute_75,file=75.ptx \\
                 --image3=kind=elf,sm=86,file=86.cubin --image3=kind=ptx,sm=100,file=100.ptx \\
                 --image3=kind=elf,sm=90,file=machine.cubin
               bin2c k.fatbin >image.h; gcc use.c -lcuda; ./a.out"""
        )
        self.assertEqual(done.stdout, "860")
        self.assertIn("entry function 'k' for 'sm_86'", done.stderr)
        for command, complaint in {
            "fatbinary --create k.fatbin --image3=kind=elf,sm=90,file=machine.cubin": "Lockstep runs PTX",
            "fatbinary --create k.fatbin --image3=kind=ptx": "has no file=",
            "ptxas k.cu": "k.cu: ",
        }.items():
            self.assertIn(complaint, self.in_toolkit(f"! {command}").stderr)

    def test_a_function_names_each_inlined_call_once(self):
        self.write(
            "calls.cu",
            """__device__ void add(volatile int* p) { p[0] += p[1] * p[2]; }
               __global__ void one(int* p) { for (int i = 0; i < 4; ++i) add(p + i); }
               __global__ void two(int* p) { add(p); }""",
        )
        ptx = self.in_toolkit("nvcc -ptx calls.cu; cat calls.ptx").stdout
        self.assertEqual([ptx.count(f"calls.cu:{line}") for line in (1, 2, 3)], [0, 1, 1])

    def test_the_host_compiler_is_asked_about_itself(self):
        self.assertRegex(self.nvcc("-Xcompiler -dumpfullversion,-dumpversion .c").stdout, r"^22\.\d+\.\d+\n$")
        self.assertIn("clang", self.nvcc("-Xcompiler --version").stdout)

    def test_the_host_compilers_warnings_spare_device_code(self):
        self.write(
            "signs.cu",
            """template <class T> __global__ void k(T a, unsigned b, bool* less) { *less = a < b; }
               bool host(int a, unsigned b) { k<<<1, 1>>>(a, b, nullptr); return a < b; }
               __device__ int forgets(int a) { if (a) return 1; }
               __device__ int chooses() {
               #ifdef __CUDA_ARCH__
                 return 1;
               #endif
               }""",
        )
        messages = self.nvcc("-c -Xcompiler -Wextra signs.cu").stderr
        self.assertRegex(messages, r"signs.cu:2:\d+: warning: .*-Wsign-compare")
        self.assertRegex(messages, r"signs.cu:3:\d+: warning: .*-Wreturn-type")
        self.assertNotRegex(messages, "signs.cu:[18]|note:")

    def test_what_is_built_can_be_run(self):
        self.write("count.c", "int main(int count, char** words) { return count * 10 + *words[count - 1] - 'a'; }")
        self.lockstep("nvcc", "count.c", "-o", "count", "-run", "-run-args", "a,b", status=31)
        self.lockstep("nvcc", "--run", "count", "--run-args=c", status=22)

    def test_only_what_clang_refuses_is_left_out(self):
        self.write("char.c", "int main(void) { return (char)-1 < 0; }")
        done = self.nvcc("-Xcompiler -fno-gnu-unique,-funsigned-char,-flto=4,-mno-such-unit char.c")
        self.assertIn("does not take -fno-gnu-unique -mno-such-unit;", done.stderr)
        self.assert_prints("")

    def test_host_code_under_a_sanitizer(self):
        self.write("past.cu", printing("1").replace("return", "cudaDeviceSynchronize(); return (new int[1])[1] +"))
        self.nvcc("-Xcompiler -fsanitize=address -c past.cu")
        self.nvcc("past.o -lasan")
        self.assertIn("heap-buffer-overflow", self.execute("./a.out", status=1).stderr)

    def test_the_resources_of_kernels_are_shown(self):
        self.write("tile.cu", "__global__ void k(int* p) { __shared__ int s[64]; s[*p] = 1; *p = s[p[1]]; }")
        for flag in "-Xptxas=-v", "--resource-usage":
            self.assertRegex(
                self.nvcc(f"{flag} -ptx tile.cu").stderr, r"(?s)'_Z1kPi'.*Used \d+ registers, 256 bytes smem"
            )

    def test_thrust_under_an_older_standard(self):
        self.write("old.cu", "#include <thrust/version.h>\n#include <cuda/std/type_traits>\nvoid f() throw(int) {}")
        self.assertRegex(self.nvcc("-std=c++11 -c old.cu").stderr, "^old.cu: warning: nvcc would refuse this: Thrust")

    def test_nvrtc_reads_the_toolkits_headers_only_when_told_where(self):
        self.write(
            "rtc.cpp",
            """#include <nvrtc.h>
               #include <stdio.h>
               int main(int count, char** arguments) {
                 nvrtcProgram program;
                 nvrtcCreateProgram(&program, arguments[1], "k.cu", 0, 0, 0);
                 printf("%d", nvrtcCompileProgram(program, count - 2, arguments + 2));
               }""",
        )
        self.nvcc("rtc.cpp -lnvrtc")
        for header in "crt/host_config.h", "cuda_runtime.h", "cuda_fp16.h", "cccl/cuda/std/type_traits":
            self.write(f"other/include/{header}", "#error another toolkit's header")
        self.env["NVCC_APPEND_FLAGS"] = "--not-for-nvrtc"
        half = "#include <cuda_fp16.h>\n#include <cuda/std/type_traits>\n__global__ void k(half* p) { *p = 1; }"
        own_types = "typedef unsigned long long uint64_t; __global__ void k(uint64_t*) {}"
        toolkit = f"-I{LOCKSTEP.parents[1]}/lib/lockstep/include"
        for arguments, result in (
            ([half], "6"),
            ([half, toolkit], "0"),
            ([half, "-Iother/include", "-Iother/include/cccl"], "0"),
            ([half, "-Iabsent/cuda/include", "-Iabsent/cuda/include/cccl"], "0"),
            ([own_types, toolkit], "0"),
        ):
            self.assertEqual(self.execute("./a.out", *arguments).stdout, result, arguments)
