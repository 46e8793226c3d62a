#include "io/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/texts.h"
#include "io/archive_reader.h"
#include "io/mounts.h"
#include "io/scratch.h"
#include "io/walk.h"

enum {
    MOST_ENTRIES = 500000,
    BASE_BYTES = 1 << 30, /* may come out of archives however small */
    MOST_EXPANSION = 250, /* beyond that, for each byte of them */
    FIRST_ENTRIES = 10000,
    MOST_ENTRIES_NAMED = 10,
};

static const char TOO_LARGE[] = "it unpacks to more than the limit of 1 GiB plus 250 times its "
                                "size; if you trust it, unpack it yourself";
static const char TOO_MANY[] =
    "it has more than the limit of 500,000 entries; if you trust it, unpack it yourself";

struct symbolic_link {
    const char *name, *target;
};

struct unpacking {
    const char *path;
    struct mount *mount;
    struct unpack_budget *budget;
    struct archive_reader reader;
    diagnostic_list *diagnostics;
    const char *refusal;
    const char *last_name;
    ARRAY(struct symbolic_link) links;
    uint64_t files, told[SEVERITY_ERROR];
};

struct unpack_budget full_unpack_budget(void)
{
    return (struct unpack_budget){BASE_BYTES, MOST_ENTRIES};
}

size_t archive_suffix_length(const char *name)
{
    static const char *const SUFFIXES[] = {".tar",     ".tar.gz", ".tgz",     ".tar.xz", ".txz",
                                           ".tar.zst", ".tzst",   ".tar.bz2", ".zip"};
    for (size_t i = 0, length = strlen(name); i < COUNT_OF(SUFFIXES); i++) {
        size_t own = strlen(SUFFIXES[i]);
        if (length > own && !strcasecmp(name + length - own, SUFFIXES[i]))
            return own;
    }
    return 0;
}

bool is_archive(const char *path)
{
    struct archive_reader reader;
    archive_reader_open(&reader, path);
    bool has_entry = next_entry(&reader);
    archive_reader_close(&reader);
    return has_entry;
}

/* Takes an entry's stated size from the budget. NULL, or why the archive is refused. */
static const char *charge(struct unpack_budget *budget, uint64_t entries, int64_t bytes)
{
    if (entries > budget->entries)
        return TOO_MANY;
    if ((uint64_t)bytes > budget->bytes)
        return TOO_LARGE;
    budget->entries -= entries;
    budget->bytes -= (uint64_t)bytes;
    return NULL;
}

bool archive_starts_with_any(const char *path, bool (*is_wanted)(const char *name))
{
    struct archive_reader reader;
    struct unpack_budget first = {BASE_BYTES, FIRST_ENTRIES};
    bool found = false;
    archive_reader_open(&reader, path);
    while (!found && next_entry(&reader)) {
        const char *name = archive_entry_pathname(reader.entry);
        found = name && is_wanted(name);
        if (charge(&first, 1, can_skip_entries(&reader) ? 0 : archive_entry_size(reader.entry)))
            break;
    }
    archive_reader_close(&reader);
    return found;
}

/* Reads the headers alone, which finds a bomb sooner than writing it does. */
static const char *survey(const char *path, struct unpack_budget budget)
{
    struct archive_reader reader;
    const char *refusal = NULL;
    archive_reader_open(&reader, path);
    while (!refusal && next_entry(&reader))
        refusal = charge(&budget, 1, archive_entry_size(reader.entry));
    archive_reader_close(&reader);
    return refusal;
}

static void tell_of_entry(struct unpacking *work, enum severity severity, const char *name,
                          const char *cause)
{
    if (work->told[severity]++ < MOST_ENTRIES_NAMED)
        diagnose(work->diagnostics, severity, format_text("%s/%s", work->path, name), cause);
}

static void lose_entry(struct unpacking *work, const char *name, const char *why)
{
    tell_of_entry(work, SEVERITY_WARNING, name, format_text("left out: %s", why));
    array_push(&work->mount->damaged, name);
}

static const char *no_room(const char *why)
{
    return format_text("it cannot be unpacked in %s: %s; set TMPDIR to another folder",
                       scratch_parent(), why);
}

/* An error is the fault of the entry's name, or else of the disk. */
static void fail_to_write(struct unpacking *work, const char *name, int error)
{
    if (error == ENAMETOOLONG || error == EILSEQ || error == EINVAL)
        lose_entry(work, name, system_error(error));
    else if (error == ENOTDIR || error == EISDIR || error == EEXIST)
        lose_entry(work, name, "a file and a folder have one name");
    else
        work->refusal = no_room(system_error(error));
}

/* The name below the archive's folder, without a leading slash, as tar has it. NULL if it climbs.
 */
