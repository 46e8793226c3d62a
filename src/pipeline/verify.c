#include "pipeline/verify.h"

#include <errno.h>

#include "base/texts.h"
#include "base/words.h"
#include "io/mounts.h"
#include "io/scratch.h"
#include "io/table_text.h"
#include "pipeline/captures.h"
#include "verify/privacy.h"
#include "verify/rows.h"
#include "verify/verify.h"

enum { MEMORY_FACTOR = 15 };

enum capture_status {
    STATUS_AGREES,
    STATUS_DIFFERS,
    STATUS_IN_PART,
    STATUS_NOT_COMPARED,
    STATUSES
};

struct verifying {
    struct answer answer;
    struct inputs *inputs;
    const char *scratch;
    struct verification *by_capture, all;
    struct table *captures;
    struct interner texts;
    uint32_t by_status[STATUSES];
};

static const char *number_of(uint32_t index)
{
    return format_text("%u", index + 1);
}

static const char *scratch_of(const struct verifying *verifying, uint32_t index)
{
    return path_join(verifying->scratch, number_of(index));
}

static void verify_one(void *context, struct loaded_capture *item)
{
    const struct found_capture *found = item->capture;
    struct verification *result = item->result = lasting(empty_verification());
    if (found->run && !found->run_relative)
        add_skipped(result, number_of(item->index), "framework",
                    "several captures share the framework's folder");
    verify_capture(result, item->profile,
                   &(struct verified_capture){.label = number_of(item->index),
                                              .path = found->path,
                                              .run = found->run_relative ? found->run : NULL,
                                              .scratch = scratch_of(context, item->index)});
}

/* Paths name hosts and users, so a capture goes by its number. Notes are about the raw data alone.
 */
static void tell_without_paths(struct inputs *inputs, const struct loaded_capture *item)
{
    diagnostic_list problems = {0};
    name_list private =
        private_words(&item->profile->setup, item->capture->path, item->capture->run);
    array_each (diagnostic, &item->profile->diagnostics) {
        if (diagnostic->severity == SEVERITY_NOTE)
            continue;
        struct diagnostic *problem = array_add(&problems, *diagnostic);
        const char *name = basename(problem->file);
        if (!matches_any("host/*|device_*", problem->file))
            problem->file = disclosed(&private, name);
    }
    tell_outcome(inputs, format_text("capture %s", number_of(item->index)), &problems);
}

static void keep_result(void *context, const struct loaded_capture *item)
{
    struct verifying *verifying = context;
    struct verification *kept = &verifying->by_capture[item->index];
    remove_tree(scratch_of(verifying, item->index));
    tell_without_paths(verifying->inputs, item);
    if (!item->result || diagnostics_reach(&item->profile->diagnostics, SEVERITY_ERROR)) {
        *kept = empty_verification();
        add_skipped(kept, number_of(item->index), NULL, "we could not export it");
        return;
    }
    *kept = *(const struct verification *)item->result;
    for (size_t i = 0; i < VERIFY_TABLES; i++)
        kept->tables[i] = copy_table(kept->tables[i], &verifying->texts);
}

/* The collector's own name for it holds nothing but a time and random letters. */
static const char *folder_of(const struct found_capture *capture)
{
    const char *name = basename(resolved_path(capture->path));
    return starts_with(name, "PROF_") && !name[strspn(name, "0123456789_ABCDEFGHIJKLMNOPQR")]
               ? name
               : NULL;
}

static void add_capture(struct verifying *verifying, const struct found_capture *capture,
                        uint32_t index)
{
    static const char *const NAMES[] = {"agrees", "differs", "compared in part", "not compared"};
    const struct verification *result = &verifying->by_capture[index];
    enum capture_status status = result->unknown                       ? STATUS_DIFFERS
                                 : !result->agreeing && !result->known ? STATUS_NOT_COMPARED
                                 : result->has_unread                  ? STATUS_IN_PART
                                                                       : STATUS_AGREES;
    verifying->by_status[status]++;
    verifying->all.agreeing += result->agreeing;
    verifying->all.known += result->known;
    verifying->all.unknown += result->unknown;
    add_text(verifying->captures, number_of(index));
    add_text(verifying->captures, folder_of(capture));
    add_text(verifying->captures, NAMES[status]);
    add_integer(verifying->captures, (int64_t)result->agreeing);
    add_integer(verifying->captures, (int64_t)result->known);
    add_integer(verifying->captures, (int64_t)result->unknown);
    for (size_t i = 0; i < VERIFY_TABLES; i++)
        array_append(&verifying->all.tables[i]->cells, &result->tables[i]->cells);
}

