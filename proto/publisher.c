// `seq` numbers the states of the world that subscribers have been shown. The publisher keeps one copy of all that is
// published (published_entries.h and published_blocks.h), in which each item remembers the `seq` that last changed it.
// A delta from any recent `seq`, its base, is then whatever has changed since.
//
// Subscribers who ask for the same cells share a Stream, which caches the frames of the present `seq`: one snapshot,
// and a delta for each of a few bases. All is done on demand, in publisher_deliver.
//
// A frame that would take over a millisecond or so is prepared first: publisher_prepare brings the copy up to date a
// slice at a time, and building the frame afterwards is mostly copying.
#include "proto/publisher.h"

#include "proto/frame_writer.h"
#include "proto/published_blocks.h"

#include <assert.h>
#include <string.h>
#include <xxhash.h>

enum {
    PART_BYTES = 256 << 10,
    UNSHARED_ENTRY_BYTES = 64 << 10, // past this, the entries of a snapshot have parts that every stream shares
    SNAPSHOT_NOTICES = 20,
    CACHED_BASES = 8, // subscribers of one stream hold different frames when `every` differs, or one has just joined
    // Each is about a millisecond's work.
    SLICE_BLOCKS = 256,
    SLICE_TARGETS = 512,
    SLICE_PAGES = 8,
};

typedef LIST(Frame *) FrameList;

typedef struct {
    Coord from, to;
    uint32_t cells, index;
} StreamKey;

typedef struct Stream {
    StreamKey key;
    Region region;
    uint32_t slot, subscriber_count;
    // For the present `seq` only.
    FrameList snapshot;
    size_t snapshot_bytes;
    uint64_t delta_bases[CACHED_BASES];
    Frame *deltas[CACHED_BASES];
    uint32_t deltas_made;
    // Work ahead of a snapshot.
    IdList unprepared;
    int64_t targets_to_read;
    uint32_t prepared_pages;
    enum { SNAPSHOT_UNASKED, SNAPSHOT_PREPARING, SNAPSHOT_PREPARED } progress;
} Stream;

struct Publisher {
    World *world;
    Moment moment;
    uint64_t seq;
    uint64_t taken_seq;      // the last for which the world's changes were taken
    uint64_t everyone_seq;   // the last that was due to every subscriber, whatever its `every`
    uint64_t pace_seq;       // the last at which the pause or the rate changed
    uint64_t tick;           // as of taken_seq
    uint64_t last_notice_id; // as of taken_seq
    PublishedEntries entries;
    PublishedBlocks blocks;
    LIST(Stream *) streams, preparing;
    bool prepares_oldest; // alternates with the newest, among those that are preparing
    IdMap stream_by_key;
    // For the present `seq` only.
    FrameList entry_parts[2]; // without the index, and with it
    uint64_t change_bases[CACHED_BASES];
    PackedEntries changes[CACHED_BASES];
    uint32_t changes_made;
    // Work ahead of a delta.
    bool is_preparing_delta;
    uint64_t next_sliced_tick; // only one delta of each tick is sliced, so that commands cannot keep ticks held
    IdList stale_blocks;
    int64_t stale_targets;
    // Working space.
    IdList found;
    Text records, marks;
};

static void release_frames(FrameList *frames) {
    for (uint32_t i = 0; i < frames->count; i++) frame_release(frames->items[i]);
    list_free(frames);
}

static uint32_t cached_count(uint32_t made) { return made < CACHED_BASES ? made : CACHED_BASES; }

static void stream_drop_frames(Stream *stream) {
    release_frames(&stream->snapshot);
    for (uint32_t i = 0; i < cached_count(stream->deltas_made); i++) frame_release(stream->deltas[i]);
    stream->deltas_made = 0;
}

static void next_seq(Publisher *publisher) {
    if (publisher->taken_seq != publisher->seq) return; // nobody has seen this one
    publisher->seq++;
    publisher->changes_made = 0;
    for (uint32_t i = 0; i < publisher->streams.count; i++) stream_drop_frames(publisher->streams.items[i]);
    for (size_t i = 0; i < COUNT_OF(publisher->entry_parts); i++) release_frames(&publisher->entry_parts[i]);
}

Publisher *publisher_create(World *world) {
    Publisher *publisher = allocate_zeroed(1, sizeof *publisher);
    publisher->world = world;
    publisher->seq = 1;
    return publisher;
}

