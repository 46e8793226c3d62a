#include "read/link/kernels.h"

enum { OPERATOR = TRAIT_KERNEL | TRAIT_NAMES_ITSELF, ON_CORES = OPERATOR | TRAIT_HAS_CONTEXTS };

static struct task_nature classify(const char *type)
{
    static const struct {
        const char *type;
        struct task_nature nature;
    } NATURES[] = {
        {"KERNEL_AICORE", {ON_CORES, LAUNCH_BOOKKEEPING, NODE_AI_CORE}},
        {"KERNEL_AIVEC", {ON_CORES, LAUNCH_BOOKKEEPING, NODE_AI_VECTOR_CORE}},
        {"KERNEL_MIX_AIC", {ON_CORES | TRAIT_MIXED, LAUNCH_BOOKKEEPING, NODE_MIX_AIC}},
        {"KERNEL_MIX_AIV", {ON_CORES | TRAIT_MIXED, LAUNCH_BOOKKEEPING, NODE_MIX_AIV}},
        {"KERNEL_SIMT", {ON_CORES, LAUNCH_SIMT, NODE_AI_VECTOR_CORE}},
        {"KERNEL_AICPU", {OPERATOR, 0, NODE_AI_CPU}},
        {"STARS_COMMON", {TRAIT_KERNEL, 0, NODE_INVALID}},
        {"FFTS_PLUS", {TRAIT_HAS_CONTEXTS, LAUNCH_FFTS | LAUNCH_BOOKKEEPING, NODE_FFTS_PLUS}},
        {"MEMCPY_ASYNC", {0, LAUNCH_COPY, NODE_INVALID}},
        {"PROFILING_ENABLE", {0, LAUNCH_BOOKKEEPING, NODE_INVALID}},
        {"PROFILING_DISABLE", {0, LAUNCH_BOOKKEEPING, NODE_INVALID}},
    };
    bool is_kernel = starts_with(type, "KERNEL");
    struct task_nature nature = {is_kernel ? TRAIT_KERNEL : 0, 0, NODE_INVALID};
    for (size_t i = 0; i < COUNT_OF(NATURES); i++)
        if (same_text(type, NATURES[i].type))
            nature = NATURES[i].nature;
    if (is_kernel)
        nature.launch_flags |= LAUNCH_OF_KERNEL;
    return nature;
}

struct task_nature nature_of(struct describer *describer, text_id type)
{
    return *map_element(&describer->nature_of_type, type, &describer->natures,
                        classify(profile_text(describer->linker->profile, type)));
}

unsigned traits_of_name(struct describer *describer, text_id name)
{
    unsigned traits = map_get(&describer->traits_of_name, name);
    if (traits == NO_INDEX) {
        const char *text = profile_text(describer->linker->profile, name);
        traits = (starts_with(text, "Lccl") ? NAME_OF_LCCL : 0U) |
                 (ends_with(text, "AivKernel") ? NAME_ON_VECTOR_CORES : 0U) |
                 (ends_with(text, "AicpuKernel") ? NAME_ON_AI_CPU : 0U);
        map_put(&describer->traits_of_name, name, traits);
    }
    return traits;
}

static text_id keep_text(struct texts *texts, struct buffer *text)
{
    text_id id = text_add_bytes(texts, text->at, text->size);
    buffer_release(text);
    return id;
}

static text_id cached_term(struct describer *describer, struct map *cache, const struct term *terms,
                           uint32_t code)
{
    text_id text = map_get(cache, code);
    if (text == NO_INDEX) {
        text = term_text(&describer->linker->profile->texts, terms, code);
        map_put(cache, code, text);
    }
    return text;
}

/* Bits 0-7 are the format, and bits 8-23 a variant of it. */
static text_id tensor_format(struct describer *describer, uint32_t code)
{
    uint32_t format = code == UINT32_MAX ? code : code & 0xFF;
    uint32_t variant = code == UINT32_MAX ? 0 : code >> 8 & 0xFFFF;
    if (!variant)
        return cached_term(describer, &describer->format_texts, TENSOR_FORMATS, format);
    struct buffer text = {0};
    put_term(&text, TENSOR_FORMATS, format);
    put_format(&text, ":%u", variant);
    return keep_text(&describer->linker->profile->texts, &text);
}