static const char *confined_name(const struct unpacking *work, const char *given)
{
    struct buffer name = {0};
    bool climbs = false;
    name_list parts = split_list(given, is_zip(&work->reader) ? "/\\" : "/");
    array_each (part, &parts) {
        climbs |= same_text(*part, "..");
        if (**part && !same_text(*part, "."))
            put_format(&name, "%s%s", name.size ? "/" : "", *part);
    }
    const char *confined = climbs ? NULL : format_text("%s", buffer_text(&name));
    buffer_release(&name);
    array_release(&parts);
    return confined;
}

/* What macOS adds for each file, under a name much like it. */
static bool is_resource_fork(const char *name)
{
    return starts_with(name, "__MACOSX") || starts_with(basename(name), "._");
}

/* The folders on the way to a path. They count as entries, listed or not. */
static bool make_way(struct unpacking *work, const char *name, char *path)
{
    int error = 0;
    char *slash = path + strlen(work->mount->folder);
    for (unsigned depth = 1; !error && !work->refusal && (slash = strchr(slash + 1, '/'));
         depth++) {
        if (depth > DEEPEST_SEARCH) {
            lose_entry(work, name, "nested too deeply, past the limit of 64 folders");
            return false;
        }
        *slash = '\0';
        if (mkdir(path, 0700) == 0)
            work->refusal = charge(work->budget, slash[1] != '\0', 0);
        else if (errno != EEXIST)
            error = errno;
        *slash = '/';
    }
    if (error)
        fail_to_write(work, name, error);
    return !error && !work->refusal;
}

/* Returns libarchive's last status. Holes stay holes, but are paid for. */
static int copy_data(struct unpacking *work, int descriptor)
{
    const void *block;
    size_t size;
    la_int64_t offset = 0, paid = archive_entry_size(work->reader.entry);
    int status;
    while ((status = archive_read_data_block(work->reader.archive, &block, &size, &offset)) ==
           ARCHIVE_OK) {
        /* A zip may state no size, or a false one. */
        la_int64_t end = (la_int64_t)((uint64_t)offset + size);
        if (end > paid && (work->refusal = charge(work->budget, 0, end - paid)))
            break;
        paid = MAX(paid, end);
        int error =
            lseek(descriptor, offset, SEEK_SET) < 0 ? errno : write_all(descriptor, block, size);
        if (error) {
            work->refusal = no_room(system_error(error));
            break;
        }
        scope_report(size, 0);
    }
    if (status == ARCHIVE_EOF && archive_entry_sparse_count(work->reader.entry) &&
        ftruncate(descriptor, paid) != 0)
        work->refusal = no_room(system_error(errno));
    return status;
}

static bool has_room(const char *folder, uint64_t bytes)
{
    struct statvfs disk;
    return statvfs(folder, &disk) != 0 || !disk.f_blocks || bytes / disk.f_frsize <= disk.f_bavail;
}

static void write_file_entry(struct unpacking *work, const char *name, const char *path)
{
    if (archive_entry_is_encrypted(work->reader.entry)) {
        work->refusal = "it is encrypted; unpack it yourself";
        return;
    }
    if (!has_room(work->mount->folder, (uint64_t)archive_entry_size(work->reader.entry))) {
        work->refusal = no_room(system_error(ENOSPC));
        return;
    }
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor < 0) {
        fail_to_write(work, name, errno);
        return;
    }
    struct cleanup closing;
    cleanup_push(&closing, close_descriptor, &descriptor);
    int status = copy_data(work, descriptor);
    cleanup_pop(&closing);
    if (work->refusal || status == ARCHIVE_EOF) {
        work->files++;
        return;
    }
    /* What comes before a cut is good. Where a zip's entry fails, any byte of it may be wrong. */
    const char *failure = archive_failure(&work->reader);
    if (is_zip(&work->reader) && !strcasestr(failure, "truncated")) {
        unlink(path);
        lose_entry(work, name, failure);
    } else {
        work->files++;
        work->reader.problem = failure;
    }
}

/* The file will be read once more, so it is paid for once more. */
static bool link_file(struct unpacking *work, const char *target, const char *path)
{
    struct stat status;
    if (link(target, path) != 0 || stat(path, &status) != 0)
        return false;
    work->refusal = charge(work->budget, 0, status.st_size);
    return true;
}

/* After all the files: a symbolic link to one of them becomes a hard link. */
static void settle_link(struct unpacking *work, struct symbolic_link symbolic)
{
    char root[PATH_MAX], target[PATH_MAX];
    char *path = path_join(work->mount->folder, symbolic.name);
    if (!make_way(work, symbolic.name, path))
        return;
    const char *way =
        format_text("%.*s/%s", (int)(strrchr(path, '/') - path), path, symbolic.target);
    bool stays_inside = *symbolic.target != '/' && realpath(work->mount->folder, root) &&
                        realpath(way, target) &&
                        starts_with(format_text("%s/", target), format_text("%s/", root));
    if (stays_inside && link_file(work, target, path))
        return;
    if (stays_inside || is_named_as_no_input(symbolic.name))
        tell_of_entry(work, SEVERITY_NOTE, symbolic.name, "left out: a symbolic link");
    else
        lose_entry(
            work, symbolic.name,
            format_text("a symbolic link to %s, which is not in the archive", symbolic.target));
}

