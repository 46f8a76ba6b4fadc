from harness import CommandTest


class Errors(CommandTest):
    def compile(self, source, status=1):
        self.write("bad.cu", source)
        done = self.lockstep("nvcc", "-c", "bad.cu", status=status)
        self.assertEqual((self.folder / "bad.o").exists(), status == 0)
        return done.stderr

    def test_an_error_is_shown_once_at_the_users_line(self):
        messages = self.compile("__global__ void k() {\n  missing = 1;\n}")
        self.assertEqual(messages.count("error:"), 1)
        self.assertIn("bad.cu:2:3: error: use of undeclared identifier 'missing'", messages)

    def test_an_error_in_one_pass_alone(self):
        for test in "ifdef", "ifndef":
            messages = self.compile(f"__global__ void k() {{}}\n#{test} __CUDA_ARCH__\n#error here\n#endif")
            self.assertEqual(messages.count("bad.cu:3:2: error: here"), 1)

    def test_a_warning_is_shown_once(self):
        self.assertEqual(self.compile("__global__ void k(int a) { a == 1; }", status=0).count("warning:"), 1)

    def test_a_rewritten_file_keeps_its_name_and_columns(self):
        self.assertIn(
            "bad.cu:2:27: error", self.compile("__global__ void k(int);\nvoid f() { k<< <1, 1>> >( missing); }")
        )

    def test_what_only_nvcc_takes_gets_a_hint(self):
        for source, hint in [
            ("__global__ void k() { __shared__ int s = 1; }", "before a barrier"),
            ("__global__ void f();\nvoid f() {}", "declaration and its definition"),
            ("void f(int n) { int a[n] = {1}; }", "no initialiser"),
            ("#include <helper_cuda.h>", "cuda-samples"),
        ]:
            self.assertRegex(self.compile(source), f"lockstep: hint: .*{hint}")

    def test_a_template_is_parsed_late_only_where_nvcc_does_that(self):
        for source in [
            "template <class T> __device__ int f(T) { return later(); }\n__device__ int later();",
            "template <class T> int f(T) { return missing; }",
            "template <class T> __device__ int f(T) { return missing; }\ntemplate __device__ int f(int);",
        ]:
            self.assertIn("bad.cu:1:", self.compile(source))

    def test_host_code_has_no_thread_index(self):
        self.assertRegex(self.compile("\nint main() { return threadIdx.x; }"), "bad.cu:2:.*'threadIdx' exists only in")

    def test_what_is_forgiven_hides_no_error(self):
        preamble = "struct S { __device__ S(int x = 1) : x(x) {} int x; };\n__global__ void k() {\n"
        for wrong in "missing = 1;", "__device__ int plain;", "__shared__ S given(2);":
            messages = self.compile(f"{preamble}__device__ __shared__ S s;\n{wrong} }}")
            self.assertEqual(messages.count("error:"), 1, messages)
            self.assertIn("bad.cu:4:", messages)

    def test_a_fault_in_a_math_function_names_its_caller(self):
        self.write(
            "math.cu",
            """__global__ void both(float x, float* p) { sincosf(x, p, p + 1); }
               int main() { both<<<1, 1>>>(2, nullptr); cudaDeviceSynchronize(); }""",
        )
        self.assertIn("math.cu:1\n", self.lockstep("run", "math.cu").stderr)

    def test_a_fault_leaves_out_long_template_arguments(self):
        self.write(
            "long.cu",
            """#include <utility>
               template <class T> __global__ void crash(int* p) { *p = 1; }
               int main() { crash<std::make_index_sequence<300>><<<1, 1>>>(nullptr); cudaDeviceSynchronize(); }""",
        )
        self.assertIn("in kernel crash<...> at ", self.lockstep("run", "long.cu").stderr)

    def test_a_pageable_pointer_faults_only_if_it_is_followed(self):
        self.write(
            "host.cu",
            """__global__ void fill(int n, int* p) { if (p && n) p[threadIdx.x] = n; }
               __global__ void keep(int* p, int** kept) { *kept = p; }
               int main() {
                 int data[4] = {}, **kept;
                 cudaMallocManaged(&kept, sizeof *kept);
                 fill<<<1, 4>>>(0, data);
                 keep<<<1, 1>>>(data, kept);
                 const int harmless = cudaDeviceSynchronize();
                 printf("%d %d ", harmless, *kept == data);
                 fill<<<1, 4>>>(1, data);
                 const char* error = cudaGetErrorName(cudaDeviceSynchronize());
                 printf("%s %d", error, data[0]);
               }""",
        )
        done = self.lockstep("run", "host.cu")
        self.assertEqual(done.stdout, "0 1 cudaErrorIllegalAddress 0")
        self.assertRegex(done.stderr, r"host.cu:1\n.*argument 2 .* pageable host memory")

    def test_a_missing_function_names_itself_once(self):
        self.write("gl.cu", "int main() { cudaGLSetGLDevice(0); puts(cudaGetErrorName(cudaGLSetGLDevice(0))); }")
        done = self.lockstep("run", "gl.cu")
        self.assertEqual((done.stdout, done.stderr.count("cudaGLSetGLDevice")), ("cudaErrorNotSupported\n", 1))

    def test_a_header_of_the_toolkit_that_is_missing_says_so(self):
        self.assertIn("Lockstep does not provide <nvjpeg.h>", self.compile("#include <nvjpeg.h>"))

    def test_device_code_from_another_file_is_named(self):
        self.assertIn(
            "'elsewhere(int)'", self.compile("__device__ void elsewhere(int); __global__ void k() { elsewhere(1); }")
        )

    def test_bad_command_lines_say_what_is_wrong(self):
        self.write("a.cu", "int main() {}")
        for arguments, message in [
            ([], "--help"),
            (["frobnicate"], "'frobnicate'"),
            (["env", "x"], "no arguments"),
            (["run"], "no source"),
            (["run", "absent.cu"], "cannot read 'absent.cu'"),
            (["run", "-c", "a.cu"], "lockstep nvcc"),
            (["nvcc"], "no input files"),
            (["nvcc", "--frobnicate", "a.cu"], "'--frobnicate'"),
            (["nvcc", "a.cu", "-o", "./a.cu"], "both a source and the output"),
            (["nvcc", "-c", "a.cu", "a.cu", "-o", "a.o"], "2 sources"),
            (["nvcc", "-c", "a.cu", "-o", "absent/a.o"], "cannot write 'absent/a.o'"),
        ]:
            with self.subTest(arguments):
                self.assertIn(message, self.lockstep(*arguments, status=1).stderr)


class Help(CommandTest):
    def test_every_command_has_help(self):
        overview = self.lockstep("--help").stdout
        self.assertIn("LOCKSTEP_SCHEDULE", overview)
        for command in "run", "nvcc", "info", "env", "precompile":
            self.assertIn(f"\n  {command} ", overview)
            self.assertIn(f"Usage: lockstep {command}", self.lockstep(command, "--help").stdout)

    def test_versions(self):
        self.assertRegex(self.lockstep("--version").stdout, r"^lockstep \d+\.\d+")
        self.assertIn("release 13.0, V13.0", self.lockstep("nvcc", "--version").stdout)

    def test_info_follows_the_environment(self):
        self.env["LOCKSTEP_THREADS"] = "7"
        self.assertRegex(self.lockstep("info").stdout, r"(?s)Lockstep.*9\.0.*\d+ bits.*Threads: +7")
        self.env["LOCKSTEP_ISA"] = "abacus"
        self.assertIn("LOCKSTEP_ISA", self.lockstep("info", status=1).stderr)
