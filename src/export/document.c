#include "export/document.h"

#include <errno.h>
#include <unistd.h>

#include "base/parallel.h"
#include "io/files.h"
#include "io/gzip.h"

/* Small enough to stay in a core's cache until it is written, and a divisor of a million. */
enum { CHUNK_ITEMS = 500 };

struct chunk {
    const struct document *document;
    const struct section *section; /* NULL for the one that ends a document */
    size_t first, end;
};

/* The file being written. Only the thread whose turn it is touches it. */
struct open_file {
    struct staged_file *staged;
    int descriptor;
    unsigned slice;
    uint64_t plain_bytes;
    bool has_items;
    struct fingerprint totals;
};

struct writing {
    struct staging *staging;
    ARRAY(struct chunk) chunks;
    atomic_uint next_chunk, turn;
    atomic_bool stopped;
    pthread_mutex_t lock;
    pthread_cond_t turn_changed;
    struct open_file file;
    void (*beside)(void *context);
    void *context;
};

static const char *file_name(const struct document *document, bool sliced, unsigned slice)
{
    return format_text("%s%s%s%s", document->stem, sliced ? format_text("_slice_%u", slice) : "",
                       document->suffix, document->gzip ? ".gz" : "");
}

static void write_bytes(struct writing *writing, const struct buffer *bytes)
{
    struct open_file *file = &writing->file;
    int error = writing->stopped ? 0 : write_all(file->descriptor, bytes->at, bytes->size);
    fingerprint_add(&file->staged->print, bytes->at, bytes->size);
    if (error) {
        staging_fail(writing->staging, file->staged->name, system_error(error));
        writing->stopped = true;
    }
    scope_report(0, bytes->size);
}

/* `piece` is the same bytes compressed, or NULL. */
static void append(struct writing *writing, const struct buffer *plain,
                   const struct gzip_piece *piece)
{
    writing->file.plain_bytes += plain->size;
    if (piece)
        gzip_count(&writing->file.totals, piece);
    write_bytes(writing, piece ? &piece->packed : plain);
}

static void append_text(struct writing *writing, const char *text, bool gzip)
{
    struct buffer plain = {0};
    struct gzip_piece piece = {0};
    put_text(&plain, text);
    if (gzip)
        gzip_compress(&piece, &plain);
    append(writing, &plain, gzip ? &piece : NULL);
    buffer_release(&plain);
    buffer_release(&piece.packed);
}

static void begin_file(struct writing *writing, const struct document *document, unsigned slice)
{
    struct open_file *file = &writing->file;
    *file = (struct open_file){.descriptor = -1, .slice = slice};
    file->staged = staging_create(writing->staging, file_name(document, slice > 0, slice),
                                  document->kind, (int)document->order, &file->descriptor);
    if (!file->staged) {
        writing->stopped = true;
        return;
    }
    if (document->gzip) {
        struct buffer header = {0};
        put_gzip_header(&header);
        write_bytes(writing, &header);
    }
    append_text(writing, document->head, document->gzip);
}

static void end_file(struct writing *writing, const struct document *document)
{
    struct open_file *file = &writing->file;
    append_text(writing, document->tail, document->gzip);
    if (document->gzip) {
        struct buffer trailer = {0};
        put_gzip_trailer(&trailer, &file->totals);
        write_bytes(writing, &trailer);
    }
    int closed = close(file->descriptor);
    file->descriptor = -1;
    if (closed != 0) /* a network file system reports a full disk here */
        staging_fail(writing->staging, file->staged->name, system_error(errno));
    file->staged = NULL;
}

static bool is_full(const struct open_file *file, const struct document *document, uint32_t rows,
                    size_t bytes)
{
    return file->has_items &&
           ((document->slice_rows && file->staged->rows + rows > document->slice_rows) ||
            (document->slice_bytes &&
             file->plain_bytes + bytes + strlen(document->tail) > document->slice_bytes));
}

