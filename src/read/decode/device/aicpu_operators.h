/* The records in aicpu.data about operators and the data queue. */
#pragma once

#include "read/decode/decoder.h"

void read_aicpu_operator(struct decoding *decoding, struct cursor in);
void read_preprocessing(struct decoding *decoding, struct cursor in, instant time);
void read_queue_wait(struct decoding *decoding, struct cursor in, uint64_t tick);
