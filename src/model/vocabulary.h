/* The names of the numbers in raw records, as the vendor's outputs spell them. */
#pragma once

#include "base/buffer.h"
#include "base/texts.h"

struct term {
    uint32_t code;
    const char *name;
};

/* Each ends with a NULL name. */
extern const struct term API_LEVELS[], ACL_MODES[], NODE_TASK_TYPES[], TENSOR_TYPES[],
    TENSOR_FORMATS[], QUEUE_ENTRY_TYPES[], WIDE_ENTRY_TYPES[], CONTEXT_TYPES[], COMM_DATA_TYPES[],
    COMM_LINKS[], COMM_TRANSPORTS[], COMM_RDMA_TYPES[], COPY_DIRECTIONS[], SOFTWARE_MODULES[],
    MARK_TYPES[];

/* NULL if the code has no name. */
const char *term_name(const struct term *terms, uint32_t code);
/* These give the name, or else the number. */
void put_term(struct buffer *out, const struct term *terms, uint32_t code);
const char *term_or_number(const struct term *terms, uint32_t code);
text_id term_text(struct texts *texts, const struct term *terms, uint32_t code);

enum level {
    LEVEL_RUNTIME = 5000,
    LEVEL_COMMUNICATION = 5500,
    LEVEL_NODE = 10000,
    LEVEL_MODEL = 15000,
    LEVEL_ACL = 20000,
};

enum node_task_type {
    NODE_AI_CORE = 0,
    NODE_AI_CPU = 1,
    NODE_AI_VECTOR_CORE = 2,
    NODE_WRITE_BACK = 3,
    NODE_MIX_AIC = 4,
    NODE_MIX_AIV = 5,
    NODE_FFTS_PLUS = 6,
    NODE_COMMUNICATION = 9,
    NODE_INVALID = 11,
    NODE_HCCL_AI_CPU = 256,
};

enum { ENTRY_AI_CORE = 0, ENTRY_AI_CPU = 1, ENTRY_AIV = 2, ENTRY_PLACE_HOLDER = 3 };
enum { ENTRY_EVENT_RECORD = 4, ENTRY_C_CORE = 20 };
enum { CONTEXT_AIC = 0, CONTEXT_AIV = 1, CONTEXT_MIX_AIC = 6, CONTEXT_MIX_AIV = 7 };
enum { CONTEXT_AI_CPU = 12 };

enum { COMM_NOT_REPORTED = 65534, COMM_INVALID = 65535 };
enum { LINK_ON_CHIP, LINK_HCCS, LINK_PCIE, LINK_ROCE, LINK_SIO, LINK_HCCS_SWITCHED };
enum { TRANSPORT_SDMA, TRANSPORT_RDMA, TRANSPORT_LOCAL };
enum { RDMA_PAYLOAD = 1 };
