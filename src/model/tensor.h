/* What kernels read and write. A capture repeats a few lists of tensors, so they are interned. */
#pragma once

#include "base/buffer.h"
#include "base/texts.h"

enum { TENSOR_DIMENSIONS = 8 };

#define DYNAMIC_DIMENSION UINT32_MAX

/* A scalar has no dimensions, nor has an optional input that was left out. Interned, so unused
 * dimensions are 0. The type and the format are names such as DT_BF16 and ND, or TEXT_NA. */
struct tensor {
    uint32_t dimension_count, dimensions[TENSOR_DIMENSIONS];
    text_id type, format;
};

typedef ARRAY(struct tensor) tensor_list;
typedef uint32_t tensors_id;

enum { NO_TENSORS = 0 }; /* the empty list: none were recorded */

tensors_id add_tensors(struct interner *lists, const tensor_list *list);
/* Not to be changed. */
tensor_list tensors_of(const struct interner *lists, tensors_id id);

enum tensor_part { TENSOR_SHAPE, TENSOR_TYPE, TENSOR_FORMAT, TENSOR_PARTS };

/* One part of each tensor, as in 4096,1,2048;;2048 or FLOAT;INT32. */
void put_tensors(struct buffer *out, const struct texts *texts, tensor_list list,
                 enum tensor_part part);
/* The reverse, from texts without quotes. A part that is not known is NULL. NO_INDEX if a shape is
 * not up to TENSOR_DIMENSIONS numbers of 32 bits; -1 is DYNAMIC_DIMENSION. */
tensors_id parse_tensors(struct interner *lists, struct texts *texts,
                         const char *const parts[TENSOR_PARTS]);
