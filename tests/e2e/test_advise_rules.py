"""Each rule of `advise` where it fires, and where it nearly does."""

import struct

from harness import Case, main
from planted import host_tick
from planted_model import Kernel, Model, fused_layer, kernels, write_table
from planted_run import PID, Run

STEPS, LAYERS = 3, 4
PEAKS = ("--peak-tflops=300", "--peak-bandwidth=1000")


class Rules(Case):
    def findings(self, path, *words):
        return {finding["rule"]: finding for finding in self.answer("advise", path, *words)["findings"]}

    def in_layers(self, part, *words, layers=LAYERS):
        part = kernels(part) if isinstance(part, str) else part
        step = (kernels("MatMulV2", 40) + part + kernels("Gelu", 40)) * layers + fused_layer(10)
        return self.findings(write_table(self.fresh(), [step] * STEPS), *words)

    def in_steps(self, body, *words):
        def step(model, number):
            model.work(fused_layer())
            body(model, number)
            model.work(fused_layer(), late=getattr(model, "is_late", False))
        return self.findings(Model().loop(step, STEPS).write(self.fresh()), *words)

    def assert_only(self, findings, rule, count, time_us, saving_us):
        self.assertEqual(list(findings), [rule])
        self.assertEqual(findings[rule]["count"], count)
        self.assertAlmostEqual(findings[rule]["time_us"], time_us, delta=0.1)
        self.assertAlmostEqual(findings[rule]["saving_us"], saving_us, delta=0.1)


