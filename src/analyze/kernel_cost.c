#include "analyze/kernel_cost.h"

#include <math.h>
#include <stdlib.h>

#include "analyze/cube_flops.h"
#include "analyze/kernel_types.h"

enum traffic_kind {
    READS_AND_WRITES_ALL,
    ONE_FLOP_AN_ELEMENT, /* and that too */
    COPIES_A_PART,       /* it reads as much as it writes */
    ONLY_WRITES,
};

/* Types are named without a version, such as V2, or the D of a variant with constant inputs. Any
 * other type may touch only a part of its tensors, so nothing is said of it. */
static const struct family {
    const char *types;
    flop_formula *count_flops;
    enum traffic_kind traffic;
} FAMILIES[] = {
    {" MatMul BatchMatMul Gemm QuantMatmul QuantBatchMatmul WeightQuantBatchMatmul FusedMatMul ",
     .count_flops = matmul_flops},
    {" GroupedMatmul GroupedMatmulAdd ", .count_flops = grouped_matmul_flops},
    {" MatmulAllReduce AllGatherMatmul MatmulReduceScatter ", .count_flops = sharded_matmul_flops},
    {" Conv2D Conv3D DepthwiseConv2D ", .count_flops = convolution_flops},
    {" Conv2DTranspose Conv3DTranspose Deconvolution ",
     .count_flops = transposed_convolution_flops},
    {" Conv2DBackpropInput Conv3DBackpropInput DepthwiseConv2DBackpropInput ",
     .count_flops = input_gradient_flops},
    {" Conv2DBackpropFilter Conv3DBackpropFilter DepthwiseConv2DBackpropFilter ",
     .count_flops = filter_gradient_flops},
    {" FlashAttentionScore ", .count_flops = attention_flops},
    {" FlashAttentionScoreGrad ", .count_flops = attention_gradient_flops},
    {" PromptFlashAttention IncreFlashAttention FusedInferAttentionScore ",
     .count_flops = inference_attention_flops},
    {" Add Adds Sub Mul Muls Div RealDiv Neg Abs Square Sqrt Rsqrt Reciprocal Exp Log Pow Pows Sin "
     "Cos Tanh Erf Relu ReluGrad Maximum Minimum ",
     .traffic = ONE_FLOP_AN_ELEMENT},
    {" Cast TransData Transpose TensorMove Concat Split SplitV Pack Pad Tile BroadcastTo Tril Triu "
     "Select MaskedFill Equal NotEqual Less LessEqual Greater GreaterEqual LogicalAnd LogicalOr "
     "LogicalNot AddN Axpy Addcmul Addcdiv Lerp ClipByValue Sigmoid SigmoidGrad TanhGrad Swish "
     "SwishGrad Silu SiluGrad Gelu GeluGrad FastGelu FastGeluGrad SwiGlu SwiGluGrad GeGlu "
     "LeakyRelu Softmax SoftmaxGrad LogSoftmax LogSoftmaxGrad ScaledMaskedSoftmax RmsNorm "
     "RmsNormGrad AddRmsNorm LayerNorm LayerNormGrad AddLayerNorm GroupNorm BatchNorm BNInfer "
     "BNTrainingReduce BNTrainingUpdate RotaryMul RotaryPositionEmbedding "
     "RotaryPositionEmbeddingGrad ReduceSum ReduceMean ReduceMax ReduceMin ArgMaxWithValue LpNorm "
     "LpNormReduce DropOutDoMask MaxPool AvgPool MaxPoolWithArgmax MaxPoolGradWithArgmax "
     "AscendQuant DynamicQuant ApplyAdam ApplyAdamW ",
     .traffic = READS_AND_WRITES_ALL},
    {" Slice StridedSlice AsStrided Gather GatherElements Index ", .traffic = COPIES_A_PART},
    {" Fill Fills ZerosLike OnesLike ", .traffic = ONLY_WRITES},
};

