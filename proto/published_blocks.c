#include "proto/published_blocks.h"

#include "proto/frame_hash.h"

#include <assert.h>

// Up to this many blocks, a region's hash is summed when it is needed, so that small regions cost nothing between.
enum { NARROW_REGION_BLOCKS = 64 };

typedef struct {
    uint8_t *bytes;
    uint16_t size, capacity;
    uint8_t flags; // of a record; for cells, 0 means that nothing is encoded
} Encoded;
_Static_assert(CELLS_MAX_BYTES <= UINT16_MAX, "a block's encoding must fit");

typedef struct PublishedBlock {
    HeldCells cells;
    Encoded geometry, whole, change;
    uint64_t geometry_seq, cells_seq; // at which each last changed
    uint64_t previous_cells_seq;      // `change` turns the cells of this `seq` into those of `cells_seq`
    uint32_t geometry_sum, cells_sum, term;
    bool geometry_is_stale, cells_are_stale;
} PublishedBlock;

static void encoded_set(Encoded *encoded, const uint8_t *start, const uint8_t *end, uint8_t flags) {
    assert(end - start <= UINT16_MAX);
    const uint16_t size = (uint16_t)(end - start);
    if (size > encoded->capacity || size < encoded->capacity / 2) {
        encoded->bytes = reallocate(encoded->bytes, size, 1);
        encoded->capacity = size;
    }
    if (size) memcpy(encoded->bytes, start, size);
    encoded->size = size;
    encoded->flags = flags;
}

static Coord position_of(const World *world, uint32_t index) {
    const Coord origin = world->grid.blocks.items[index]->origin;
    return (Coord){origin.x / BLOCK_SIDE, origin.y / BLOCK_SIDE, origin.z / BLOCK_SIDE};
}

static bool region_holds(const Region *region, Coord at) {
    return at.x >= region->from.x && at.x <= region->to.x && at.y >= region->from.y && at.y <= region->to.y &&
           at.z >= region->from.z && at.z <= region->to.z;
}

static uint64_t region_size(const Region *region) {
    return (uint64_t)(region->to.x - region->from.x + 1) * (uint64_t)(region->to.y - region->from.y + 1) *
           (uint64_t)(region->to.z - region->from.z + 1);
}

// The region's `nth` block, or NO_ID if the copy has no such block.
static uint32_t region_block(const PublishedBlocks *published, const World *world, const Region *region, uint64_t nth) {
    const uint64_t width = (uint64_t)(region->to.x - region->from.x) + 1;
    const uint64_t height = (uint64_t)(region->to.y - region->from.y) + 1;
    const Place place =
        grid_find(&world->grid, (Coord){(region->from.x + (int32_t)(nth % width)) * BLOCK_SIDE,
                                        (region->from.y + (int32_t)(nth / width % height)) * BLOCK_SIDE,
                                        (region->from.z + (int32_t)(nth / width / height)) * BLOCK_SIDE});
    return place != NO_ID && place / BLOCK_CELLS < published->blocks.count ? place / BLOCK_CELLS : NO_ID;
}

void blocks_find(const PublishedBlocks *published, const World *world, const Region *region, uint64_t since,
                 IdList *found) {
    const uint64_t size = region_size(region);
    uint64_t walked = 0;
    found->count = 0;
    FOR_EACH_SINCE(index, &published->recency, since) {
        if (++walked > size) break;
        if (region_holds(region, position_of(world, index))) list_push(found, index);
    }
    if (walked <= size) return;
    // More blocks have changed than the region has, so it is quicker to look at the region's own.
    found->count = 0;
    for (uint64_t nth = 0; nth < size; nth++) {
        const uint32_t index = region_block(published, world, region, nth);
        if (index != NO_ID && published->recency.links.items[index].seq > since) list_push(found, index);
    }
}

uint32_t region_hash(const PublishedBlocks *published, const World *world, const Region *region) {
    const uint64_t size = region_size(region);
    if (size > NARROW_REGION_BLOCKS) return region->hash;
    uint32_t hash = 0;
    for (uint64_t nth = 0; nth < size; nth++) {
        const uint32_t index = region_block(published, world, region, nth);
        if (index != NO_ID) hash += published->blocks.items[index].term;
    }
    return hash;
}

void blocks_watch(PublishedBlocks *published, const World *world, Region *region) {
    published->region_count++;
    if (region_size(region) <= NARROW_REGION_BLOCKS) return;
    IdList found = {0};
    blocks_find(published, world, region, 0, &found);
    region->hash = 0;
    for (uint32_t i = 0; i < found.count; i++) region->hash += published->blocks.items[found.items[i]].term;
    list_free(&found);
    list_push(&published->wide_regions, region);
}

void blocks_unwatch(PublishedBlocks *published, Region *region) {
    for (uint32_t i = 0; region_size(region) > NARROW_REGION_BLOCKS && i < published->wide_regions.count; i++)
        if (published->wide_regions.items[i] == region)
            published->wide_regions.items[i] = published->wide_regions.items[--published->wide_regions.count];
    assert(published->region_count > 0);
    published->region_count--;
    if (published->region_count) return;
    for (uint32_t i = 0; i < published->blocks.count; i++) {
        PublishedBlock *block = &published->blocks.items[i];
        free(block->cells.halves);
        free(block->geometry.bytes);
        free(block->whole.bytes);
        free(block->change.bytes);
    }
    list_free(&published->blocks);
    list_free(&published->recency.links);
    list_free(&published->wide_regions);
}

