"""Long runs, exhausted resources, signals, and caches under strain."""

import re

from harness import HERE, LOCKSTEP, CommandTest, printing


class Survival(CommandTest):
    def test_memory_stays_flat(self):
        launches, growth_kib = map(int, self.lockstep("run", HERE / "survival" / "soak.cu").stdout.split())
        self.assertEqual(launches, 1_050_000)
        self.assertLess(growth_kib, 1024)

    def test_eight_host_threads(self):
        done = self.lockstep("run", HERE / "survival" / "threads.cu", "-lcublas")
        self.assertEqual(done.stdout, "0 wrong, 800 callbacks\n")

    def test_cores_do_not_share_a_librarys_work_buffer(self):
        self.env["LOCKSTEP_THREADS"] = "4"
        self.assertEqual(self.lockstep("run", HERE / "survival" / "products.cu", "-lcublas").stdout, "0 wrong\n")

    def test_the_programs_signal_handling_still_works(self):
        done = self.lockstep("run", HERE / "survival" / "signals.cu")
        self.assertEqual(done.stdout, "cudaErrorIllegalAddress\nrecovered\n")

    def test_endless_recursion_and_too_much_memory_are_errors(self):
        self.write(
            "main.cu",
            """__device__ int depth(int* at) { int own[2] = {*at + 1}; return *at < 0 ? 0 : depth(own) + own[1]; }
               __global__ void recurse(int* at) { *at = depth(at); }
               int main() {
                 int *huge, *at;
                 puts(cudaGetErrorName(cudaMalloc(&huge, 1ull << 45)));
                 cudaMallocManaged(&at, 4);
                 recurse<<<1, 32>>>(at);
                 puts(cudaGetErrorName(cudaDeviceSynchronize()));
               }""",
        )
        self.assertEqual(self.lockstep("run", "main.cu").stdout, "cudaErrorMemoryAllocation\ncudaErrorIllegalAddress\n")


class Caches(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("main.cu", printing("6 * 7"))

    def entries(self):
        return [path for path in (self.folder / "cache").rglob("*") if path.is_file()]

    def test_sixteen_processes_at_once(self):
        for process in [self.start("run", "main.cu") for _ in range(16)]:
            self.assertEqual((process.communicate()[0], process.returncode), ("42\n", 0))

    def test_no_home_folder(self):
        for name in ("LOCKSTEP_CACHE_DIR", "XDG_CACHE_HOME", "HOME"):
            self.env.pop(name, None)
        self.assertEqual(self.lockstep("run", "main.cu").stdout, "42\n")
        self.assertIn("no cache", self.lockstep("cache").stdout)

    def test_a_write_that_is_cut_short_leaves_no_entry(self):
        self.lockstep("nvcc", "main.cu", "-o", "main")
        # The limit on a file's size first fails the write, as a full disk does, and then kills in the middle of it.
        self.assertEqual(self.execute("bash", "-c", "trap '' XFSZ; ulimit -f 1; ./main").stdout, "42\n")
        # Only the short entry that would lead to the code is whole.
        self.assertEqual([b"\x7fELF" in path.read_bytes() for path in self.entries()], [False])
        self.execute("bash", "-c", "ulimit -c 0 -f 1; ! ./main")
        self.assertEqual(self.execute("./main").stdout, "42\n")

    def test_clearing_removes_only_what_is_lockstep_s(self):
        self.lockstep("run", "main.cu")
        self.write("cache/kernels/notes.txt", "mine")
        self.write("cache/python/scripts/notes.txt", "mine")
        self.write(f"cache/python/torch-{'0f' * 16}/library.so", "compiled")
        self.assertGreater(len(self.entries()), 4)
        self.assertEqual(re.findall(r"[\d.]+ MB", self.lockstep("cache", "clear").stdout), ["0.0 MB"] * 5)
        self.assertEqual([path.name for path in self.entries()], ["notes.txt"] * 2)


class Installed(CommandTest):
    def test_an_installed_tree_can_be_moved_and_used(self):
        self.execute("cmake", "--install", LOCKSTEP.parent.parent, "--prefix", "first")
        tree = (self.folder / "first").rename(self.folder / "moved é")
        for command in ("run", "check", "profile"):
            self.execute(tree / "bin" / "lockstep", command, tree / "share/doc/lockstep/examples/matrix_add.cu")
        self.assertEqual([path.name for path in (tree / "bin").iterdir()], ["lockstep"])
        # Each pass of a plain build and of one for checking has precompiled its headers, and later builds use them.
        self.assertEqual(len(list(self.folder.glob("cache/headers/*/*.pch"))), 4)
        self.write("main.cu", printing(42))
        commands = self.execute(tree / "bin" / "lockstep", "nvcc", "--dryrun", "main.cu").stderr
        self.assertEqual(commands.count(f"-include-pch {self.folder}/cache/headers/"), 2)

        toolkit = tree / "lib" / "lockstep"
        self.assertIn("Nothing is wrong", self.execute(tree / "bin" / "lockstep", "info").stdout)
        for part in ("lib64/libcuda-check.so", "llvm/bin/ld.lld", "include/cccl"):
            (toolkit / part).rename(self.folder / "aside")
            self.assertRegex(self.execute(tree / "bin" / "lockstep", "info", status=1).stdout, "Wrong: .*install")
            (self.folder / "aside").rename(toolkit / part)

    def test_missing_headers_name_their_package(self):
        self.write("main.cu", printing(42))
        self.write("gcc/lib/gcc/x86_64-linux-gnu/99/crtbegin.o", "")
        systems = {"--sysroot=/nowhere --gcc-toolchain=/nowhere": r"g\+\+ on Debian"}
        systems[f"--gcc-toolchain={self.folder}/gcc"] = r"libstdc\+\+-99-dev"
        for flags, package in systems.items():
            self.env["CCC_OVERRIDE_OPTIONS"] = "# " + " ".join(f"+{flag}" for flag in flags.split())
            self.assertRegex(self.lockstep("info", status=1).stdout, package)
            self.assertRegex(
                self.lockstep("run", "-DCUDA_UNUSUAL", "main.cu", status=1).stderr, f"^lockstep: .*{package}"
            )

    def test_completion(self):
        script = HERE.parent.parent / "packaging" / "completion.bash"
        complete = 'source "$1"; COMP_WORDS=("${@:2}"); COMP_CWORD=$(($# - 2)); _lockstep "$2"; echo "${COMPREPLY[*]}"'
        for words, expected in ((["pro"], "profile"), (["check", "--sa"], "--sarif --same-value-writes")):
            self.assertEqual(
                self.execute("bash", "-c", complete, "-", script, LOCKSTEP, *words).stdout.strip(), expected
            )
