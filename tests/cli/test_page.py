"""The HTML report, as headless Chromium shows it."""

import html
import re

from harness import HERE, CommandTest

EXAMPLES = HERE.parent.parent / "examples"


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
        self.lockstep("profile", "--html", "page.html", "-DSTEP=2", EXAMPLES / "transpose.cu")
        self.assertIn("32 wavefronts, where 1 would do", text_of(self.show()))
        page = self.show(then='document.querySelector("tr.pickable").click()')
        self.assertIn("4 sectors, where 4 would do", text_of(page))

    def test_it_stays_small_and_text_stays_text(self):
        markup = "</script><img src=x onerror=document.body.remove()><!--"
        self.write(
            "<b>.cu",
            f"""template <class T> __global__ void set(T* data) {{ data[blockIdx.x] = 1; }}  // {markup}
                int main() {{
                  char* data; cudaMalloc(&data, 1 << 20);
                  set<<<1 << 20, 1>>>(data);
                  for (int i = 1; i <= 10000; i++) set<<<1 + i % 100, 1>>>(data);
                }}""",
        )
        self.lockstep("profile", "--html", "page.html", "<b>.cu")
        self.assertLess(len(self.read("page.html")), 100_000)
        page = self.show()
        self.assertNotIn("<img", page)
        for part in (markup, "<b>.cu", "set<char>: 10,001 launches", "of its 1,048,576 blocks"):
            self.assertIn(part, text_of(page))
