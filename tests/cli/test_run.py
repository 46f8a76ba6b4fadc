import os
import signal

from harness import HERE, TIMEOUT, CommandTest, printing


class Run(CommandTest):
    def test_examples_check_their_own_results(self):
        for name, verdict in ("matrix_add", "55 of 55"), ("convolve", "1000000 of 1000000"):
            done = self.lockstep("run", HERE.parents[1] / "examples" / f"{name}.cu")
            self.assertIn(verdict, done.stdout)
            self.assertEqual(done.stderr, "")

    def test_arguments_input_and_status_pass_through(self):
        self.write(
            "echo.cu",
            """int main(int argc, char** argv) {
                 for (int i = 0; i < argc; ++i) printf("[%s]", argv[i]);
                 for (int c; (c = getchar()) != EOF;) putchar(c);
                 return 42;
               }""",
        )
        done = self.lockstep("run", "echo.cu", "--", "a b", "--help", "--", "$HOME", status=42, stdin="typed")
        self.assertEqual(done.stdout, "[echo][a b][--help][--][$HOME]typed")
        self.assertEqual(os.listdir(self.scratch), [])

    def test_files_as_users_save_them(self):
        name = "mes données $(x) #1/l'été; à.cu"
        self.write(name, "\ufeff" + printing("VALUE", '#include "a b.h"').replace("\n", "\r\n"))
        for value in 1, 2:
            self.write("mes données $(x) #1/a b.h", f"\ufeff#define VALUE \\\r\n {value}\r\n")
            self.assertEqual(self.lockstep("run", name).stdout, f"{value}\n")
        self.assertEqual(self.lockstep("run", "-v", name).stderr, "")

    def test_ctrl_c_stops_an_endless_kernel(self):
        self.write(
            "endless.cu",
            """__global__ void spin() { while (true) {} }
               int main() { spin<<<4, 32>>>(); puts("launched"); fflush(stdout); cudaDeviceSynchronize(); }""",
        )
        process = self.start("run", "endless.cu")
        self.assertEqual(process.stdout.readline(), "launched\n")
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(TIMEOUT), -signal.SIGINT)

    def test_an_interrupted_compilation_leaves_nothing_behind(self):
        os.mkfifo(self.folder / "never.h")
        self.write("stuck.cu", '#include "never.h"\nint main() {}')
        process = self.start("run", "stuck.cu")
        with open(self.folder / "never.h", "w"):  # Returns once clang is reading it.
            process.terminate()
            self.assertEqual(process.wait(TIMEOUT), -signal.SIGTERM)
        self.assertEqual(os.listdir(self.scratch), [])

    def test_a_fault_names_the_users_line_and_not_a_headers(self):
        self.write(
            "wild.cu",
            """__global__ void wild(int* p) {
                 atomicAdd(p, 1);
               }
               int main() { wild<<<1, 1>>>((int*)64); puts(cudaGetErrorName(cudaDeviceSynchronize())); }""",
        )
        done = self.lockstep("run", "wild.cu")
        self.assertEqual(done.stdout, "cudaErrorIllegalAddress\n")
        self.assertIn("wild.cu:2", done.stderr)


class Cache(CommandTest):
    def assert_runs(self, output, *arguments, compiles):
        done = self.lockstep("run", "-v", *arguments)
        self.assertEqual((done.stdout, "clang" in done.stderr), (output, compiles))

    def test_only_a_change_causes_a_compilation(self):
        self.write("main.cu", printing("A + B"))
        self.assert_runs("3\n", "-DA=1", "-DB=2", "main.cu", compiles=True)
        self.assert_runs("3\n", "-DA=1", "-DB=2", "main.cu", "--", "other", compiles=False)
        self.assert_runs("4\n", "-DA=1", "-DB=3", "main.cu", compiles=True)
        self.write("main.cu", printing("A - B"))
        self.assert_runs("-1\n", "-DA=1", "-DB=2", "main.cu", compiles=True)

    def test_a_header_that_only_the_device_pass_reads(self):
        self.write("main.cu", printing("N", '#ifdef __CUDA_ARCH__\n#include "n.h"\n#else\n#define N 0\n#endif'))
        for value in 1, 2:
            self.write("n.h", f"#define N {value}")
            os.utime(self.folder / "n.h", (0, 0))
            self.assert_runs(f"{value}\n", "main.cu", compiles=True)

    def test_a_new_header_that_hides_the_old_one(self):
        self.write("main.cu", printing("N", '#include "n.h"'))
        for value, header in (1, "far/n.h"), (2, "n.h"):
            self.write(header, f"#define N {value}")
            self.assert_runs(f"{value}\n", "-Ifar", "main.cu", compiles=True)

    def test_a_changed_library(self):
        self.write("main.cu", 'extern "C" int n(); int main() { printf("%d", n()); }')
        for value in 1, 2:
            self.write("n.c", f"int n(void) {{ return {value}; }}")
            self.lockstep("nvcc", "-lib", "n.c", "-o", "libn.a")
            self.assert_runs(f"{value}", "main.cu", "-L.", "-ln", compiles=True)

    def test_a_damaged_or_unusable_cache_only_costs_time(self):
        self.write("main.cu", printing("7"))
        self.assert_runs("7\n", "main.cu", compiles=True)
        for entry in (self.folder / "cache").glob("*/*/*"):
            entry.write_bytes(entry.read_bytes()[:-1])
        self.assert_runs("7\n", "main.cu", compiles=True)
        self.env["LOCKSTEP_CACHE_DIR"] = str(self.folder / "main.cu" / "cache")
        self.assert_runs("7\n", "main.cu", compiles=True)
