/* Text files as editors save them, into UTF-8. Any thread may call. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* Replaces `bytes` with UTF-8 that has no byte order mark, and `\n` between lines. Bytes that are
 * no form of Unicode are read in the `declared` encoding, or in Windows-1252 if that is NULL. The
 * latter is a guess, and sets `remark`, unless that is NULL. */
bool encoding_to_utf8(struct buffer *bytes, const char *declared, const char *name,
                      struct error *remark, struct error *error);

/* The line, from 1, that `offset` is on. */
size_t line_at(const uint8_t *text, size_t offset);
