#include "export/delivery.h"

#include <ctype.h>
#include <unistd.h>

#include "export/document.h"
#include "export/manifest.h"
#include "io/json.h"

bool delivery_open(struct delivery *delivery, const char *root, const char *folder)
{
    *delivery = (struct delivery){.folder = folder};
    return staging_open(&delivery->staging, root, folder);
}

static bool is_duty(const struct delivery *delivery, const char *kind)
{
    array_each (duty, &delivery->duties)
        if (same_text(duty->kind, kind))
            return true;
    return false;
}

/* Where the kind ends in KIND[_slice_N]_DIGITS.EXTENSION; NULL for any other name. */
static const char *end_of_kind(const char *name)
{
    const char *end = strchr(name, '.'), *at = end;
    while (at && at > name && isdigit((unsigned char)at[-1]))
        at--;
    if (at == end || at == name || *--at != '_')
        return NULL;
    const char *slice = strstr(name, "_slice_");
    return slice && slice < at ? slice : at;
}

/* A manifest is input too: it must not make us remove anything but an output beside it. */
static bool names_an_output(const struct delivery *delivery, const char *name)
{
    const char *inside = format_text("%s/", delivery->folder);
    if (!starts_with(name, inside))
        return !strchr(name, '/') && starts_with(name, "msprof_") && ends_with(name, ".db");
    name += strlen(inside);
    return *name && *name != '.' && !strchr(name, '/');
}

static bool is_listed(const struct interner *names, const char *name)
{
    return find_interned(names, name, strlen(name)) != NO_INDEX;
}

/* Files that would be read together with one of ours. */
static void count_rivals(const struct delivery *delivery, const struct interner *ours,
                         const struct interner *patterns, const char *folder,
                         struct diagnostic *rivals)
{
    name_list names = {0};
    list_folder(path_join(delivery->staging.root, folder), false, &names);
    array_each (name, &names) {
        const char *end = end_of_kind(*name), *path = *folder ? path_join(folder, *name) : *name;
        if (end && !is_listed(ours, path) &&
            find_interned(patterns, path, strlen(path) - strlen(end)) != NO_INDEX &&
            !rivals->count++)
            rivals->file = path;
    }
}

static void note_rivals(const struct delivery *delivery, const struct interner *ours,
                        diagnostic_list *diagnostics)
{
    struct interner patterns = {0};
    struct diagnostic rivals = {SEVERITY_NOTE, "", NO_OFFSET, 0,
                                "written by another tool and left alone; consumers read every "
                                "matching file, so remove it to avoid counting twice"};
    array_each (file, &delivery->staging.files) {
        const char *name = (*file)->name, *end = end_of_kind(name);
        if (end)
            intern(&patterns, name, (size_t)(end - name));
    }
    count_rivals(delivery, ours, &patterns, delivery->folder, &rivals);
    count_rivals(delivery, ours, &patterns, "", &rivals);
    if (rivals.count)
        array_push(diagnostics, rivals);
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

static bool commit(struct delivery *delivery, struct profile *profile)
{
    struct staging *staging = &delivery->staging;
    const char *manifest = path_join(delivery->folder, "manifest.json");
    listed_files files = {0}, previous = read_manifest_files(path_join(staging->root, manifest));
    struct interner ours = {0};
    name_list superseded = {0};
    if ((profile->failed_read || scope_has_failed_read()) &&
        access(path_join(staging->root, manifest), F_OK) == 0) {
        staging_fail(staging, delivery->folder,
                     "a read failed, so the export that is there is kept; try again");
        staging->advice = "";
        return false;
    }
    staging_sort(staging);
    array_each (file, &staging->files) {
        intern(&ours, (*file)->name, strlen((*file)->name));
        array_push(&files, (struct listed_file){(*file)->name, (*file)->kind, (*file)->rows});
    }
    array_each (file, &previous) {
        if (is_listed(&ours, file->name) || !names_an_output(delivery, file->name))
            continue;
        const char *path = path_join(staging->root, file->name);
        intern(&ours, file->name, strlen(file->name));
        if (is_duty(delivery, file->kind))
            array_push(&superseded, path);
        else if (access(path, F_OK) == 0)
            array_push(&files, *file);
    }
    note_rivals(delivery, &ours, &profile->diagnostics);
    write_manifest(delivery, profile, &files, manifest);
    if (!staging_commit(staging))
        return false;
    array_each (path, &superseded)
        unlink(*path);
    return true;
}

uint32_t delivery_close(struct delivery *delivery, struct profile *profile)
{
    uint32_t count = delivery->staging.files.count;
    bool done = !staging_failed(&delivery->staging) && commit(delivery, profile);
    staging_close(&delivery->staging, &profile->diagnostics);
    return done ? count : 0;
}