Publisher *publisher_create_after(const Publisher *old, World *world) {
    Publisher *publisher = publisher_create(world);
    publisher->seq = old->seq + 1;
    return publisher;
}

void publisher_destroy(Publisher *publisher) {
    if (!publisher) return;
    next_seq(publisher);
    for (int i = 0; i < CACHED_BASES; i++) packed_entries_free(&publisher->changes[i]);
    entries_free(&publisher->entries);
    list_free(&publisher->streams);
    list_free(&publisher->preparing);
    id_map_free(&publisher->stream_by_key);
    list_free(&publisher->stale_blocks);
    list_free(&publisher->found);
    list_free(&publisher->records);
    list_free(&publisher->marks);
    free(publisher);
}

void publisher_advance(Publisher *publisher, Moment moment) {
    next_seq(publisher);
    if (moment.for_everyone) publisher->everyone_seq = publisher->seq;
    if (moment.paused != publisher->moment.paused || moment.rate_hz != publisher->moment.rate_hz)
        publisher->pace_seq = publisher->seq;
    publisher->moment = moment;
}

static void take_changes(Publisher *publisher) {
    if (publisher->taken_seq == publisher->seq) return;
    World *world = publisher->world;
    publisher->taken_seq = publisher->seq;
    publisher->tick = world->tick;
    publisher->last_notice_id = world->notices.last_id;
    IdList gas = {0};
    if (publisher->blocks.region_count || publisher->entries.stale.watches_cells)
        gas = world_take_changes(world, READER_PUBLISHER, CHANGED_GAS);
    if (publisher->blocks.region_count) blocks_take_changes(&publisher->blocks, world, gas, publisher->seq);
    entries_take_changes(&publisher->entries, world, gas, publisher->seq);
}

static uint64_t key_hash(const StreamKey *key) { return XXH3_64bits(key, sizeof *key); }

static Stream *stream_for(Publisher *publisher, const StreamKey *key) {
    const uint32_t slot = id_map_get(&publisher->stream_by_key, key_hash(key));
    if (slot != NO_ID && !memcmp(&publisher->streams.items[slot]->key, key, sizeof *key))
        return publisher->streams.items[slot];

    // Starting a copy reads the world again, which must not change a frame that someone already holds.
    const bool starts_index = key->index && !publisher->entries.keeps_index;
    if (starts_index || (key->cells && !publisher->blocks.region_count)) next_seq(publisher);
    if (starts_index) entries_keep_index(&publisher->entries);

    Stream *stream = allocate_zeroed(1, sizeof *stream);
    *stream = (Stream){.key = *key, .region = {key->from, key->to, 0}, .slot = publisher->streams.count};
    if (key->cells) blocks_watch(&publisher->blocks, &stream->region);
    id_map_put(&publisher->stream_by_key, key_hash(key), stream->slot);
    list_push(&publisher->streams, stream);
    return stream;
}

static void stop_preparing(Publisher *publisher, Stream *stream) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < publisher->preparing.count; i++)
        if (publisher->preparing.items[i] != stream) publisher->preparing.items[kept++] = publisher->preparing.items[i];
    publisher->preparing.count = kept;
    list_free(&stream->unprepared);
}

static void stream_destroy(Publisher *publisher, Stream *stream) {
    if (stream->progress == SNAPSHOT_PREPARING) stop_preparing(publisher, stream);
    if (stream->key.cells) blocks_unwatch(&publisher->blocks, &stream->region);
    if (!publisher->blocks.region_count) {
        list_free(&publisher->records);
        list_free(&publisher->marks);
        list_free(&publisher->stale_blocks);
    }
    assert(publisher->streams.items[stream->slot] == stream);
    Stream *last = publisher->streams.items[--publisher->streams.count];
    last->slot = stream->slot;
    publisher->streams.items[last->slot] = last;
    id_map_put(&publisher->stream_by_key, key_hash(&last->key), last->slot);
    id_map_remove(&publisher->stream_by_key, key_hash(&stream->key));
    stream_drop_frames(stream);
    free(stream);
}

void publisher_unsubscribe(Publisher *publisher, Subscriber *subscriber) {
    Stream *stream = subscriber->stream;
    if (stream) {
        assert(stream->subscriber_count > 0);
        stream->subscriber_count--;
        if (!stream->subscriber_count) stream_destroy(publisher, stream);
    }
    *subscriber = (Subscriber){0};
}