void blocks_take_changes(PublishedBlocks *published, World *world, IdList changed_gas, uint64_t seq) {
    published->seq = seq;
    list_reserve(&published->blocks, world->grid.blocks.count);
    while (published->blocks.count < world->grid.blocks.count) {
        recency_touch(&published->recency, published->blocks.count, seq);
        list_push(&published->blocks, (PublishedBlock){.geometry_is_stale = true, .cells_are_stale = true});
    }
    for (uint32_t i = 0; i < changed_gas.count; i++) {
        published->blocks.items[changed_gas.items[i]].cells_are_stale = true;
        recency_touch(&published->recency, changed_gas.items[i], seq);
    }
    const IdList changed_geometry = world_take_changes(world, READER_PUBLISHER, CHANGED_GEOMETRY);
    for (uint32_t i = 0; i < changed_geometry.count; i++) {
        published->blocks.items[changed_geometry.items[i]].geometry_is_stale = true;
        recency_touch(&published->recency, changed_geometry.items[i], seq);
    }
}

static void refresh_geometry(PublishedBlock *block, const World *world, uint32_t index, uint64_t seq) {
    static const GeometryRows empty;
    GeometryRows rows;
    quantise_geometry(world->types, world->grid.blocks.items[index], &rows);
    if (!block->geometry_seq && !memcmp(&rows, &empty, sizeof rows)) return;
    uint8_t bytes[GEOMETRY_MAX_BYTES];
    const uint8_t *end = write_geometry(bytes, &rows);
    if (block->geometry.size == end - bytes && !memcmp(block->geometry.bytes, bytes, block->geometry.size)) return;
    encoded_set(&block->geometry, bytes, end, RECORD_GEOMETRY);
    block->geometry_sum = geometry_rows_sum(&rows);
    block->geometry_seq = seq;
}

static void refresh_cells(PublishedBlock *block, const World *world, const Block *source, uint64_t seq) {
    CellRows before, after;
    quantise_cells(world, source, &after);
    held_cells_unpack(&block->cells, &before);
    uint8_t bytes[CELLS_MAX_BYTES], flags = 0;
    const uint8_t *end = write_cells(bytes, &before, &after, &flags);
    if (!flags) return;
    if (before.present) {
        encoded_set(&block->change, bytes, end, flags);
        free(block->whole.bytes);
        block->whole = (Encoded){0};
    } else {
        encoded_set(&block->whole, bytes, end, flags | RECORD_FORGET);
        block->change.flags = 0;
    }
    held_cells_pack(&block->cells, &after);
    sum_cell_rows(&after, &block->cells_sum);
    block->previous_cells_seq = block->cells_seq;
    block->cells_seq = seq;
}

static PublishedBlock *refreshed(PublishedBlocks *published, const World *world, uint32_t index) {
    PublishedBlock *block = &published->blocks.items[index];
    if (!block->geometry_is_stale && !block->cells_are_stale) return block;
    if (block->geometry_is_stale) refresh_geometry(block, world, index, published->seq);
    if (block->cells_are_stale) refresh_cells(block, world, world->grid.blocks.items[index], published->seq);
    block->geometry_is_stale = block->cells_are_stale = false;

    const Coord at = position_of(world, index);
    const uint32_t gain = block_term(at.x, at.y, at.z, block->geometry_sum + block->cells_sum) - block->term;
    block->term += gain;
    for (uint32_t i = 0; gain && i < published->wide_regions.count; i++)
        if (region_holds(published->wide_regions.items[i], at)) published->wide_regions.items[i]->hash += gain;
    return block;
}

static const Encoded *whole_cells(PublishedBlock *block) {
    if (block->whole.flags) return &block->whole;
    CellRows rows;
    held_cells_unpack(&block->cells, &rows);
    uint8_t bytes[CELLS_MAX_BYTES], flags = 0;
    const uint8_t *end = write_cells(bytes, NULL, &rows, &flags);
    encoded_set(&block->whole, bytes, end, flags);
    return &block->whole;
}

bool block_is_fresh(const PublishedBlocks *published, uint32_t index) {
    const PublishedBlock *block = &published->blocks.items[index];
    return !block->geometry_is_stale && !block->cells_are_stale;
}

void block_refresh(PublishedBlocks *published, const World *world, uint32_t index) {
    refreshed(published, world, index);
}

bool block_is_prepared(const PublishedBlocks *published, uint32_t index) {
    const PublishedBlock *block = &published->blocks.items[index];
    return block_is_fresh(published, index) && (block->whole.flags || !block->cells.present);
}

void block_prepare(PublishedBlocks *published, const World *world, uint32_t index) {
    PublishedBlock *block = refreshed(published, world, index);
    if (block->cells.present) whole_cells(block);
}

void block_append(PublishedBlocks *published, const World *world, uint32_t index, uint64_t since, Text *out) {
    static const Encoded nothing;
    PublishedBlock *block = refreshed(published, world, index);
    const Encoded *geometry = block->geometry_seq > since ? &block->geometry : &nothing, *cells = &nothing;
    if (block->cells_seq > since && (since || block->cells.present))
        cells = block->change.flags && block->previous_cells_seq <= since ? &block->change : whole_cells(block);
    if (!geometry->flags && !cells->flags) return;

    const Coord at = position_of(world, index);
    uint8_t head[RECORD_HEAD_MAX_BYTES];
    uint8_t *end = write_signed(write_signed(write_signed(head, at.x), at.y), at.z);
    *end++ = geometry->flags | cells->flags;
    text_append(out, (const char *)head, (size_t)(end - head));
    text_append(out, (const char *)geometry->bytes, geometry->size);
    text_append(out, (const char *)cells->bytes, cells->size);
}
