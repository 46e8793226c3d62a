#include "tools/optune/tuning.h"

#include <math.h>

#include "base/words.h"

static const char *headline(const struct tuned_operator *op)
{
    struct buffer out = {0};
    put_text(&out, op->label);
    if (op->soc)
        put_format(&out, " on %s", op->soc);
    if (isnan(op->duration_us))
        put_text(&out, ": no duration recorded");
    else
        put_format(&out, ": %.3f us", op->duration_us);
    if (op->type)
        put_format(&out, ", type %s", op->type);
    if (!isnan(op->block_dim))
        put_format(&out, ", %s", counted(op->block_dim, "block"));
    if (op->frequency < op->rated_frequency)
        put_format(&out, ", at %.0f of its rated %.0f MHz", op->frequency, op->rated_frequency);
    put_char(&out, '.');
    return buffer_text(&out);
}

static void say_what_is_lacking(struct tuned_operator *op)
{
    struct buffer out = {0};
    for (enum view view = 0; view < VIEW_COUNT; view++)
        if (!op->has_view[view])
            put_format(&out, "%s%s", out.size ? ", " : "", VIEW_NAMES[view]);
    if (out.size)
        say(&op->verdict, "The input lacks these views: %s.", buffer_text(&out));
}

static void read_operator(struct tuned_operator *op, enum reading_depth depth)
{
    if (op->files.bin)
        op->blocks = list_blocks(op->files.bin, &op->diagnostics);
    array_push(&op->verdict, ""); /* for the headline */
    read_details(op, depth != READ_DURATION);
    if (depth != READ_DURATION) {
        read_source_view(op, read_timeline(op), depth == READ_FOR_PAGE);
        read_cache(op);
    } else if (isnan(op->duration_us)) {
        read_timeline(op);
    }
    op->name = op->name ? op->name : kernel_of_path(op->files.path);
    op->name = op->name ? op->name : UNNAMED_OPERATOR;
    say_what_is_lacking(op);
}

static const char *why_nothing(const struct tuned_operator *op, enum reading_depth depth)
{
    if (depth == READ_DURATION)
        return "holds neither basic information nor a timeline, so it has no duration";
    if (!op->files.bin)
        return "holds no instruction that could be read";
    return op->blocks.count ? "none of its blocks holds anything that could be read"
                            : "holds no block; it is not a visualize_data.bin of `msprof op`";
}

static void list_files(name_list *all, const struct operator_files *files)
{
    if (files->bin)
        array_push(all, files->bin);
    if (files->trace)
        array_push(all, files->trace);
    array_append(all, &files->core_traces);
}

/* A run has a folder for each launch of a kernel, and a simulator's files have no name at all. */
static void label_operators(struct tuning *tuning)
{
    struct interner names = {0};
    uint32_t *uses = memory_zeroed(tuning->operators.count + 1, sizeof *uses);
    array_each (op, &tuning->operators)
        uses[intern_text(&names, (*op)->name)]++;
    array_each (each, &tuning->operators) {
        struct tuned_operator *op = *each;
        bool repeats = uses[find_interned(&names, op->name, strlen(op->name))] > 1;
        op->label = repeats && *op->files.relative
                        ? format_text("%s in %s", op->name, op->files.relative)
                        : op->name;
        op->verdict.at[0] = headline(op);
    }
}

struct tuning read_tuning(const char *path, enum reading_depth depth)
{
    struct tuning tuning = {0};
    operator_files_list found = find_operator_files(path, UINT32_MAX, &tuning.diagnostics);
    array_each (files, &found) {
        struct tuned_operator *op = operator_create(files);
        list_files(&tuning.files, files);
        read_operator(op, depth);
        if (memchr(op->has_view, true, VIEW_COUNT))
            array_push(&tuning.operators, op);
        else
            diagnose(&op->diagnostics, SEVERITY_ERROR, files->path, why_nothing(op, depth));
        array_append(&tuning.diagnostics, &op->diagnostics);
    }
    label_operators(&tuning);
    return tuning;
}
