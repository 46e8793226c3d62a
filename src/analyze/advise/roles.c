#include "analyze/advise/roles.h"

#include <ctype.h>

#include "analyze/kernel_types.h"

/* Types are named without a version or the D of a variant with constant inputs. */
static const struct {
    enum role role;
    const char *types;
} ROLES[] = {
    {ROLE_CAST, " Cast "},
    {ROLE_TRANSPOSE,
     " Transpose ConfusionTranspose AsStrided TensorMove ViewCopy Contiguous Copy  "},
    {ROLE_FORMAT, " TransData "},
    {ROLE_SLICE, " Slice StridedSlice Split SplitV Unpack "},
    {ROLE_BROADCAST, " BroadcastTo Tile Expand RepeatInterleave Identity Memcpy MemcpyAsync "
                     "Reshape Squeeze Unsqueeze ExpandDims "},
    {ROLE_FILL, " Fill Fills OnesLike ZerosLike MemSet AtomicAddrClean DynamicAtomicAddrClean "},
    {ROLE_CONCAT, " Concat Pack "},
    {ROLE_MUL, " Mul "},
    {ROLE_SCALE, " Muls "},
    {ROLE_DIV, " Div Divs RealDiv Reciprocal "},
    {ROLE_ADD, " Add Adds "},
    {ROLE_SUB, " Sub Subs "},
    {ROLE_AXPY, " Axpy Lerp Addcdiv "},
    {ROLE_ADDCMUL, " Addcmul FusedMulAdd "},
    {ROLE_NEG, " Neg "},
    {ROLE_POWER, " Pow Pows Power Square "},
    {ROLE_SQRT, " Sqrt "},
    {ROLE_RSQRT, " Rsqrt "},
    {ROLE_MEAN, " ReduceMean Mean "},
    {ROLE_SUM, " ReduceSum "},
    {ROLE_SILU, " Swish Silu "},
    {ROLE_SIGMOID, " Sigmoid "},
    {ROLE_SOFTMAX, " Softmax ScaledMaskedSoftmax "},
    {ROLE_MASKING, " MaskedFill Select Maximum Equal NotEqual LogicalNot DropOutDoMask Dropout "
                   "DropOutGenMask StatelessDropOutGenMask DSAStatelessGenBitMask "},
    {ROLE_TRIANGLE, " Triu Tril "},
    {ROLE_SINUSOID, " Cos Sin "},
    {ROLE_MATMUL, " MatMul Gemm QuantBatchMatmul WeightQuantBatchMatmul GroupedMatmul "},
    {ROLE_BATCH_MATMUL, " BatchMatMul "},
    {ROLE_ATTENTION, " FlashAttentionScore PromptFlashAttention IncreFlashAttention "
                     "FusedInferAttentionScore "},
    {ROLE_NEXT_BATCH, " GetNext "},
};

static enum role role_of_word(const char *word, size_t length)
{
    char padded[48] = " ";
    if (length + 3 > sizeof padded)
        return ROLE_OTHER;
    memcpy(mempcpy(padded + 1, word, length), " ", 2);
    for (size_t i = 0; i < COUNT_OF(ROLES); i++)
        if (strcasestr(ROLES[i].types, padded))
            return ROLES[i].role;
    return ROLE_OTHER;
}

/* Of the word that the text begins with, as in ConcatV2D, Mul12 or Cast-op7. */
static enum role role_of_type(const char *type)
{
    size_t length = 0;
    while (isalnum((unsigned char)type[length]))
        length++;
    if (length > 1 && type[length - 1] == 'D')
        length--;
    size_t numbered = length;
    while (length && isdigit((unsigned char)type[length - 1]))
        length--;
    if (length > 1 && length < numbered && type[length - 1] == 'V')
        length--;
    return role_of_word(type, length);
}

enum role role_of_kernel(const struct profile *profile, const struct kernel *kernel)
{
    const char *name = profile_text(profile, kernel->name), *type = kernel_type(profile, kernel);
    if (!type) { /* outside aclnn, a name at level 0 begins with the type, after any scopes */
        const char *scope_end = strrchr(name, '/');
        type = scope_end ? scope_end + 1 : name;
        type += starts_with(type, "trans_") ? strlen("trans_") : 0;
    }
    enum role role = role_of_type(type);
    return role == ROLE_MUL &&
                   (starts_with(name, "aclnnMuls_") || starts_with(name, "aclnnInplaceMuls_"))
               ? ROLE_SCALE
               : role;
}
