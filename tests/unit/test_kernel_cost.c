/* FLOPs and bytes, against figures that were worked out from the layers that the shapes stand for.
 */
#include "harness.h"

#include <math.h>

#include "analyze/kernel_cost.h"

/* Each side is shapes, types and formats. */
struct cost_case {
    const char *type, *inputs[TENSOR_PARTS], *outputs[TENSOR_PARTS];
    double flops; /* NAN if it must not be known */
    bool is_estimate;
};

static struct kernel_cost cost_of(const struct cost_case *given)
{
    struct profile profile = {0};
    texts_init(&profile.texts);
    struct kernel kernel = {
        .op_type = text_add(&profile.texts, given->type),
        .inputs = parse_tensors(&profile.tensors, &profile.texts, given->inputs),
        .outputs = parse_tensors(&profile.tensors, &profile.texts, given->outputs)};
    return cost_of_kernel(&profile, &kernel);
}

static void check(const struct cost_case *cases, size_t count)
{
    for (const struct cost_case *one = cases; one < cases + count; one++) {
        struct kernel_cost cost = cost_of(one);
        if (isnan(one->flops) ? !isnan(cost.flops) : cost.flops != one->flops)
            fail_msg("%s of %s: %.0f, not %.0f", one->type, one->inputs[0], cost.flops, one->flops);
        assert_int_equal(cost.assumption != NULL, one->is_estimate);
    }
}

#define NZ "FRACTAL_NZ"

// clang-format off
TEST(matmuls_of_every_kind)
{
    static const struct cost_case CASES[] = {
        {"MatMulV2", {"32,9216;4096,9216;4096"}, {"32,4096"}, 2415919104, false},
        {"MatMulV3", {"4096,1024;4096,3072"}, {"1024,3072"}, 25769803776, false},
        /* 32 x 9216 by 9216 x 4096 again, in tiles. */
        {"MatMul", {"576,2,16,16;576,256,16,16", NULL, NZ ";" NZ}, {"256,2,16,16", NULL, NZ}, 2415919104, true},
        /* 5 x 100 by 100 x 70, whose weight alone is padded, to 112 x 96. */
        {"QuantBatchMatmulV3", {"5,100;3,7,16,32", "INT8;INT8", "ND;" NZ}, {"5,70"}, 70000, false},
        {"WeightQuantBatchMatmulV2", {"10,100;100,125", "FLOAT16;INT32"}, {"10,1000"}, 2e6, false},
        {"BatchMatMul", {"12,1024,512;12,512,1024"}, {"12,1024,1024"}, 12884901888, false},
        {"BatchMatMulV2", {"2,1,10,20;5,20,30"}, {"2,5,10,30"}, 120000, false},
        {"BatchMatMulV2", {"4,10,20;20,30"}, {"40,30"}, 48000, false},
        {"GroupedMatmul", {"1000,20;8,20,30;;8"}, {"1000,30"}, 1200000, true},
        {"GroupedMatmul", {"1000,20;1000,30;;8"}, {"8,20,30"}, 1200000, true},
        {"GroupedMatmul", {"10,20;5,40;20,30;40,50"}, {"10,30;5,50"}, 32000, false},
        {"AllGatherMatmul", {"10,20;30,20"}, {"80,30;80,20"}, 96000, false},
        {"MatmulReduceScatter", {"80,20;20,30"}, {"10,30"}, 96000, false},
        {"MatMulV2", {"81920,4096;8192,512"}, {"4096,512"}, NAN, false},
        {"MatMulV2", {"-1,20;20,30"}, {"-1,30"}, NAN, false},
        {"MatMulV2", {"20,20"}, {"20,20"}, NAN, false},
        {"my_matmul", {"20,20;20,20"}, {"20,20"}, NAN, false},
    };
    check(CASES, COUNT_OF(CASES));
}

