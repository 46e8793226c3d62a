#include "analyze/kernel_types.h"

const char *kernel_type(const struct profile *profile, const struct kernel *kernel)
{
    if (kernel->op_type != TEXT_NA)
        return profile_text(profile, kernel->op_type);
    /* As in aclnnCat_TransposeAiCore_Transpose: the API, the function inside it, and the type. */
    const char *name = profile_text(profile, kernel->name), *last = strrchr(name, '_');
    return starts_with(name, "aclnn") && last && last[1] >= 'A' && last[1] <= 'Z' ? last + 1 : NULL;
}

const char *kernel_core(const struct profile *profile, const struct task *task)
{
    static const struct {
        const char *of_runtime, *core;
    } WORDS[] = {{"KERNEL_AICORE", "AI_CORE"},      {"KERNEL_AIVEC", "AI_VECTOR_CORE"},
                 {"KERNEL_SIMT", "AI_VECTOR_CORE"}, {"KERNEL_AICPU", "AI_CPU"},
                 {"KERNEL_MIX_AIC", "MIX_AIC"},     {"KERNEL_MIX_AIV", "MIX_AIV"}};
    text_id class = task_class(profile, task);
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        if (same_text(profile_text(profile, class), WORDS[i].of_runtime))
            return WORDS[i].core;
    return class == TEXT_NA ? NULL : profile_text(profile, class);
}

uint32_t intern_collective_type(const struct profile *profile, const struct collective *collective,
                                struct interner *types)
{
    bool has_type = collective->op_type != TEXT_NA;
    const char *text = profile_text(profile, has_type ? collective->op_type : collective->name);
    return intern(types, text, has_type ? strlen(text) : collective_type_length(text));
}
