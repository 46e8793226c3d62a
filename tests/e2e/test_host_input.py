"""The ways in which a trace reaches `host`, whole or damaged."""

import gzip
import os
import random
import signal
import subprocess
import threading
import zlib

from harness import PROGRAM, main
from make_ftrace import Host, Trace
from test_host import HostCase, small_trace


def figures(answer):
    return {key: value for key, value in answer.items() if key not in ("trace", "verdict")}


def long_text():
    """Several buffers of it."""
    host = Host(1, cpus=3, threads=9)
    host.trace.names[1000] = "训练😀"
    for _ in range(6000):
        host.step()
    return host.trace.text()


class Forms(HostCase):
    def test_each_form_gives_the_same_figures(self):
        text = long_text()
        plain, lines = text.encode(), text.splitlines()
        forms = {
            "gzip": gzip.compress(plain),
            "gzip members, padded": gzip.compress(plain[:1001]) + gzip.compress(plain[1001:]) + bytes(512),
            "atrace -z": b"capturing trace... done\nTRACE:\n" + zlib.compress(plain),
            "BOM and CRLF": text.replace("\n", "\r\n").encode("utf-8-sig"),
            "CR alone": text.replace("\n", "\r").encode(),
            "BOM before an event": "\n".join(lines[1:]).encode("utf-8-sig"),
            "UTF-16": text.replace("\n", "\r\n").encode("utf-16"),
            "UTF-16, big-endian, gzipped": gzip.compress(text.encode("utf-16-be")),
            "title row": b"Trace of node 7;;\n\n" + plain,
            "one column of a spreadsheet": "".join(f'"{line}";;\r\n' for line in lines).encode(),
            "systrace page": ("<!DOCTYPE html>\n<script>on('sched_switch:')" + "x" * 200000 + "\nvar data = \"\\\n"
                              + text.replace("\n", "\\n\\\n") + '";\n</script>\n').encode(),
        }
        expected = figures(self.host(plain))
        self.assertIn("训练😀", [row["name"] for row in expected["threads"]])
        for name, data in forms.items():
            with self.subTest(name):
                self.assertEqual(figures(self.host(data)), expected)

    def test_stdin_and_a_fifo(self):
        text, fifo = long_text(), self.scratch / "fifo"
        expected = self.host(text.encode())
        self.assertEqual(self.answer("host", "-", input=text), expected)
        os.mkfifo(fifo)
        writer = threading.Thread(target=fifo.write_bytes, args=[gzip.compress(text.encode())], daemon=True)
        writer.start()
        self.assertEqual(self.answer("host", fifo), expected)
        writer.join()

    def test_a_signal_ends_the_wait_for_a_pipe(self):
        with subprocess.Popen([PROGRAM, "host", "-"], stdin=subprocess.PIPE, stderr=subprocess.PIPE) as child:
            child.stdin.write(long_text().encode())  # more than a pipe holds, so it is reading
            child.stdin.flush()
            child.send_signal(signal.SIGTERM)
            child.stdin.close()
            self.assertEqual(child.wait(60), -signal.SIGTERM)


class Refusals(HostCase):
    def test_each_names_the_file_and_the_cause(self):
        text = small_trace().text()
        for data, cause in (
                (b"", "is empty"),
                (b"# tracer: nop\n", "holds no ftrace events"),
                (b"\x17\x08\x44tracing6\0", "trace-cmd report"),
                (b"\xfd7zXZ\0", "xz -dc"),
                (bytes(200000), "lines of more than"),
                (b"a-1 [000] 5.000000: sys_read(fd: 3)\n", "no sched_switch"),
                (text.replace("10000.", "10000").encode(), "mono_raw"),
                (text.replace("[00", "[900").encode(), "too large"),
                ("\n".join(";".join(line.split()) for line in text.splitlines()).encode(), "semicolons")):
            with self.subTest(cause):
                self.says(data, "error", "trace.txt", cause, code=1)

    def test_paths(self):
        self.assert_says(self.run_program("host", self.scratch / "none", code=1).stderr, "none", "missing")
        self.assert_says(self.run_program("host", self.scratch, code=1).stderr, "is a folder")
        self.assert_says(self.run_program("host", "-", input="", code=1).stderr, "stdin", "is empty")
        self.assert_says(self.run_program("host", "/dev/zero", code=1).stderr, "not ftrace text")
        self.assert_says(self.run_program("host", code=2).stderr, "expected TRACE")