void publisher_subscribe(Publisher *publisher, Subscriber *subscriber, const Subscription *subscription) {
    // Join the new stream before leaving the old, or a lone viewer that pans would free and rebuild the copy of the
    // cells.
    Stream *stream = stream_for(
        publisher, &(StreamKey){subscription->from, subscription->to, subscription->cells, subscription->index});
    stream->subscriber_count++;
    publisher_unsubscribe(publisher, subscriber);
    *subscriber = (Subscriber){.stream = stream, .every = subscription->every};
}

Subscription subscription_of(const Subscriber *subscriber) {
    const StreamKey *key = &subscriber->stream->key;
    return (Subscription){
        .from = key->from, .to = key->to, .cells = key->cells, .index = key->index, .every = subscriber->every};
}

static FrameContents part_contents(const Publisher *publisher, bool has_index) {
    return (FrameContents){.seq = publisher->seq, .tick = publisher->tick, .more = true, .has_index = has_index};
}

// The frame that ends a delivery, with the records that have been gathered.
static Frame *write_last(Publisher *publisher, const Stream *stream, uint64_t base, const PackedEntries *entries,
                         uint64_t seen_notice_id) {
    FrameContents contents = part_contents(publisher, stream->key.index);
    contents.base = base;
    contents.more = false;
    contents.has_pace = !base || publisher->pace_seq > base;
    contents.moment = &publisher->moment;
    contents.hash = publisher->entries.state_hash + (stream->key.index ? publisher->entries.index_hash : 0) +
                    (stream->key.cells ? region_hash(&publisher->blocks, &stream->region) : 0);
    contents.entries = entries;
    contents.blocks = &publisher->records;
    contents.marks = &publisher->marks;
    const NoticeSpan notices = notices_between(&publisher->world->notices, seen_notice_id, publisher->last_notice_id);
    contents.notices = notices.items;
    contents.notice_count = notices.count;
    Frame *frame = frame_write(&contents);
    if (publisher->records.capacity > 2 * PART_BYTES) list_free(&publisher->records);
    return frame;
}

static void find_blocks(Publisher *publisher, const Stream *stream, uint64_t since) {
    publisher->found.count = publisher->records.count = 0;
    publisher->marks.count = 0;
    if (stream->key.cells) blocks_find(&publisher->blocks, &stream->region, since, &publisher->found);
}

static const PackedEntries *changes_since(Publisher *publisher, uint64_t base) {
    for (uint32_t i = 0; i < cached_count(publisher->changes_made); i++)
        if (publisher->change_bases[i] == base) return &publisher->changes[i];
    const uint32_t slot = publisher->changes_made++ % CACHED_BASES;
    publisher->change_bases[slot] = base;
    packed_entries_clear(&publisher->changes[slot]);
    entries_refresh(&publisher->entries, publisher->world, UINT32_MAX);
    entries_pack_changes(&publisher->entries, base, &publisher->changes[slot]);
    return &publisher->changes[slot];
}

// `found` must hold the delta's blocks. Returns false, and starts nothing, if one slice of work would do.
static bool start_preparing_delta(Publisher *publisher) {
    if (publisher->tick < publisher->next_sliced_tick) return false;
    for (uint32_t i = publisher->found.count; i-- > 0;)
        if (!block_is_fresh(&publisher->blocks, publisher->found.items[i]))
            list_push(&publisher->stale_blocks, publisher->found.items[i]);
    publisher->stale_targets = stale_count(&publisher->entries.stale);
    if (publisher->stale_blocks.count <= SLICE_BLOCKS && publisher->stale_targets <= SLICE_TARGETS) {
        publisher->stale_blocks.count = 0;
        return false;
    }
    publisher->next_sliced_tick = publisher->tick + 1;
    publisher->is_preparing_delta = true;
    return true;
}

// NULL while it is being prepared.
static Frame *const *delta_for(Publisher *publisher, const Subscriber *subscriber) {
    Stream *stream = subscriber->stream;
    const uint64_t base = subscriber->seq;
    assert(base > 0 && base < publisher->seq);
    for (uint32_t i = 0; i < cached_count(stream->deltas_made); i++)
        if (stream->delta_bases[i] == base) return &stream->deltas[i];

    if (publisher->is_preparing_delta) return NULL;
    find_blocks(publisher, stream, base);
    if (start_preparing_delta(publisher)) return NULL;
    for (uint32_t i = 0; i < publisher->found.count; i++)
        block_append(&publisher->blocks, publisher->world, publisher->found.items[i], base, &publisher->records,
                     &publisher->marks);
    const uint32_t slot = stream->deltas_made % CACHED_BASES;
    if (stream->deltas_made >= CACHED_BASES) frame_release(stream->deltas[slot]);
    stream->deltas_made++;
    stream->delta_bases[slot] = base;
    stream->deltas[slot] =
        write_last(publisher, stream, base, changes_since(publisher, base), subscriber->seen_notice_id);
    return &stream->deltas[slot];
}

