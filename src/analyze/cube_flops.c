#include "analyze/cube_flops.h"

#include <math.h>

#define NO_FLOPS ((struct flop_count){NAN, NULL})
#define PADDED "padding counts as work"

static double product(const struct tensor *tensor, uint32_t axes)
{
    double result = 1;
    for (uint32_t i = 0; i < axes; i++)
        result *= tensor->dimensions[i];
    return result;
}

double tensor_elements(const struct tensor *tensor)
{
    return tensor->dimension_count ? product(tensor, tensor->dimension_count) : 0;
}

static bool has_format(const struct operands *operands, const struct tensor *tensor,
                       const char *part)
{
    return strstr(text_of(operands->texts, tensor->format), part);
}

static bool has_type(const struct operands *operands, const struct tensor *tensor, const char *end)
{
    return ends_with(text_of(operands->texts, tensor->type), end);
}

/* A length that may have been rounded up by less than `tile`. */
struct operand_extent {
    double length, tile;
};

struct matrices {
    double batch; /* 0 if the tensor is no matrix */
    struct operand_extent sides[2];
};

/* FRACTAL_NZ stores a matrix as tiles: [columns / d, rows / c, c, d]. */
static struct matrices matrices_of(const struct operands *operands, const struct tensor *tensor)
{
    uint32_t count = tensor->dimension_count;
    const uint32_t *end = tensor->dimensions + count;
    if (count >= 4 && has_format(operands, tensor, "FRACTAL_NZ"))
        return (struct matrices){
            product(tensor, count - 4),
            {{(double)end[-3] * end[-2], end[-2]}, {(double)end[-4] * end[-1], end[-1]}}};
    if (count >= 2)
        return (struct matrices){product(tensor, count - 2), {{end[-2], 1}, {end[-1], 1}}};
    return (struct matrices){0};
}

/* The length that both stand for, or NAN. */
static double agreed(struct operand_extent a, struct operand_extent b)
{
    double length = MIN(a.length, b.length);
    return length > a.length - a.tile && length > b.length - b.tile ? length : NAN;
}

/* Whether an input is transposed is not recorded, so each way is tried. */
static double multiply(struct matrices a, struct matrices b, struct matrices out)
{
    double flops = NAN;
    for (unsigned way = 0; way < 4 && a.batch > 0 && b.batch > 0 && out.batch > 0; way++) {
        unsigned m = way & 1, k = way >> 1;
        flops =
            fmax(flops, 2 * agreed(a.sides[m], out.sides[0]) * agreed(a.sides[1 - m], b.sides[k]) *
                            agreed(b.sides[1 - k], out.sides[1]));
    }
    return flops;
}

static struct matrices stacked(struct matrices matrices)
{
    matrices.sides[0].length *= matrices.batch;
    matrices.batch = MIN(matrices.batch, 1);
    return matrices;
}

/* A weight of INT32 is eight of 4 bits. */
static struct matrices weights_of(const struct operands *operands, const struct tensor *tensor)
{
    struct matrices weights = matrices_of(operands, tensor);
    if (has_type(operands, tensor, "INT32") && !has_type(operands, operands->inputs.at, "INT32")) {
        weights.sides[1].length *= 8;
        weights.sides[1].tile *= weights.sides[1].tile > 1 ? 8 : 1;
    }
    return weights;
}

struct flop_count matmul_flops(const struct operands *operands)
{
    struct matrices a = matrices_of(operands, &operands->inputs.at[0]);
    struct matrices b = weights_of(operands, &operands->inputs.at[1]);
    struct matrices out = matrices_of(operands, operands->outputs.at);
    double flops = multiply(a, b, out) * fmax(out.batch, fmax(a.batch, b.batch));
    if (isnan(flops) && b.batch == 1)
        flops = multiply(stacked(a), b, stacked(out));
    int tiled = (a.sides[0].tile > 1) + (b.sides[0].tile > 1) + (out.sides[0].tile > 1);
    return (struct flop_count){flops, tiled > 1 ? PADDED : NULL};
}

/* The groups divide the rows, or for a weight's gradient the inner axis: they are no batch. With
 * several outputs, the inputs are as many activations and then as many weights. */
struct flop_count grouped_matmul_flops(const struct operands *operands)
{
    uint32_t count = 0;
    while (count < operands->outputs.count && operands->outputs.at[count].dimension_count >= 2)
        count++;
    if (!count || operands->inputs.count < 2 * count)
        return NO_FLOPS;
    double flops = 0;
    for (uint32_t i = 0; i < count; i++)
        flops += multiply(matrices_of(operands, &operands->inputs.at[i]),
                          weights_of(operands, &operands->inputs.at[count + i]),
                          matrices_of(operands, &operands->outputs.at[i]));
    return (struct flop_count){flops, count == 1 ? "every row is in a group" : NULL};
}

/* Fused with a collective, which gathers the input's rows or scatters the output's. */
struct flop_count sharded_matmul_flops(const struct operands *operands)
{
    struct matrices a = stacked(matrices_of(operands, operands->inputs.at));
    struct matrices out = stacked(matrices_of(operands, operands->outputs.at));
    a.sides[0].length = out.sides[0].length = MAX(a.sides[0].length, out.sides[0].length);
    return (struct flop_count){multiply(a, weights_of(operands, &operands->inputs.at[1]), out),
                               NULL};
}

