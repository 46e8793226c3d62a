/* Shared by the decoders of what a thread reports about the call that it is in. */
#pragma once

#include "read/decode/decoder.h"

static inline void add_note(struct decoding *decoding, struct note_list *list,
                            const struct report_head *head, uint32_t subject, const void *detail,
                            size_t size)
{
    instant time;
    if (host_instant(decoding, head->tick, &time))
        array_push(&list->notes,
                   (struct host_note){.time = time,
                                      .thread = head->thread,
                                      .subject = subject,
                                      .detail = intern(&list->details, detail, size)});
}

static inline void read_tensor_details(struct cursor *in, struct tensor_detail *tensors,
                                       size_t count)
{
    for (struct tensor_detail *tensor = tensors; tensor < tensors + count; tensor++) {
        tensor->is_output = read_u32(in);
        tensor->format = read_u32(in);
        tensor->type = read_u32(in);
        for (size_t i = 0; i < TENSOR_DIMENSIONS; i++)
            tensor->shape[i] = read_u32(in);
    }
}
