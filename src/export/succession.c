#include "export/succession.h"

#include <sys/stat.h>

#include "base/number.h"
#include "base/parallel.h"
#include "export/exporter.h"
#include "export/holding.h"
#include "export/metadata.h"

enum standing {
    REPEATED,   /* a new file has the same bytes */
    REMAKEABLE, /* ours and untouched, and its raw data is as it was */
    ORPHANED,   /* ours and untouched, but some of its raw data is gone or damaged */
    OUTDATED,   /* ours and untouched, from other raw data */
    FOREIGN,    /* another tool's, or edited since */
};

/* A file that this export would replace, remove, or be read together with. */
struct incumbent {
    const char *name, *kind;
    const struct listed_file *listed; /* in the earlier manifest, or NULL */
    struct fingerprint print;
    bool was_read;
    enum standing standing;
};

struct judge {
    struct delivery *delivery;
    const struct profile *profile;
    struct earlier_export earlier;
    struct timespec earlier_time;
    bool is_other_capture;
    struct raw_states raw;
    uint32_t options;
    struct interner met; /* names */
    ARRAY(struct incumbent) incumbents;
    struct succession result;
};

static const char *path_of(const struct judge *judge, const char *name)
{
    return path_join(judge->delivery->staging.root, name);
}

static bool is_file(const struct judge *judge, const char *name)
{
    struct stat status;
    return lstat(path_of(judge, name), &status) == 0 && S_ISREG(status.st_mode);
}

static bool meets_first(struct judge *judge, const char *name)
{
    uint32_t known = judge->met.entries.count;
    return intern_text(&judge->met, name) == known;
}

/* A manifest is input too: it must not make us touch anything but an output beside it. */
static bool names_an_output(const struct delivery *delivery, const char *name)
{
    const char *inside = format_text("%s/", delivery->folder);
    if (delivery->takes_copies && names_metadata(name))
        return true;
    if (!starts_with(name, inside))
        return !strchr(name, '/') && starts_with(name, "msprof_") && ends_with(name, ".db");
    name += strlen(inside);
    return *name && *name != '.' && !strchr(name, '/');
}

/* These have a rank, or nothing, where others have a stamp. */
static bool ends_with_rank(const char *base)
{
    return starts_with(base, "ascend_") || starts_with(base, "profiler_info");
}

/* FOLDER/KIND[_slice_N][_STAMP].EXTENSION[.gz] without the slice and the .gz. Consumers read all
 * the files that are alike but for their stamps. */
static const char *without_slice(const char *name, bool hides_stamp)
{
    const char *base = basename(name);
    const char *extension = strchrnul(base, '.'), *stamp = extension;
    while (stamp > base && is_digit(stamp[-1]))
        stamp--;
    stamp = stamp > base && stamp < extension && stamp[-1] == '_' ? stamp - 1 : extension;
    bool shows_stamp = stamp < extension && !ends_with_rank(base);
    const char *slice = strstr(base, "_slice"), *end = stamp;
    if (slice && slice < stamp && strchr("_.", slice[strlen("_slice")]) &&
        slice + strlen("_slice") + strspn(slice + strlen("_slice"), "_0123456789") == extension)
        end = slice;
    size_t length = strlen(extension) - (ends_with(extension, ".gz") ? strlen(".gz") : 0);
    return format_text("%.*s%.*s%.*s", (int)(end - name), name,
                       hides_stamp ? shows_stamp : (int)(extension - stamp), stamp, (int)length,
                       extension);
}

/* Without a fingerprint, only its time tells. */
static bool predates_manifest(const struct judge *judge, const char *name)
{
    struct stat status;
    return stat(path_of(judge, name), &status) == 0 &&
           (status.st_mtim.tv_sec != judge->earlier_time.tv_sec
                ? status.st_mtim.tv_sec < judge->earlier_time.tv_sec
                : status.st_mtim.tv_nsec <= judge->earlier_time.tv_nsec);
}

static void carry_over(struct judge *judge, struct listed_file file)
{
    file.is_earlier = true;
    if (!file.has_print) /* otherwise it stays listed, with a fingerprint that nothing has */
        file.has_print = !predates_manifest(judge, file.name) ||
                         fingerprint_file(path_of(judge, file.name), &file.print);
    array_push(&judge->result.files, file);
}

