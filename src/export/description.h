/* What the manifest and `info` say of a capture, as members of the open object. */
#pragma once

#include "io/json_writer.h"
#include "model/profile.h"

void json_description(struct json *json, const struct profile *profile);
