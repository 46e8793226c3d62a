/* The FLOPs of the operators that run on cube cores, from their shapes. */
#pragma once

#include "model/tensor.h"

/* There are at least two inputs and one output, and no dimension is dynamic. */
struct operands {
    const struct texts *texts;
    tensor_list inputs, outputs;
};

struct flop_count {
    double flops;           /* NAN if the shapes do not tell, or do not fit each other */
    const char *assumption; /* or NULL */
};

/* 0 for a tensor without dimensions, which is a scalar or was left out. */
double tensor_elements(const struct tensor *tensor);

typedef struct flop_count flop_formula(const struct operands *operands);

flop_formula matmul_flops, grouped_matmul_flops, sharded_matmul_flops;
flop_formula convolution_flops, transposed_convolution_flops, input_gradient_flops,
    filter_gradient_flops;
flop_formula attention_flops, attention_gradient_flops, inference_attention_flops;
