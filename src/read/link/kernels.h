/* Describes the operator behind a launch, from what its call reported. */
#pragma once

#include "read/link/linker.h"
#include "read/link/nesting.h"

enum task_traits {
    TRAIT_KERNEL = 1,       /* runs an operator's code */
    TRAIT_NAMES_ITSELF = 2, /* a kernel even outside a launch call */
    TRAIT_HAS_CONTEXTS = 4,
    TRAIT_MIXED = 8,
};

/* What follows from a runtime task type. */
struct task_nature {
    unsigned traits;
    uint16_t launch_flags;
    enum node_task_type node_type;
};

enum name_traits { NAME_OF_LCCL = 1, NAME_ON_VECTOR_CORES = 2, NAME_ON_AI_CPU = 4 };

struct kernel_tensors {
    tensors_id inputs, outputs;
};

struct describer {
    struct linker *linker;
    uint32_t driven_group; /* the AI CPU group of the stream at hand, or NO_INDEX */
    struct note_index nodes, attributes, tensors;
    ARRAY(struct task_nature) natures;
    struct map nature_of_type, traits_of_name, task_type_texts, type_texts, format_texts;
    struct interner tensor_lists;
    ARRAY(struct kernel_tensors) converted; /* by tensor list */
    tensor_list side;
    index_array scratch;
    text_id states[2], answers[2];
    uint64_t work; /* notes looked at */
};

struct task_nature nature_of(struct describer *describer, text_id type);
unsigned traits_of_name(struct describer *describer, text_id name);
/* The node record of the call: the one about `name` if there is one. NULL if it has none. */
const struct host_note *find_node(struct describer *describer, uint32_t call, text_id name);
/* These give a kernel of the profile, or NO_INDEX for a launch that is not described as one. */
uint32_t describe_operator(struct describer *describer, const struct track *track,
                           struct enclosing around, text_id name);
uint32_t describe_bare_kernel(struct describer *describer, const struct track *track);
uint32_t describe_captured(struct describer *describer, const struct track *track,
                           const struct captured_operator *captured);
/* A kernel about which only the name is known. */
struct kernel blank_kernel(text_id name);