/* No symbolic link is ever made, so no path can lead out of the folder. */
static void write_entry(struct unpacking *work, const char *name)
{
    struct archive_entry *entry = work->reader.entry;
    const char *twin = archive_entry_hardlink(entry);
    mode_t type = archive_entry_filetype(entry);
    if (!twin && type != AE_IFREG && type != AE_IFDIR) {
        const char *target = type == AE_IFLNK ? archive_entry_symlink(entry) : NULL;
        if (target)
            array_push(&work->links,
                       (struct symbolic_link){name, format_text("%.*s", PATH_MAX, target)});
        else
            tell_of_entry(work, SEVERITY_NOTE, name, "left out: not a regular file");
        return;
    }
    char *path = format_text("%s/%s%s", work->mount->folder, name, type == AE_IFDIR ? "/" : "");
    if (twin)
        twin = confined_name(work, twin);
    if (!make_way(work, name, path) || type == AE_IFDIR || (twin && same_text(twin, name)))
        return;
    if (unlink(path) == 0)
        tell_of_entry(work, SEVERITY_NOTE, name, "is in the archive again; the later one is read");
    if (!archive_entry_hardlink(entry))
        write_file_entry(work, name, path);
    else if (!twin || !link_file(work, path_join(work->mount->folder, twin), path))
        lose_entry(work, name, "a hard link to a file that is not in the archive");
    memory_release(path);
}

static void take_entry(struct unpacking *work)
{
    const char *given = archive_entry_pathname(work->reader.entry);
    const char *name = given ? confined_name(work, given) : NULL;
    if (!given)
        lose_entry(work, "?", "its name cannot be decoded");
    else if (!name)
        lose_entry(work, format_text("%s", given), "its name leads out of the archive");
    else if (*name && !is_resource_fork(name))
        write_entry(work, work->last_name = name);
}

static void tell_damage(struct unpacking *work)
{
    const struct archive_reader *reader = &work->reader;
    for (enum severity severity = SEVERITY_NOTE; severity < SEVERITY_ERROR; severity++)
        if (work->told[severity] > MOST_ENTRIES_NAMED)
            diagnose_format(work->diagnostics, severity, work->path,
                            "and so on, for %zu more entries",
                            (size_t)work->told[severity] - MOST_ENTRIES_NAMED);
    if (!reader->problem)
        return;
    bool is_cut = !reader->fails_checksum &&
                  (strcasestr(reader->problem, "truncated") || strstr(reader->problem, "missing"));
    array_push(&work->mount->damaged, is_cut ? work->last_name : "");
    diagnose_format(work->diagnostics, SEVERITY_WARNING, work->path,
                    "%s at %s (%s); what follows is missing%s",
                    is_cut ? "cut short" : "cut or corrupt", work->last_name, reader->problem,
                    is_cut ? "" : ", and earlier entries may be wrong");
}

static void take_entries(struct unpacking *work)
{
    struct archive_reader *reader = &work->reader;
    archive_reader_open(reader, work->path);
    work->budget->bytes += is_in_archive(work->path) ? 0 : reader->size * MOST_EXPANSION;
    const struct unpack_budget at_first = *work->budget;
    for (uint64_t index = 0; !work->refusal && next_entry(reader); index++) {
        if (index == (can_skip_entries(reader) ? 0 : FIRST_ENTRIES))
            work->refusal = survey(work->path, at_first);
        if (!work->refusal)
            work->refusal = charge(work->budget, 1, archive_entry_size(reader->entry));
        if (!work->refusal)
            take_entry(work);
    }
    archive_reader_close(reader);
    for (uint32_t i = 0; i < work->links.count && !work->refusal; i++)
        settle_link(work, work->links.at[i]);
    if (!work->refusal && !work->files && reader->problem)
        work->refusal = format_text("it is cut, corrupt or no archive (%s)", reader->problem);
}

bool unpack_archive(const char *path, struct unpack_budget *budget, diagnostic_list *diagnostics)
{
    diagnostic_list of_entries = {0};
    struct unpacking work = {
        .path = path, .budget = budget, .diagnostics = &of_entries, .last_name = ""};
    struct mount unpacked = {0};
    /* It is mounted last: from then on, its path no longer leads to the file. */
    if ((unpacked.folder = make_mount_folder())) {
        work.mount = &unpacked;
        take_entries(&work);
        if (work.refusal) {
            remove_tree(unpacked.folder);
            mkdir(unpacked.folder, 0700);
        } else {
            tell_damage(&work);
        }
        mount_archive(path, unpacked);
    } else {
        work.refusal = no_room(system_error(errno));
    }
    if (work.refusal)
        diagnose_format(diagnostics, SEVERITY_ERROR, path, "not read: %s", work.refusal);
    else
        array_append(diagnostics, &of_entries);
    return !work.refusal;
}
