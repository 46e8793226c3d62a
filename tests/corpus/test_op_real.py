"""`op` on real files, against the vendor's CSVs beside them and the figures stored in them."""

import json

from harness import Case, main, one, read_csv


def number(text):
    return None if text in ("NA", "N/A") else float(text)


def of_core(row, name):
    """A CSV row has the columns of both core types."""
    return number(row[("aic_" if row["sub_block_id"].startswith("cube") else "aiv_") + name])


class Real(Case):
    def setUp(self):
        super().setUp()
        self.root = self.unpack("field/optune")

    def operator(self, path):
        (operator,) = self.answer("op", path)["operators"]
        return operator

    def on_board(self):
        folders = [path.parent for path in self.root.rglob("OpBasicInfo.csv")]
        self.assertEqual(len(folders), 2)
        return [(folder, self.operator(folder)) for folder in folders]

    def test_a_total_is_no_unit_and_an_impossible_block_is_set_aside(self):
        for name, said in (("load_data.bin", "only a total"), ("memory_data.bin", "8 blocks are longer")):
            text = self.run_program("op", one(self.root, f"**/test_data/{name}")).stdout
            self.assertIn(said, text)
            self.assertNotIn("Busiest", text)
            self.assertNotIn("608", text)

    def test_every_file_is_read_and_only_the_impossible_one_has_a_note(self):
        files = [*self.root.rglob("*.bin"), *self.root.rglob("trace.json")]
        self.assertEqual(len(files), 15)
        for path in files:
            result = self.run_program("op", path, "--format", "json", "--html", self.scratch / "page.html")
            self.assertEqual(len(result.stderr.splitlines()), path.name == "memory_data.bin")
            (operator,) = json.loads(result.stdout)["operators"]
            self.assertGreater(operator["duration_us"], 0)
            self.assertLessEqual(max((row["most_percent"] for row in operator.get("details", {}).get("load", [])),
                                     default=0), 100)
        self.assertEqual(len(self.answer("op", self.root)["operators"]), 8)

    def test_basic_information(self):
        for folder, operator in self.on_board():
            (row,) = read_csv(folder / "OpBasicInfo.csv")
            self.assertEqual((operator["name"], operator["type"]), (row["Op Name"], row["Op Type"]))
            self.assertAlmostEqual(operator["duration_us"], float(row["Task Duration(us)"]), 3)
            for key, column in dict(block_dim="Block Dim", mix_block_dim="Mix Block Dim", device_id="Device Id",
                                    pid="Pid", frequency_mhz="Current Freq", rated_frequency_mhz="Rated Freq").items():
                self.assertEqual(operator[key], number(row[column]))

    def test_durations_and_pipe_load(self):
        """The CSV's ratios are of the whole operator in one file and of the block in the other, so times decide."""
        for folder, operator in self.on_board():
            rows, details = read_csv(folder / "PipeUtilization.csv"), operator["details"]
            self.assertEqual([row["duration_us"] for row in details["block_durations"]],
                             [of_core(row, "time(us)") for row in rows])
            for unit, column in (("MTE2", "mte2"), ("MTE3", "mte3"), ("Vector All Active", "vec")):
                loads = [load for load in details["load"] if load["unit"].startswith(unit)]
                self.assertTrue(loads)
                for load in loads:
                    shares = [100 * of_core(row, f"{column}_time(us)") / of_core(row, "time(us)")
                              for row in rows if row["sub_block_id"].startswith(load["core"])]
                    self.assertAlmostEqual(load["mean_percent"], sum(shares) / len(shares), delta=0.011)
                    self.assertAlmostEqual(load["most_percent"], max(shares), delta=0.011)

    def test_early_fractions_agree_with_later_percentages(self):
        """Both files hold one kernel, whose first block is active for 6656 cycles of a 1650 MHz clock."""
        details = self.operator(one(self.root, "**/load_data.bin"))["details"]
        cycles = self.operator(one(self.root, "**/memory_data.bin"))["details"]["block_load"][0]["cycles"]
        self.assertEqual(details["block_load"][0]["unit"], "percent")
        self.assertAlmostEqual(details["block_load"][0]["value"],
                               100 * cycles / 1650 / details["block_durations"][0]["duration_us"], 2)

    def test_l2_counters_and_memory_traffic(self):
        for folder, operator in self.on_board():
            details = operator["details"]
            for key, suffix in (("hits", "cache_hit"), ("misses", "cache_miss_allocate")):
                for block in details["l2"]:
                    self.assertEqual(block[key], sum(
                        number(text) or 0 for row in read_csv(folder / "L2Cache.csv") for name, text in row.items()
                        if name.endswith(suffix) and int(row["block_id"]) == block["block"]))
            for route, column in (("L2>UB", "GM_to_UB_datas(KB)"), ("UB>L2", "UB_to_GM_datas(KB)")):
                requests = sum(row["requests"] for row in details["memory"] if row["route"].startswith(route))
                self.assertEqual(requests * 128 / 1024,
                                 sum(number(row[column]) or 0 for row in read_csv(folder / "Memory.csv")))

    def test_roofline_ratios_and_verdict_are_those_stored(self):
        operator = self.operator(one(self.root, "**/roofline_data.bin"))
        points = operator["details"]["roofline"]
        self.assertEqual(len(points), 25)
        for point in points:
            self.assertAlmostEqual(point["ratio"], point["stored_ratio"], delta=1.1e-6)
        self.assertEqual({operator["bottleneck"], operator["stored_bottleneck"]}, {"latency bound:pipeline caused"})

    def test_instructions_of_each_simulated_core(self):
        """The CSV counts cycles of a 1850 MHz clock; the trace rounds each run to a nanosecond."""
        compared = 0
        for path in self.root.rglob("trace.json"):
            ours = {(row["instruction"], row["address"]): row
                    for row in self.operator(path)["timeline"]["time_by_instruction"]}
            rows = read_csv(one(path.parent, "*_instr_exe.csv"))
            self.assertEqual(len(ours), len(rows))
            for row in rows:
                found = ours[row["instr"], row["addr"]]
                self.assertEqual(found["executed"], int(row["call_count"]))
                if row["instr"] not in ("SET_FLAG", "WAIT_FLAG", "BAR"):  # the trace shortens these
                    self.assertAlmostEqual(found["total_us"], int(row["cycles"]) / 1850,
                                           delta=0.001 * found["executed"], msg=row)
                    compared += 1
        self.assertGreater(compared, 1000)


if __name__ == "__main__":
    main(needs_shared=True)
