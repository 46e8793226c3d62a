/* A private folder in $TMPDIR, for files that last no longer than a command. */
#pragma once

struct scratch {
    const char *path; /* NULL until it is made */
    int lock_descriptor;
};

/* $TMPDIR, or /tmp. */
const char *scratch_parent(void);
/* 0 or an errno value. Also removes the folders of runs that were killed. */
int scratch_create(struct scratch *scratch);
/* These two need no scope. */
void scratch_remove(struct scratch *scratch);
void remove_tree(const char *path);
