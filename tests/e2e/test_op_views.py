"""The four views of `op` and its formats, on constructed files whose figures are known."""

import csv
import io
import random

import make_optune as made
from harness import Case, main
from make_optune import begin_and_end, event, trace


def pick(rows, *keys):
    return [tuple(row[key] for key in keys) for row in rows]


class OpCase(Case):
    def write(self, data, name="visualize_data.bin", folder=None):
        path = (folder or self.fresh()) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(made.encode(data))
        return path

    def operator(self, path, *words, code=0):
        (operator,) = self.answer("op", path, *words, code=code)["operators"]
        return operator

    def of_blocks(self, blocks):
        return self.operator(self.write(made.container(blocks)))

    def of_events(self, events, code=0):
        return self.operator(self.write(trace(events), "trace.json"), code=code)

    def whole(self):
        return self.write(made.container(made.every_block()))


class Details(OpCase):
    def test_basic_information(self):
        operator = self.operator(self.whole())
        self.assertEqual(pick([operator], "name", "soc", "duration_us", "block_dim", "mix_block_dim", "frequency_mhz"),
                         [("add_custom", "Ascend910B4", 20, 4, None, None)])
        self.assertEqual(operator["views"], ["details", "timeline", "source", "cache"])
        self.assertEqual(operator["missing_views"], [])

    def test_load_and_memory_are_taken_over_the_blocks(self):
        details = self.operator(self.whole())["details"]
        self.assertEqual(pick(details["load"], "unit", "mean_percent", "least_percent", "most_percent"),
                         [("Scalar", 95, 95, 95), ("MTE2", 60, 60, 60), ("Vector All Active", 25, 10, 40)])
        self.assertEqual([row["value"] for row in details["block_load"] if row["unit"] == "instructions"],
                         [5, None, None, 8])
        self.assertEqual(pick(details["memory"], "route", "requests", "mean_gb_per_s", "of_peak_percent"),
                         [("L2>UB", 400, 25, 5), ("UB>L2", 28, 1, None)])
        self.assertEqual(pick(details["advice"], "times", "advice"),
                         [(4, "vector compute usage lower than 20%"), (1, "1) core1 took more time.")])

    def test_a_total_is_not_the_busiest_unit(self):
        total = made.block(6, made.load("ALL_ACTIVE", 3, (50, 60, 70, 80)))
        for blocks, said in (([total], "only a total"),
                             ([total, made.block(7, made.load("MTE2", 3, (9, 9, 9, 9)))], "aside: MTE2")):
            text = self.run_program("op", self.write(b"".join([made.block(5, made.basic()), *blocks]))).stdout
            self.assertIn(said, text)

    def test_a_block_longer_than_its_operator_is_said_and_left_out(self):
        path = self.write(made.block(5, made.basic(durations=(21, 600, 20, 19)))
                          + made.block(6, made.load("MTE2", 3, (50, 1, 60, 70))) + made.block(8, made.memory_map()))
        result, details = self.run_program("op", path), self.operator(path)["details"]
        self.assert_says(result.stderr, "note", "block 1", "600.000 us", "20.000 us")
        self.assertIn("1 block is longer than the whole operator", result.stdout)
        self.assertEqual(pick(details["imbalance"], "cores", "most"), [(3, 21)])
        self.assertEqual((details["load"][0]["mean_percent"], details["memory"][0]["mean_gb_per_s"]), (60, 26.667))
        self.assertEqual(details["block_durations"][1]["duration_us"], 600)

    def test_cores_that_got_no_work_are_counted(self):
        path = self.write(made.block(5, made.basic(durations=(19, 18, 0.2, 0.1, 2))))
        self.assert_says(self.run_program("op", path).stdout, "Nearly idle", "2 of those 5 cores")
        self.assertNotIn("Nearly idle", self.run_program("op", self.whole()).stdout)

    def test_imbalance_names_the_worst_core(self):
        rows = self.operator(self.whole())["details"]["imbalance"]
        self.assertEqual(pick(rows, "measure", "worst_block", "off_mean_percent"),
                         [("duration_us", 3, 50), ("cycles", 1, 50), ("bytes", 0, 0), ("l2_hit_percent", 0, -20)])

    def test_noise_is_not_imbalance(self):
        for durations, word in (((10, 10, 18), "imbalanced"), ((10, 10, 10.5), "balanced"), ((0.1, 0.5), "balanced")):
            verdict = self.of_blocks({made.BASIC: made.basic(durations=durations)})["verdict"]
            self.assert_says("\n".join(verdict), f"The cores are {word}")

    def test_each_bottleneck(self):
        for point, rates, expected in (((10, 17), {}, "memory bound"),
                                       ((200, 90), {}, "compute bound"),
                                       ((10, 1), dict(MTE2=60, Scalar=99), "latency bound:pipeline caused"),
                                       ((10, 1), dict(MTE2=85, FIXP=81), "latency bound:memory caused"),
                                       ((10, 1), dict(MTE2=85, FIXP=90), "latency bound:compute caused"),
                                       ((10, 25), {}, None), ((None, "NA"), {}, None)):
            operator = self.of_blocks({made.ROOFLINE: made.roofline(point, advice="stored"),
                                       made.MEMORY_TABLES: made.pipe_tables(**rates)})
            self.assertEqual(operator["bottleneck"], expected)
            self.assert_says("\n".join(operator["verdict"]), "own verdict", "stored")

    def test_numbers_with_exponents(self):
        (point,) = self.of_blocks({made.ROOFLINE: made.roofline((5e-05, "2.5E-5"))})["details"]["roofline"]
        self.assertEqual(point["ratio"], 0.25)

    def test_early_files(self):
        tables = made.pipe_tables(MTE2=6138)
        tables["table_per_block"][0]["table_detail"][0]["row"][0]["value"].append(0.16)
        details = self.of_blocks({
            made.BASIC: made.basic(op_type="mix", block_detail=[dict(block_id=0, duration=[3, 1, 2])]),
            made.LOAD_CHART: dict(subblock_detail=[dict(block_id=0, block_type="aiv0",
                                                        data_detail=dict(name="ALL_ACTIVE", unit=1, value=0.56))]),
            made.MEMORY_TABLES: tables})["details"]
        self.assertEqual(pick(details["block_durations"], "core", "duration_us"),
                         [("cube0", 3), ("vector0", 1), ("vector1", 2)])
        self.assertEqual(pick(details["load"], "core", "unit", "mean_percent"), [("vector0", "ALL_ACTIVE", 56)])
        self.assertEqual(pick(details["block_counters"], "column", "value"), [(None, 1000), (None, 6138), (None, 0.16)])


