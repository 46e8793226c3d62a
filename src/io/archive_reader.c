#include "io/archive_reader.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <unistd.h>

#include "io/files.h"

enum { BLOCK_BYTES = 1 << 17, TAR_RECORD_BYTES = 512 };

static const char ZEROS[TAR_RECORD_BYTES];

static void release(void *argument)
{
    struct archive_reader *reader = argument;
    archive_entry_free(reader->entry);
    archive_read_free(reader->archive);
    if (reader->gzip)
        gzclose(reader->gzip);
    else
        close_descriptor(&reader->descriptor);
    if (reader->utf8) {
        uselocale(reader->outer_locale);
        freelocale(reader->utf8);
    }
}

/* libarchive's own gzip filter does not verify the checksum. */
static la_ssize_t read_gzip(struct archive *archive, void *context, const void **block)
{
    struct archive_reader *reader = context;
    int got = gzread(reader->gzip, reader->block, BLOCK_BYTES), error = Z_OK;
    *block = reader->block;
    if (got <= 0)
        gzerror(reader->gzip, &error);
    if (error == Z_OK)
        return got;
    reader->fails_checksum = error == Z_DATA_ERROR;
    archive_set_error(archive, error == Z_MEM_ERROR ? ENOMEM : EILSEQ, "%s",
                      error == Z_BUF_ERROR ? "truncated gzip data" : "corrupt gzip data");
    return ARCHIVE_FATAL;
}

const char *archive_failure(struct archive_reader *reader)
{
    const char *text = archive_error_string(reader->archive);
    if (archive_errno(reader->archive) == ENOMEM || (!text && errno == ENOMEM))
        scope_abandon(OUTCOME_NO_MEMORY);
    if (archive_errno(reader->archive) == EIO)
        scope_note_failed_read();
    return text ? format_text("%.*s", (int)strcspn(text, "\n"), text) : "truncated data";
}

void archive_reader_open(struct archive_reader *reader, const char *path)
{
    *reader = (struct archive_reader){.descriptor = -1};
    cleanup_push(&reader->closing, release, reader);
    if ((reader->descriptor = open_regular(path, &reader->size)) < 0) {
        reader->problem = file_problem(errno);
        return;
    }
    /* libarchive gives names in the thread's locale, and none where that lacks their letters. */
    if ((reader->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL)) ||
        (reader->utf8 = newlocale(LC_CTYPE_MASK, "en_US.UTF-8", NULL))) /* CentOS 7 has only this */
        reader->outer_locale = uselocale(reader->utf8);
    struct archive *archive = reader->archive = archive_read_new();
    /* Left to itself, libarchive makes the entry and the callbacks' data without checking. */
    if (!archive || !(reader->entry = archive_entry_new2(archive)) ||
        archive_read_set_callback_data(archive, NULL) != ARCHIVE_OK ||
        archive_read_support_format_tar(archive) != ARCHIVE_OK)
        scope_abandon(OUTCOME_NO_MEMORY);
    char start[TAR_RECORD_BYTES] = {0};
    if (read_at(reader->descriptor, start, sizeof start, 0) < 0) {
        reader->problem = file_problem(errno);
        return;
    }
    /* Reading on to the end also verifies the last checksum. But any sparse file would then be
     * read whole, as a run of empty tars. */
    if (memcmp(start, ZEROS, sizeof start) != 0)
        archive_read_set_format_option(archive, "tar", "read_concatenated_archives", "1");
    int status;
    if (memcmp(start, "\x1f\x8b", 2) == 0) {
        reader->block = memory_resize(NULL, BLOCK_BYTES, 1);
        if (!(reader->gzip = gzdopen(reader->descriptor, "rb")))
            scope_abandon(OUTCOME_NO_MEMORY);
        status = archive_read_open(archive, reader, NULL, read_gzip, NULL);
    } else {
        if (archive_read_support_format_zip(archive) != ARCHIVE_OK)
            scope_abandon(OUTCOME_NO_MEMORY);
        archive_read_support_filter_xz(archive);
        archive_read_support_filter_zstd(archive);
        archive_read_support_filter_bzip2(archive);
        status = archive_read_open_fd(archive, reader->descriptor, BLOCK_BYTES);
    }
    if (status < ARCHIVE_WARN)
        reader->problem = archive_failure(reader);
}

void archive_reader_close(struct archive_reader *reader)
{
    cleanup_pop(&reader->closing);
    memory_release(reader->block);
}

bool is_zip(const struct archive_reader *reader)
{
    return (archive_format(reader->archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP;
}

bool can_skip_entries(const struct archive_reader *reader)
{
    return !reader->gzip && archive_filter_count(reader->archive) == 1;
}

/* libarchive does not miss the end of a file that was cut between two entries. */
static bool lacks_its_end(const struct archive_reader *reader)
{
    enum { ZIP_END_BYTES = 22 + UINT16_MAX }; /* with the longest comment */
    if (!can_skip_entries(reader))
        return false;
    size_t size = MIN(reader->size, is_zip(reader) ? ZIP_END_BYTES : sizeof ZEROS);
    char *end = memory_zeroed(size, 1);
    read_at(reader->descriptor, end, size, reader->size - size);
    bool lacks = is_zip(reader) ? !memmem(end, size, "PK\5\6", 4) : memcmp(end, ZEROS, size) != 0;
    memory_release(end);
    return lacks;
}

bool next_entry(struct archive_reader *reader)
{
    scope_report(0, 0);
    if (reader->problem)
        return false;
    int status = archive_read_next_header2(reader->archive, reader->entry);
    if (status == ARCHIVE_EOF && lacks_its_end(reader))
        reader->problem = "its end is missing";
    else if (status != ARCHIVE_EOF && status != ARCHIVE_OK && status != ARCHIVE_WARN)
        reader->problem = archive_failure(reader);
    return status == ARCHIVE_OK || status == ARCHIVE_WARN;
}
