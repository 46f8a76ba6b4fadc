"""The HTML reports, as headless Chromium shows them."""

import html
import os
import re
import subprocess

from harness import HERE, LOCKSTEP, CommandTest

EXAMPLES = HERE.parent.parent / "examples"
MARKUP = "</script><img src=x onerror=document.body.remove()><!--"

BUGGY = f"""template <class T> __global__ void shift(T* out) {{
  __shared__ T stage[64];
  stage[threadIdx.y * 8 + threadIdx.x] = 1;  // {MARKUP} \udcff
  if (threadIdx.y == 5 && threadIdx.x == 1) out[55] = stage[3];
}}
int main() {{
  int* out;
  cudaMalloc(&out, 55 * sizeof(int));
  shift<<<1, dim3(8, 8)>>>(out);
  cudaDeviceSynchronize();
}}
"""


def text_of(page):
    return html.unescape(re.sub(r"<[^>]*>", "", page))


class Page(CommandTest):
    def show(self, choices="", then=""):
        """The page's body once its scripts, and then the given one, have run."""
        self.write("shown.html", self.read("page.html") + f"<script>{then}</script>")
        flags = ("--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--dump-dom")
        address = f"{(self.folder / 'shown.html').as_uri()}#{choices}"
        page = self.execute("chromium", *flags, f"--user-data-dir={self.folder / 'browser'}", address).stdout
        return re.search(r"(?s)<main>.*</main>", page)[0]

    def test_a_launch_is_drawn_and_a_thread_can_be_picked(self):
        self.lockstep("profile", "--html", "page.html", EXAMPLES / "matrix_add.cu")
        page = self.show(then='document.querySelectorAll(".thread")[4 * 12 + 6].dispatchEvent(new Event("click"))')
        self.assertIn("3x2 blocks of 4x3: 72 threads, 17 idle", text_of(page))
        self.assertEqual((page.count("cell thread"), page.count("thread pickable idle")), (72, 17))
        for part in (
            "Thread (2,1) of block (1,1)",
            "= 1*4 + 2 = 6",
            "element 50 of 55",
            "11*threadIdx.y",
            "an estimate",
        ):
            self.assertIn(part, text_of(page))

    def test_a_line_shows_one_warp_over_banks(self):
        self.lockstep("profile", "--html", "page.html", "-DSTEP=2", "-DSIZE=256", EXAMPLES / "transpose.cu")
        self.assertIn("32 wavefronts, where 1 would do", text_of(self.show()))
        page = self.show(then='document.querySelector("tr.pickable").click()')
        self.assertIn("4 sectors, where 4 would do", text_of(page))

    def test_shapes_have_rows_cells_name_their_write_and_streams_have_a_time_line(self):
        self.lockstep("nvcc", HERE.parent / "profile" / "advice.cu", "-o", "main")
        self.lockstep("profile", "--html", "page.html", "main", "--", "blocks")
        page = self.show("kernel=0")
        self.assertEqual(len(re.findall(r'<tr class="shape[^"]*picked', page)), 4)
        # The second row of the first block of 4x4 writes these, after 128 reads.
        self.assertRegex(text_of(page), r"block \(0,0\)012364656667")
        self.lockstep("profile", "--html", "page.html", "--sample=16", "main", "--", "pipelined")
        timeline = re.search(r'(?s)id="timeline">.*?</svg>', self.show())[0]
        self.assertEqual(re.findall(r">(stream \d)<", timeline), ["stream 1", "stream 2"])
        for name in ("copy in", "fixed_by_constant", "copy out"):
            self.assertEqual(timeline.count(f"<title>{name}: "), 4)

    def test_it_stays_small_and_text_stays_text(self):
        self.write(
            "<b>.cu",
            f"""template <class T> __global__ void set(T* data) {{ data[blockIdx.x] = 1; }}  // {MARKUP}
                int main() {{
                  char* data; cudaMalloc(&data, 1 << 20);
                  set<<<1 << 20, 1>>>(data);
                  for (int i = 1; i <= 10000; i++) set<<<1 + i % 100, 1>>>(data);
                }}""",
        )
        self.lockstep("profile", "--html", "page.html", "<b>.cu")
        self.assertLess(len(self.read("page.html")), 200_000)
        page = self.show()
        self.assertNotIn("<img", page)
        for part in (MARKUP, "<b>.cu", "set<char>: 10,001 launches", "of its 1,048,576 blocks"):
            self.assertIn(part, text_of(page))

    def test_findings_are_drawn_at_their_lines_and_text_stays_text(self):
        name = "<b>\udcfe.cu"
        (self.folder / name).write_bytes(os.fsencode(BUGGY))
        command = (LOCKSTEP, "check", "--html", "page.html", name)
        self.assertEqual(subprocess.run(command, cwd=self.folder, env=self.env, capture_output=True).returncode, 1)
        page = self.show()
        self.assertNotIn("<img", page)
        self.assertIn("3 findings.", text_of(page))
        sections = {re.search(r'"kind">([^<]*)', each)[1]: each for each in page.split("<section")[1:]}
        race, overrun = sections["race"], sections["out-of-bounds"]
        self.assertEqual((race.count("cell actor"), race.count('class="arrow"'), race.count('"element"')), (2, 2, 1))
        for part in (
            "thread (1,5) of block (0): warp 1, lane 9",
            "thread (3,0) of block (0): warp 0, lane 3",
            "'stage': 64 elements of 4 bytes",
            f"{MARKUP} \ufffd",
            "<b>\ufffd.cu",
            "in kernel shift<int>",
        ):
            self.assertIn(part, text_of(race))
        self.assertRegex(overrun, r'class="element outside"[^>]*></rect><text[^>]*>55<')
        self.assertIn("cudaMalloc(&out", text_of(sections["leak"]))

    def test_a_page_says_when_nothing_was_found_or_checked(self):
        self.lockstep("check", "--html", "page.html", "true", status=1)
        self.assertRegex(text_of(self.show()), "^Lockstep checkError: nothing was checked")
        self.lockstep("check", "--html", "page.html", EXAMPLES / "matrix_add.cu")
        self.assertIn("No findings.", text_of(self.show()))
