/* The visible parts of a sheet's cells, one after another, until it is known where in the atlas
 * they go. They are compact unless there are too many colours. Any thread may call. */
#pragma once

#include "types/image/indexer.h"

/* Zero is none. */
struct stock {
    struct indexer indexer;
    struct buffer rgba; /* replaces the indexer when that gives up */
    size_t length, capacity;
    struct pool *scratch;
};

/* `capacity` is the most pixels that may be added. */
void stock_begin(struct stock *stock, size_t capacity, struct pool *scratch);

/* Adds the rows of `area`, which then start at what was the stock's `length`. */
bool stock_add(struct stock *stock, const struct pixels *from, struct rectangle area,
               struct error *error);

/* Makes a bitmap of the stock's form whose pixels are all zero. */
bool stock_make_bitmap(const struct stock *stock, struct bitmap *bitmap, int width, int height,
                       struct error *error);

/* Copies the rows that start at `start` to `area` of such a bitmap. */
void stock_place(const struct stock *stock, size_t start, struct bitmap *bitmap,
                 struct rectangle area);

void stock_clear(struct stock *stock);
