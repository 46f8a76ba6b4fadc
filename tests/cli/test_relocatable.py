"""Device code that is spread over files, archives and shared libraries."""

from harness import LOCKSTEP, CommandTest, printing

PARTS = {
    "parts.cuh": """__device__ int twice(int);
                    extern __device__ int base;
                    extern __constant__ int table[2];
                    template <class T> __device__ T square(T);
                    template <class T> struct Box { T value; __device__ T get() const; };""",
    "functions.cu": "__device__ int add(int, int);\n__device__ int twice(int x) { return add(x, x); }",
    "deeper.cu": "__device__ int add(int a, int b) { return a + b; }",
    "variables.cu": '#include "parts.cuh"\n__device__ int base = 1000;\n__constant__ int table[2] = {0, 300};',
    "templates.cu": """#include "parts.cuh"
                       template <class T> __device__ T square(T x) { return x * x; }
                       template <class T> __device__ T Box<T>::get() const { return value; }
                       template __device__ int square(int);
                       template struct Box<int>;""",
    "main.cu": printing("base + table[1] + twice(10) + square(2) + Box<int>{1}.get()", '#include "parts.cuh"'),
}


class Relocatable(CommandTest):
    def in_toolkit(self, script, status=0):
        return self.execute("sh", "-ec", f'eval "$("$0" env)"; {script}', LOCKSTEP, status=status)

    def write_parts(self):
        for name, text in PARTS.items():
            self.write(name, text)

    def test_cmake_with_static_libraries(self):
        self.write_parts()
        self.write(
            "CMakeLists.txt",
            """cmake_minimum_required(VERSION 3.18)
               project(Example LANGUAGES CXX CUDA)
               set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
               add_library(deeper STATIC deeper.cu)
               add_library(parts STATIC functions.cu variables.cu templates.cu)
               target_link_libraries(parts PRIVATE deeper)
               add_executable(main main.cu)
               target_link_libraries(main parts)""",
        )
        self.assertEqual(self.in_toolkit("cmake -B out >&2; make -C out >&2; out/main").stdout, "1325\n")

    def test_a_makefile(self):
        self.write_parts()
        self.write(
            "Makefile",
            "all: by_nvcc by_gcc\n"
            "%.o: %.cu; nvcc -dc $< -o $@\n"
            "libparts.a: deeper.o functions.o variables.o templates.o; nvcc -lib $^ -o $@\n"
            "link.o: main.o libparts.a; nvcc -dlink main.o -L. -lparts -o $@\n"
            "by_nvcc: main.o libparts.a; nvcc main.o -L. -lparts -Xlinker --gc-sections -o $@\n"
            "by_gcc: link.o; g++ -Wl,--fatal-warnings,--gc-sections main.o link.o -L. -lparts -lcudart -o $@\n",
        )
        self.assertEqual(self.in_toolkit("make >&2; ./by_nvcc; ./by_gcc").stdout, "1325\n1325\n")

    def test_a_definition_that_is_missing_or_doubled(self):
        self.write("main.cu", printing("value()", "__device__ int value();"))
        self.write("one.cu", "__device__ int value() { return 1; }")
        self.write("unused.cu", "__device__ int absent(); __device__ int unused() { return absent(); }")
        self.in_toolkit("nvcc -dc main.cu one.cu unused.cu; cp one.o two.o")
        self.assertEqual(self.in_toolkit("nvcc main.o one.o unused.o; ./a.out").stdout, "1\n")
        self.assertRegex(self.in_toolkit("nvcc main.o one.o two.o", status=1).stderr, "duplicate symbol: value")
        self.assertIn("never defined", self.in_toolkit("nvcc main.o unused.o; ./a.out || true").stderr)

    def test_each_file_and_each_shared_library_keeps_its_own(self):
        self.write("value.cu", "__device__ int value() { return N; }")
        self.write(
            "show.cu",
            """__device__ int value();
               static __device__ int own;
               namespace inner { static __device__ int own; }
               namespace { __global__ void kernel() { printf("%d %d ", value(), own + inner::own); } }
               void SHOW(int x) {
                 cudaMemcpyToSymbol(own, &x, sizeof x);
                 cudaMemcpyToSymbol(inner::own, &x, sizeof x);
                 kernel<<<1, 1>>>();
               }""",
        )
        self.write("main.cu", "void a(int), b(int), c(int); int main() { a(1), b(2), c(3); cudaDeviceSynchronize(); }")
        done = self.in_toolkit(
            """for name in a b c; do nvcc -dc -Xcompiler -fPIC -DSHOW=$name show.cu -o $name.o; done
               nvcc -shared -rdc=true -Xcompiler -fPIC -DN=10 value.cu a.o b.o -o first.so
               nvcc -shared -rdc=true -Xcompiler -fPIC -DN=20 value.cu c.o -o second.so
               nvcc main.cu ./first.so ./second.so; ./a.out"""
        )
        self.assertEqual(done.stdout, "10 2 10 4 20 6 ")
