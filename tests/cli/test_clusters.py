"""What clusters and waiting warps say when they go wrong, and how the tools take them."""

import json

from harness import HERE, CommandTest


class Clusters(CommandTest):
    def setUp(self):
        super().setUp()
        self.lockstep("nvcc", "-arch=sm_90", HERE / "engine" / "clusters.cu")

    def assert_ends(self, case, error, *words):
        done = self.execute("./a.out", case)
        self.assertEqual(done.stdout, error + "\n", case)
        for each in words:
            self.assertIn(each, done.stderr)

    def test_mistakes_are_named_under_each_schedule(self):
        for schedule in ("static", "dynamic", "single"):
            self.env["LOCKSTEP_SCHEDULE"] = schedule
            self.assert_ends("no_cluster", "cudaErrorIllegalInstruction", "clusters.cu:15", "has no clusters")
            self.assert_ends("bad_rank", "cudaErrorLaunchFailure", "block of rank 3", "has only 2")
            self.assert_ends("exited", "cudaErrorLaunchFailure", "has exited", "cluster.sync()")
            self.assert_ends("crossed", "cudaErrorLaunchTimeout", "deadlock")
        del self.env["LOCKSTEP_SCHEDULE"]
        self.assert_ends("starved", "cudaErrorLaunchTimeout", "deadlock")
        self.assert_ends("relay", "cudaSuccess")
        self.assert_ends("indivisible", "cudaErrorInvalidClusterSize")

    def test_the_tools_take_a_launch_with_clusters(self):
        def profile(case):
            self.lockstep("profile", "--json", "out.json", "./a.out", "--", case)
            return json.loads(self.read("out.json"))["launches"][0]

        remote, own = profile("good"), profile("own")
        self.assertEqual(remote["counters"], own["counters"])
        self.assertEqual(remote["counters"]["shared_load_requests"], 12)
        self.assertGreater(remote["seconds"], own["seconds"])

        self.lockstep("compare", "--record", "cpu.rec", "--backend", "cpu", "./a.out", "--", "good")
        self.lockstep("compare", "--against", "cpu.rec", "./a.out", "--", "good")
        self.assertIn(
            "rotate", self.lockstep("compare", "--against", "cpu.rec", "./a.out", "--", "own", status=1).stderr
        )
