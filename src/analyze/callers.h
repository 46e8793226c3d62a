/* Who in the program asked for a device's work: a framework's operator, a module, a line of Python.
 * Operators are places in profile->framework.operators, and NO_INDEX stands for none. */
#pragma once

#include "model/profile.h"

/* The innermost, which is often the framework's call of CANN, such as aclnnMm. The work of a graph
 * belongs to the operator that replayed it. */
static inline uint32_t operator_of_task(const struct profile *profile, const struct task *task)
{
    const struct launch *launch = origin_of(profile, task);
    return launch ? operator_of_call(&profile->framework, launch->call) : NO_INDEX;
}

static inline uint32_t operator_of_collective(const struct profile *profile,
                                              const struct collective *collective)
{
    return operator_of_call(&profile->framework, collective->call);
}

/* A parent comes before its children. */
static inline uint32_t parent_operator(const struct profile *profile, uint32_t op)
{
    return profile->framework.operators.at[op].link;
}

/* NULL for NO_INDEX. */
static inline const char *operator_name(const struct profile *profile, uint32_t op)
{
    const struct framework *framework = &profile->framework;
    return op == NO_INDEX
               ? NULL
               : profile_text(profile, label_of(framework, &framework->operators.at[op])->name);
}

/* As the program knows it: aten::mm for the aclnnMm inside it. Any other is its own. */
uint32_t program_operator(const struct profile *profile, uint32_t op);

/* A backward operator has the module and the line of the forward one that it differentiates. */
struct callers {
    uint32_t *module_of_operator; /* a place in framework.python_calls */
    index_array outer_module;     /* for a module's place there, that of the module around it */
    uint32_t *line_of_operator;   /* a place in `lines` */
    struct interner lines;
    text_id *stack_of_operator; /* which that line is from, or TEXT_EMPTY */
};

struct callers find_callers_of_operators(const struct profile *profile);

/* As "Conv2d_0", for a place in framework.python_calls; NULL if that is no module. */
const char *module_name(const struct profile *profile, uint32_t module);

/* Both are NULL if that was not recorded, or `op` is NO_INDEX. The line is the innermost outside
 * the framework's own files, as "model.py(53): forward". */
const char *module_of_operator(const struct profile *profile, const struct callers *callers,
                               uint32_t op);
const char *line_of_operator(const struct callers *callers, uint32_t op);

/* Passes to the next frame of a stack that is outside the framework's files, from the innermost.
 * Its size is 0 if there is no more. */
struct bytes next_own_frame(const char **stack);
