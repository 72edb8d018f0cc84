// A replica's `blocks`, and their way into its World.
#pragma once

#include "proto/block_record.h"
#include "proto/marks.h"

// All zeros is empty.
typedef struct {
    LIST(struct HeldBlock) blocks;
    IdMap by_key;
    IdList unmirrored;
    uint64_t cell_count;
    uint32_t hash;
    uint32_t drop_at; // the count of blocks at which empty ones are next dropped
} ReplicaBlocks;

void replica_blocks_free(ReplicaBlocks *held); // and leaves it empty

// False if the records are malformed, or hold more than a world can.
bool replica_apply_blocks(ReplicaBlocks *held, const uint8_t *records, size_t size);
bool replica_apply_marks(ReplicaBlocks *held, const uint8_t *records, size_t size);

const Marks *replica_marks(const ReplicaBlocks *held, Coord at); // of its block; NULL for none
bool replica_cell(const ReplicaBlocks *held, Coord at, PublishedCell *cell);

// Writes into `world` the blocks that have changed since the last call.
void replica_blocks_mirror(ReplicaBlocks *held, World *world);