class Sequences(Rules):
    def check(self, rule, spellings, near_misses):
        """All of a spelling is the finding, and the fused kernel takes as long as one of its kernels."""
        for text in spellings:
            with self.subTest(text):
                length = len(text.split())
                self.assert_only(self.in_layers(text), rule, STEPS * LAYERS, STEPS * LAYERS * length * 10,
                                 LAYERS * (length - 1) * 10)
        for text in near_misses:
            with self.subTest(text):
                self.assertNotIn(rule, self.in_layers(text))

    def test_rms_norm(self):
        self.check("unfused-rms-norm", (
            "Cast Pows ReduceMean Add Rsqrt Mul Cast Mul",
            "Square ReduceMeanD Adds Rsqrt Mul Mul",
            "Mul MemSet ReduceMean Add Rsqrt Mul",
            "Pow ReduceMean Add Sqrt RealDiv Mul",
            "Pow ReduceMean Sqrt Add RealDiv Mul",
            "Cast Pow ReduceMean Add Sqrt Reciprocal Mul Cast Mul",
            "Square ReduceSumD Muls Add Rsqrt Mul Mul",
            "Pow ReduceMean Add Pow Mul Mul",
            "Cast Pow ReduceMean Add Rsqrt Mul Cast Add Mul Cast",
            "Cast Square TransData ReduceMean Fill Add Rsqrt BroadcastTo Mul Mul Cast",
            "aclnnPowTensorScalar_PowAiCore_Pow aclnnMean_ReduceMeanAiCore_ReduceMean aclnnAdds_AddAiCore_Add "
            "aclnnRsqrt_RsqrtAiCore_Rsqrt aclnnMul_MulAiCore_Mul aclnnMul_MulAiCore_Mul",
        ), ("Sub Square ReduceMean Sqrt Mul", "Square ReduceSum Add Rsqrt Mul", "Abs ReduceMean Add Rsqrt Mul",
            "Pow ReduceMean Add Rsqrt Exp Mul", "ReduceMean Sub Pow ReduceMean Add Rsqrt Mul Mul Add"))

    def test_layer_norm(self):
        self.check("unfused-layer-norm", ("ReduceMean Sub Pow ReduceMean Add Rsqrt Mul Mul Add",
                                          "ReduceMean Sub Square ReduceMean Sub Add Sqrt RealDiv Mul Add"),
                   ("ReduceMean Sub Pow ReduceMean Sqrt",))

    def test_rope(self):
        self.check("unfused-rope", (
            "Transpose Mul Slice Transpose Neg Slice Transpose ConcatD Mul Add",
            "Mul Neg Concat Mul Add",
            "Mul StridedSliceD StridedSliceD Neg ConcatV2D Mul Add",
            "SplitVD Neg ConcatD Mul Mul Add",
            "Cast Mul AsStrided Neg AsStrided Pack Cast Mul Add",
            "Mul StridedSlice StridedSlice Mul Concat Mul Add",
            "Split Neg Concat Mul Addcmul",
            "Slice Mul Mul Sub Mul Mul Add Concat",
            "Mul Mul Mul Mul Sub Add Pack",
        ), ("Mul Mul Slice Slice Neg Concat Add", "Neg Concat Mul Add", "Mul Slice Concat Mul Add",
            "Mul Mul Add Mul Mul Add Concat"))

    def test_a_norm_leaves_the_rope_after_it_whole(self):
        found = self.in_layers("Pow ReduceMean Add Sqrt RealDiv Mul Mul Slice Neg Slice Concat Mul Add")
        self.assertEqual({rule: finding["time_us"] / STEPS / LAYERS for rule, finding in found.items()},
                         {"unfused-rope": 70, "unfused-rms-norm": 60})

    def test_swiglu(self):
        self.check("unfused-swiglu", ("Swish Mul", "SplitV Silu Slice Mul", "Sigmoid Mul Mul"),
                   ("Swish MatMulV2 Add", "Sigmoid Mul"))
        self.assert_only(self.in_layers("Swish MatMulV2 Mul"), "unfused-swiglu", 12, 120, 40)

    def test_attention(self):
        self.check("unfused-attention", (
            "BatchMatMulV2 Muls Add Cast SoftmaxV2 Cast BatchMatMulV2",
            "BatchMatMul RealDiv MaskedFill Softmax DropOutDoMask Transpose BatchMatMul",
        ), ("MatMulV2 SoftmaxV2 MatMulV2", "BatchMatMul SoftmaxV2 TopKV2 BatchMatMul"))

    def test_optimizer(self):
        for update in ("Mul Lerp Mul Addcmul Sqrt RealDiv Add Addcdiv ", "AxpyV2 Mul Add AxpyV2 "):
            length = 8 * len(update.split())
            self.assert_only(self.in_layers(update * 8, layers=1), "unfused-optimizer", 3, 30 * length,
                             10 * length - 10)
        for near_miss in ("ApplyAdamW " * 40, "Mul Add " * 40, "Axpy Mul Add " * 7):
            self.assertEqual(self.in_layers(near_miss, layers=1), {})

    def test_other_streams_do_not_break_a_sequence(self):
        mixed = [kernel for own in kernels("Pow ReduceMean Add Rsqrt Mul")
                 for kernel in (Kernel("Exp", 4, stream=7, aside=True), own)]
        self.assert_only(self.in_layers(mixed), "unfused-rms-norm", 12, 600, 160)
        self.assertEqual(self.in_layers(kernels("Pow ReduceMean Add") + kernels("Rsqrt Mul", stream=7)), {})

    def test_mask(self):
        self.assert_only(self.in_layers("OnesLike Triu"), "repeated-mask", 12, 240, 60)
        self.assertEqual(self.in_layers("OnesLike Triu", layers=1), {})
        self.assertEqual(self.in_layers("Exp Triu"), {})
        of_many_sizes = [kernel for size in range(1, 9) for kernel in kernels("Fill Tril", inputs=f"{size},{size}")]
        self.assertEqual(self.in_layers(of_many_sizes, layers=1), {})

    def test_a_mask_in_one_pass_whose_layers_look_like_steps(self):
        model = Model()
        model.work((kernels("OnesLike Triu", 30) + fused_layer()) * 12)
        self.assert_only(self.findings(model.write(self.fresh())), "repeated-mask", 12, 720, 55)

    def test_rope_table(self):
        self.assert_only(self.in_layers("Cos Muls Cast Sin Muls Cast"), "repeated-rope-table", 12, 720, 180)
        self.assertEqual(self.in_layers("Cos Sin", layers=2), {})
        self.assertEqual(self.in_layers("Sin Pow Add"), {})


