#include "export/delivery.h"

#include <unistd.h>

#include "export/succession.h"

static const char NOTHING_DESTROYED[] = "files that this export cannot make again are kept";

bool delivery_open(struct delivery *delivery, const char *root, const char *folder,
                   const char *options)
{
    *delivery = (struct delivery){.folder = folder, .options = options};
    return staging_open(&delivery->staging, root, folder);
}

static const char *some_names(const name_list *names)
{
    enum { MOST_NAMED = 12 };
    struct buffer text = {0};
    for (uint32_t i = 0; i < MIN(names->count, MOST_NAMED); i++)
        put_format(&text, "%s%s", i ? ", " : "", basename(names->at[i]));
    if (names->count > MOST_NAMED)
        put_format(&text, " and %u more", names->count - MOST_NAMED);
    return buffer_text(&text);
}

/* One note serves all the folders of a capture. */
static void add_to_note(diagnostic_list *diagnostics, const char *clause)
{
    array_each (note, diagnostics) {
        if (starts_with(note->cause, NOTHING_DESTROYED)) {
            note->cause = format_text("%s; %s", note->cause, clause);
            return;
        }
    }
    diagnose_format(diagnostics, SEVERITY_NOTE, "", "%s: %s", NOTHING_DESTROYED, clause);
}

static void note_succession(const struct delivery *delivery, const struct succession *succession,
                            struct profile *profile)
{
    diagnostic_list *diagnostics = &profile->diagnostics;
    if (succession->staying.count)
        add_to_note(diagnostics,
                    format_text("%s left in place, since ours would hold less (-o DIR writes "
                                "ours elsewhere)",
                                some_names(&succession->staying)));
    if (succession->set_aside.count)
        add_to_note(diagnostics, format_text("%s moved to %s", some_names(&succession->set_aside),
                                             delivery->staging.aside_folder));
    const char *window = NULL;
    name_list windowed = {0};
    array_each (file, &succession->files) {
        if (file->is_earlier && file->origin.window &&
            !(profile->window.text && same_text(file->origin.window, profile->window.text))) {
            window = !window || same_text(window, file->origin.window) ? file->origin.window
                                                                       : "other windows";
            array_push(&windowed, file->name);
        }
    }
    if (window)
        diagnose_format(diagnostics, SEVERITY_NOTE, "",
                        "left from an earlier export of only %s: %s", window,
                        some_names(&windowed));
}

static void write_manifest(struct delivery *delivery, const struct profile *profile,
                           const listed_files *files, const char *name)
{
    struct buffer text = {0};
    put_manifest(&text, delivery, profile, files);
    document_list manifest = {0};
    array_push(&manifest, (struct document){"manifest", name, "", buffer_text(&text), "",
                                            .order = APPEARS_LAST});
    write_documents(&delivery->staging, &manifest, NULL, NULL);
}

/* Returns how many files it gave their names, besides the manifest. */
static uint32_t commit(struct delivery *delivery, struct profile *profile)
{
    struct staging *staging = &delivery->staging;
    const char *manifest = path_join(delivery->folder, "manifest.json");
    staging_sort(staging);
    struct succession succession = plan_succession(delivery, profile, manifest);
    if ((profile->failed_read || scope_has_failed_read()) &&
        access(path_join(staging->root, manifest), F_OK) == 0) {
        staging_fail(staging, delivery->folder,
                     "a read failed, so the export that is there is kept; try again");
        staging->advice = "";
        return 0;
    }
    array_each (name, &succession.superseded)
        staging_remove(staging, *name);
    staging_set_aside(staging, &succession.set_aside);
    if (staging_failed(staging))
        return 0;
    /* The note is true only if the commit succeeds. */
    struct profile noted = *profile;
    noted.diagnostics = (diagnostic_list){0};
    array_append(&noted.diagnostics, &profile->diagnostics);
    note_succession(delivery, &succession, &noted);
    uint32_t count = staging->files.count;
    write_manifest(delivery, &noted, &succession.files, manifest);
    if (!staging_commit(staging))
        return 0;
    profile->diagnostics = noted.diagnostics;
    return count;
}

uint32_t delivery_close(struct delivery *delivery, struct profile *profile)
{
    uint32_t count = staging_failed(&delivery->staging) ? 0 : commit(delivery, profile);
    staging_close(&delivery->staging, &profile->diagnostics);
    return count;
}
