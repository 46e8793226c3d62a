/* Compares the vendor's exports that lie beside raw data with what we make of that data. */
#pragma once

#include "model/answer.h"
#include "pipeline/inputs.h"

/* NULL if there is no capture, which has then been told. */
struct answer *answer_verify(struct inputs *inputs);