static void find_listed(struct judge *judge)
{
    array_each (file, &judge->earlier.files) {
        if (!names_an_output(judge->delivery, file->name) || !is_file(judge, file->name) ||
            !meets_first(judge, file->name))
            continue;
        if (array_find(duty, &judge->delivery->duties, same_text(duty->kind, file->kind)) ||
            judge->is_other_capture)
            array_push(&judge->incumbents,
                       (struct incumbent){file->name, file->kind, .listed = file});
        else
            carry_over(judge, *file);
    }
}

static void find_unlisted(struct judge *judge, const char *folder)
{
    struct interner patterns = {0};
    name_list kinds = {0}, names = {0};
    array_each (file, &judge->delivery->staging.files) {
        const char *pattern = without_slice((*file)->name, true);
        if (intern_text(&patterns, pattern) == kinds.count)
            array_push(&kinds, (*file)->kind);
    }
    list_folder(path_of(judge, folder), false, &names);
    array_each (base, &names) {
        const char *name = path_join(folder, *base), *pattern = without_slice(name, true);
        uint32_t place = find_interned(&patterns, pattern, strlen(pattern));
        if (place < kinds.count && is_file(judge, name) && meets_first(judge, name))
            array_push(&judge->incumbents, (struct incumbent){name, .kind = kinds.at[place]});
    }
}

static void read_incumbent(void *context, size_t index)
{
    struct judge *judge = context;
    struct incumbent *file = &judge->incumbents.at[index];
    file->was_read = fingerprint_file(path_of(judge, file->name), &file->print);
}

static struct raw_state raw_now(const struct judge *judge, const char *kind, const char *window)
{
    return raw_behind(&judge->raw, judge->delivery->folder, kind, window);
}

static enum standing standing_of(const struct judge *judge, const struct incumbent *file)
{
    const struct listed_file *listed = file->listed;
    if (!file->was_read)
        return FOREIGN;
    array_each (staged, &judge->delivery->staging.files)
        if (same_fingerprint((*staged)->print, file->print))
            return REPEATED;
    if (!listed || !(listed->has_print ? same_fingerprint(listed->print, file->print)
                                       : predates_manifest(judge, file->name)))
        return FOREIGN;
    if (same_text(file->kind, METADATA_KIND)) /* its original has changed, or is gone */
        return OUTDATED;
    struct raw_state then = listed->origin.raw,
                     now = raw_now(judge, file->kind, listed->origin.window);
    if (same_raw(then, judge->raw.of_capture)) /* made without the framework's files */
        now = then;
    if (judge->is_other_capture || now.bytes > then.bytes)
        return OUTDATED;
    if (!same_raw(then, now))
        return now.bytes < then.bytes ||
                       diagnostics_reach(&judge->profile->diagnostics, SEVERITY_WARNING)
                   ? ORPHANED
                   : OUTDATED;
    /* The same options give the same bytes, unless the raw data changed within its sizes. */
    return listed->origin.options == judge->options ? OUTDATED : REMAKEABLE;
}

static bool lacks_input(const struct judge *judge)
{
    return diagnostics_reach(&judge->profile->diagnostics, SEVERITY_WARNING) ||
           (same_text(judge->delivery->folder, RUN_OUTPUT_FOLDER) &&
            !judge->profile->framework.operators.count);
}

/* Another tool may have exported several times, so each stamp is counted apart. */
static bool incumbents_hold_more(const struct judge *judge, const char *kind)
{
    struct interner exports = {0};
    uint64_t *totals = memory_zeroed(judge->incumbents.count, sizeof *totals);
    uint64_t most = 0, ours = 0;
    array_each (file, &judge->incumbents) {
        if (!same_text(file->kind, kind))
            continue;
        const char *whole = without_slice(file->name, false);
        uint32_t place = intern_text(&exports, whole);
        totals[place] += count_values(path_of(judge, file->name), file->name);
        most = MAX(most, totals[place]);
    }
    array_each (file, &judge->delivery->staging.files)
        if (same_text((*file)->kind, kind))
            ours += count_values((*file)->temporary, (*file)->name);
    /* A value that we had no input for may still fill its cell. */
    return most > ours || (most && most == ours && lacks_input(judge));
}

/* A kind stays or goes whole: its slices are of no use apart. */
static bool kind_stays(const struct judge *judge, const char *kind)
{
    bool must_count = false;
    const char *window = judge->profile->window.text;
    array_each (file, &judge->incumbents) {
        if (!same_text(file->kind, kind))
            continue;
        if (file->listed && judge->is_other_capture)
            return false;
        const char *then = file->listed ? file->listed->origin.window : NULL;
        /* Less raw data gives less, even in as many cells, unless the window has grown. */
        if (file->standing == ORPHANED && (!then || (window && same_text(then, window))))
            return true;
        must_count |= file->standing == FOREIGN || file->standing == ORPHANED;
    }
    return must_count && incumbents_hold_more(judge, kind);
}

