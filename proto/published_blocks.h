// The server's one copy of the published cells and geometry. A block is quantised and encoded when a region that
// holds it is next published, once for everyone. It keeps its last change and, when asked, its whole contents:
// a subscriber that missed more than one change gets the whole.
//
// The copy numbers blocks itself, and finds them by position, because the grid reuses the index of an empty block at
// once. Here an emptied block stays for a while, until subscribers have been told.
#pragma once

#include "proto/block_record.h"
#include "proto/recency.h"

typedef struct {
    Coord from, to; // in blocks, inclusive
    uint32_t hash;  // kept up to date only in a wide region
} Region;

// All zeros is empty.
typedef struct {
    LIST(struct PublishedBlock) blocks;
    IdList of_grid_index; // the block that each index last stood for, or NO_ID
    IdList unused;
    IdMap by_key;
    Recency recency;
    LIST(Region *) wide_regions;
    uint32_t region_count;
    uint32_t forget_at; // the count of blocks at which emptied ones are next looked for
    uint64_t seq;
    uint64_t last_forgetting_seq;
    uint64_t oldest_base; // a delta from before this might miss that a block was emptied
} PublishedBlocks;

// `region` must not move while it is watched. When the last one goes, so does the copy.
void blocks_watch(PublishedBlocks *published, Region *region);
void blocks_unwatch(PublishedBlocks *published, Region *region);

// Once for each `seq` at most, while any region is watched, before any of the functions below.
void blocks_take_changes(PublishedBlocks *published, World *world, IdList changed_gas, uint64_t seq);

// Replaces `found` with the region's blocks that may have changed after `since`: all of them, for 0.
void blocks_find(const PublishedBlocks *published, const Region *region, uint64_t since, IdList *found);

// Does ahead of time the work that a delta needs for this block.
bool block_is_fresh(const PublishedBlocks *published, uint32_t id);
void block_refresh(PublishedBlocks *published, const World *world, uint32_t id);

// Does ahead of time the work that a snapshot needs for this block.
bool block_is_prepared(const PublishedBlocks *published, uint32_t id);
void block_prepare(PublishedBlocks *published, const World *world, uint32_t id);

// Appends the record and the marks that a holder of frame `since` lacks, if any.
void block_append(PublishedBlocks *published, const World *world, uint32_t id, uint64_t since, Text *out, Text *marks);

// Right once each block that was found has been appended.
uint32_t region_hash(const PublishedBlocks *published, const Region *region);
