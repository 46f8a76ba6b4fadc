"""Several devices in one process, and several processes, alone and under MPI."""

import json

from harness import HERE, LOCKSTEP, CommandTest

PEERS = HERE / "devices" / "peers.cu"
POOLS = HERE / "devices" / "pools.cu"
PROCESSES = HERE / "devices" / "processes.cu"
STENCIL = HERE.parent.parent / "examples" / "stencil_mpi.cu"


class Devices(CommandTest):
    def setUp(self):
        super().setUp()
        self.env["LOCKSTEP_DEVICES"] = "2"

    def test_two_devices(self):
        self.assertEqual(self.lockstep("run", PEERS).stdout, "")
        self.lockstep("check", "--ignore", "api-error", PEERS)

    def test_a_peer_must_be_enabled(self):
        self.assertIn("another device's memory", self.lockstep("run", PEERS, "--", "no", status=3).stderr)
        self.assertIn("device 0, without peer access", self.lockstep("check", PEERS, "--", "no", status=1).stderr)

    def test_a_pool_gives_access_to_a_peer(self):
        self.lockstep("run", POOLS)
        self.assertIn("another device's memory", self.lockstep("run", POOLS, "--", "no", status=3).stderr)
        self.lockstep("check", POOLS)

    def test_processes_share_memory_and_events(self):
        self.lockstep("run", PROCESSES, "--", "with refusals")
        self.lockstep("check", PROCESSES)

    def test_a_bad_count_is_refused(self):
        self.env["LOCKSTEP_DEVICES"] = "two"
        self.write("main.cu", "int main() { return cudaFree(0) != cudaSuccess; }")
        self.assertIn("from 1 to 16", self.lockstep("run", "main.cu", status=1).stderr)


class Mpi(CommandTest):
    def mpirun(self, ranks, *command, **options):
        local = ("--mca", "btl", "self,vader", "--mca", "plm", "isolated", "--mca", "oob_tcp_if_include", "lo")
        return self.execute(
            "mpirun", "--allow-run-as-root", "--oversubscribe", *local, "-n", str(ranks), *command, **options
        )

    def test_the_stencil_is_the_same_on_any_number_of_ranks(self):
        self.lockstep("nvcc", "-ccbin", "mpicxx", STENCIL, "-o", "stencil")
        results = {self.mpirun(ranks, "./stencil").stdout for ranks in (2, 1, 3)}
        self.assertEqual(len(results), 1)
        self.assertRegex(results.pop(), r"checksum [1-9]\d+")

    def test_device_pointers_pass_however_the_program_is_linked(self):
        self.write(
            "sum.cu",
            """#include <mpi.h>
               int main(int count, char**) {
                 MPI_Init(nullptr, nullptr);
                 int *sums, sum = 21;
                 cudaMalloc(&sums, 2 * sizeof sum);
                 cudaMemcpy(sums, &sum, sizeof sum, cudaMemcpyHostToDevice);
                 MPI_Allreduce(sums, sums + 1, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
                 cudaMemcpy(&sum, sums + 1, sizeof sum, cudaMemcpyDeviceToHost);
                 MPI_Finalize();
                 printf("%d;", count > 1 ? *sums : sum);
               }""",
        )
        self.lockstep("nvcc", "-ccbin", "mpicxx", "-c", "sum.cu")
        self.lockstep("nvcc", "-ccbin", "mpicxx", "sum.o", "-o", "ours")
        libraries = LOCKSTEP.parent.parent / "lib" / "lockstep" / "lib64"
        self.execute("mpicxx", "sum.o", f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lcudart", "-o", "theirs")
        for program in "./ours", "./theirs":
            self.assertEqual(self.mpirun(2, program).stdout, "42;42;")
        done = self.mpirun(1, "./ours", "read on the host", status=128 + 11)
        self.assertRegex(done.stderr, r"host code uses a pointer to device memory at \S*sum.cu:10")

    def test_each_rank_has_its_report(self):
        self.mpirun(2, LOCKSTEP, "profile", "--json", "counts.json", "-ccbin", "mpicxx", STENCIL)
        done = self.mpirun(2, LOCKSTEP, "check", "--json", "found.json", "-ccbin", "mpicxx", STENCIL)
        for rank in (0, 1):
            self.assertIn(f"rank {rank}: no findings", done.stderr)
            self.assertEqual(json.loads(self.read(f"found.rank{rank}.json"))["findings"], [])
            self.assertEqual(len(json.loads(self.read(f"counts.rank{rank}.json"))["launches"]), 40)

    def test_a_message_sent_before_its_kernel_has_ended_is_a_race(self):
        self.write("early.cu", STENCIL.read_text().replace("CHECK(cudaDeviceSynchronize());", ""))
        done = self.mpirun(1, LOCKSTEP, "check", "-ccbin", "mpicxx", f"-I{STENCIL.parent}", "early.cu", status=1)
        self.assertIn("race:", done.stderr)

    def test_nccl_between_devices_and_between_ranks(self):
        self.lockstep("nvcc", "-ccbin", "mpicxx", HERE / "devices" / "collectives.cpp", "-lnccl")
        self.assertEqual(self.mpirun(2, "./a.out", "mpi").stdout, "done\ndone\n")
        self.env["LOCKSTEP_DEVICES"] = "3"
        self.assertEqual(self.execute("./a.out").stdout, "done\n")
        self.env["LOCKSTEP_DEVICES"] = "2"
        self.assertEqual(self.lockstep("check", "./a.out").stdout, "done\n")
        done = self.execute("./a.out", "mismatch", status=7)
        self.assertRegex(done.stderr, r"rank \d is in ncclAllReduce .* of (16|20) bytes, but rank \d is in")

    def test_ranks_share_the_cores(self):
        self.env.pop("LOCKSTEP_THREADS", None)
        self.env["OMPI_COMM_WORLD_LOCAL_SIZE"] = "4096"
        self.assertRegex(self.lockstep("info").stdout, r"Threads: +1\n")
