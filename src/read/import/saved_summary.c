/* A saved summary holds answers and no events, so the profile only carries its text. */
#include "io/json.h"
#include "read/import/formats.h"
#include "read/import/import.h"

enum { LARGEST_SUMMARY = 1 << 30 };

static const char *read_saved(struct builder *builder, const char *path)
{
    struct profile *profile = builder->profile;
    struct buffer text = {0};
    struct job job = {.texts = &profile->texts};
    const char *problem = read_text_file(path, LARGEST_SUMMARY, &text);
    if (problem || (problem = parse_summary(text.at, path, FROM_SUMMARY, &job)))
        return problem;
    builder->giving |= PART_SUMMARY;
    builder->records = job.ranks.count;
    profile->provenance.saved = text.at;
    if (array_find(rank, &job.ranks, rank->is_partial))
        diagnose(&profile->diagnostics, SEVERITY_WARNING, builder->file,
                 "was made from a damaged capture");
    if (job.ranks.count == 1)
        profile->setup.rank = job.ranks.at[0].number;
    return NULL;
}

/* Its keys may have been sorted since. An empty one is what a killed shard leaves. */
static bool is_saved(const struct file_head *head)
{
    return head->bytes.size ? strstr(head->bytes.at, "\"captures\"") != NULL
                            : ends_with(head->path, ".json");
}

const struct exported_format SAVED_SUMMARY_FORMAT = {.name = "summary",
                                                     .patterns = "summary.json summary_*_of_*.json",
                                                     .parts = PART_SUMMARY,
                                                     .stands_alone = true,
                                                     .recognizes = is_saved,
                                                     .read = read_saved};