class Timeline(OpCase):
    def test_block_and_file_give_the_same_figures(self):
        operator = self.operator(self.write(made.timeline(), "trace.json"))
        view = operator["timeline"]
        self.assertEqual(view, self.operator(self.whole())["timeline"])
        self.assertEqual(operator["duration_us"], 10)
        self.assertEqual(pick(view["pipes"][:3], "pipe", "busy_us", "overlap_us", "alone_us", "wait_us"),
                         [("MTE2", 4, 1, 3, 0), ("SCALAR", 1, 0, 1, 0), ("VECTOR", 4, 1, 3, 2)])
        self.assertEqual(pick(view["cores"], "duration_us", "busy_us", "overlap_us", "idle_us"),
                         [(10, 8, 1, 2), (5, 4, 0.5, 1)])
        self.assertEqual(pick(view["longest"][:2], "instruction", "duration_us"), [("MOV_OUT_TO_UB", 4), ("VADD", 3)])
        self.assertEqual(pick(view["waits"], "core", "start_us", "duration_us"),
                         [(made.CORES[0], 2, 2), (made.CORES[1], 1.5, 1)])

    def test_shuffled_events_against_counting_each_microsecond(self):
        chance = random.Random(1)
        events = [event("OP", chance.randrange(40000), chance.randrange(12), chance.choice("ABCDE"))
                  for _ in range(15000)]
        busy = {}
        for each in events:
            for time in range(each["ts"], each["ts"] + each["dur"]):
                busy.setdefault(time, set()).add(each["tid"])
        view = self.of_events(events)["timeline"]
        self.assertEqual(pick(view["pipes"], "pipe", "busy_us", "alone_us"),
                         [(pipe, sum(pipe in at for at in busy.values()), sum({pipe} == at for at in busy.values()))
                          for pipe in "ABCDE"])
        self.assertEqual(pick(view["cores"], "busy_us", "overlap_us"),
                         [(len(busy), sum(len(at) > 1 for at in busy.values()))])

    def test_the_longest_hundred_are_kept(self):
        lengths = random.Random(2).sample(range(1, 1001), 1000)
        view = self.of_events([event("OP", 0, length) for length in lengths])["timeline"]
        self.assertEqual([row["duration_us"] for row in view["longest"]], list(range(1000, 900, -1)))

    def test_a_single_core_has_numbered_pipes_and_lanes(self):
        events = [event("LD", 0, 2, 1, 10), event("ST", 1, 2, "2", "10"), event("0x10", 0, 9, 1, 110),
                  dict(ph="s", name="flow", pid="10", tid="1", id="0", ts=50),
                  *(dict(ph="M", name="process_name", pid=pid, tid=0, args=dict(name=name))
                    for pid, name in ((10, "SCALAR"), (110, "CACHEMISS")))]
        view = self.operator(self.write(trace(events), "core3.cubecore0/trace.json"))["timeline"]
        self.assertEqual(pick(view["pipes"], "core", "pipe", "busy_us", "alone_us"),
                         [("core3.cubecore0", "CACHEMISS", 9, None), ("core3.cubecore0", "SCALAR", 3, 3)])
        self.assertEqual(pick(view["cores"], "busy_us", "busiest_pipe"), [(3, "SCALAR")])

    def test_nested_pairs_warps_and_queue_time(self):
        outer, inner = begin_and_end("OUTER", 0, 10), begin_and_end("INNER", 2, 3)
        warp = begin_and_end("WAIT_INTRA_BLOCK", 11, 15)
        warp[0]["tid"] = "WARP_0"
        view = self.of_events([outer[0], *inner, outer[1], *warp, event("ccu_time", 20, 5)])["timeline"]
        self.assertEqual(pick(view["longest"], "instruction", "duration_us"), [("OUTER", 10), ("INNER", 1)])
        self.assertEqual(pick(view["waits"], "pipe", "duration_us"), [("WARP_0", 4)])

    def test_a_clock_that_counts_from_boot(self):
        operator = self.of_events([event("A", 3e13 + 4, 1), event("B", 3e13, 2)])
        self.assertEqual((operator["duration_us"], operator["timeline"]["cores"][0]["start_us"]), (5, 3e13))