/* AlexNet's third layer has 112,140,288 multiply-adds an image; here are 32 images. */
TEST(convolutions_in_every_format_and_direction)
{
    static const double LAYER = 64 * 112140288.0;
    const struct cost_case cases[] = {
        {"Conv2D", {"32,192,13,13;384,192,3,3;384"}, {"32,384,13,13", NULL, "NCHW"}, LAYER, false},
        {"Conv2D", {"32,13,13,192;3,3,192,384"}, {"32,13,13,384", NULL, "NHWC"}, LAYER, false},
        {"Conv2D", {"32,24,13,13,8;216,24,16,8;384", NULL, "NC1HWC0;FRACTAL_Z;NCHW"},
         {"32,48,13,13,8", NULL, "NC1HWC0"}, LAYER, true},
        {"Conv2DBackpropInput", {"4;216,24,16,8;32,48,13,13,8", NULL, "NCHW;FRACTAL_Z;NC1HWC0"},
         {"32,24,13,13,8"}, LAYER, true},
        {"Conv2DBackpropFilterD", {"32,12,13,13,16;32,24,13,13,16", NULL, "NC1HWC0;NC1HWC0"},
         {"108,24,16,16", NULL, "FRACTAL_Z"}, LAYER, true},
        {"Conv2DTranspose", {"4;32,384,13,13;384,192,3,3", NULL, "ND;NCHW;NCHW"}, {"32,192,27,27"}, LAYER, false},
        {"Conv3D", {"1,2,10,10,10;4,2,3,3,3"}, {"1,4,10,10,10", NULL, "NCDHW"}, 432000, false},
        {"Conv2D", {"32,192,13,13;384,192,3,3"}, {"32,384,13,13", NULL, "ND"}, NAN, false},
    };
    check(cases, COUNT_OF(cases));
}

/* 2 sequences of 100 tokens, 4 heads of 50: each of the two products is 8,000,000 FLOPs. */
TEST(attention_in_every_layout)
{
    static const struct cost_case CASES[] = {
        {"FlashAttentionScore", {"100,2,200;100,2,200;100,2,200"}, {"2,4,100,8"}, 16e6, false},
        {"FlashAttentionScore", {"2,100,200;2,100,50;2,100,50"}, {"2,4,100,8"}, 16e6, false},
        {"FlashAttentionScore", {"2,4,100,50;2,4,100,50;2,4,100,50"}, {"2,4,100,8"}, 16e6, false},
        {"FlashAttentionScore", {"2,100,4,50;2,300,4,50;2,300,4,25"}, {"2,4,100,8"}, 36e6, false},
        {"FlashAttentionScore", {"100,2,200;100,2,200;100,2,200;;2048,2048", ";;;;BOOL"}, {"2,4,100,8"}, 8e6, true},
        {"FlashAttentionScore", {"100,2,200;100,2,200;100,2,200;10000", ";;;UINT8"}, {"2,4,100,8"}, 16e6, false},
        {"FlashAttentionScoreGrad", {"100,2,200;100,2,200;100,2,200;100,2,200;2,4,100,8"}, {"100,2,200"}, 40e6, false},
        {"FlashAttentionScore", {"200,4,50;200,4,50;200,4,50"}, {"200,4,8"}, NAN, false},
        {"IncreFlashAttention", {"2,4,1,50;2,1,100,50;2,1,100,50"}, {"2,4,1,50"}, 160000, true},
        {"FusedInferAttentionScore", {"2,4,1,50;900,4,128,50;900,4,128,50"}, {"2,4,1,50"}, NAN, false},
    };
    check(CASES, COUNT_OF(CASES));
}

TEST(bytes_follow_the_types_and_what_is_touched)
{
    static const struct { struct cost_case of; double bytes; } CASES[] = {
        {{"Add", {"10,10;10", "DT_BF16;FLOAT"}, {"10,10", "FLOAT"}, 100, false}, 640},
        {{"Cast", {"100", "BOOL"}, {"100", "INT64"}, NAN, false}, 900},
        {{"Transpose", {"100", "DT_FLOAT8_E5M2"}, {"100", "DT_INT4"}, NAN, false}, 150},
        {{"GatherV2", {"150000,10;5", "FLOAT16;INT32"}, {"5,10", "FLOAT16"}, NAN, false}, 200},
        {{"ZerosLike", {"100", "FLOAT"}, {"100", "FLOAT"}, NAN, false}, 400},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        check(&CASES[i].of, 1);
        assert_true(cost_of(&CASES[i].of).bytes == CASES[i].bytes);
    }
}
// clang-format on

TEST(a_matmul_costs_the_same_however_its_inputs_are_transposed)
{
    for (int round = 0; round < 300; round++) {
        size_t m = 1 + random_bits() % 5, k = 1 + random_bits() % 5, n = 1 + random_bits() % 5;
        size_t way = random_bits() % 4, batch = 1 + random_bits() % 3;
        const char *inputs = format_text("%zu,%zu,%zu;%zu,%zu,%zu", batch, way & 1 ? k : m,
                                         way & 1 ? m : k, batch, way & 2 ? n : k, way & 2 ? k : n);
        check(&(struct cost_case){"BatchMatMul",
                                  {inputs},
                                  {format_text("%zu,%zu,%zu", batch, m, n)},
                                  .flops = (double)(2 * batch * m * k * n)},
              1);
    }
}
