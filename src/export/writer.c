/* Any thread formats the next chunk of a document. One that finds the document's file free then
 * writes all the pieces that are ready, so nobody waits for a turn, and files grow side by side. */
#include "export/writer.h"

#include "base/parallel.h"
#include "export/document_files.h"
#include "io/files.h"

enum {
    CHUNK_ITEMS = 500,   /* few enough to stay in a core's cache, and a divisor of a million */
    CHUNKS_A_THREAD = 4, /* fewer do not pay for starting it */
    /* A file takes one write at a time. More threads than keep it busy only hold memory. */
    MOST_THREADS = 16,
    MOST_THREADS_WITH_GZIP = 48,
};

struct chunk {
    const struct section *section; /* NULL for the one that ends a document */
    size_t first;
    struct piece *piece; /* once it is formatted */
};

struct queue {
    struct document_files files;
    ARRAY(struct chunk) chunks;
    uint32_t taken, written;
    bool has_writer;
};

/* The lock guards all of it, but for the files of a queue, which are its writer's. */
struct writing {
    ARRAY(struct queue) queues;
    size_t chunks_left;
    uint32_t lead;               /* how far a document's formatting may be ahead of its file */
    ARRAY(struct piece *) spare; /* it never grows */
    bool stopped;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    void (*beside)(void *context);
    void *context;
};

/* With the lock held. NULL once there is no more to format. */
static struct queue *await_work(struct writing *writing)
{
    while (writing->chunks_left && !writing->stopped) {
        array_each (queue, &writing->queues)
            if (writing->spare.count && queue->taken < queue->chunks.count &&
                queue->taken - queue->written < writing->lead)
                return queue;
        pthread_cond_wait(&writing->changed, &writing->lock);
    }
    return NULL;
}

static void format_chunk(const struct queue *queue, const struct chunk *chunk,
                         struct buffer *packed, struct piece *piece)
{
    const struct section *section = chunk->section;
    if (!section)
        return;
    piece->bytes.size = 0;
    piece->rows = section->render(section->context, &piece->bytes, chunk->first,
                                  MIN(chunk->first + CHUNK_ITEMS, section->count));
    seal_piece(piece, packed, queue->files.document->gzip);
    scope_report(0, 0);
}

/* With the lock held, which it gives up while it writes. */
static void write_ready(struct writing *writing, struct queue *queue)
{
    queue->has_writer = true;
    while (!writing->stopped && queue->written < queue->chunks.count &&
           queue->chunks.at[queue->written].piece) {
        const struct chunk *chunk = &queue->chunks.at[queue->written];
        pthread_mutex_unlock(&writing->lock);
        if (chunk->section)
            write_piece(&queue->files, chunk->piece);
        else
            end_document(&queue->files);
        pthread_mutex_lock(&writing->lock);
        writing->stopped |= queue->files.failed;
        writing->spare.at[writing->spare.count++] = chunk->piece;
        queue->written++;
        pthread_cond_signal(&writing->changed);
    }
    queue->has_writer = false;
}

struct worker {
    struct writing *writing;
    bool finished;
};

/* The chunk of a worker that is abandoned never comes, so the others must not wait for it. */
static void release_waiters(void *argument)
{
    const struct worker *worker = argument;
    pthread_mutex_lock(&worker->writing->lock);
    if (!worker->finished)
        worker->writing->stopped = true;
    pthread_cond_broadcast(&worker->writing->changed);
    pthread_mutex_unlock(&worker->writing->lock);
}

static void work(void *context, size_t number)
{
    struct writing *writing = context;
    struct worker worker = {writing, false};
    struct buffer packed = {0};
    struct cleanup leaving;
    cleanup_push(&leaving, release_waiters, &worker);
    if (number == 0 && writing->beside)
        writing->beside(writing->context);
    pthread_mutex_lock(&writing->lock);
    for (struct queue *queue; (queue = await_work(writing));) {
        struct chunk *chunk = &queue->chunks.at[queue->taken++];
        struct piece *piece = writing->spare.at[--writing->spare.count];
        writing->chunks_left--;
        pthread_mutex_unlock(&writing->lock);
        format_chunk(queue, chunk, &packed, piece);
        pthread_mutex_lock(&writing->lock);
        chunk->piece = piece;
        if (!queue->has_writer)
            write_ready(writing, queue);
    }
    pthread_mutex_unlock(&writing->lock);
    worker.finished = true;
    cleanup_pop(&leaving);
    buffer_release(&packed);
}

static void add_queue(struct writing *writing, struct staging *staging,
                      const struct document *document)
{
    struct queue *queue = array_add(
        &writing->queues,
        (struct queue){.files = {.staging = staging, .document = document, .descriptor = -1}});
    array_each (section, &document->sections)
        for (size_t first = 0; first < section->count; first += CHUNK_ITEMS)
            array_push(&queue->chunks, (struct chunk){.section = section, .first = first});
    array_push(&queue->chunks, (struct chunk){0});
    writing->chunks_left += queue->chunks.count;
}

static void close_files(void *argument)
{
    struct writing *writing = argument;
    array_each (queue, &writing->queues)
        close_descriptor(&queue->files.descriptor);
}

void write_documents(struct staging *staging, const document_list *documents,
                     void (*beside)(void *context), void *context)
{
    struct writing writing = {.lock = PTHREAD_MUTEX_INITIALIZER,
                              .changed = PTHREAD_COND_INITIALIZER,
                              .beside = beside,
                              .context = context};
    size_t useful = MOST_THREADS;
    array_each (document, documents) {
        add_queue(&writing, staging, document);
        useful = document->gzip ? MOST_THREADS_WITH_GZIP : useful;
    }
    useful = MIN(useful, writing.chunks_left / CHUNKS_A_THREAD + 1) + (beside != NULL);
    uint32_t threads = (uint32_t)MIN(scope_threads(), useful);
    writing.lead = threads + 2;
    uint32_t piece_count = writing.lead + threads;
    struct piece *pieces = memory_zeroed(piece_count, sizeof *pieces);
    for (uint32_t i = 0; i < piece_count; i++)
        array_push(&writing.spare, &pieces[i]);
    struct cleanup closing;
    cleanup_push(&closing, close_files, &writing);
    parallel_for(threads, work, &writing);
    cleanup_pop(&closing);
    for (uint32_t i = 0; i < piece_count; i++)
        buffer_release(&pieces[i].bytes);
    array_each (queue, &writing.queues)
        array_release(&queue->chunks);
}