static void write_chunk(struct writing *writing, const struct chunk *chunk, uint32_t rows,
                        const struct buffer *plain, const struct gzip_piece *piece)
{
    const struct document *document = chunk->document;
    struct open_file *file = &writing->file;
    if (!file->staged) {
        begin_file(writing, document, 0);
    } else if (plain->size && is_full(file, document, rows, plain->size)) {
        file->staged->name = file_name(document, true, file->slice);
        end_file(writing, document);
        begin_file(writing, document, file->slice + 1);
    }
    if (!file->staged)
        return;
    if (!chunk->section) {
        end_file(writing, document);
    } else if (plain->size) {
        file->staged->rows += rows;
        file->has_items = true;
        append(writing, plain, document->gzip ? piece : NULL);
    }
}

static void pass_turn(struct writing *writing)
{
    pthread_mutex_lock(&writing->lock);
    writing->turn++;
    pthread_cond_broadcast(&writing->turn_changed);
    pthread_mutex_unlock(&writing->lock);
}

static void await_turn(struct writing *writing, uint32_t index)
{
    pthread_mutex_lock(&writing->lock);
    while (writing->turn != index && !writing->stopped)
        pthread_cond_wait(&writing->turn_changed, &writing->lock);
    pthread_mutex_unlock(&writing->lock);
}

struct worker {
    struct writing *writing;
    bool finished;
};

/* A worker that is abandoned never takes its turn, so the others must not wait for it. */
static void release_waiters(void *argument)
{
    const struct worker *worker = argument;
    pthread_mutex_lock(&worker->writing->lock);
    if (!worker->finished)
        worker->writing->stopped = true;
    pthread_cond_broadcast(&worker->writing->turn_changed);
    pthread_mutex_unlock(&worker->writing->lock);
}

static void work(void *context, size_t number)
{
    struct writing *writing = context;
    struct worker worker = {writing, false};
    struct buffer plain = {0};
    struct gzip_piece piece = {0};
    struct cleanup leaving;
    cleanup_push(&leaving, release_waiters, &worker);
    if (number == 0 && writing->beside)
        writing->beside(writing->context);
    for (uint32_t index; (index = writing->next_chunk++) < writing->chunks.count;) {
        const struct chunk *chunk = &writing->chunks.at[index];
        const struct section *section = chunk->section;
        plain.size = 0;
        uint32_t rows =
            section ? section->render(section->context, &plain, chunk->first, chunk->end) : 0;
        if (chunk->document->gzip && plain.size)
            gzip_compress(&piece, &plain);
        await_turn(writing, index);
        if (writing->stopped)
            break;
        write_chunk(writing, chunk, rows, &plain, &piece);
        pass_turn(writing);
    }
    worker.finished = true;
    cleanup_pop(&leaving);
    buffer_release(&plain);
    buffer_release(&piece.packed);
}

void write_documents(struct staging *staging, const document_list *documents,
                     void (*beside)(void *context), void *context)
{
    enum { CHUNKS_A_THREAD = 4 }; /* fewer do not pay for starting it */
    struct writing writing = {.staging = staging,
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .turn_changed = PTHREAD_COND_INITIALIZER,
                              .file.descriptor = -1,
                              .beside = beside,
                              .context = context};
    array_each (document, documents) {
        array_each (section, &document->sections)
            for (size_t first = 0; first < section->count; first += CHUNK_ITEMS)
                array_push(&writing.chunks,
                           (struct chunk){document, section, first,
                                          MIN(first + CHUNK_ITEMS, section->count)});
        array_push(&writing.chunks, (struct chunk){.document = document});
    }
    struct cleanup closing;
    cleanup_push(&closing, close_descriptor, &writing.file.descriptor);
    parallel_for(
        MIN(scope_threads(), writing.chunks.count / CHUNKS_A_THREAD + 1 + (beside != NULL)), work,
        &writing);
    cleanup_pop(&closing);
    array_release(&writing.chunks);
}