/* Passes over biases, and the lists of sizes that some variants take. */
static const struct tensor *nth_volume(const struct operands *operands, uint32_t place)
{
    array_each (tensor, &operands->inputs)
        if (tensor->dimension_count >= 3 && !place--)
            return tensor;
    return NULL;
}

/* Each element of the filter is used once at each position of the image. */
static struct flop_count convolve(const struct operands *operands, const struct tensor *filter,
                                  const struct tensor *image)
{
    if (!filter || !image || filter->dimension_count < 3 || image->dimension_count < 3)
        return NO_FLOPS;
    const uint32_t *sizes = image->dimensions;
    double last = sizes[image->dimension_count - 1];
    double channels = has_format(operands, image, "NDC1HWC0")  ? sizes[2] * last
                      : has_format(operands, image, "NC1HWC0") ? sizes[1] * last
                      : has_format(operands, image, "HWC")     ? last
                      : has_format(operands, image, "NC")      ? (double)sizes[1]
                                                               : NAN;
    return (struct flop_count){
        2 * tensor_elements(filter) * tensor_elements(image) / channels,
        has_format(operands, filter, "C0") || has_format(operands, filter, "FRACTAL") ? PADDED
                                                                                      : NULL};
}

struct flop_count convolution_flops(const struct operands *operands)
{
    return convolve(operands, nth_volume(operands, 1), operands->outputs.at);
}

struct flop_count transposed_convolution_flops(const struct operands *operands)
{
    return convolve(operands, nth_volume(operands, 1), nth_volume(operands, 0));
}

struct flop_count input_gradient_flops(const struct operands *operands)
{
    return convolve(operands, nth_volume(operands, 0), nth_volume(operands, 1));
}

struct flop_count filter_gradient_flops(const struct operands *operands)
{
    return convolve(operands, operands->outputs.at, nth_volume(operands, 1));
}

enum { QUERY, KEY, VALUE, AFTER_VALUE, SOFTMAX_LANES = 8 };

/* The softmax's maxima, which the forward pass writes and the backward pass reads, are
 * [batch, heads, sequence, 8] in every layout but that of packed sequences. */
static uint32_t axis_by_softmax(const struct tensor *query, tensor_list list, uint32_t first)
{
    const uint32_t *sizes = query->dimensions;
    for (uint32_t i = first; i < list.count; i++) {
        const uint32_t *maxima = list.at[i].dimensions;
        if (list.at[i].dimension_count != 4 || maxima[3] != SOFTMAX_LANES)
            continue;
        if (sizes[0] != maxima[0])
            return sizes[0] == maxima[2] && sizes[1] == maxima[0] ? 0 : NO_INDEX;
        if (query->dimension_count == 4 && sizes[1] == maxima[1] && sizes[2] == maxima[2])
            return 2;
        return sizes[1] == maxima[2] ? 1 : NO_INDEX;
    }
    return NO_INDEX;
}

static const struct tensor *find_mask(const struct operands *operands)
{
    for (uint32_t i = AFTER_VALUE; i < operands->inputs.count; i++) {
        const struct tensor *tensor = &operands->inputs.at[i];
        if (tensor->dimension_count >= 2 &&
            (has_type(operands, tensor, "BOOL") || has_type(operands, tensor, "INT8")))
            return tensor;
    }
    return NULL;
}

/* `by_keys` and `by_values` count the matrix products as wide as a key, and as a value. */
static struct flop_count attend(const struct operands *operands, uint32_t sequence_axis,
                                double by_keys, double by_values)
{
    const struct tensor *inputs = operands->inputs.at;
    if (sequence_axis == NO_INDEX || operands->inputs.count < AFTER_VALUE ||
        inputs[KEY].dimension_count != inputs[QUERY].dimension_count)
        return NO_FLOPS;
    double queries = inputs[QUERY].dimensions[sequence_axis];
    double keys = inputs[KEY].dimensions[sequence_axis];
    bool is_causal = find_mask(operands);
    double pairs = !is_causal       ? queries * keys
                   : queries < keys ? queries * keys - queries * queries / 2
                                    : keys * keys / 2;
    double value_width = tensor_elements(&inputs[VALUE]) / tensor_elements(&inputs[KEY]);
    return (struct flop_count){2 * pairs * tensor_elements(&inputs[QUERY]) / queries *
                                   (by_keys + by_values * value_width),
                               is_causal ? "the mask is causal" : NULL};
}

struct flop_count attention_flops(const struct operands *operands)
{
    return attend(operands, axis_by_softmax(operands->inputs.at, operands->outputs, 0), 1, 1);
}

/* It works out the scores again, and then four gradients. */
struct flop_count attention_gradient_flops(const struct operands *operands)
{
    return attend(operands, axis_by_softmax(operands->inputs.at, operands->inputs, AFTER_VALUE), 3,
                  2);
}

/* Three axes may be packed sequences, and keys of another batch are a paged cache: the lengths of
 * both are data. Of the two middle axes, the sequence is taken to be the longer. */
struct flop_count inference_attention_flops(const struct operands *operands)
{
    const struct tensor *query = &operands->inputs.at[QUERY], *key = &operands->inputs.at[KEY];
    if (query->dimension_count != 4 || query->dimensions[0] != key->dimensions[0])
        return NO_FLOPS;
    struct flop_count count =
        attend(operands, key->dimensions[1] > key->dimensions[2] ? 1 : 2, 1, 1);
    count.assumption =
        count.assumption ? "the mask is causal, and the cache is full" : "the cache is full";
    return count;
}
