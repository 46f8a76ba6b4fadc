"""Lockstep inside a process that has its own signal handlers, masks and limits."""

import signal
import sys

from harness import HERE, LOCKSTEP, CommandTest, printing

SOURCES = HERE / "survival"
ILLEGAL_ADDRESS = 700


class Signals(CommandTest):
    def test_our_threads_take_only_their_own_faults(self):
        self.env["LOCKSTEP_THREADS"] = "3"
        expected = "lockstep-stream ILL TRAP BUS FPE SEGV SYS\nlockstep-worker ILL TRAP BUS FPE SEGV SYS\n"
        for arguments in ([], ["blocked"]):
            self.assertEqual(self.lockstep("run", SOURCES / "masks.cu", "--", *arguments).stdout, expected)

    def test_a_program_built_with_a_sanitizer(self):
        self.lockstep("nvcc", "-c", HERE.parent / "conformance/answers/signal_handler_restored.cu", "-o", "main.o")
        for sanitizer in ("address", "thread"):
            script = f'eval "$("$0" env)"; g++ -fsanitize={sanitizer} main.o -lcudart; ./a.out'
            self.assertEqual(
                self.execute("sh", "-ec", script, LOCKSTEP).stdout, "cudaSuccess\ncudaErrorIllegalAddress\n"
            )

    def python(self, script, status=0):
        start = "import ctypes, faulthandler as handler, signal; cuda = ctypes.CDLL('./loaded.so'); "
        return self.execute(
            "bash", "-c", 'ulimit -c 0; exec "$@"', "-", sys.executable, "-c", start + script, status=status
        )

    def test_pythons_fault_handler(self):
        self.lockstep("nvcc", "-shared", "-Xcompiler", "-fPIC", SOURCES / "loaded.cu", "-o", "loaded.so")
        for before in (
            "cuda.run_well(); handler.enable()",
            "handler.enable(); cuda.run_well(); handler.disable()",
            "cuda.run_well(); handler.enable(); cuda.run_well(); handler.disable()",
            "cuda.run_well(); signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGSEGV])",
        ):
            with self.subTest(before):
                done = self.python(before + "; print(cuda.run_badly())")
                self.assertEqual(done.stdout, f"{ILLEGAL_ADDRESS}\n")
                self.assertNotIn("Fatal Python error", done.stderr)
        for script in (
            "cuda.run_well(); cuda.start_badly(); handler.enable()",
            "cuda.run_well(); handler.enable(); cuda.start_badly(); handler.disable()",
        ):
            with self.subTest(script):
                self.assertEqual(self.python(script + "; print(cuda.finish())").stdout, f"{ILLEGAL_ADDRESS}\n")
        for after, reports in (("", 1), ("handler.disable(); ", 0)):
            with self.subTest("a crash of the host's", after=after):
                script = f"cuda.run_well(); handler.enable(); cuda.run_well(); {after}ctypes.string_at(8)"
                self.assertEqual(self.python(script, -signal.SIGSEGV).stderr.count("Fatal Python error"), reports)


class Limits(CommandTest):
    def limited(self, limit, *command):
        return self.execute("bash", "-c", f'ulimit {limit} && exec "$@"', "-", *command).stdout

    def test_thousands_of_waiting_blocks(self):
        self.lockstep("nvcc", SOURCES / "crowd.cu", "-o", "crowd")
        for threads in ("8", "64"):
            self.env["LOCKSTEP_THREADS"] = threads
            for limit, most_mappings in (("-v unlimited", 20_000), (f"-v {3 << 20}", 3_000)):
                with self.subTest(threads=threads, limit=limit):
                    result, wrong, mappings = self.limited(limit, "./crowd").split()
                    self.assertEqual((result, wrong), ("cudaSuccess", "0"))
                    self.assertLess(int(mappings), most_mappings)
        self.env["LOCKSTEP_THREADS"] = "2"
        for memory in ("shared", "local"):
            self.assertEqual(self.execute("./crowd", memory).stdout.split()[0], "cudaErrorIllegalAddress")

    def test_memory_under_a_limit_on_addresses(self):
        self.write(
            "main.cu",
            """__global__ void store(char* at) { *at = 1; }
               int main() {
                 size_t available, total;
                 char* all;
                 cudaMemGetInfo(&available, &total);
                 puts(cudaGetErrorName(cudaMalloc(&all, 2ull << 30)));
                 for (int round = 0; round < 8; ++round) {
                   if (cudaMalloc(&all, available / 10 * 9) != cudaSuccess) return 1;
                   store<<<1, 1>>>(all + available / 10 * 9 - 1);
                   if (cudaFree(all) != cudaSuccess) return 2;
                 }
                 cudaMalloc(&all, 3 << 20);
                 store<<<1, 1>>>(all + (4 << 20));
                 puts(cudaGetErrorName(cudaDeviceSynchronize()));
               }""",
        )
        self.assertEqual(
            self.limited(f"-v {2 << 20}", LOCKSTEP, "run", "main.cu"),
            "cudaErrorMemoryAllocation\ncudaErrorIllegalAddress\n",
        )

    def test_a_small_stack_for_every_thread(self):
        self.write("main.cu", printing("(int)pow(2.0 + threadIdx.x, 5.5)"))
        self.lockstep("nvcc", "main.cu", "-o", "main")
        self.assertEqual(self.limited("-s 64", "./main"), "45\n")

    def test_small_stacks_of_the_programs_own(self):
        done = self.lockstep("run", SOURCES / "small_stacks.cu", "-lcublas", "-lcufft")
        self.assertEqual(done.stdout, "128 1018\ncudaErrorIllegalAddress\n")

    def test_a_product_on_many_cores_under_a_limit_on_addresses(self):
        self.lockstep("nvcc", SOURCES / "large_product.cu", "-lcublas")
        self.env["LOCKSTEP_THREADS"] = "64"
        self.assertEqual(self.limited(f"-v {3 << 20}", "./a.out"), "cudaSuccess 2048\n")
        self.assertEqual(self.limited(f"-v {3 << 20}", "./a.out", "full"), "cudaErrorMemoryAllocation 0\n")
