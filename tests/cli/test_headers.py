"""Each program in programs/ checks one part of the headers, and prints nothing unless a check fails."""

from harness import HERE, CommandTest


class Headers(CommandTest):
    def test_programs(self):
        programs = sorted(HERE.glob("programs/*.cu"))
        self.assertTrue(programs)
        for program in programs:
            with self.subTest(program.name):
                done = self.lockstep("run", "-arch=sm_90", program)
                self.assertEqual(done.stdout + done.stderr, "")