class Damage(HostCase):
    def test_a_cut_gzip_keeps_all_that_can_be_unpacked(self):
        packed = gzip.compress(long_text().encode())[:-9000]
        intact = zlib.decompressobj(31).decompress(packed)
        self.assertEqual(self.host(packed, code=3)["events"]["sched_switch"], intact.count(b"sched_switch:"))
        self.says(packed, "warning", "cut short", code=3)

    def test_a_wrong_checksum_is_reported(self):
        packed = gzip.compress(small_trace().text().encode())[:-8] + bytes(8)
        self.assertEqual(figures(self.host(packed, code=3)), figures(self.host(small_trace())))
        self.says(packed, "warning", "damaged", code=3)

    def test_a_line_cut_inside_a_pid_invents_no_thread(self):
        trace = small_trace()
        trace.switch(1000, 0, 4567)
        data = trace.text().encode().rsplit(b"67 next_prio", 1)[0]
        self.assertEqual(self.host(data, code=3)["threads"], self.host(small_trace())["threads"])
        self.says(data, "warning", "line 23", "cut short", code=3)

    def test_foreign_and_overlong_lines_are_counted(self):
        for junk, code in (("gid=4", 0), ("x" * 70000, 3), ("x" * 700000, 3)):
            trace = small_trace()
            trace.lines.insert(5, junk)
            answer = self.host(trace, code=code)
            self.assertEqual(figures(answer), figures(self.host(small_trace())))
            self.assert_row([answer["trace"]], {}, lines_not_understood=1, lines=23)

    def test_one_wrong_timestamp_does_not_stop_the_clock(self):
        expected = self.host(small_trace())["threads"]
        for place, wrong in ((1, 9 * 10**10), (11, 9 * 10**10), (11, -9 * 10**9)):
            trace, stray = small_trace(), Trace()
            stray.tick(wrong, 3)
            trace.lines.insert(place, stray.lines[-1])
            answer = self.host(trace, code=3)
            self.assertEqual(answer["threads"], expected)
            self.assert_row([answer["trace"]], {}, out_of_order=1, duration_us=1000)

    def test_sums_of_absurd_times_do_not_wrap(self):
        trace = Trace({pid: "same" for pid in range(1, 9)}, start=0)
        for cpu in range(8):
            trace.switch(0, cpu, cpu + 1)
        trace.tick(3999999999 * 10**6, 0)
        self.assertGreater(self.host(trace)["names"][0]["running_us"], 9e15)

    def test_the_limit_on_sources_keeps_what_was_read(self):
        trace = Trace()
        for irq in range(66000):
            trace.hard(irq, 0, irq, "n")
        result = self.run_program("host", self.save(trace), "--table", "interrupts", "--format", "csv", code=3)
        self.assert_says(result.stderr, "warning", "65536 interrupt sources", "line 65537")
        self.assertEqual(result.stdout.count("\n"), 65537)

    def test_cpu_time_adds_up_whatever_is_dropped_or_garbled(self):
        lines = long_text().encode().splitlines(keepends=True)[:1500]
        for seed in range(20):
            chance = random.Random(seed)
            data = bytearray(b"".join(line for line in lines if chance.random() < 0.9))
            for _ in range(300):
                data[chance.randrange(len(data))] = chance.choice(b"\0\xff\n []-:=0129")
            answer = self.host(bytes(data), code=3)
            for thread in answer["threads"]:
                parts = [thread[key] for key in ("running_us", "runnable_us", "sleeping_us", "irq_us")]
                self.assertTrue(min(parts) >= 0 and sum(parts) <= answer["trace"]["duration_us"] + 0.001, thread)


if __name__ == "__main__":
    main()
