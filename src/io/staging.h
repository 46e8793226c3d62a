/* Output files that appear whole or not at all: each is written under a hidden name, and all take
 * their final names together once every one is complete. */
#pragma once

#include <pthread.h>

#include "base/diagnostics.h"
#include "base/names.h"
#include "io/fingerprint.h"

struct staged_file {
    const char *name;                 /* relative to the staging's root */
    const char *temporary, *replaced; /* hidden names of it and of the file before it, or NULL */
    bool is_new;
    const char *kind;
    uint64_t rows;
    struct fingerprint print; /* for its writer to keep */
    int order;                /* lower ones appear first */
};

/* A file that has its place in the aside folder, while the commit may still fail. */
struct aside_file {
    const char *from, *to;
};

/* Threads may create files in one staging at the same time. */
struct staging {
    const char *root;
    int lock_descriptor;
    pthread_mutex_t mutex;
    ARRAY(struct staged_file *) files;
    struct cleanup cleanup;
    const char *failed_path; /* the first failure */
    const char *failure;
    const char *advice; /* ends the message about it */
    const char *temporary_folder;
    name_list leaving; /* paths that the commit removes */
    const char *aside_parent, *aside_folder;
    ARRAY(struct aside_file) aside;
};

/* Creates root/folder, which holds the temporary files, and waits for any other process that is
 * writing there. Whatever it returns, staging_close must follow. */
bool staging_open(struct staging *staging, const char *root, const char *folder);
/* An empty file and its descriptor, which the caller closes; NULL on failure. */
struct staged_file *staging_create(struct staging *staging, const char *name, const char *kind,
                                   int order, int *descriptor);
void staging_fail(struct staging *staging, const char *name, const char *cause);
bool staging_failed(struct staging *staging);
/* Puts the files in the order in which they will appear. */
void staging_sort(struct staging *staging);
/* Forgets the files of that kind. */
void staging_withdraw(struct staging *staging, const char *kind);
/* Has the commit remove a file, unless a staged one replaces it. */
void staging_remove(struct staging *staging, const char *name);
/* Moves files below the root to root/.set-aside/N, a new folder, unless the commit fails. Call
 * once. */
void staging_set_aside(struct staging *staging, const name_list *names);
/* If a file cannot take its name, those before it give theirs back. */
bool staging_commit(struct staging *staging);
/* Removes what was not committed, and reports the failure if there was one. */
void staging_close(struct staging *staging, diagnostic_list *diagnostics);
