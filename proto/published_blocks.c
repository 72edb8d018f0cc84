#include "proto/published_blocks.h"

#include "proto/frame_hash.h"
#include "proto/marks.h"

#include <assert.h>

// Up to this many blocks, a region's hash is summed when it is needed, so that small regions cost nothing between.
enum { NARROW_REGION_BLOCKS = 64 };
enum { FEWEST_BLOCKS_BETWEEN_FORGETTING = 4096 };

typedef struct {
    uint8_t *bytes;
    uint16_t size, capacity;
    uint8_t flags; // of a record; for cells, 0 means that nothing is encoded
} Encoded;
_Static_assert(CELLS_MAX_BYTES <= UINT16_MAX, "a block's encoding must fit");

typedef struct PublishedBlock {
    HeldCells cells;
    Encoded geometry, whole, change;
    Encoded marks;                               // its `flags` are 0 while the block has neither fire nor ice
    uint64_t geometry_seq, cells_seq, marks_seq; // at which each last changed
    uint64_t previous_cells_seq;                 // `change` turns the cells of this `seq` into those of `cells_seq`
    uint32_t geometry_sum, cells_sum, term;
    Coord origin;
    bool geometry_is_stale, cells_are_stale, is_unused;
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

static Coord position_of(const PublishedBlocks *published, uint32_t id) {
    const Coord origin = published->blocks.items[id].origin;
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
static uint32_t region_block(const PublishedBlocks *published, const Region *region, uint64_t nth) {
    const uint64_t width = (uint64_t)(region->to.x - region->from.x) + 1;
    const uint64_t height = (uint64_t)(region->to.y - region->from.y) + 1;
    const Coord origin = {(region->from.x + (int32_t)(nth % width)) * BLOCK_SIDE,
                          (region->from.y + (int32_t)(nth / width % height)) * BLOCK_SIDE,
                          (region->from.z + (int32_t)(nth / width / height)) * BLOCK_SIDE};
    return id_map_get(&published->by_key, block_key(origin));
}

void blocks_find(const PublishedBlocks *published, const Region *region, uint64_t since, IdList *found) {
    const uint64_t size = region_size(region);
    uint64_t walked = 0;
    found->count = 0;
    FOR_EACH_SINCE(id, &published->recency, since) {
        if (++walked > size) break;
        if (region_holds(region, position_of(published, id))) list_push(found, id);
    }
    if (walked <= size) return;
    // More blocks have changed than the region has, so it is quicker to look at the region's own.
    found->count = 0;
    for (uint64_t nth = 0; nth < size; nth++) {
        const uint32_t id = region_block(published, region, nth);
        if (id != NO_ID && published->recency.links.items[id].seq > since) list_push(found, id);
    }
}

uint32_t region_hash(const PublishedBlocks *published, const Region *region) {
    const uint64_t size = region_size(region);
    if (size > NARROW_REGION_BLOCKS) return region->hash;
    uint32_t hash = 0;
    for (uint64_t nth = 0; nth < size; nth++) {
        const uint32_t id = region_block(published, region, nth);
        if (id != NO_ID) hash += published->blocks.items[id].term;
    }
    return hash;
}

void blocks_watch(PublishedBlocks *published, Region *region) {
    published->region_count++;
    if (region_size(region) <= NARROW_REGION_BLOCKS) return;
    IdList found = {0};
    blocks_find(published, region, 0, &found);
    region->hash = 0;
    for (uint32_t i = 0; i < found.count; i++) region->hash += published->blocks.items[found.items[i]].term;
    list_free(&found);
    list_push(&published->wide_regions, region);
}

static void block_free(PublishedBlock *block) {
    free(block->cells.halves);
    free(block->geometry.bytes);
    free(block->whole.bytes);
    free(block->change.bytes);
    free(block->marks.bytes);
    *block = (PublishedBlock){.is_unused = true};
}

void blocks_unwatch(PublishedBlocks *published, Region *region) {
    for (uint32_t i = 0; region_size(region) > NARROW_REGION_BLOCKS && i < published->wide_regions.count; i++)
        if (published->wide_regions.items[i] == region)
            published->wide_regions.items[i] = published->wide_regions.items[--published->wide_regions.count];
    assert(published->region_count > 0);
    published->region_count--;
    if (published->region_count) return;
    for (uint32_t i = 0; i < published->blocks.count; i++) block_free(&published->blocks.items[i]);
    list_free(&published->blocks);
    list_free(&published->of_grid_index);
    list_free(&published->unused);
    id_map_free(&published->by_key);
    list_free(&published->recency.links);
    list_free(&published->wide_regions);
    *published = (PublishedBlocks){0};
}

// The world's block at the same position, or NULL.
static const Block *source_of(const World *world, const PublishedBlock *block) {
    const Place first = grid_find(&world->grid, block->origin);
    return first == NO_ID ? NULL : place_block(&world->grid, first);
}

static void refresh_geometry(PublishedBlock *block, const World *world, const Block *source, uint64_t seq) {
    static const GeometryRows empty;
    GeometryRows rows;
    if (source)
        quantise_geometry(world->types, source, &rows);
    else
        rows = empty;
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
    after.present = 0;
    after.channels = 0;
    if (source) quantise_cells(world, source, &after);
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

static void refresh_marks(PublishedBlock *block, const World *world, const Block *source, uint64_t seq) {
    Marks marks;
    marks_of_block(world, source, &marks);
    const bool has_any = marks.burning || marks.icy;
    if (!has_any && !block->marks.flags) return;
    uint8_t bytes[MARKS_MAX_BYTES];
    const uint8_t *end = write_marks(bytes, &marks);
    if (block->marks.size == end - bytes && !memcmp(block->marks.bytes, bytes, block->marks.size)) return;
    encoded_set(&block->marks, bytes, end, has_any);
    block->marks_seq = seq;
}

static PublishedBlock *refreshed(PublishedBlocks *published, const World *world, uint32_t id) {
    PublishedBlock *block = &published->blocks.items[id];
    if (!block->geometry_is_stale && !block->cells_are_stale) return block;
    const Block *source = source_of(world, block);
    if (block->geometry_is_stale) refresh_geometry(block, world, source, published->seq);
    if (block->cells_are_stale) refresh_cells(block, world, source, published->seq);
    if (block->cells_are_stale) refresh_marks(block, world, source, published->seq);
    block->geometry_is_stale = false;
    block->cells_are_stale = false;

    const Coord at = position_of(published, id);
    const uint32_t gain = block_term(at.x, at.y, at.z, block->geometry_sum + block->cells_sum) - block->term;
    block->term += gain;
    for (uint32_t i = 0; gain && i < published->wide_regions.count; i++)
        if (region_holds(published->wide_regions.items[i], at)) published->wide_regions.items[i]->hash += gain;
    return block;
}

static uint32_t find_or_add(PublishedBlocks *published, Coord origin) {
    uint32_t id = id_map_get(&published->by_key, block_key(origin));
    if (id != NO_ID) return id;
    if (!published->unused.count) {
        list_push(&published->unused, published->blocks.count);
        list_push(&published->blocks, (PublishedBlock){0});
    }
    published->unused.count--;
    id = published->unused.items[published->unused.count];
    published->blocks.items[id] = (PublishedBlock){.origin = origin};
    id_map_put(&published->by_key, block_key(origin), id);
    return id;
}

static void mark_stale(PublishedBlocks *published, uint32_t id, bool geometry, bool cells) {
    published->blocks.items[id].geometry_is_stale |= geometry;
    published->blocks.items[id].cells_are_stale |= cells;
    recency_touch(&published->recency, id, published->seq);
}

// The change may be to the block that had this index before, or to the one that has it now.
static void take_change(PublishedBlocks *published, const World *world, uint32_t index, ChangeKind kind) {
    const Block *source = world->grid.blocks.items[index];
    uint32_t *id = &published->of_grid_index.items[index];
    if (*id != NO_ID && !published->blocks.items[*id].is_unused) {
        const bool is_same = coord_equal(published->blocks.items[*id].origin, source->origin);
        mark_stale(published, *id, !is_same || kind == CHANGED_GEOMETRY, !is_same || kind == CHANGED_GAS);
        if (is_same) return;
    }
    *id = block_is_empty(source) ? NO_ID : find_or_add(published, source->origin);
    if (*id != NO_ID) mark_stale(published, *id, true, true);
}

// Frees the blocks that were already empty at the previous call. Those emptied since are kept, so only a subscriber
// that is far behind has to start again with a snapshot.
static void forget_emptied_blocks(PublishedBlocks *published, const World *world) {
    for (uint32_t id = 0; id < published->blocks.count; id++) {
        PublishedBlock *block = &published->blocks.items[id];
        const uint64_t changed_seq = published->recency.links.items[id].seq;
        if (block->is_unused || changed_seq >= published->last_forgetting_seq) continue;
        const Block *source = source_of(world, block);
        if (source && !block_is_empty(source)) continue;
        const bool was_published = block->geometry_seq || block->cells_seq || block->marks_seq;
        if (was_published && changed_seq > published->oldest_base) published->oldest_base = changed_seq;
        refreshed(published, world, id); // takes it out of the regions' hashes
        assert(!block->term);
        id_map_remove(&published->by_key, block_key(block->origin));
        block_free(block);
        list_push(&published->unused, id);
    }
    published->last_forgetting_seq = published->seq;
    published->forget_at = published->by_key.count + FEWEST_BLOCKS_BETWEEN_FORGETTING + published->blocks.count / 4;
}

void blocks_take_changes(PublishedBlocks *published, World *world, IdList changed_gas, uint64_t seq) {
    published->seq = seq;
    list_reserve(&published->blocks, world->grid.blocks.count);
    for (uint32_t index = published->of_grid_index.count; index < world->grid.blocks.count; index++) {
        list_push(&published->of_grid_index, NO_ID);
        take_change(published, world, index, CHANGED_GEOMETRY);
    }
    for (uint32_t i = 0; i < changed_gas.count; i++) take_change(published, world, changed_gas.items[i], CHANGED_GAS);
    const IdList changed_geometry = world_take_changes(world, READER_PUBLISHER, CHANGED_GEOMETRY);
    for (uint32_t i = 0; i < changed_geometry.count; i++)
        take_change(published, world, changed_geometry.items[i], CHANGED_GEOMETRY);
    if (published->by_key.count >= published->forget_at) forget_emptied_blocks(published, world);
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

bool block_is_fresh(const PublishedBlocks *published, uint32_t id) {
    const PublishedBlock *block = &published->blocks.items[id];
    return !block->geometry_is_stale && !block->cells_are_stale;
}

void block_refresh(PublishedBlocks *published, const World *world, uint32_t id) { refreshed(published, world, id); }

bool block_is_prepared(const PublishedBlocks *published, uint32_t id) {
    const PublishedBlock *block = &published->blocks.items[id];
    return block_is_fresh(published, id) && (block->whole.flags || !block->cells.present);
}

void block_prepare(PublishedBlocks *published, const World *world, uint32_t id) {
    PublishedBlock *block = refreshed(published, world, id);
    if (block->cells.present) whole_cells(block);
}

static void append_position(Text *out, Coord at) {
    uint8_t bytes[RECORD_HEAD_MAX_BYTES];
    const uint8_t *end = write_signed(write_signed(write_signed(bytes, at.x), at.y), at.z);
    text_append(out, (const char *)bytes, (size_t)(end - bytes));
}

void block_append(PublishedBlocks *published, const World *world, uint32_t id, uint64_t since, Text *out, Text *marks) {
    static const Encoded nothing;
    PublishedBlock *block = refreshed(published, world, id);
    if (block->marks_seq > since && (since || block->marks.flags)) {
        append_position(marks, position_of(published, id));
        text_append(marks, (const char *)block->marks.bytes, block->marks.size);
    }
    const Encoded *geometry = block->geometry_seq > since ? &block->geometry : &nothing, *cells = &nothing;
    if (block->cells_seq > since && (since || block->cells.present))
        cells = block->change.flags && block->previous_cells_seq <= since ? &block->change : whole_cells(block);
    if (!geometry->flags && !cells->flags) return;

    const char flags = (char)(geometry->flags | cells->flags);
    append_position(out, position_of(published, id));
    text_append(out, &flags, 1);
    text_append(out, (const char *)geometry->bytes, geometry->size);
    text_append(out, (const char *)cells->bytes, cells->size);
}
