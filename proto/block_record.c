// A block's cells are rows of whole numbers, one row for each channel (pressure, temperature, a species' share) and one
// number for each of the 64 slots. A record carries the differences between two such tables, row by row, as the
// bit-packed runs of runs.h. docs/protocol.md specifies the bytes.
//
// A block's sum, which goes into the frame's hash, is each number times a fixed odd weight for its row and slot.
#include "proto/block_record.h"

#include "proto/frame_hash.h"
#include "proto/widest.h"

#include <assert.h>

enum { FIRST_GEOMETRY_ROW = CHANNEL_COUNT, PRESENCE_ROW = FIRST_GEOMETRY_ROW + COLUMN_COUNT, ROW_COUNT };

#define SHARE_CHANNELS (UINT32_MAX << CHANNEL_SHARES)

static const int32_t zeros[BLOCK_CELLS];

// Never written once the program runs.
static uint32_t weights[ROW_COUNT][BLOCK_CELLS], weight_of_all_present;

__attribute__((constructor)) static void work_out_weights(void) {
    for (uint32_t row = 0; row < ROW_COUNT; row++)
        for (uint32_t slot = 0; slot < BLOCK_CELLS; slot++)
            weights[row][slot] = hash_mix(BLOCK_CELLS * row + slot + 1) | 1;
    for (uint32_t slot = 0; slot < BLOCK_CELLS; slot++) weight_of_all_present += weights[PRESENCE_ROW][slot];
}

static unsigned count_of(uint64_t mask) { return (unsigned)__builtin_popcountll(mask); }

static void gather(int32_t *packed, const int32_t row[BLOCK_CELLS], uint64_t slots) {
    if (slots == UINT64_MAX)
        memcpy(packed, row, sizeof zeros);
    else
        FOR_EACH_BIT (slot, slots) *packed++ = row[slot];
}

// The other slots get 0.
static void scatter(int32_t row[BLOCK_CELLS], const int32_t *packed, uint64_t slots) {
    memcpy(row, slots == UINT64_MAX ? packed : zeros, sizeof zeros);
    if (slots != UINT64_MAX)
        FOR_EACH_BIT (slot, slots) row[slot] = *packed++;
}

static inline uint32_t wide_channels(const CellRows *rows) {
    uint32_t wide = 0;
    FOR_EACH_BIT (channel, rows->channels & ~SHARE_CHANNELS) {
        int32_t bits = 0;
        for (int slot = 0; slot < BLOCK_CELLS; slot++) bits |= rows->codes[channel][slot];
        wide |= (uint32_t)(bits > UINT16_MAX) << channel;
    }
    return wide;
}

static inline void pack_half(uint16_t *restrict half, const int32_t *restrict row, uint64_t slots, unsigned shift) {
    if (slots == UINT64_MAX)
        for (int slot = 0; slot < BLOCK_CELLS; slot++) half[slot] = (uint16_t)(row[slot] >> shift);
    else
        FOR_EACH_BIT (slot, slots) *half++ = (uint16_t)(row[slot] >> shift);
}

static inline void unpack_half(int32_t *restrict row, const uint16_t *restrict half, uint64_t slots, unsigned shift) {
    if (slots == UINT64_MAX)
        for (int slot = 0; slot < BLOCK_CELLS; slot++) row[slot] |= half[slot] << shift;
    else
        FOR_EACH_BIT (slot, slots) row[slot] |= *half++ << shift;
}

WIDEST_VECTORS(held_cells_pack, (HeldCells * held, const CellRows *rows), (held, rows)) {
    held->wide = wide_channels(rows);
    const unsigned cells = count_of(rows->present), wanted = cells * (count_of(rows->channels) + count_of(held->wide));
    if (wanted > held->capacity || wanted < held->capacity / 2) {
        free(held->halves);
        held->halves = wanted ? reallocate(NULL, wanted, sizeof *held->halves) : NULL;
        held->capacity = wanted;
    }
    held->present = rows->present;
    held->channels = wanted ? rows->channels : 0;
    size_t at = 0;
    FOR_EACH_BIT (channel, held->channels) {
        pack_half(held->halves + cells * at++, rows->codes[channel], rows->present, 0);
        if (held->wide >> channel & 1) pack_half(held->halves + cells * at++, rows->codes[channel], rows->present, 16);
    }
}

