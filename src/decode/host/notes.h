/* Shared by the decoders of what a thread reports about the call that it is in. */
#pragma once

#include "decode/decoder.h"

static inline void add_note(struct decoding *decoding, struct note_list *list,
                            const struct report_head *head, uint32_t subject, const void *detail,
                            size_t size)
{
    struct host_note note = {.thread = head->thread, .call = NO_INDEX, .subject = subject};
    if (!host_instant(decoding, head->tick, &note.time))
        return;
    note.detail = intern(&list->details, detail, size);
    array_push(&list->notes, note);
}