class Source(OpCase):
    def test_lines_functions_and_instructions_beside_the_text(self):
        view = self.operator(self.whole())["source"]
        self.assertEqual(pick(view["lines"][-2:], "line", "cycles", "share_percent", "text"),
                         [(11, 450, 37.5, "Add(sum, x, y, TILE);"), (12, 150, 12.5, "Muls(sum, sum, scale, TILE);")])
        self.assertEqual(pick(view["functions"], "function", "line", "cycles"),
                         [("add_custom", 16, 1200), ("Compute", 9, 600), ("CopyIn", 5, 600)])
        self.assertEqual(pick(view["instructions"][1:2], "instruction", "executed", "registers", "vector_use_percent",
                              "location", "text"), [("VADD", 2, 5, 50, made.stack(11), "Add(sum, x, y, TILE);")])
        self.assertEqual(pick(view["stalls"], "reason", "share_percent"), [("Nop_Cycles", 75), ("IBuf_Empty", 25)])

    def test_a_chip_gives_samples_instead_of_cycles(self):
        records = [{"Address": address, "Instructions Executed": [count], "L2Cache Hit Rate": rate,
                    "Stall Sampling(All Samples)": dict(Percent=0.5, Details=dict(IBuf_Empty=samples, Active=1))}
                   for address, count, rate, samples in (("0x0", 9, "NA", 0), ("0x4", 1, "80.5", 2))]
        rows = self.of_blocks({made.INSTRUCTIONS: dict(Instructions=records)})["source"]["instructions"]
        self.assertEqual(pick(rows, "address", "samples", "share_percent", "cycles", "l2_hit_percent"),
                         [("0x4", 3, 75, None, 80.5), ("0x0", 1, 25, None, None)])

    def test_a_trace_alone_charges_each_line_of_a_stack_once(self):
        view = self.of_events([event("A", 0, 3, code=made.stack(7, 7, 18)),
                               event("B", 3, 1, address="0x4", code=made.stack(11, 18))])["source"]
        self.assertEqual(pick(view["lines"], "line", "time_us", "share_percent"),
                         [(18, 4, 100), (7, 3, 75), (11, 1, 25)])

    def test_windows_text_and_a_line_beyond_its_end(self):
        text = "\ufeff" + "\r\n".join(made.KERNEL_TEXT.splitlines()[:11])
        rows = self.of_blocks({made.LINES: made.lines(), made.SOURCE: text})["source"]["lines"]
        self.assertEqual(pick(rows[-2:], "line", "text"), [(11, "Add(sum, x, y, TILE);"), (12, None)])