WIDEST_VECTORS(held_cells_unpack, (const HeldCells *held, CellRows *rows), (held, rows)) {
    const unsigned cells = count_of(held->present);
    rows->present = held->present;
    rows->channels = held->channels;
    size_t at = 0;
    FOR_EACH_BIT (channel, held->channels) {
        memset(rows->codes[channel], 0, sizeof zeros);
        unpack_half(rows->codes[channel], held->halves + cells * at++, held->present, 0);
        if (held->wide >> channel & 1)
            unpack_half(rows->codes[channel], held->halves + cells * at++, held->present, 16);
    }
}

bool held_cell(const HeldCells *held, unsigned slot, PublishedCell *cell) {
    if (!(held->present >> slot & 1)) return false;
    int32_t codes[CHANNEL_COUNT] = {0};
    const size_t cells = count_of(held->present), nth = count_of(held->present & ((1ULL << slot) - 1));
    size_t at = 0;
    FOR_EACH_BIT (channel, held->channels) {
        codes[channel] = held->halves[cells * at++ + nth];
        if (held->wide >> channel & 1) codes[channel] |= held->halves[cells * at++ + nth] << 16;
    }
    published_cell(codes, cell);
    return true;
}

static uint32_t row_sum(uint64_t row, const int32_t numbers[BLOCK_CELLS]) {
    uint32_t sum = 0;
    for (int slot = 0; slot < BLOCK_CELLS; slot++) sum += (uint32_t)numbers[slot] * weights[row][slot];
    return sum;
}

WIDEST_VECTORS(sum_cell_rows, (const CellRows *rows, uint32_t *sum), (rows, sum)) {
    uint32_t total = rows->present == UINT64_MAX ? weight_of_all_present : 0;
    if (rows->present != UINT64_MAX)
        FOR_EACH_BIT (slot, rows->present) total += weights[PRESENCE_ROW][slot];
    FOR_EACH_BIT (channel, rows->channels) total += row_sum(channel, rows->codes[channel]);
    *sum = total;
}

uint32_t geometry_rows_sum(const GeometryRows *rows) {
    uint32_t sum = 0;
    for (unsigned column = 0; column < COLUMN_COUNT; column++)
        sum += row_sum(FIRST_GEOMETRY_ROW + column, rows->columns[column]);
    return sum;
}

uint8_t *write_geometry(uint8_t *out, const GeometryRows *rows) {
    for (int column = 0; column < COLUMN_COUNT; column++) write_run(&out, rows->columns[column], BLOCK_CELLS);
    return out;
}

void read_geometry(ByteReader *reader, GeometryRows *rows) {
    for (int column = 0; column < COLUMN_COUNT; column++) read_run(reader, rows->columns[column], BLOCK_CELLS);
}

static const int32_t *row_of(const CellRows *rows, uint64_t channel) {
    return rows && rows->channels >> channel & 1 ? rows->codes[channel] : zeros;
}

static void subtract(int32_t *restrict difference, const int32_t *restrict after, const int32_t *restrict before) {
    for (int slot = 0; slot < BLOCK_CELLS; slot++) difference[slot] = after[slot] - before[slot];
}

// After minus before, for the cells of `slots` side by side.
typedef struct {
    int32_t packed[CHANNEL_COUNT][BLOCK_CELLS];
    uint32_t channels; // those in which that is not all zeros
    unsigned count;
} Differences;

static void find_differences(const CellRows *before, const CellRows *after, uint64_t slots, Differences *found) {
    found->count = count_of(slots);
    found->channels = 0;
    int32_t difference[BLOCK_CELLS];
    FOR_EACH_BIT (channel, slots ? after->channels | (before ? before->channels : 0) : 0) {
        subtract(difference, row_of(after, channel), row_of(before, channel));
        gather(found->packed[channel], difference, slots);
        if (memcmp(found->packed[channel], zeros, found->count * sizeof *zeros) != 0) found->channels |= 1U << channel;
    }
}

static uint8_t *write_differences(uint8_t *out, const Differences *found) {
    out = write_whole(out, found->channels);
    FOR_EACH_BIT (channel, found->channels) write_run(&out, found->packed[channel], found->count);
    return out;
}