class Kernels(Rules):
    def test_glue(self):
        for rule, kind in (("casts", "Cast"), ("transposes", "Transpose"), ("format-changes", "TransData")):
            with self.subTest(rule):
                self.assert_only(self.in_layers(kind), rule, 12, 120, 40)
                self.assertEqual(self.in_layers(kernels(kind, 30) + kernels("Gelu", 600)), {})

    def test_ai_cpu(self):
        self.assert_only(self.in_layers(kernels("Index", 50, core="AI_CPU")), "ai-cpu-fallback", 12, 600, 200)
        for near_miss in (Kernel("Index", 15, core="AI_CPU"), Kernel("Index", 50),
                          Kernel("Index", 35, core="AI_CPU", stream=7, aside=True),
                          Kernel("Op", 50, name="PYPTO_relu", core="AI_CPU")):
            self.assertEqual(self.in_layers([near_miss]), {})

    def matmul(self, us, n):
        return self.in_layers([Kernel("MatMulV2", us, inputs=f"2700,1024;1024,{n}", outputs=f"2700,{n}")], *PEAKS)

    def test_far_from_roof(self):
        needed = 2 * 2700 * 1024 * 4096 / 300e6 / 0.9
        self.assert_only(self.matmul(400, 4096), "far-from-roof", 12, 4800, 4 * (400 - needed))
        self.assertEqual(self.matmul(300, 4096), {})

    def test_unaligned_shapes(self):
        needed = 2 * 2700 * 1024 * 4099 / 300e6 / 0.9
        self.assert_only(self.matmul(300, 4099), "unaligned-shapes", 12, 3600, 4 * (300 - needed))
        self.assertEqual(self.matmul(100, 4099), {})

    def test_few_blocks(self):
        def run(us, blocks):
            return self.in_steps(lambda model, _: model.work([Kernel("Scan", us, blocks=blocks)]))
        self.assert_only(run(200, 5), "few-blocks", 3, 600, 150)
        self.assertEqual(run(200, 16), {})
        self.assertEqual(run(45, 1), {})

    def test_frequency_drop(self):
        def run(mhz):
            def body(model, _):
                model.set_frequency(mhz)
                model.work([Kernel("Scan", 300, gap=1)])
                model.set_frequency(1800)
                model.time += 1
            return self.in_steps(body)
        self.assert_only(run(1200), "frequency-drop", 3, 900, 100)
        self.assertEqual(run(1750), {})