static const struct family *family_of(const char *type)
{
    char word[64];
    size_t length = type ? strlen(type) : 0;
    if (length < 3 || length + 3 > sizeof word || strchr(type, ' '))
        return NULL;
    bool is_dimension = strchr("23", type[length - 2]) && (length == 3 || type[length - 3] != 'V');
    if (type[length - 1] == 'D' && !is_dimension)
        length--;
    if (length > 2 && type[length - 2] == 'V' && strchr("123456789", type[length - 1]))
        length -= 2;
    word[0] = ' ';
    memcpy(mempcpy(word + 1, type, length), " ", 2);
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++)
        if (strcasestr(FAMILIES[i].types, word))
            return &FAMILIES[i];
    return NULL;
}

/* NAN for a type that has no fixed size. Most names hold their width, as DT_FLOAT8_E5M2 does. */
static double element_bits(const char *type)
{
    const char *width = strpbrk(type, "123456789");
    return width                    ? (double)strtoul(width, NULL, 10)
           : strstr(type, "BOOL")   ? 8
           : strstr(type, "FLOAT")  ? 32
           : strstr(type, "DOUBLE") ? 64
                                    : NAN;
}

static double bytes_of(const struct profile *profile, tensor_list list)
{
    double bits = 0;
    array_each (tensor, &list)
        if (tensor->dimension_count)
            bits += tensor_elements(tensor) * element_bits(profile_text(profile, tensor->type));
    return bits / 8;
}

static bool has_fixed_shapes(tensor_list list)
{
    array_each (tensor, &list)
        for (uint32_t i = 0; i < tensor->dimension_count; i++)
            if (tensor->dimensions[i] == DYNAMIC_DIMENSION)
                return false;
    return list.count;
}

/* That of the first operand that is no list of sizes. FP32 may be HF32 unless it is known not to.
 */
static enum precision precision_of(const struct profile *profile, const struct kernel *kernel,
                                   tensor_list inputs)
{
    const struct tensor *first = &inputs.at[inputs.count > 1 && inputs.at->dimension_count < 2];
    const char *type = profile_text(profile, first->type);
    double bits = element_bits(type);
    if (bits == 32 && strstr(type, "FLOAT"))
        return same_text(profile_text(profile, kernel->hf32), "NO") ? PRECISION_FP32
                                                                    : PRECISION_HF32;
    return bits == 16  ? PRECISION_16_BIT
           : bits == 8 ? PRECISION_8_BIT
           : bits == 4 ? PRECISION_4_BIT
                       : PRECISION_UNKNOWN;
}

struct kernel_cost cost_of_kernel(const struct profile *profile, const struct kernel *kernel)
{
    const struct family *family = family_of(kernel_type(profile, kernel));
    struct operands operands = {&profile->texts, tensors_of(&profile->tensors, kernel->inputs),
                                tensors_of(&profile->tensors, kernel->outputs)};
    struct kernel_cost cost = {NAN, NAN, .on_cube = family && family->count_flops};
    if (!family || !has_fixed_shapes(operands.inputs) || !has_fixed_shapes(operands.outputs))
        return cost;
    double read = bytes_of(profile, operands.inputs), written = bytes_of(profile, operands.outputs);
    double bytes = family->traffic == ONLY_WRITES     ? written
                   : family->traffic == COPIES_A_PART ? 2 * written
                                                      : read + written;
    cost.precision = precision_of(profile, kernel, operands.inputs);
    if (family->traffic == ONE_FLOP_AN_ELEMENT)
        cost.flops = MAX(1, tensor_elements(operands.outputs.at));
    if (cost.on_cube) {
        struct flop_count count =
            operands.inputs.count > 1 ? family->count_flops(&operands) : (struct flop_count){0};
        if (!(count.flops > 0 && isfinite(count.flops)))
            return cost; /* nor is it known how much of the tensors it reads */
        cost.flops = count.flops;
        cost.assumption = count.assumption;
    }
    cost.bytes = bytes > 0 ? bytes : NAN;
    return cost;
}