/* The first release listed the files of earlier exports as if its raw data had made them too. */
static void doubt_unknown_origins(struct judge *judge, const char *kind)
{
    ARRAY(struct incumbent *) doubtful = {0};
    array_each (file, &judge->incumbents)
        if (same_text(file->kind, kind) && file->standing == REMAKEABLE &&
            !file->listed->origin.options)
            array_push(&doubtful, file);
    if (doubtful.count && incumbents_hold_more(judge, kind))
        array_each (file, &doubtful)
            (*file)->standing = OUTDATED;
}

static void settle_kind(struct judge *judge, const char *kind)
{
    doubt_unknown_origins(judge, kind);
    bool stays = kind_stays(judge, kind);
    array_each (file, &judge->incumbents) {
        if (!same_text(file->kind, kind))
            continue;
        array_push(stays                          ? &judge->result.staying
                   : file->standing <= REMAKEABLE ? &judge->result.superseded
                                                  : &judge->result.set_aside,
                   file->name);
        if (stays && file->listed && file->standing != FOREIGN)
            carry_over(judge, *file->listed);
    }
    if (!stays)
        return;
    staging_withdraw(&judge->delivery->staging, kind);
    array_each (duty, &judge->delivery->duties)
        if (same_text(duty->kind, kind))
            duty->if_absent = "the file that was there holds more, and is kept";
}

static bool is_other_capture(const struct judge *judge)
{
    const struct setup *setup = &judge->profile->setup;
    const struct earlier_export *earlier = &judge->earlier;
    if (earlier->rank != NO_RANK && setup->rank != NO_RANK && earlier->rank != setup->rank)
        return true;
    return earlier->raw.of_capture.bytes && has_capture(setup) &&
           (earlier->start_us > (double)setup->span.end / NS_PER_US + 1 ||
            earlier->start_us + earlier->duration_us < (double)setup->span.start / NS_PER_US - 1);
}

/* It tells what the raw data was, which may be the last that is known of that. */
static void settle_manifest(struct judge *judge, const char *manifest)
{
    struct raw_state then = raw_behind(&judge->earlier.raw, judge->delivery->folder, "", NULL);
    if (is_file(judge, manifest) && (!judge->earlier.is_ours || judge->is_other_capture ||
                                     !same_raw(then, raw_now(judge, "", NULL))))
        array_push(&judge->result.set_aside, manifest);
}

static void list_staged(struct judge *judge)
{
    const char *window = judge->profile->window.text;
    listed_files files = {0};
    array_each (staged, &judge->delivery->staging.files) {
        const struct staged_file *file = *staged;
        array_push(&files, (struct listed_file){.name = file->name,
                                                .kind = file->kind,
                                                .rows = file->rows,
                                                .print = file->print,
                                                .has_print = true,
                                                .origin = {raw_now(judge, file->kind, window),
                                                           judge->options, window}});
    }
    array_append(&files, &judge->result.files);
    judge->result.files = files;
}

struct succession plan_succession(struct delivery *delivery, const struct profile *profile,
                                  const char *manifest)
{
    const char *path = path_join(delivery->staging.root, manifest), *window = profile->window.text;
    struct stat status = {0};
    stat(path, &status);
    struct judge judge = {.delivery = delivery,
                          .profile = profile,
                          .earlier = read_manifest(path, delivery->folder),
                          .earlier_time = status.st_mtim,
                          .raw = measure_raw(&profile->tallies, &profile->diagnostics),
                          .options =
                              checksum_of(format_text(MSPROF_PARSE_VERSION " %s %s",
                                                      delivery->options, window ? window : ""))};
    judge.is_other_capture = is_other_capture(&judge);
    find_listed(&judge);
    find_unlisted(&judge, delivery->folder);
    find_unlisted(&judge, "");
    array_each (device, &profile->setup.devices)
        if (delivery->takes_copies)
            find_unlisted(&judge, format_text("device_%u", device->id));
    parallel_for(judge.incumbents.count, read_incumbent, &judge);
    name_list kinds = {0};
    array_each (file, &judge.incumbents) {
        file->standing = standing_of(&judge, file);
        if (!list_holds(&kinds, file->kind))
            array_push(&kinds, file->kind);
    }
    array_each (kind, &kinds)
        settle_kind(&judge, *kind);
    settle_manifest(&judge, manifest);
    list_staged(&judge);
    return judge.result;
}