// Leaves a few entries in `rest`, for the stream's own last part. Many go into parts that all streams share.
static const FrameList *entry_parts(Publisher *publisher, bool has_index, PackedEntries *rest) {
    FrameList *parts = &publisher->entry_parts[has_index];
    if (parts->count) return parts;
    for (uint32_t page = 0; page < publisher->entries.pages.count; page++) {
        const PackedEntries *packed = entries_page(&publisher->entries, page);
        pairs_append(&rest->state, &packed->state);
        if (has_index) pairs_append(&rest->index, &packed->index);
        const size_t size = rest->state.bytes.count + rest->index.bytes.count;
        const bool is_last = page + 1 == publisher->entries.pages.count;
        if (is_last ? !parts->count && size <= UNSHARED_ENTRY_BYTES : size < PART_BYTES) continue;
        FrameContents contents = part_contents(publisher, has_index);
        contents.entries = rest;
        list_push(parts, frame_write(&contents));
        packed_entries_clear(rest);
    }
    return parts;
}

static void build_snapshot(Publisher *publisher, Stream *stream) {
    entries_refresh(&publisher->entries, publisher->world, UINT32_MAX);
    PackedEntries rest = {0};
    const FrameList *shared = entry_parts(publisher, stream->key.index, &rest);
    for (uint32_t i = 0; i < shared->count; i++) list_push(&stream->snapshot, frame_retain(shared->items[i]));

    find_blocks(publisher, stream, 0);
    for (uint32_t i = 0; i < publisher->found.count; i++) {
        if (publisher->records.count + publisher->marks.count >= PART_BYTES) {
            FrameContents contents = part_contents(publisher, false);
            contents.blocks = &publisher->records;
            contents.marks = &publisher->marks;
            list_push(&stream->snapshot, frame_write(&contents));
            publisher->records.count = 0;
            publisher->marks.count = 0;
        }
        block_append(&publisher->blocks, publisher->world, publisher->found.items[i], 0, &publisher->records,
                     &publisher->marks);
    }
    const uint64_t skipped =
        publisher->last_notice_id > SNAPSHOT_NOTICES ? publisher->last_notice_id - SNAPSHOT_NOTICES : 0;
    list_push(&stream->snapshot, write_last(publisher, stream, 0, &rest, skipped));
    packed_entries_free(&rest);
    stream->snapshot_bytes = 0;
    for (uint32_t i = 0; i < stream->snapshot.count; i++) stream->snapshot_bytes += stream->snapshot.items[i]->size;
    stream->progress = SNAPSHOT_UNASKED;
}

// Returns false, and starts nothing, if one slice of work would do.
static bool start_preparing(Publisher *publisher, Stream *stream) {
    uint32_t unpacked_pages = 0;
    for (uint32_t page = 0; page < publisher->entries.pages.count; page++)
        unpacked_pages += !publisher->entries.pages.items[page].is_current;
    find_blocks(publisher, stream, 0);
    for (uint32_t i = 0; i < publisher->found.count; i++)
        if (!block_is_prepared(&publisher->blocks, publisher->found.items[i]))
            list_push(&stream->unprepared, publisher->found.items[i]);
    if (stream->unprepared.count <= SLICE_BLOCKS && unpacked_pages <= SLICE_PAGES &&
        stale_count(&publisher->entries.stale) <= SLICE_TARGETS) {
        list_free(&stream->unprepared);
        return false;
    }
    stream->progress = SNAPSHOT_PREPARING;
    stream->prepared_pages = 0;
    stream->targets_to_read = stale_count(&publisher->entries.stale);
    list_push(&publisher->preparing, stream);
    return true;
}

bool publisher_is_preparing_delta(const Publisher *publisher) { return publisher->is_preparing_delta; }

bool publisher_is_preparing(const Publisher *publisher) {
    return publisher->is_preparing_delta || publisher->preparing.count > 0;
}

