#include "export/document_files.h"

#include <errno.h>
#include <unistd.h>

#include "io/files.h"
#include "io/gzip.h"

void seal_piece(struct piece *piece, struct buffer *spare, bool gzip)
{
    piece->plain = (struct fingerprint){0};
    fingerprint_add(&piece->plain, piece->bytes.at, piece->bytes.size);
    piece->stored = piece->plain;
    if (!gzip)
        return;
    spare->size = 0;
    put_deflated(spare, piece->bytes.at, piece->bytes.size);
    piece->bytes.size = 0;
    put_bytes(&piece->bytes, buffer_text(spare), spare->size);
    piece->stored = (struct fingerprint){0};
    fingerprint_add(&piece->stored, spare->at, spare->size);
}

static const char *file_name(const struct document *document, bool sliced, unsigned slice)
{
    return format_text("%s%s%s%s", document->stem, sliced ? format_text("_slice_%u", slice) : "",
                       document->suffix, document->gzip ? ".gz" : "");
}

static void fail(struct document_files *files, int error)
{
    staging_fail(files->staging, files->staged->name, system_error(error));
    files->failed = true;
}

static void write_bytes(struct document_files *files, const struct buffer *bytes)
{
    int error = files->failed ? 0 : write_all(files->descriptor, bytes->at, bytes->size);
    if (error)
        fail(files, error);
    scope_report(0, bytes->size);
}

/* Releases the buffer. */
static void write_framing(struct document_files *files, struct buffer *bytes)
{
    fingerprint_add(&files->staged->print, bytes->at, bytes->size);
    write_bytes(files, bytes);
    buffer_release(bytes);
}

static void append(struct document_files *files, const struct piece *piece)
{
    fingerprint_join(&files->plain, piece->plain);
    fingerprint_join(&files->staged->print, piece->stored);
    files->staged->rows += piece->rows;
    write_bytes(files, &piece->bytes);
}

static void append_text(struct document_files *files, const char *text)
{
    struct buffer spare = {0};
    struct piece piece = {0};
    put_text(&piece.bytes, text);
    seal_piece(&piece, &spare, files->document->gzip);
    append(files, &piece);
    buffer_release(&spare);
    buffer_release(&piece.bytes);
}

/* False after a failure. */
static bool open_file(struct document_files *files)
{
    const struct document *document = files->document;
    if (files->staged || files->failed)
        return !files->failed;
    files->plain = (struct fingerprint){0};
    files->has_items = false;
    files->staged =
        staging_create(files->staging, file_name(document, files->slice > 0, files->slice),
                       document->kind, (int)document->order, &files->descriptor);
    if (!files->staged) {
        files->failed = true;
        return false;
    }
    if (document->gzip) {
        struct buffer header = {0};
        put_gzip_header(&header);
        write_framing(files, &header);
    }
    append_text(files, document->head);
    return true;
}

static void close_file(struct document_files *files)
{
    append_text(files, files->document->tail);
    if (files->document->gzip) {
        struct buffer trailer = {0};
        put_gzip_trailer(&trailer, files->plain);
        write_framing(files, &trailer);
    }
    int closed = close(files->descriptor);
    files->descriptor = -1;
    if (closed != 0) /* a network file system reports a full disk here */
        fail(files, errno);
    files->staged = NULL;
}

static bool is_full(const struct document_files *files, const struct piece *piece)
{
    const struct document *document = files->document;
    return files->has_items &&
           ((document->slice_rows && files->staged->rows + piece->rows > document->slice_rows) ||
            (document->slice_bytes &&
             files->plain.bytes + piece->plain.bytes + strlen(document->tail) >
                 document->slice_bytes));
}

void write_piece(struct document_files *files, const struct piece *piece)
{
    if (!piece->plain.bytes || !open_file(files))
        return;
    if (is_full(files, piece)) {
        files->staged->name = file_name(files->document, true, files->slice++);
        close_file(files);
        if (!open_file(files))
            return;
    }
    files->has_items = true;
    append(files, piece);
}

void end_document(struct document_files *files)
{
    if (open_file(files))
        close_file(files);
}