class Cache(OpCase):
    def test_the_worst_lines_lead_to_the_source(self):
        view = self.operator(self.whole())["cache"]
        self.assertEqual(view["cache"], [dict(lines=256, lines_used=3, hits=150, misses=50, hit_percent=75)])
        self.assertEqual(pick(view["cache_lines"], "line", "misses", "location"),
                         [(70, 40, made.stack(7)), (3, 10, made.stack(7)), (200, 0, None)])

    def test_counters_stand_in_for_the_lines(self):
        path = self.write(made.block(made.MEMORY_MAP, made.memory_map()))
        self.assertEqual(pick(self.operator(path, "--view", "cache")["cache"]["l2"], "hits", "misses"), [(75, 25)] * 4)
        self.assert_says(self.run_program("op", path, "--view", "cache").stderr, "no cache view", "--table l2")


class Formats(OpCase):
    def rows(self, *words):
        return list(csv.DictReader(io.StringIO(self.run_program("op", *words, "--format", "csv").stdout)))

    def test_the_verdict_comes_first_and_a_view_stands_alone(self):
        text = self.run_program("op", self.whole(), "--view", "source").stdout
        self.assertTrue(text.startswith("add_custom on Ascend910B4: 20.000 us"), text)
        self.assert_says(text, "37.50", "Add(sum, x, y, TILE);")
        self.assertNotIn("--table pipes", text)
        operator = self.operator(self.whole(), "--view", "timeline", "--top", "1")
        self.assertEqual((len(operator["timeline"]["pipes"]), "details" in operator), (1, False))

    def test_csv_has_the_rows_of_every_operator(self):
        folder = self.fresh()
        for name in ("a", "b"):
            self.write(made.container(made.every_block() | {made.BASIC: made.basic(name)}), f"{name}.bin", folder)
        self.assertEqual(pick(self.rows(folder), "name", "duration_us"), [("a", "20.000"), ("b", "20.000")])
        self.assertEqual(pick(self.rows(folder, "--view", "cache"), "operator", "misses"), [("a", "50"), ("b", "50")])
        self.assertEqual(len(self.rows(folder, "--table", "block_durations")), 8)
        self.assert_says(self.run_program("op", folder, "--view", "timeline").stdout, "b: Pipes")

    def test_launches_of_one_kernel_are_told_apart(self):
        folder = self.fresh()
        for launch in "01":
            self.write(made.container(made.every_block()), f"add/{launch}/visualize_data.bin", folder)
        text = self.run_program("op", folder, "--view", "timeline").stdout
        self.assert_says(text, "add_custom in add/0 on Ascend910B4")
        self.assert_says(text, "add_custom in add/1: Pipes")
        self.assertEqual(pick(self.rows(folder), "name"), [("add_custom",)] * 2)

    def test_a_view_that_the_file_lacks(self):
        result = self.run_program("op", self.write(made.block(made.BASIC, made.basic())), "--view", "cache")
        self.assert_says(result.stderr, "note", "has no cache view")
        self.assert_says(result.stdout, "lacks", "timeline, source, cache")

    def test_wrong_usage(self):
        path = self.whole()
        for words in ((), (path, path), (path, "--view", "x"), (path, "--table", "x"), (path, "--format", "x")):
            self.assert_says(self.run_program("op", *words, code=2).stderr, "error", "op --help")

    def test_names_stay_text(self):
        name = '=cmd("x"),\x1b[2J'
        path = self.write(made.block(made.BASIC, made.encode(made.basic(name)).replace(b"910B4", b"\xff")))
        self.assertEqual(pick([self.operator(path)], "name", "soc"), [(name, "Ascend\ufffd")])
        self.assertEqual(self.rows(path)[0]["name"], "'" + name)
        self.assertNotIn("\x1b", self.run_program("op", path).stdout)


if __name__ == "__main__":
    main()