static void conclude(struct verifying *verifying, uint32_t captures)
{
    struct answer *answer = &verifying->answer;
    const struct verification *all = &verifying->all;
    const uint32_t *by_status = verifying->by_status;
    uint32_t compared = captures - by_status[STATUS_NOT_COMPARED];
    uint32_t skipped = table_rows(all->tables[VERIFY_SKIPPED]);
    answer->gate = all->unknown                          ? GATE_FAILED
                   : !compared                           ? GATE_NOT_JUDGED
                   : by_status[STATUS_AGREES] < captures ? GATE_INCOMPLETE
                                                         : GATE_PASSED;
    if (!compared)
        add_caveat(answer,
                   "Nothing was compared: verify needs CANN's own export beside the raw data.");
    else if (all->unknown)
        say(&answer->verdict,
            "msprof-parse %s differs from CANN's export in %u of %s, for no known cause.",
            MSPROF_PARSE_VERSION, by_status[STATUS_DIFFERS], counted(compared, "capture"));
    else
        say(&answer->verdict, "msprof-parse %s agrees with CANN's export of %s%s.",
            MSPROF_PARSE_VERSION, counted(compared, "capture"),
            all->known ? ", but for known differences" : "");
    if (compared)
        say(&answer->verdict, "Rows: %ju agree, %ju differ for a known cause, and %ju for none.",
            (uintmax_t)all->agreeing, (uintmax_t)all->known, (uintmax_t)all->unknown);
    if (compared && compared < captures)
        leave_out(answer, format_text("%s with nothing to compare",
                                      counted(captures - compared, "capture")));
    if (by_status[STATUS_IN_PART])
        leave_out(answer, format_text("files that cannot be read, in %s",
                                      counted(by_status[STATUS_IN_PART], "capture")));
    if (compared && skipped)
        say_caveat(answer, "Not everything could be compared: the table not_compared has %s.",
                   counted(skipped, "reason"));
}

static void put_json(struct json *json, const void *source)
{
    const struct verifying *verifying = source;
    json->open_depth = 2;
    json_texts(json, "verdict", &verifying->answer.verdict);
    json_text(json, "gate", gate_outcome_name(verifying->answer.gate));
    json_texts(json, "caveats", &verifying->answer.caveats);
    array_each (table, &verifying->answer.tables)
        json_table(json, (*table)->name, *table, SIZE_MAX);
}

struct answer *answer_verify(struct inputs *inputs)
{
    inputs->sources = SOURCES_RAW;
    capture_list captures = captures_under(inputs, true);
    if (!captures.count)
        return NULL;
    struct verifying *verifying = memory_zeroed(1, sizeof *verifying);
    *verifying = (struct verifying){
        .answer = {.title = "Verification", .put_json = put_json, .source = verifying},
        .inputs = inputs,
        .by_capture = memory_zeroed(captures.count, sizeof *verifying->by_capture),
        .all = empty_verification()};
    verifying->scratch = make_mount_folder();
    if (!verifying->scratch) {
        tell(inputs, SEVERITY_ERROR,
             format_text("no temporary folder can be made for our export: %s; set TMPDIR",
                         system_error(errno)));
        return NULL;
    }
    for_each_capture(inputs, captures,
                     (struct capture_work){.work = verify_one,
                                           .finish = keep_result,
                                           .context = verifying,
                                           .memory_factor = MEMORY_FACTOR,
                                           .is_repeat = true});
    for (size_t i = 0; i < VERIFY_TABLES; i++)
        array_push(&verifying->answer.tables, verifying->all.tables[i]);
    verifying->captures = add_table(&verifying->answer, "captures", "Captures",
                                    "capture,folder,status,agree,known,unknown");
    for (uint32_t i = 0; i < captures.count; i++)
        add_capture(verifying, &captures.at[i], i);
    conclude(verifying, captures.count);
    return &verifying->answer;
}
