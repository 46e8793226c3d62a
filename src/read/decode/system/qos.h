/* What qos.data shares with the QoS samples of the STARS scheduler. */
#pragma once

#include "read/decode/decoder.h"

/* Keeps a sample for each stream that sample.json names. `rates` has only their values. */
void keep_qos_rates(struct decoding *decoding, instant time, int64_t die, struct cursor rates);