// A cell's shares add up to one, so their differences add up to zero, unless it has filled or emptied. One channel can
// then be left out and worked out from the others. Returns the one that changed most, or 0 if none can be left out.
static unsigned find_balance(const Differences *found) {
    int32_t sums[BLOCK_CELLS] = {0}, most = 0;
    unsigned balance = 0;
    FOR_EACH_BIT (channel, found->channels & SHARE_CHANNELS) {
        int32_t moved = 0;
        for (unsigned i = 0; i < found->count; i++) {
            sums[i] += found->packed[channel][i];
            moved += abs(found->packed[channel][i]);
        }
        if (moved <= most) continue;
        most = moved;
        balance = (unsigned)channel;
    }
    return balance && !memcmp(sums, zeros, sizeof zeros) ? balance : 0;
}

// New cells have runs of their own, because their values are far larger than the changes of the others.
uint8_t *write_cells(uint8_t *out, const CellRows *before, const CellRows *after, uint8_t *flags) {
    const uint64_t was_present = before ? before->present : 0;
    if (!before) *flags |= RECORD_FORGET;
    if (after->present != was_present) {
        *flags |= RECORD_PRESENT;
        out = write_bitmap(out, after->present, BLOCK_CELLS);
    }
    Differences found;
    find_differences(before, after, after->present & was_present, &found);
    const unsigned balance = find_balance(&found);
    if (balance) {
        assert(balance >= CHANNEL_SHARES && balance < CHANNEL_COUNT);
        *flags |= RECORD_BALANCE;
        *out++ = (uint8_t)balance;
        found.channels &= ~(1U << balance);
    }
    if (found.channels) {
        *flags |= RECORD_KEPT;
        out = write_differences(out, &found);
    }
    find_differences(NULL, after, after->present & ~was_present, &found);
    if (!found.channels) return out;
    *flags |= RECORD_NEW;
    return write_differences(out, &found);
}

static uint32_t add_row(int32_t *restrict row, const int32_t *restrict added) {
    uint32_t bits = 0;
    for (int slot = 0; slot < BLOCK_CELLS; slot++) {
        row[slot] = (int32_t)((uint32_t)row[slot] + (uint32_t)added[slot]);
        bits |= (uint32_t)row[slot];
    }
    return bits;
}

static void add_difference(ByteReader *reader, CellRows *rows, uint64_t channel,
                           const int32_t difference[BLOCK_CELLS]) {
    if (!(rows->channels >> channel & 1)) memset(rows->codes[channel], 0, sizeof zeros);
    const uint32_t bits = add_row(rows->codes[channel], difference);
    reader_require(reader, bits <= (channel < CHANNEL_SHARES ? MAX_CODE : UINT16_MAX), NUMBER_OUT_OF_RANGE);
    rows->channels = (rows->channels & ~(1U << channel)) | (uint32_t)(bits != 0) << channel;
}

static void read_differences(ByteReader *reader, CellRows *rows, uint64_t slots, unsigned balance) {
    int32_t packed[BLOCK_CELLS], difference[BLOCK_CELLS], others[BLOCK_CELLS] = {0};
    FOR_EACH_BIT (channel, take_whole(reader, UINT32_MAX)) {
        read_run(reader, packed, count_of(slots));
        scatter(difference, packed, slots);
        add_difference(reader, rows, channel, difference);
        if (balance && channel >= CHANNEL_SHARES) add_row(others, difference);
    }
    if (!balance || reader->problem) return;
    subtract(difference, zeros, others);
    add_difference(reader, rows, balance, difference);
}

void read_cells(ByteReader *reader, uint8_t flags, CellRows *rows) {
    if (flags & RECORD_FORGET) {
        rows->present = 0;
        rows->channels = 0;
    }
    const uint64_t was_present = rows->present;
    if (flags & RECORD_PRESENT) rows->present = read_bitmap(reader, BLOCK_CELLS);
    FOR_EACH_BIT (slot, was_present & ~rows->present) {
        FOR_EACH_BIT (channel, rows->channels) rows->codes[channel][slot] = 0;
    }
    const unsigned balance = flags & RECORD_BALANCE ? take_byte(reader) : 0;
    reader_require(reader, balance < CHANNEL_COUNT, NUMBER_OUT_OF_RANGE);
    if (flags & RECORD_KEPT) read_differences(reader, rows, rows->present & was_present, balance);
    if (flags & RECORD_NEW) read_differences(reader, rows, rows->present & ~was_present, 0);
}