// Reads a slice of stale targets and takes them off `left`. Returns false if there were none left to read.
static bool read_some_targets(Publisher *publisher, int64_t *left) {
    const uint32_t count = *left > 0 ? entries_refresh(&publisher->entries, publisher->world, SLICE_TARGETS) : 0;
    *left = count ? *left - count : 0;
    return count > 0;
}

// True when it has ended.
static bool prepare_delta_slice(Publisher *publisher) {
    if (read_some_targets(publisher, &publisher->stale_targets)) return false;
    IdList *stale = &publisher->stale_blocks;
    for (uint32_t done = 0; done < SLICE_BLOCKS && stale->count; done++)
        block_refresh(&publisher->blocks, publisher->world, stale->items[--stale->count]);
    publisher->is_preparing_delta = stale->count > 0;
    return !publisher->is_preparing_delta;
}

// One pass, however busy the world is: what changes behind it is left for build_snapshot. True when it has ended.
static bool prepare_slice(Publisher *publisher, Stream *stream) {
    if (read_some_targets(publisher, &stream->targets_to_read)) return false;
    for (uint32_t packed = 0; stream->prepared_pages < publisher->entries.pages.count; stream->prepared_pages++) {
        if (publisher->entries.pages.items[stream->prepared_pages].is_current) continue;
        if (packed++ == SLICE_PAGES) return false;
        entries_page(&publisher->entries, stream->prepared_pages);
    }
    for (uint32_t done = 0; done < SLICE_BLOCKS && stream->unprepared.count; done++)
        block_prepare(&publisher->blocks, publisher->world, stream->unprepared.items[--stream->unprepared.count]);
    return !stream->unprepared.count;
}

static bool prepare_snapshot_slice(Publisher *publisher) {
    // Slices alternate between the newest stream, so that a small region does not wait for a whole world, and the
    // oldest, so that a client that keeps subscribing cannot shut the others out.
    publisher->prepares_oldest = !publisher->prepares_oldest;
    Stream *stream = publisher->preparing.items[publisher->prepares_oldest ? 0 : publisher->preparing.count - 1];
    if (!prepare_slice(publisher, stream)) return false;
    stop_preparing(publisher, stream);
    stream->progress = SNAPSHOT_PREPARED;
    return true;
}

// Snapshots get a slice even while a delta is being prepared. Otherwise nobody could join a world that is always busy.
bool publisher_prepare(Publisher *publisher) {
    if (!publisher_is_preparing(publisher)) return false;
    take_changes(publisher);
    const bool delta_is_ready = publisher->is_preparing_delta && prepare_delta_slice(publisher);
    return (publisher->preparing.count && prepare_snapshot_slice(publisher)) || delta_is_ready;
}

static bool snapshot_is_ready(Publisher *publisher, Stream *stream) {
    if (stream->snapshot.count) return true;
    if (stream->progress == SNAPSHOT_PREPARING) return false;
    if (stream->progress == SNAPSHOT_UNASKED && start_preparing(publisher, stream)) return false;
    build_snapshot(publisher, stream);
    return true;
}

bool publisher_deliver(Publisher *publisher, Subscriber *subscriber, Delivery *delivery) {
    Stream *stream = subscriber->stream;
    if (!stream || subscriber->seq == publisher->seq) return false;
    // One that has not asked for fewer frames also hears of what happens between ticks.
    const bool is_due = !subscriber->seq || subscriber->every == 1 || publisher->world->tick >= subscriber->due_tick;
    if (!is_due && publisher->everyone_seq <= subscriber->seq) return false;
    take_changes(publisher);
    if (subscriber->seq < publisher->entries.oldest_base) subscriber_start_again(subscriber);
    if (stream->key.cells && subscriber->seq < publisher->blocks.oldest_base) subscriber_start_again(subscriber);

    if (subscriber->seq) {
        Frame *const *delta = delta_for(publisher, subscriber);
        if (!delta) return false;
        *delivery = (Delivery){delta, 1, (*delta)->size, false};
    } else {
        if (!snapshot_is_ready(publisher, stream)) return false;
        *delivery = (Delivery){stream->snapshot.items, stream->snapshot.count, stream->snapshot_bytes, true};
    }
    if (is_due) subscriber->due_tick = publisher->tick + subscriber->every;
    subscriber->seq = publisher->seq;
    subscriber->seen_notice_id = publisher->last_notice_id;
    return true;
}
