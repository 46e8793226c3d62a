/* Which calls a thread was inside at a given time. */
#pragma once

#include "base/discard.h"
#include "model/profile.h"

/* Indices of calls, or NO_INDEX. */
struct enclosing {
    uint32_t innermost, model, node, outer_node, communication;
};

struct open_call {
    instant end;
    struct enclosing enclosing;
};

typedef ARRAY(struct open_call) call_stack;

/* One pass over the calls. Start with the first two members set. */
struct nesting {
    const struct profile *profile;
    bool includes_start; /* a record made in the nanosecond in which a call starts is inside it */
    uint32_t next_call;
    ARRAY(call_stack) stacks;
    struct map stack_of_thread;
    uint32_t last_thread, last_stack;
};

/* Times must not decrease from one question to the next, until which the answer lasts. */
const struct enclosing *enclosing_calls(struct nesting *nesting, uint32_t thread, instant time);
/* No later answer has a node or communication call before this one. */
uint32_t earliest_open_call(const struct nesting *nesting, instant time);

/* Notes by the call that they are about, for look-up in roughly the order of the calls. */
struct note_index {
    const struct note_list *list;
    uint32_t hint;
    struct used_bytes used;
};

struct note_range {
    const struct host_note *first, *end;
};

/* A list whose notes are about calls of one level. */
struct notes_to_index {
    struct note_index *index;
    struct note_list *list;
    enum level level;
    uint32_t done;
};

/* Gives each note to the innermost call of its level, and sorts by call, subject and time. */
void index_notes(const struct profile *profile, const struct records *records,
                 struct notes_to_index *lists, size_t count);
struct note_range notes_of_call(struct note_index *index, uint32_t call);
/* Gives back the memory of notes about earlier calls, which must not be asked for again. */
void discard_notes_before(struct note_index *index, uint32_t call);
struct note_range notes_about(struct note_range range, uint32_t subject);

static inline bool has_notes(struct note_range range)
{
    return range.first != range.end;
}

static inline const void *note_detail(const struct note_index *index, const struct host_note *note)
{
    return interned(&index->list->details, note->detail);
}