/* The inputs or the outputs among the tensor records in `scratch`. */
static tensors_id convert_tensors(struct describer *describer, const struct interner *records,
                                  uint32_t is_output)
{
    describer->side.count = 0;
    array_each (detail, &describer->scratch) {
        const struct bytes *record = &records->entries.at[*detail];
        const struct tensor_detail *raw = (const void *)record->at;
        for (size_t left = record->size / sizeof *raw; left--; raw++) {
            if (raw->is_output != is_output)
                continue;
            struct tensor tensor = {
                .type = cached_term(describer, &describer->type_texts, TENSOR_TYPES, raw->type),
                .format = tensor_format(describer, raw->format)};
            for (size_t i = 0; i < TENSOR_DIMENSIONS && raw->shape[i]; i++)
                tensor.dimensions[tensor.dimension_count++] = raw->shape[i];
            array_push(&describer->side, tensor);
        }
    }
    return add_tensors(&describer->linker->profile->tensors, &describer->side);
}

/* The notes about that operator; failing those, about whichever the call reported last. */
static struct note_range best_notes(struct describer *describer, struct note_index *index,
                                    uint32_t call, text_id name)
{
    struct note_range all = notes_of_call(index, call), named = notes_about(all, name);
    if (has_notes(named) || !has_notes(all))
        return named;
    const struct host_note *last = all.first;
    for (const struct host_note *note = all.first; note < all.end; note++)
        if (note->time > last->time)
            last = note;
    describer->work += (uint64_t)(all.end - all.first);
    return notes_about(all, last->subject);
}

static void take_tensors(struct describer *describer, struct kernel *kernel,
                         struct note_range notes)
{
    if (!has_notes(notes))
        return;
    const struct host_note *first = notes.end - 1;
    while (first > notes.first && first[-1].time == first->time)
        first--;
    describer->scratch.count = 0;
    for (; first < notes.end; first++)
        array_push(&describer->scratch, first->detail);
    describer->work += describer->scratch.count;
    uint32_t list = intern(&describer->tensor_lists, describer->scratch.at,
                           describer->scratch.count * sizeof(uint32_t));
    const struct interner *records = &describer->tensors.list->details;
    if (list == describer->converted.count)
        array_push(&describer->converted,
                   (struct kernel_tensors){convert_tensors(describer, records, 0),
                                           convert_tensors(describer, records, 1)});
    kernel->inputs = describer->converted.at[list].inputs;
    kernel->outputs = describer->converted.at[list].outputs;
}

static text_id dimensions_text(struct texts *texts, const uint16_t *words)
{
    struct buffer text = {0};
    put_format(&text, "%u,%u,%u", words[0], words[1], words[2]);
    return keep_text(texts, &text);
}

/* Adds what the track itself says, and stores the kernel. */
static uint32_t finish_kernel(struct describer *describer, struct kernel kernel,
                              const struct track *track, uint32_t node_type)
{
    struct linker *linker = describer->linker;
    struct profile *profile = linker->profile;
    if (track->geometry != NO_INDEX) {
        const struct geometry *geometry = interned(&linker->records->geometries, track->geometry);
        if (nature_of(describer, track->type).launch_flags & LAUNCH_SIMT) {
            kernel.grid = dimensions_text(&profile->texts, geometry->words);
            kernel.block = dimensions_text(&profile->texts, geometry->words + 3);
        } else {
            kernel.blocks = geometry->words[0];
            kernel.mix_blocks = kernel.blocks * (geometry->words[2] & 7U);
        }
    }
    unsigned traits = traits_of_name(describer, kernel.name);
    bool on_vector_cores = traits & NAME_ON_VECTOR_CORES;
    if (traits & NAME_ON_AI_CPU || describer->driven_group != NO_INDEX)
        kernel.flags |= KERNEL_SCHEDULES | KERNEL_COMMUNICATES;
    if (on_vector_cores)
        kernel.flags |= KERNEL_COMMUNICATES;
    if (node_type == NODE_COMMUNICATION)
        kernel.flags |= KERNEL_IS_COLLECTIVE;
    if (node_type != NO_INDEX)
        kernel.task_type =
            cached_term(describer, &describer->task_type_texts, NODE_TASK_TYPES, node_type);
    if (node_type == NODE_WRITE_BACK || node_type == NODE_INVALID ||
        node_type == NODE_HCCL_AI_CPU || (node_type == NODE_COMMUNICATION && !on_vector_cores))
        kernel.flags |= KERNEL_NOT_AN_OPERATOR;
    return intern(&profile->kernels, &kernel, sizeof kernel);
}