class Host(Rules):
    def test_launch_bound(self):
        slow = kernels("Abs Exp Log Erf Relu", gap=20) * 4
        self.assert_only(self.in_steps(lambda model, _: model.work(slow, late=True)), "launch-bound", 60, 1200, 400)
        self.assertEqual(self.in_steps(lambda model, _: model.work(slow)), {})

    def test_launch_bound_is_an_estimate_without_launches(self):
        found = self.in_layers(kernels("Abs Exp", gap=20))
        self.assert_only(found, "launch-bound", 24, 480, 160)
        self.assertIn("estimate", found["launch-bound"]["evidence"])
        self.assertEqual(self.in_layers(kernels("Abs Exp Log", gap=4)), {})

    def test_host_stall(self):
        stalled = [Kernel("Abs", gap=2000)]
        self.assert_only(self.in_steps(lambda model, _: model.work(stalled, late=True)), "host-stall", 3, 6000, 2000)
        self.assertEqual(self.in_steps(lambda model, _: model.work(stalled)), {})

    def test_calls_that_leave_the_device_idle(self):
        for rule, call in (("operator-compilation", "aclopCompileAndExecute"), ("allocator-calls", "aclrtMalloc"),
                           ("host-copies", "aclrtMemcpy")):
            def hidden(model, _, call=call):
                model.call(20000, call, model.time - 300, model.time)
            with self.subTest(rule):
                self.assert_only(self.in_steps(lambda model, _, call=call: model.pause(301, call)), rule, 3, 900, 300)
                self.assertEqual(self.in_steps(hidden), {})

    def test_the_first_step_alone_is_warm_up(self):
        def step(model, number):
            model.work(fused_layer())
            if number == 1:
                model.pause(5000, "aclopCompileAndExecute")
            model.work(fused_layer())
        answer = self.answer("advise", Model().loop(step).write(self.fresh()))
        self.assertEqual(answer["findings"], [])
        self.assert_says("\n".join(answer["caveats"]), "warm-up", "5.00 ms", "operator-compilation")

    def test_synchronization(self):
        def wait(model, since):
            model.call(20000, "aclrtSynchronizeStream", model.time + since, model.time + 20)
            model.pause(100)

        def between_steps(model, _):
            model.work(fused_layer())
            wait(model, -200)
        self.assert_only(self.in_steps(lambda model, _: wait(model, -200)), "synchronization", 3, 300, 100)
        self.assertEqual(self.in_steps(lambda model, _: wait(model, 10)), {})
        self.assertEqual(self.findings(Model().loop(between_steps).write(self.fresh())), {})

    def in_framework(self, record, is_idle):
        run = Run(Model())

        def step(model, _):
            model.work(fused_layer())
            record(run, *(model.pause(300) if is_idle else (model.time - 300, model.time)))
            model.work(fused_layer())
        run.op("aten::empty", 1, 2)
        run.capture.loop(step)
        return self.findings(run.write(self.fresh()))

    def test_data_loading(self):
        def load(run, start, end):
            run.op("enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__", start, end)
        self.assert_only(self.in_framework(load, True), "data-loading", 3, 900, 300)
        self.assertEqual(self.in_framework(load, False), {})
        self.assert_only(self.in_layers(kernels("GetNext", 90, core="AI_CPU"), layers=1), "data-loading", 3, 270, 90)

    def test_garbage_collection(self):
        def collect(run, start, end):
            run.files["torch.gc_record"] += struct.pack("<3Q", PID, host_tick(start), host_tick(end))
        self.assert_only(self.in_framework(collect, True), "garbage-collection", 3, 900, 300)
        self.assertEqual(self.in_framework(collect, False), {})

    def test_fragmentation(self):
        def reserving(reserved, allocated):
            return self.in_framework(
                lambda run, start, _: run.memory(start, start, 512, allocated << 20, reserved << 20), False)
        found = reserving(8000, 4000)
        self.assert_only(found, "fragmentation", 1, 0, 0)
        self.assertIn("8000 MB", found["fragmentation"]["evidence"])
        self.assertEqual(reserving(8000, 6000), {})
        self.assertEqual(reserving(800, 100), {})


class Collectives(Rules):
    def reducing(self, times=1, **details):
        return self.in_steps(lambda model, _: [model.all_reduce(**details) for _ in range(times)])

    def test_waiting_for_ranks(self):
        self.assert_only(self.reducing(wait=2000, copy=50, size=10**6), "waiting-for-ranks", 3, 6000, 2000)
        self.assertNotIn("waiting-for-ranks", self.reducing(wait=600, copy=2000, size=4 * 10**7))

    def test_slow_collectives(self):
        found = self.reducing(wait=10, copy=2000, size=9 * 10**6)
        self.assertEqual({rule: finding["saving_us"] for rule, finding in found.items()},
                         {"slow-collectives": 1500, "exposed-communication": 510})
        self.assertNotIn("slow-collectives", self.reducing(wait=10, copy=2000, size=3 * 10**7))

    def test_small_collectives(self):
        small = dict(wait=10, copy=10, size=4096)
        self.assert_only(self.reducing(20, count=1024, **small), "small-collectives", 60, 1200, 400)
        self.assertNotIn("small-collectives", self.reducing(20, count=2**20, **small))
        self.assertNotIn("small-collectives", self.reducing(10, count=1024, **small))

    def test_exposed_communication(self):
        usual = dict(wait=10, copy=290, size=6 * 10**6)
        self.assert_only(self.reducing(**usual), "exposed-communication", 3, 900, 300)
        self.assertEqual(self.reducing(hidden=True, **usual), {})


if __name__ == "__main__":
    main()
