#include "base/scope.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Precedes every allocation. Two pointers keep malloc's alignment. */
struct block {
    struct block *previous, *next;
};

struct scope {
    pthread_mutex_t lock;
    struct block blocks;
    unsigned threads;
    struct progress *progress;
    atomic_bool failed_read;
    void *attachment;
    void (*release_attachment)(void *); /* NULL if it is inherited */
};

struct frame {
    struct scope *scope;
    struct cleanup *cleanups;
    struct frame *outer;
    jmp_buf exit;
};

static _Thread_local struct frame *frame;

struct scope *scope_create(unsigned threads, struct progress *progress)
{
    struct scope *scope = malloc(sizeof *scope);
    if (!scope)
        return NULL;
    pthread_mutex_init(&scope->lock, NULL);
    scope->blocks = (struct block){&scope->blocks, &scope->blocks};
    scope->threads = threads ? threads : 1;
    scope->progress = progress;
    scope->attachment = scope_attachment();
    scope->release_attachment = NULL;
    atomic_init(&scope->failed_read, false);
    return scope;
}

void scope_destroy(struct scope *scope)
{
    if (!scope)
        return;
    if (scope->release_attachment)
        scope->release_attachment(scope->attachment);
    for (struct block *block = scope->blocks.next, *next; block != &scope->blocks; block = next) {
        next = block->next;
        free(block);
    }
    pthread_mutex_destroy(&scope->lock);
    free(scope);
}

enum outcome scope_run(struct scope *scope, void (*work)(void *), void *argument)
{
    struct frame here = {.scope = scope, .outer = frame};
    enum outcome outcome;
    frame = &here;
    switch (setjmp(here.exit)) {
    case OUTCOME_DONE:
        work(argument);
        outcome = OUTCOME_DONE;
        break;
    case OUTCOME_CANCELLED:
        outcome = OUTCOME_CANCELLED;
        break;
    default:
        outcome = OUTCOME_NO_MEMORY;
    }
    frame = here.outer;
    return outcome;
}

const char *outcome_text(enum outcome outcome)
{
    return outcome == OUTCOME_CANCELLED ? "interrupted" : "out of memory";
}

struct scope *scope_current(void)
{
    return frame->scope;
}

unsigned scope_threads(void)
{
    return frame->scope->threads;
}

void scope_set_threads(unsigned threads)
{
    frame->scope->threads = threads;
}

_Noreturn void scope_abandon(enum outcome why)
{
    while (frame->cleanups)
        cleanup_pop(frame->cleanups);
    longjmp(frame->exit, (int)why);
}

void scope_report(size_t bytes_read, size_t bytes_written)
{
    struct progress *progress = frame->scope->progress;
    if (!progress)
        return;
    progress->bytes_read += bytes_read;
    progress->bytes_written += bytes_written;
    if (progress->cancelled)
        scope_abandon(OUTCOME_CANCELLED);
}

void scope_note_failed_read(void)
{
    frame->scope->failed_read = true;
}

bool scope_has_failed_read(void)
{
    return frame->scope->failed_read;
}

void scope_attach(void *attachment, void (*release)(void *))
{
    frame->scope->attachment = attachment;
    frame->scope->release_attachment = release;
}

void *scope_attachment(void)
{
    return frame ? frame->scope->attachment : NULL;
}

void cleanup_push(struct cleanup *cleanup, void (*run)(void *), void *argument)
{
    *cleanup = (struct cleanup){run, argument, frame->cleanups};
    frame->cleanups = cleanup;
}

void cleanup_pop(struct cleanup *cleanup)
{
    frame->cleanups = cleanup->outer;
    cleanup->run(cleanup->argument);
}

static void *adopt(struct block *block)
{
    struct scope *scope = frame->scope;
    pthread_mutex_lock(&scope->lock);
    *block = (struct block){&scope->blocks, scope->blocks.next};
    block->next->previous = block;
    scope->blocks.next = block;
    pthread_mutex_unlock(&scope->lock);
    return block + 1;
}

static struct block *disown(void *memory)
{
    struct block *block = (struct block *)memory - 1;
    pthread_mutex_lock(&frame->scope->lock);
    block->previous->next = block->next;
    block->next->previous = block->previous;
    pthread_mutex_unlock(&frame->scope->lock);
    return block;
}

void scope_absorb(struct scope *inner)
{
    for (struct block *block = inner->blocks.next, *next; block != &inner->blocks; block = next) {
        next = block->next;
        adopt(block);
    }
    inner->blocks = (struct block){&inner->blocks, &inner->blocks};
    if (inner->failed_read)
        scope_note_failed_read();
}

static void destroy_inner(void *scope)
{
    scope_destroy(scope);
}

struct scope *scope_begin(unsigned threads, struct cleanup *destruction)
{
    struct scope *scope = scope_create(threads, frame->scope->progress);
    if (!scope)
        scope_abandon(OUTCOME_NO_MEMORY);
    cleanup_push(destruction, destroy_inner, scope);
    return scope;
}

void scope_run_or_abandon(struct scope *scope, void (*work)(void *), void *argument)
{
    enum outcome outcome = scope_run(scope, work, argument);
    if (outcome != OUTCOME_DONE)
        scope_abandon(outcome);
}

static size_t block_bytes(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        scope_abandon(OUTCOME_NO_MEMORY);
    return bytes + sizeof(struct block);
}

void *memory_zeroed(size_t count, size_t size)
{
    struct block *block = calloc(1, block_bytes(count, size));
    if (!block)
        scope_abandon(OUTCOME_NO_MEMORY);
    return adopt(block);
}

void *memory_resize(void *memory, size_t count, size_t size)
{
    size_t bytes = block_bytes(count, size);
    struct block *old = memory ? disown(memory) : NULL;
    struct block *block = realloc(old, bytes);
    if (block)
        return adopt(block);
    if (old)
        adopt(old);
    scope_abandon(OUTCOME_NO_MEMORY);
}

void *memory_copy(const void *items, size_t count, size_t size)
{
    return memcpy(memory_resize(NULL, count, size), items, count * size);
}

void memory_release(void *memory)
{
    if (memory)
        free(disown(memory));
}

char *format_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = memory_zeroed(size, 1);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}