struct kernel blank_kernel(text_id name)
{
    return (struct kernel){.name = name, .attributes = TEXT_EMPTY};
}

const struct host_note *find_node(struct describer *describer, uint32_t call, text_id name)
{
    struct note_range notes = best_notes(describer, &describer->nodes, call, name);
    return has_notes(notes) ? notes.end - 1 : NULL;
}

/* A kernel inside a communication call is that collective's, whatever its node record says. */
static uint32_t node_type_of(const struct node_detail *node, enum node_task_type runtime_type,
                             bool communicates)
{
    if (communicates && runtime_type == NODE_AI_CPU)
        return NODE_HCCL_AI_CPU;
    if (communicates && (runtime_type == NODE_AI_CORE || !node))
        return NODE_COMMUNICATION;
    if (!node || (runtime_type == NODE_AI_CPU && node->task_type == NODE_COMMUNICATION))
        return runtime_type == NODE_INVALID || runtime_type == NODE_FFTS_PLUS ? NO_INDEX
                                                                              : runtime_type;
    return node->task_type;
}

static void take_node(const struct describer *describer, struct kernel *kernel,
                      const struct node_detail *node)
{
    kernel->op_type = node->op_type;
    kernel->state = describer->states[node->is_static];
    kernel->hf32 = describer->answers[node->hf32];
    kernel->blocks = node->blocks;
    kernel->mix_blocks = node->mix_blocks;
}

uint32_t describe_operator(struct describer *describer, const struct track *track,
                           struct enclosing around, text_id name)
{
    struct linker *linker = describer->linker;
    const struct profile *profile = linker->profile;
    struct task_nature nature = nature_of(describer, track->type);
    bool communicates = around.communication != NO_INDEX;
    struct kernel kernel = blank_kernel(name);
    if (profile->setup.level0)
        return finish_kernel(describer, kernel, track, NO_INDEX);

    const struct host_note *note = find_node(describer, around.node, name);
    const struct node_detail *node = note ? note_detail(&describer->nodes, note) : NULL;
    if (node && node->task_type == NODE_FFTS_PLUS) /* it describes a whole graph */
        return NO_INDEX;
    if (node) {
        kernel.name = note->subject;
        take_node(describer, &kernel, node);
    } else if (!communicates) {
        linker->undescribed_kernels++;
        if (!linker->records->host_damaged && describer->nodes.list->notes.count)
            return NO_INDEX;
    }
    take_tensors(describer, &kernel,
                 best_notes(describer, &describer->tensors, around.node, kernel.name));
    struct note_range attributes =
        best_notes(describer, &describer->attributes, around.node, kernel.name);
    if (has_notes(attributes))
        kernel.attributes =
            *(const text_id *)note_detail(&describer->attributes, attributes.end - 1);
    if (communicates)
        kernel.name = site_of(profile, &profile->calls.at[around.communication])->item;
    return finish_kernel(describer, kernel, track,
                         node_type_of(node, nature.node_type, communicates));
}

uint32_t describe_bare_kernel(struct describer *describer, const struct track *track)
{
    const struct linker *linker = describer->linker;
    bool level0 = linker->profile->setup.level0;
    if (track->binary == TEXT_NA && !linker->records->host_damaged)
        return NO_INDEX;
    struct kernel kernel = blank_kernel(track->binary);
    if (!level0)
        kernel.op_type = track->binary;
    return finish_kernel(describer, kernel, track,
                         level0 ? NO_INDEX : nature_of(describer, track->type).node_type);
}

uint32_t describe_captured(struct describer *describer, const struct track *track,
                           const struct captured_operator *captured)
{
    const struct interner *tensors = &describer->linker->records->captured.tensors;
    struct kernel kernel = blank_kernel(captured->name);
    if (describer->linker->profile->setup.level0)
        return finish_kernel(describer, kernel, track, NO_INDEX);
    take_node(describer, &kernel, &captured->node);
    kernel.attributes = captured->attributes;
    describer->scratch.count = 0;
    array_push(&describer->scratch, captured->tensors);
    describer->work += tensors->entries.at[captured->tensors].size / sizeof(struct tensor_detail);
    kernel.inputs = convert_tensors(describer, tensors, 0);
    kernel.outputs = convert_tensors(describer, tensors, 1);
    return finish_kernel(describer, kernel, track, captured->node.task_type);
}
